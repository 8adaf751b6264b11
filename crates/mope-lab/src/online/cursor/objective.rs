//! The cursor network's forward and backward passes over a batch.

use mope_core::tweak::moves::{self, START};
use mope_nn::{Dropout, Loss, Matrix, SoftTargets, Targets};

use super::{Layers, Network, encoder_tokens};
use crate::online::stacked_lstm::{PrefixTree, StackedLstmTrace};
use crate::online::trainer::{DropoutMasks, Shard};

/// The share of the soft loss in distillation, as in the paper's section III-D.
const ALPHA: f32 = 0.7;

/// Which weights are trained, and on what.
#[derive(Clone, Copy)]
pub(in crate::online) enum Mode<'a> {
    /// Every weight, from the pairs.
    Whole,
    /// The output layer only. The schedule must have no weight decay.
    Head,
    /// Every weight, from the pairs and from this teacher.
    Distil(&'a Network),
}

struct Batch {
    old_passwords: PrefixTree,
    paths: PrefixTree,
    /// For each node of `paths`, the node of `old_passwords` under its cursor.
    cursors: Vec<u32>,
    targets: Targets,
}

impl Batch {
    fn new(shard: &Shard) -> Self {
        let old_passwords =
            shard.pairs.iter().map(|(pair, _)| (0, encoder_tokens(pair.old.as_bytes())));
        let old_passwords = PrefixTree::new(&old_passwords.collect::<Vec<_>>());
        let (mut inputs, mut move_lists) = (Vec::new(), Vec::new());
        for (index, (pair, _)) in shard.pairs.iter().enumerate() {
            let old = pair.old.as_bytes();
            let steps = moves::along(old, &pair.path).expect("pairs are printable ASCII");
            let tokens = steps.iter().map(|&(at, chosen)| chosen.token(old.get(at).copied()));
            let tokens = [START].into_iter().chain(tokens).take(steps.len());
            inputs.push((old_passwords.last(index), tokens.map(|token| token as u32).collect()));
            move_lists.push(steps);
        }
        let paths = PrefixTree::new(&inputs);
        let mut cursors = vec![0; paths.len()];
        for ((nodes, places), steps) in
            paths.nodes.iter().zip(&old_passwords.nodes).zip(&move_lists)
        {
            for (&node, (at, _)) in nodes.iter().zip(steps) {
                cursors[node as usize] = places[places.len() - 1 - at];
            }
        }
        let choices = move_lists.iter().map(|steps| steps.iter().map(|it| it.1.0.into()).collect());
        let targets = paths.targets(choices.zip(shard.pairs.iter().map(|it| it.1)));
        Self { old_passwords, paths, cursors, targets }
    }
}

struct Trace {
    encoder: StackedLstmTrace,
    decoder: StackedLstmTrace,
    mask: Dropout,
    features: Matrix,
    logits: Matrix,
}

impl Layers {
    fn forward(&self, shard: &mut Shard, batch: &Batch) -> Trace {
        let (device, weights, mask) = (shard.device, shard.weights, shard.masks.mask());
        let encoder = self.encoder.forward(shard, &batch.old_passwords, &[]);
        let decoder = self.decoder.forward(shard, &batch.paths, &encoder.states());
        let from_encoder = self.from_encoder.forward(device, weights, encoder.output().view());
        let mut features = self.from_decoder.forward(device, weights, decoder.output().view());
        device.add(features.view_mut(), device.select(from_encoder.view(), &batch.cursors).view());
        device.relu(features.view_mut());
        mask.apply(device, &mut features);
        let logits = self.output.forward(device, weights, features.view());
        Trace { encoder, decoder, mask, features, logits }
    }

    /// See [`Backward`](crate::online::trainer::Backward).
    pub fn backward(&self, mode: Mode, mut shard: Shard, gradient: &mut Matrix) -> Loss {
        let (device, weights, batch) = (shard.device, shard.weights, Batch::new(&shard));
        let Trace { encoder, decoder, mask, features, mut logits } =
            self.forward(&mut shard, &batch);
        let teacher_logits = match mode {
            Mode::Distil(teacher) => {
                let mut shard =
                    Shard { weights: &teacher.uploaded, masks: DropoutMasks::none(), ..shard };
                Some(teacher.layers.forward(&mut shard, &batch).logits)
            }
            Mode::Whole | Mode::Head => None,
        };
        let teacher = teacher_logits.as_ref().map(|it| SoftTargets {
            logits: it.view(),
            alpha: ALPHA,
            temperature: 1.0,
        });
        let loss = device.softmax_loss(logits.view_mut(), &batch.targets, teacher);
        if matches!(mode, Mode::Head) {
            self.output.add_gradient(device, gradient, features.view(), logits.view());
            return loss;
        }

        let mut d_features =
            self.output.backward(device, weights, gradient, features.view(), logits.view());
        mask.apply(device, &mut d_features);
        device.relu_backward(d_features.view_mut(), features.view());
        let d_from_encoder =
            device.select_backward(d_features.view(), &batch.cursors, batch.old_passwords.len());
        let [d_encoder, d_decoder] = [
            (self.from_encoder, &encoder, d_from_encoder),
            (self.from_decoder, &decoder, d_features),
        ]
        .map(|it| {
            Some(it.0.backward(device, weights, gradient, it.1.output().view(), it.2.view()))
        });
        let d_states =
            self.decoder.backward(&shard, gradient, &batch.paths, decoder, d_decoder, Vec::new());
        self.encoder.backward(&shard, gradient, &batch.old_passwords, encoder, d_encoder, d_states);
        loss
    }
}
