//! One LSTM layer over tokens, with its gates in the order input, forget, cell, output.

use std::sync::OnceLock;

use super::activation::Cell;
use super::kernel::{Kernel, narrow, saturate};
use super::lanes::MOST_LANES;
use super::{Bytes, Dense, ONE};
use crate::file::{Error, ModelFile, Writer};

/// The values that a column of the table can take. Finer ones would only make files larger.
const TABLE_LEVELS: f32 = 80.0;

/// A quantised LSTM.
#[derive(Clone)]
pub struct Lstm {
    /// What each token adds to each gate, in units of that gate's step.
    table: Vec<i8>,
    steps: Vec<i16>,
    /// Each token's row of the table times the steps, with room for one more vector. They are worked
    /// out when first needed, which keeps the first call short.
    added: Box<[OnceLock<Box<[i16]>>]>,
    recurrent: Dense,
}

/// What an [`Lstm`] remembers. Two of one width can share it, as an encoder and a decoder do.
#[derive(Clone)]
pub struct State {
    width: usize,
    /// The output's bytes and the [`Cell`], in one block so that a copy takes one allocation.
    block: Box<[i16]>,
}

impl State {
    fn new(width: usize) -> Self {
        let block = vec![0; width / 2 + 6 * width + 3 * MOST_LANES];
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
        let (memory, rest) = rest.split_at_mut(width + MOST_LANES);
        let (output, recalled) = rest.split_at_mut(width + MOST_LANES);
        (bytemuck::cast_slice_mut(hidden), Cell { width, memory, output, recalled })
    }
}

impl Lstm {
    /// Rounds `table[token][4 × width]`, which is the embedding times the input weights plus the
    /// bias, and `recurrent[width][4 × width]`. The width is a multiple of four.
    pub fn quantise(table: &[f32], recurrent: &[f32], width: usize) -> Self {
        let gates = 4 * width;
        // Each column's middle goes into the bias, so that the bytes cover only its spread.
        let (mut middles, mut steps) = (Vec::new(), Vec::new());
        for gate in 0..gates {
            let column = || table[gate..].iter().step_by(gates).copied();
            let (low, high) =
                (column().fold(f32::MAX, f32::min), column().fold(f32::MIN, f32::max));
            middles.push((low + high) / 2.0);
            steps.push(libm::ceilf((high - low) / TABLE_LEVELS * ONE as f32).max(1.0) as i16);
        }
        let round = |(value, (middle, step)): (&f32, (&f32, &i16))| {
            libm::roundf((value - middle) * ONE as f32 / f32::from(*step)) as i8
        };
        let table = table.iter().zip(middles.iter().zip(&steps).cycle()).map(round).collect();
        let recurrent = Dense::quantise(recurrent, &middles, Bytes::HIDDEN);
        Self::join(table, steps, recurrent)
    }

    fn join(table: Vec<i8>, steps: Vec<i16>, recurrent: Dense) -> Self {
        let added = vec![OnceLock::new(); table.len() / steps.len()].into();
        Self { table, steps, added, recurrent }
    }

    #[inline]
    fn added(&self, token: usize) -> &[i16] {
        self.added[token].get_or_init(|| {
            let row = self.table[token * self.steps.len()..].iter().zip(&self.steps);
            let row = row.map(|(&value, &step)| saturate(i32::from(value) * i32::from(step)));
            row.chain([0; MOST_LANES]).collect()
        })
    }

    /// The number of outputs.
    pub fn width(&self) -> usize {
        self.recurrent.inputs()
    }

    /// The number of tokens.
    pub fn tokens(&self) -> usize {
        self.added.len()
    }

    /// The state before the first token.
    pub fn start(&self) -> State {
        State::new(self.width())
    }

    /// Reads one token, which must be below [`tokens`](Self::tokens).
    pub fn step(&self, token: usize, state: &mut State) {
        self.recall(state);
        self.absorb(token, state);
    }

    /// The larger half of a [`step`](Self::step), which does not depend on the token.
    pub(crate) fn recall(&self, state: &mut State) {
        let (hidden, Cell { width, recalled, .. }) = state.parts();
        self.recurrent.apply_then(hidden, &mut recalled[..4 * width], narrow);
    }

    /// The rest of a step, after [`recall`](Self::recall).
    pub(crate) fn absorb(&self, token: usize, state: &mut State) {
        let added = self.added(token);
        Kernel::dispatch(
            #[inline(always)]
            |kernel| {
                let (hidden, mut cell) = state.parts();
                kernel.update_cell(&mut cell, added);
                for (byte, &value) in hidden.iter_mut().zip(&*cell.output) {
                    *byte = (value + 128).clamp(0, 255) as u8;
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
        Ok(Self::join(table, steps, recurrent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::tests::noise;

    #[test]
    fn a_stored_lstm_follows_its_float_twin() {
        let (width, tokens) = (20, 7);
        let (table, recurrent) = (noise(tokens * 4 * width, 3.0), noise(4 * width * width, 0.5));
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
                let [input, forget, fresh, output] = [0, 1, 2, 3].map(|n| gates[n * width + unit]);
                cell[unit] = cell[unit] * logistic(forget) + logistic(input) * fresh.tanh();
                hidden[unit] = logistic(output) * cell[unit].tanh();
                let rounded = f32::from(state.hidden()[unit]) / 128.0 - 1.0;
                assert!((rounded - hidden[unit]).abs() < 0.08, "{rounded} {}", hidden[unit]);
            }
        }
    }
}
