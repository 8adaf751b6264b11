//! One LSTM layer over tokens, with its gates in the order input, forget, cell, output.

use super::activation::{high_half, times};
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
use super::activation::{sigmoid, tanh};
use super::kernel::Kernel;
use super::{Bytes, Dense, ONE};
use crate::file::{Error, ModelFile, Writer};

/// A quantised LSTM.
#[derive(Clone)]
pub struct Lstm {
    /// What each token adds to each gate, in units of that gate's step.
    table: Vec<i8>,
    steps: Vec<i16>,
    recurrent: Dense,
}

/// What an [`Lstm`] remembers. Two of one width can share it, as an encoder and a decoder do.
#[derive(Clone)]
pub struct State {
    hidden: Vec<u8>,
    cell: Vec<i16>,
    gates: Vec<i32>,
}

impl State {
    /// The layer's output, as [`Bytes::HIDDEN`].
    pub fn hidden(&self) -> &[u8] {
        &self.hidden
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
            steps.push(libm::ceilf((high - low) / 254.0 * ONE as f32).max(1.0) as i16);
        }
        let round = |(value, (middle, step)): (&f32, (&f32, &i16))| {
            libm::roundf((value - middle) * ONE as f32 / f32::from(*step)) as i8
        };
        let table = table.iter().zip(middles.iter().zip(&steps).cycle()).map(round).collect();
        Self { table, steps, recurrent: Dense::quantise(recurrent, &middles, Bytes::HIDDEN) }
    }

    /// The number of outputs.
    pub fn width(&self) -> usize {
        self.recurrent.inputs()
    }

    /// The number of tokens.
    pub fn tokens(&self) -> usize {
        self.table.len() / self.steps.len()
    }

    /// The state before the first token.
    pub fn start(&self) -> State {
        let width = self.width();
        State {
            hidden: vec![Bytes::HIDDEN.zero; width],
            cell: vec![0; width],
            gates: vec![0; 4 * width],
        }
    }

    /// Reads one token, which must be below [`tokens`](Self::tokens).
    pub fn step(&self, token: usize, state: &mut State) {
        Kernel::dispatch(
            #[inline(always)]
            |kernel| {
                self.recurrent.apply_with(kernel, &state.hidden, &mut state.gates);
                let row = &self.table[token * self.steps.len()..][..self.steps.len()];
                for ((gate, &input), &step) in state.gates.iter_mut().zip(row).zip(&self.steps) {
                    *gate += i32::from(input) * i32::from(step);
                }
                update(&state.gates, &mut state.cell, &mut state.hidden);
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
        Ok(Self { table, steps, recurrent })
    }
}

/// The LSTM's cell. The memory is a multiple of [`ONE`], and saturates at ±16.
#[inline(always)]
fn update(gates: &[i32], cell: &mut [i16], hidden: &mut [u8]) {
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    let [sigmoid, tanh] = super::wasm::activations();
    let width = cell.len();
    let [input, forget, fresh, output] = [0, 1, 2, 3].map(|gate| &gates[gate * width..][..width]);
    let hidden = &mut hidden[..width];
    let narrow = |gate: i32| gate.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    for unit in 0..width {
        let kept = times(cell[unit], sigmoid(narrow(forget[unit])));
        let added = high_half(sigmoid(narrow(input[unit])), tanh(narrow(fresh[unit])));
        // Products round down; the constants here and below make up for that.
        cell[unit] = kept.saturating_add((added + 12) >> 3);
        let shown = high_half(sigmoid(narrow(output[unit])), tanh(cell[unit]));
        hidden[unit] = (((shown + 64) >> 7) + 128).min(255) as u8;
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
                assert!((rounded - hidden[unit]).abs() < 0.03, "{rounded} {}", hidden[unit]);
            }
        }
    }
}
