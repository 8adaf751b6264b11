//! One LSTM layer over tokens, with its gates in the order input, forget, cell, output.

use std::sync::OnceLock;

use super::activation::{Cell, OUTPUT_ONE};
use super::kernel::{Kernel, narrow, saturate};
use super::lanes::MAX_LANES;
use super::{Bytes, Dense, ONE};
use crate::file::{Error, ModelFile, Writer};

/// The quantisation levels in a column of the token table. Finer ones would only make files larger.
const TABLE_LEVELS: f32 = 80.0;

/// A quantised LSTM.
#[derive(Clone)]
pub struct Lstm {
    /// What each token adds to each gate, in units of that gate's step.
    table: Vec<i8>,
    steps: Vec<i16>,
    /// Each token's row of the table in Q11, padded by one vector. A row is dequantised when it is
    /// first needed, which keeps the first call short.
    token_gates: Box<[OnceLock<Box<[i16]>>]>,
    recurrent: Dense,
}

/// An [`Lstm`]'s hidden and cell state. Two of one width can share it, as an encoder and a decoder
/// do.
#[derive(Clone)]
pub struct State {
    width: usize,
    /// The output's bytes and the [`Cell`], in one block so that a copy takes one allocation.
    block: Box<[i16]>,
}

impl State {
    fn new(width: usize) -> Self {
        let block = vec![0; width / 2 + 6 * width + 3 * MAX_LANES];
        let mut state = Self { width, block: block.into() };
        state.parts().0.fill(Bytes::HIDDEN.zero);
        state
    }

    /// The layer's output, as [`Bytes::HIDDEN`].
    #[inline]
    pub fn hidden(&self) -> &[u8] {
        bytemuck::cast_slice(&self.block[..self.width / 2])
    }

    #[inline(always)]
    fn parts(&mut self) -> (&mut [u8], Cell<'_>) {
        let width = self.width;
        let (hidden, rest) = self.block.split_at_mut(width / 2);
        let (cell_state, rest) = rest.split_at_mut(width + MAX_LANES);
        let (output, recurrent) = rest.split_at_mut(width + MAX_LANES);
        (bytemuck::cast_slice_mut(hidden), Cell { width, cell_state, output, recurrent })
    }
}

impl Lstm {
    /// Rounds `table[token][4 × width]`, which is the embedding times the input weights plus the
    /// bias, and `recurrent[width][4 × width]`. The width is a multiple of four.
    pub fn quantise(table: &[f32], recurrent: &[f32], width: usize) -> Self {
        let gates = 4 * width;
        // Each column's midpoint goes into the bias, so that the bytes cover only its spread.
        let (mut midpoints, mut steps) = (Vec::new(), Vec::new());
        for gate in 0..gates {
            let column = || table[gate..].iter().step_by(gates).copied();
            let (low, high) =
                (column().fold(f32::MAX, f32::min), column().fold(f32::MIN, f32::max));
            midpoints.push((low + high) / 2.0);
            steps.push(libm::ceilf((high - low) / TABLE_LEVELS * ONE as f32).max(1.0) as i16);
        }
        let round = |(value, (midpoint, step)): (&f32, (&f32, &i16))| {
            libm::roundf((value - midpoint) * ONE as f32 / f32::from(*step)) as i8
        };
        let table = table.iter().zip(midpoints.iter().zip(&steps).cycle()).map(round).collect();
        let recurrent = Dense::quantise(recurrent, &midpoints, Bytes::HIDDEN);
        Self::new(table, steps, recurrent)
    }

    fn new(table: Vec<i8>, steps: Vec<i16>, recurrent: Dense) -> Self {
        let token_gates = vec![OnceLock::new(); table.len() / steps.len()].into();
        Self { table, steps, token_gates, recurrent }
    }

    #[inline]
    fn token_gates(&self, token: usize) -> &[i16] {
        self.token_gates[token].get_or_init(|| {
            let row = self.table[token * self.steps.len()..].iter().zip(&self.steps);
            let row = row.map(|(&value, &step)| saturate(i32::from(value) * i32::from(step)));
            row.chain([0; MAX_LANES]).collect()
        })
    }

