//! Pass2path (Pal et al., 2019), which is also the paper's base model and each of its experts: an
//! LSTM encoder starts an LSTM decoder, without attention, that picks whole edits.

mod keys;
mod vocabulary;

use std::sync::{Arc, OnceLock};

use mope_core::tweak::path;
use mope_nn::device::HostValues;
use mope_nn::{Dense, Device, FrozenDense, Layout, Loss, Matrix, State};

use self::vocabulary::{END, KEYS, encoder_tokens};
pub(in crate::online) use self::vocabulary::{Units, Vocabulary};
use crate::online::search::{Decoder, Extension, Guesser, Hypothesis, Search, Step};
use crate::online::stacked_lstm::{FrozenStackedLstm, LstmSizes, PrefixTree, StackedLstm};
use crate::online::trainer::Shard;

pub(in crate::online) struct Layers {
    pub sizes: LstmSizes,
    pub vocabulary: Vocabulary,
    pub layout: Layout,
    encoder: StackedLstm,
    decoder: StackedLstm,
    output: Dense,
}

impl Layers {
    pub fn new(sizes: LstmSizes, vocabulary: Vocabulary) -> Self {
        let mut layout = Layout::default();
        Self {
            encoder: StackedLstm::new(&mut layout, "encoder", &[KEYS], sizes),
            decoder: StackedLstm::new(&mut layout, "decoder", &[vocabulary.tokens()], sizes),
            output: Dense::new(&mut layout, "output", sizes.lstm, vocabulary.tokens()),
            sizes,
            vocabulary,
            layout,
        }
    }

    /// See [`Backward`](crate::online::trainer::Backward). Pairs that the vocabulary lacks are
    /// passed over.
    pub fn backward(&self, mut shard: Shard, gradient: &mut Matrix) -> Loss {
        let (device, weights) = (shard.device, shard.weights);
        let (mut olds, mut choices) = (Vec::new(), Vec::new());
        for &(pair, weight) in shard.pairs {
            if let Some(path) = self.vocabulary.encode(pair) {
                olds.push((0, encoder_tokens(&self.vocabulary.units.split(pair.old.as_bytes()))));
                choices.push((path, weight));
            }
        }
        if olds.is_empty() {
            return Loss::default();
        }
        let olds = PrefixTree::new(&olds);
        let inputs = choices.iter().enumerate().map(|(index, (path, _))| {
            (olds.last(index), [&[END], &path[..path.len() - 1]].concat())
        });
        let paths = PrefixTree::new(&inputs.collect::<Vec<_>>());

        let encoder = self.encoder.forward(&mut shard, &olds, &[]);
        let decoder = self.decoder.forward(&mut shard, &paths, &encoder.states());
        let (mut top, mask) = (device.copy(decoder.output().view()), shard.masks.mask());
        mask.apply(device, &mut top);
        let mut logits = self.output.forward(device, weights, top.view());
        let loss =
            device.softmax_loss(logits.view_mut(), &paths.targets(choices.into_iter()), None);

        let mut d_top = self.output.backward(device, weights, gradient, top.view(), logits.view());
        mask.apply(device, &mut d_top);
        let d_states =
            self.decoder.backward(&shard, gradient, &paths, decoder, Some(d_top), vec![]);
        self.encoder.backward(&shard, gradient, &olds, encoder, None, d_states);
        loss
    }
}

/// A trained network.
pub(in crate::online) struct Network {
    pub layers: Arc<Layers>,
    pub weights: Vec<f32>,
    device: &'static dyn Device,
    /// Made on first use, since the gate leaves most experts idle.
    frozen: OnceLock<Frozen>,
}

struct Frozen {
    encoder: FrozenStackedLstm,
    decoder: FrozenStackedLstm,
    output: FrozenDense,
}

impl Network {
    pub fn new(device: &'static dyn Device, layers: Arc<Layers>, weights: Vec<f32>) -> Self {
        Self { layers, weights, device, frozen: OnceLock::new() }
    }

    fn frozen(&self) -> &Frozen {
        // Not `get_or_init`: packing may hand this thread another search, which would wait on
        // itself.
        self.frozen.get().unwrap_or_else(|| {
            let (device, layers) = (self.device, &self.layers);
            let weights = device.upload(&self.weights, self.weights.len());
            let frozen = Frozen {
                encoder: layers.encoder.freeze(device, &weights),
                decoder: layers.decoder.freeze(device, &weights),
                output: layers.output.freeze(device, &weights),
            };
            self.frozen.get_or_init(|| frozen)
        })
    }
}

impl Guesser for Network {
    fn propose(&self, search: &mut Search) {
        let old = self.layers.vocabulary.units.split(search.old);
        let (states, last) =
            (self.frozen().encoder.read(self.device, encoder_tokens(&old)), old.len());
        let mut paths = Paths { network: self, old, states, probabilities: Box::new([]) };
        paths.step(&[last as u32], &[END]);
        search.beam(&mut paths);
    }
}

struct Paths<'a> {
    network: &'a Network,
    old: Vec<u8>,
    states: Vec<State>,
    probabilities: HostValues,
}

impl Paths<'_> {
    fn step(&mut self, parents: &[u32], tokens: &[u32]) {
        let (frozen, device) = (self.network.frozen(), self.network.device);
        self.states = frozen.decoder.step(device, &self.states, parents, tokens);
        let mut logits = frozen.output.forward(device, self.states[self.states.len() - 1].h.view());
        device.softmax(logits.view_mut());
        self.probabilities = device.take(logits);
    }
}

impl Decoder for Paths<'_> {
    fn probabilities(&self) -> &[f32] {
        (*self.probabilities).as_ref()
    }

    fn follow(&self, hypothesis: &Hypothesis, choice: usize) -> Option<Extension> {
        let vocabulary = &self.network.layers.vocabulary;
        let Some(edit) = vocabulary.edit(choice) else {
            return Some(Extension::Finished(
                vocabulary.units.join(path::apply(&self.old, &hypothesis.edits)?),
            ));
        };
        let fits =
            hypothesis.cursor <= edit.at && edit.at + edit.change.consumed() <= self.old.len();
        (fits && hypothesis.edits.len() < vocabulary.units.most_edits())
            .then(|| Extension::Open(hypothesis.with(edit), choice as u32))
    }

    fn advance(&mut self, steps: &[Step]) {
        let (parents, tokens): (Vec<_>, Vec<_>) =
            steps.iter().map(|it| (it.parent, it.token)).unzip();
        self.step(&parents, &tokens);
    }
}
