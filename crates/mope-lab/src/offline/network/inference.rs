//! The network with its weights packed for inference.

use mope_core::alphabet::{self, END, TOKENS};
use mope_nn::device::HostValues;
use mope_nn::{Cpu, Device, FrozenDense, Matrix, PackedLstm, State};

use super::{Layers, Sizes};
use crate::offline::guesser::{Guesser, Prefixes, Step};

/// A network as plain row-major matrices, with the embedding folded into a table.
#[derive(Clone)]
pub struct InferenceWeights {
    /// `[96][4H]`: each token's vector times the input weights, plus the bias. Gates are in the
    /// order input, forget, cell, output.
    pub table: Vec<f32>,
    /// `[H][4H]`.
    pub recurrent: Vec<f32>,
    /// `[H][D]`.
    pub hidden_weight: Vec<f32>,
    /// `[D]`.
    pub hidden_bias: Vec<f32>,
    /// `[D][96]`.
    pub output_weight: Vec<f32>,
    /// `[96]`.
    pub output_bias: Vec<f32>,
}

impl InferenceWeights {
    pub(super) fn new(sizes: Sizes, weights: &[f32]) -> Self {
        let Layers { embedding, lstm, hidden, output, .. } = Layers::new(sizes);
        let flat = Cpu.upload(&weights[..lstm.recurrent.offset], lstm.recurrent.offset);
        let table = lstm.input.forward(&Cpu, &flat, flat.part(embedding.vectors));
        Self {
            table: Cpu.download(table.view()),
            recurrent: weights[lstm.recurrent.span()].to_vec(),
            hidden_weight: weights[hidden.weight.span()].to_vec(),
            hidden_bias: weights[hidden.bias.span()].to_vec(),
            output_weight: weights[output.weight.span()].to_vec(),
            output_bias: weights[output.bias.span()].to_vec(),
        }
    }

    /// Replaces the output layer by several side by side, each laid out as weights and then bias.
    pub(crate) fn with_heads(mut self, heads: &[&[f32]]) -> Self {
        let row = |row: usize| {
            heads.iter().flat_map(move |head| &head[row * TOKENS..][..TOKENS]).copied()
        };
        self.output_weight = (0..self.hidden_bias.len()).flat_map(row).collect();
        self.output_bias = row(self.hidden_bias.len()).collect();
        self
    }
}

/// A network on a device. It is a [`Guesser`] where it has one output layer.
pub struct FrozenNetwork {
    device: &'static dyn Device,
    table: Matrix,
    lstm: PackedLstm,
    hidden: FrozenDense,
    output: FrozenDense,
    heads: usize,
    max_length: usize,
}

impl FrozenNetwork {
    /// Puts the weights on a device.
    pub fn new(device: &'static dyn Device, weights: &InferenceWeights, max_length: usize) -> Self {
        let gates = weights.table.len() / TOKENS;
        let dense = |weight: &[f32], bias: &[f32]| {
            FrozenDense::new(
                device,
                device.upload(weight, bias.len()).view(),
                device.upload(bias, bias.len()).view(),
            )
        };
        Self {
            device,
            table: device.upload(&weights.table, gates),
            lstm: PackedLstm::frozen(device, device.upload(&weights.recurrent, gates).view()),
            hidden: dense(&weights.hidden_weight, &weights.hidden_bias),
            output: dense(&weights.output_weight, &weights.output_bias),
            heads: weights.output_bias.len() / TOKENS,
            max_length,
        }
    }

    /// Where it runs.
    pub fn device(&self) -> &'static dyn Device {
        self.device
    }

    /// The LSTM's output after each password, a row each. Passwords must be within the alphabet.
    pub fn last_states(&self, passwords: &[&str]) -> Vec<f32> {
        let (start, width) = (self.start().state, self.table.cols() / 4);
        let mut out = self.device.download(start.h.view()).repeat(passwords.len());
        for (passwords, out) in
            passwords.chunks(self.batch_rows()).zip(out.chunks_mut(self.batch_rows() * width))
        {
            // Each password that is still being read, with its row in the state.
            let mut reading: Vec<_> = (0..passwords.len()).map(|password| (password, 0)).collect();
            let mut state = start.select(self.device, &[0]);
            for depth in 0.. {
                reading.retain(|&(password, _)| depth < passwords[password].len());
                if reading.is_empty() {
                    break;
                }
                let step = |&(password, parent): &(usize, u32)| Step {
                    parent,
                    token: alphabet::token(passwords[password].as_bytes()[depth]),
                };
                state = self.step(&state, &reading.iter().map(step).collect::<Vec<_>>());
                let h = self.device.download(state.h.view());
                for (row, (password, parent)) in reading.iter_mut().enumerate() {
                    out[*password * width..][..width].copy_from_slice(&h[row * width..][..width]);
                    *parent = row as u32;
                }
            }
        }
        out
    }

    pub(crate) fn start(&self) -> States<'_> {
        let before = State::zeros(self.device, 1, self.table.cols() / 4);
        self.predict(self.step(&before, &[Step { parent: 0, token: END }]))
    }

    fn step(&self, state: &State, steps: &[Step]) -> State {
        let tokens: Vec<u32> = steps.iter().map(|step| step.token.into()).collect();
        self.lstm.step(
            self.device,
            state,
            steps.iter().map(|step| step.parent),
            self.table.view(),
            &tokens,
        )
    }

    fn predict(&self, state: State) -> States<'_> {
        let mut hidden = self.hidden.forward(self.device, state.h.view());
        self.device.relu(hidden.view_mut());
        let mut next = self.output.forward(self.device, hidden.view()).reshape(TOKENS);
        self.device.softmax(next.view_mut());
        States { frozen: self, state, next: self.device.take(next) }
    }
}

impl Guesser for FrozenNetwork {
    fn max_length(&self) -> usize {
        self.max_length
    }

    fn batch_rows(&self) -> usize {
        self.device.batch_rows()
    }

    fn root(&self) -> Box<dyn Prefixes<'_> + '_> {
        assert_eq!(self.heads, 1);
        Box::new(self.start())
    }
}

/// A batch of prefixes. Each has a distribution for each output layer.
pub(crate) struct States<'m> {
    frozen: &'m FrozenNetwork,
    state: State,
    next: HostValues,
}

impl States<'_> {
    pub fn advance(&self, steps: &[Step]) -> Self {
        self.frozen.predict(self.frozen.step(&self.state, steps))
    }
}

impl<'m> Prefixes<'m> for States<'m> {
    fn next(&self) -> &[f32] {
        (*self.next).as_ref()
    }

    fn extend(&self, steps: &[Step]) -> Box<dyn Prefixes<'m> + 'm> {
        Box::new(self.advance(steps))
    }
}