    /// The number of outputs.
    pub fn width(&self) -> usize {
        self.recurrent.inputs()
    }

    /// The number of tokens.
    pub fn tokens(&self) -> usize {
        self.token_gates.len()
    }

    /// The state before the first token.
    pub fn start(&self) -> State {
        State::new(self.width())
    }

    /// Reads one token, which must be below [`tokens`](Self::tokens).
    pub fn step(&self, token: usize, state: &mut State) {
        self.recurrent_product(state);
        self.update_cell(token, state);
    }

    /// The first part of a [`step`](Self::step): the hidden state times the recurrent weights. It
    /// takes most of the time and does not depend on the token, so continuations can share it.
    pub(crate) fn recurrent_product(&self, state: &mut State) {
        let (hidden, Cell { width, recurrent, .. }) = state.parts();
        self.recurrent.apply_then(hidden, &mut recurrent[..4 * width], narrow);
    }

    /// The rest of a step, after [`recurrent_product`](Self::recurrent_product).
    pub(crate) fn update_cell(&self, token: usize, state: &mut State) {
        let token_gates = self.token_gates(token);
        Kernel::dispatch(
            #[inline(always)]
            |kernel| {
                let (hidden, mut cell) = state.parts();
                kernel.update_cell(&mut cell, token_gates);
                for (byte, &value) in hidden.iter_mut().zip(&*cell.output) {
                    *byte = (value + OUTPUT_ONE).clamp(0, 255) as u8;
                }
            },
        );
    }

    /// Adds the layer to a model file, as tensors whose names start with `name`.
    pub fn put(&self, writer: &mut Writer, name: &str) {
        writer.put(&format!("{name}.table"), &[self.tokens(), self.steps.len()], &self.table);
        writer.put_list(&format!("{name}.steps"), &self.steps);
        self.recurrent.put(writer, &format!("{name}.recurrent"));
    }

    /// Reads what [`put`](Self::put) wrote.
    pub fn get(file: &ModelFile<'_>, name: &str) -> Result<Self, Error> {
        let recurrent = Dense::get(file, &format!("{name}.recurrent"))?;
        let gates = 4 * recurrent.inputs();
        let steps = file.get(&format!("{name}.steps"), &[gates])?;
        let table = file.list(&format!("{name}.table"))?;
        if recurrent.outputs() != gates || !table.len().is_multiple_of(gates) {
            return Err(Error::malformed(name));
        }
        Ok(Self::new(table, steps, recurrent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::tests::random_values;

    #[test]
    fn a_stored_lstm_follows_the_float_one() {
        let (width, tokens) = (20, 7);
        let (table, recurrent) =
            (random_values(tokens * 4 * width, 3.0), random_values(4 * width * width, 0.5));
        let mut writer = Writer::new("test", &());
        Lstm::quantise(&table, &recurrent, width).put(&mut writer, "lstm");
        let lstm = Lstm::get(&ModelFile::parse(&writer.finish()).unwrap(), "lstm").unwrap();

        let logistic = |x: f32| 1.0 / (1.0 + (-x).exp());
        let (mut state, mut hidden, mut cell) = (lstm.start(), vec![0.0; width], vec![0.0; width]);
        for token in (0..40).map(|step| step * step % tokens) {
            lstm.step(token, &mut state);
            let mut gates = table[token * 4 * width..][..4 * width].to_vec();
            for (value, row) in hidden.iter().zip(recurrent.chunks(4 * width)) {
                gates.iter_mut().zip(row).for_each(|(gate, weight)| *gate += value * weight);
            }
            for unit in 0..width {
                let [input, forget, candidate, output] =
                    [0, 1, 2, 3].map(|n| gates[n * width + unit]);
                cell[unit] = cell[unit] * logistic(forget) + logistic(input) * candidate.tanh();
                hidden[unit] = logistic(output) * cell[unit].tanh();
                let rounded = f32::from(state.hidden()[unit]) / 128.0 - 1.0;
                assert!((rounded - hidden[unit]).abs() < 0.08, "{rounded} {}", hidden[unit]);
            }
        }
    }
}
