//! The cursor network as a decoder: in floats under a blend of heads, or in the meter's integers.

use mope_core::integer::{self, ONE};
use mope_core::tweak::moves::{MOVES, Move, START};
use mope_core::tweak::path::{self, Edit, MAX_EDITS};
use mope_core::tweak::{Reading, TweakModel};
use mope_nn::device::HostValues;
use mope_nn::{Matrix, State, vectorised};
use rten_simd::SimdUnaryOp;

use super::{Head, Network, encoder_tokens};
use crate::online::search::{Decoder, Draft, Next, Search, Step, Tweaker};

fn follow(old: &[u8], draft: &Draft, choice: usize) -> Option<Next> {
    let (chosen, at) = (Move(choice as u8), draft.cursor);
    let under = old.get(at).copied();
    let next = match chosen {
        Move::KEEP => Draft { cursor: at + 1, ..draft.clone() },
        _ => draft.with(Edit { at, change: chosen.change(under)? }),
    };
    if next.cursor > old.len() || next.edits.len() == MAX_EDITS {
        return path::apply(old, &next.edits).map(Next::Finished);
    }
    Some(Next::Open(next, chosen.token(under) as u32))
}

/// Experts that share everything but their output layers, in one beam.
///
/// Weighing each by the probability that it gave the path so far makes a whole path's probability
/// `Σ wⱼ · Pⱼ(path)`, which is what Algorithm 3 gets from a beam for each expert.
struct Blend<'a> {
    network: &'a Network,
    heads: Vec<&'a Head>,
    old: &'a [u8],
    /// The encoder's half of the dense layer, from the end of the password to its start.
    ahead: Matrix,
    states: Vec<State>,
    /// For each row, the weight of each head.
    weights: Vec<f32>,
    /// Each head's probabilities.
    opinions: Vec<HostValues>,
    blended: Vec<f32>,
}

impl Network {
    /// Searches under these heads, whose weights sum to one.
    pub fn propose<'a>(&self, heads: impl Iterator<Item = (&'a Head, f32)>, search: &mut Search) {
        let (device, old, (heads, weights)) = (self.device, search.old, heads.unzip());
        let states = self.encoder.read(device, encoder_tokens(old));
        let ahead = self.ahead.forward(device, states[0].h.view());
        let (opinions, blended) = Default::default();
        let mut blend =
            Blend { network: self, heads, old, ahead, states, weights, opinions, blended };
        blend.step(&[old.len() as u32], &[START as u32], &[old.len() as u32]);
        search.beam(&mut blend);
    }
}

impl Blend<'_> {
    fn step(&mut self, parents: &[u32], tokens: &[u32], remaining: &[u32]) {
        let (network, device) = (self.network, self.network.device);
        self.states = network.decoder.step(device, &self.states, parents, tokens);
        let mut features = network.behind.forward(device, self.states[0].h.view());
        device.add(features.view_mut(), device.select(self.ahead.view(), remaining).view());
        device.relu(features.view_mut());
        let opinion = |head: &&Head| {
            let mut logits = head.output.forward(device, features.view());
            device.softmax(logits.view_mut());
            device.take(logits)
        };
        self.opinions = self.heads.iter().map(opinion).collect();
        self.blended.clear();
        self.blended.resize(parents.len() * MOVES, 0.0);
        vectorised!({
            for (head, opinion) in self.opinions.iter().enumerate() {
                let rows = self.blended.chunks_mut(MOVES).zip((**opinion).as_ref().chunks(MOVES));
                for ((sums, row), weights) in rows.zip(self.weights.chunks(self.heads.len())) {
                    let weight = weights[head];
                    sums.iter_mut().zip(row).for_each(|(sum, chance)| *sum += weight * chance);
                }
            }
        });
    }
}

impl Decoder for Blend<'_> {
    fn probabilities(&self) -> &[f32] {
        &self.blended
    }

    fn follow(&self, draft: &Draft, choice: usize) -> Option<Next> {
        follow(self.old, draft, choice)
    }

    fn advance(&mut self, steps: &[Step]) {
        let mut weights = Vec::with_capacity(steps.len() * self.heads.len());
        for step in steps {
            let (parent, heads) = (step.parent as usize, self.heads.len());
            let cell = parent * MOVES + step.choice;
            for (weight, opinion) in self.weights[parent * heads..].iter().zip(&self.opinions) {
                weights.push(weight * (**opinion).as_ref()[cell] / self.blended[cell]);
            }
        }
        self.weights = weights;
        let column = |of: &dyn Fn(&Step) -> u32| steps.iter().map(of).collect::<Vec<_>>();
        let remaining = column(&|step| (self.old.len() - step.draft.cursor) as u32);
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

    fn follow(&self, draft: &Draft, choice: usize) -> Option<Next> {
        follow(self.old, draft, choice)
    }

    fn advance(&mut self, steps: &[Step]) {
        let next = |step: &Step| {
            let mut state = self.states[step.parent as usize].clone();
            self.layers.decoder.step(step.token as usize, &mut state);
            state
        };
        self.states = steps.iter().map(next).collect();
        self.score(steps.iter().map(|step| step.draft.cursor));
    }
}

impl Tweaker for TweakModel {
    fn propose(&self, search: &mut Search) {
        search.beam(&mut IntegerDecoder::new(self.layers(), search.old));
    }
}
