//! The cursor network's forward and backward passes over a batch.

use mope_core::tweak::moves::{self, START};
use mope_nn::{Dropout, Matrix, Targets, Teacher};

use super::{Layers, Network, encoder_tokens};
use crate::online::lesson::{Noise, Part};
use crate::online::stack::{StackTrace, Tree};

/// The share of the soft loss in distillation, as in the paper's section III-D.
const ALPHA: f32 = 0.7;

/// What is learned.
#[derive(Clone, Copy)]
pub(in crate::online) enum Goal<'a> {
    /// Every weight, from the pairs.
    Whole,
    /// The output layer only. The schedule must have no weight decay.
    Head,
    /// Every weight, from the pairs and from this teacher.
    Imitate(&'a Network),
}

struct Batch {
    olds: Tree,
    paths: Tree,
    /// For each node of `paths`, the node of `olds` under its cursor.
    cursors: Vec<u32>,
    targets: Targets,
}

impl Batch {
    fn new(part: &Part) -> Self {
        let olds = part.pairs.iter().map(|(pair, _)| (0, encoder_tokens(pair.old.as_bytes())));
        let olds = Tree::new(&olds.collect::<Vec<_>>());
        let (mut inputs, mut walks) = (Vec::new(), Vec::new());
        for (index, (pair, _)) in part.pairs.iter().enumerate() {
            let old = pair.old.as_bytes();
            let walk = moves::along(old, &pair.path).expect("pairs are printable ASCII");
            let tokens = walk.iter().map(|&(at, chosen)| chosen.token(old.get(at).copied()));
            let tokens = [START].into_iter().chain(tokens).take(walk.len());
            inputs.push((olds.last(index), tokens.map(|token| token as u32).collect()));
            walks.push(walk);
        }
        let paths = Tree::new(&inputs);
        let mut cursors = vec![0; paths.len()];
        for ((nodes, places), walk) in paths.nodes.iter().zip(&olds.nodes).zip(&walks) {
            for (&node, (at, _)) in nodes.iter().zip(walk) {
                cursors[node as usize] = places[places.len() - 1 - at];
            }
        }
        let choices = walks.iter().map(|walk| walk.iter().map(|it| it.1.0.into()).collect());
        let targets = paths.targets(choices.zip(part.pairs.iter().map(|it| it.1)));
        Self { olds, paths, cursors, targets }
    }
}

struct Trace {
    encoder: StackTrace,
    decoder: StackTrace,
    mask: Dropout,
    features: Matrix,
    logits: Matrix,
}

impl Layers {
    fn forward(&self, part: &mut Part, batch: &Batch) -> Trace {
        let (device, weights, mask) = (part.device, part.weights, part.noise.mask());
        let encoder = self.encoder.forward(part, &batch.olds, &[]);
        let decoder = self.decoder.forward(part, &batch.paths, &encoder.states());
        let ahead = self.ahead.forward(device, weights, encoder.output().view());
        let mut features = self.behind.forward(device, weights, decoder.output().view());
        device.add(features.view_mut(), device.select(ahead.view(), &batch.cursors).view());
        device.relu(features.view_mut());
        mask.apply(device, &mut features);
        let logits = self.output.forward(device, weights, features.view());
        Trace { encoder, decoder, mask, features, logits }
    }

    /// See [`Backward`](crate::online::lesson::Backward).
    pub fn backward(&self, goal: Goal, mut part: Part, gradient: &mut Matrix) -> f64 {
        let (device, weights, batch) = (part.device, part.weights, Batch::new(&part));
        let Trace { encoder, decoder, mask, features, mut logits } =
            self.forward(&mut part, &batch);
        let answers = match goal {
            Goal::Imitate(teacher) => {
                let mut part = Part { weights: &teacher.uploaded, noise: Noise::none(), ..part };
                Some(teacher.layers.forward(&mut part, &batch).logits)
            }
            Goal::Whole | Goal::Head => None,
        };
        let teacher = answers.as_ref().map(|it| Teacher {
            logits: it.view(),
            alpha: ALPHA,
            temperature: 1.0,
        });
        let loss = device.softmax_loss(logits.view_mut(), &batch.targets, teacher);
        if matches!(goal, Goal::Head) {
            self.output.add_gradient(device, gradient, features.view(), logits.view());
            return loss;
        }

        let mut d_features =
            self.output.backward(device, weights, gradient, features.view(), logits.view());
        mask.apply(device, &mut d_features);
        device.relu_backward(d_features.view_mut(), features.view());
        let d_ahead = device.select_backward(d_features.view(), &batch.cursors, batch.olds.len());
        let [d_encoder, d_decoder] =
            [(self.ahead, &encoder, d_ahead), (self.behind, &decoder, d_features)].map(|it| {
                Some(it.0.backward(device, weights, gradient, it.1.output().view(), it.2.view()))
            });
        let d_states =
            self.decoder.backward(&part, gradient, &batch.paths, decoder, d_decoder, Vec::new());
        self.encoder.backward(&part, gradient, &batch.olds, encoder, d_encoder, d_states);
        loss
    }
}
