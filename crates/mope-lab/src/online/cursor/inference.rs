//! Beam-search decoders for the cursor network: the mixture in floats, and the meter's integer
//! copy.

use mope_core::integer::{self, ONE};
use mope_core::tweak::moves::{MOVES, Move, START};
use mope_core::tweak::path::{self, Edit, MAX_EDITS};
use mope_core::tweak::{Reading, TweakModel};
use mope_nn::device::HostValues;
use mope_nn::{Matrix, State, vectorised};
use rten_simd::SimdUnaryOp;

use super::{Head, Network, encoder_tokens};
use crate::online::search::{Decoder, Extension, Guesser, Hypothesis, Search, Step};

fn follow(old: &[u8], hypothesis: &Hypothesis, choice: usize) -> Option<Extension> {
    let (chosen, at) = (Move(choice as u8), hypothesis.cursor);
    let under = old.get(at).copied();
    let next = match chosen {
        Move::KEEP => Hypothesis { cursor: at + 1, ..hypothesis.clone() },
        _ => hypothesis.with(Edit { at, change: chosen.change(under)? }),
    };
    if next.cursor > old.len() || next.edits.len() == MAX_EDITS {
        return path::apply(old, &next.edits).map(Extension::Finished);
    }
    Some(Extension::Open(next, chosen.token(under) as u32))
}

/// Experts that share everything but their output layers, in one beam.
///
/// Weighing each by the probability that it gave the path so far makes a whole path's probability
/// `Σ wⱼ · Pⱼ(path)`, which is what Algorithm 3 gets from a beam for each expert.
struct MixtureDecoder<'a> {
    network: &'a Network,
    heads: Vec<&'a Head>,
    old: &'a [u8],
    /// The encoder's half of the dense layer, from the end of the password to its start.
    from_encoder: Matrix,
    states: Vec<State>,
    /// For each row, the weight of each head.
    weights: Vec<f32>,
    /// Each head's probabilities.
    outputs: Vec<HostValues>,
    mixed: Vec<f32>,
}

impl Network {
    /// Searches under these heads, whose weights sum to one.
    pub fn propose<'a>(&self, heads: impl Iterator<Item = (&'a Head, f32)>, search: &mut Search) {
        let (device, old, (heads, weights)) = (self.device, search.old, heads.unzip());
        let states = self.encoder.read(device, encoder_tokens(old));
        let from_encoder = self.from_encoder.forward(device, states[0].h.view());
        let (outputs, mixed) = Default::default();
        let mut decoder = MixtureDecoder {
            network: self,
            heads,
            old,
            from_encoder,
            states,
            weights,
            outputs,
            mixed,
        };
        decoder.step(&[old.len() as u32], &[START as u32], &[old.len() as u32]);
        search.beam(&mut decoder);
    }
}

impl MixtureDecoder<'_> {
    fn step(&mut self, parents: &[u32], tokens: &[u32], remaining: &[u32]) {
        let (network, device) = (self.network, self.network.device);
        self.states = network.decoder.step(device, &self.states, parents, tokens);
        let mut features = network.from_decoder.forward(device, self.states[0].h.view());
        device.add(features.view_mut(), device.select(self.from_encoder.view(), remaining).view());
        device.relu(features.view_mut());
        let output = |head: &&Head| {
            let mut logits = head.output.forward(device, features.view());
            device.softmax(logits.view_mut());
            device.take(logits)
        };
        self.outputs = self.heads.iter().map(output).collect();
        self.mixed.clear();
        self.mixed.resize(parents.len() * MOVES, 0.0);
        vectorised!({
            for (head, output) in self.outputs.iter().enumerate() {
                let rows = self.mixed.chunks_mut(MOVES).zip((**output).as_ref().chunks(MOVES));
                for ((sums, row), weights) in rows.zip(self.weights.chunks(self.heads.len())) {
                    let weight = weights[head];
                    sums.iter_mut()
                        .zip(row)
                        .for_each(|(sum, probability)| *sum += weight * probability);
                }
            }
        });
    }
}

impl Decoder for MixtureDecoder<'_> {
    fn probabilities(&self) -> &[f32] {
        &self.mixed
    }

    fn follow(&self, hypothesis: &Hypothesis, choice: usize) -> Option<Extension> {
        follow(self.old, hypothesis, choice)
    }

    fn advance(&mut self, steps: &[Step]) {
        let mut weights = Vec::with_capacity(steps.len() * self.heads.len());
        for step in steps {
            let (parent, heads) = (step.parent as usize, self.heads.len());
            let cell = parent * MOVES + step.choice;
            for (weight, output) in self.weights[parent * heads..].iter().zip(&self.outputs) {
                weights.push(weight * (**output).as_ref()[cell] / self.mixed[cell]);
            }
        }
        self.weights = weights;
        let column = |of: &dyn Fn(&Step) -> u32| steps.iter().map(of).collect::<Vec<_>>();
        let remaining = column(&|step| (self.old.len() - step.hypothesis.cursor) as u32);
        self.step(&column(&|step| step.parent), &column(&|step| step.token), &remaining);
    }
}

/// The meter's own arithmetic, so that its ranks are calibrated on what it really computes.
pub(in crate::online) struct IntegerDecoder<'a> {
    layers: &'a mope_core::tweak::Layers,
    old: &'a [u8],
    reading: Reading,
    states: Vec<integer::State>,
    probabilities: Vec<f32>,
}

impl<'a> IntegerDecoder<'a> {
    pub fn new(layers: &'a mope_core::tweak::Layers, old: &'a [u8]) -> Self {
        let (reading, state) = layers.read(old);
        let mut decoder = Self { layers, old, reading, states: vec![state], probabilities: vec![] };
        decoder.score([0].into_iter());
        decoder
    }

    fn score(&mut self, cursors: impl Iterator<Item = usize>) {
        const NATS: f32 = -std::f32::consts::LN_2 / ONE as f32;
        self.probabilities.clear();
        for (state, at) in self.states.iter().zip(cursors) {
            let surprises = self.layers.surprises(&self.reading, state, at);
            self.probabilities.extend(surprises.map(|surprise| surprise as f32 * NATS));
        }
        rten_vecmath::Exp {}.map_mut(&mut self.probabilities);
    }
}

impl Decoder for IntegerDecoder<'_> {
    fn probabilities(&self) -> &[f32] {
        &self.probabilities
    }

    fn follow(&self, hypothesis: &Hypothesis, choice: usize) -> Option<Extension> {
        follow(self.old, hypothesis, choice)
    }

    fn advance(&mut self, steps: &[Step]) {
        let next = |step: &Step| {
            let mut state = self.states[step.parent as usize].clone();
            self.layers.decoder.step(step.token as usize, &mut state);
            state
        };
        self.states = steps.iter().map(next).collect();
        self.score(steps.iter().map(|step| step.hypothesis.cursor));
    }
}

impl Guesser for TweakModel {
    fn propose(&self, search: &mut Search) {
        search.beam(&mut IntegerDecoder::new(self.layers(), search.old));
    }
}
