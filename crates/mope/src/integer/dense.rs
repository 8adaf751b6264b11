//! A quantised matrix with a bias.

use super::ONE;
use super::kernel::{COLUMNS, Kernel, Loaded, MAX_WEIGHT, ROWS, Tile, convert};
use crate::file::{Error, ModelFile, Writer};

/// Fraction bits of a column's scale.
const SCALE_BITS: u32 = 10;
/// The most inputs or outputs, which keeps every sum within 32 bits.
const MAX_SIZE: usize = 1 << 14;

/// What a layer's input bytes mean: a byte stands for (byte − `zero`) × `step`.
#[derive(Clone, Copy, Debug)]
pub struct Bytes {
    /// The byte that stands for 0.
    pub zero: u8,
    /// The value of one unit.
    pub step: f32,
}

impl Bytes {
    /// The output of an [`Lstm`](super::Lstm).
    pub const HIDDEN: Self = Self { zero: 128, step: 1.0 / 128.0 };
    /// The output of [`relu`](super::relu), which saturates at 16.
    pub const RELU: Self = Self { zero: 0, step: 1.0 / 16.0 };
}

/// A linear layer from bytes to multiples of [`ONE`]. Outputs must stay within ±1,000.
#[derive(Clone)]
pub struct Dense {
    inputs: usize,
    outputs: usize,
    /// A column of tiles for each [`COLUMNS`] outputs.
    tiles: Vec<Loaded>,
    /// Where each sum starts: the bias, less what the input's zero adds.
    offsets: Vec<i32>,
    scales: Vec<i32>,
}

impl Dense {
    /// Rounds `weights[input][output]` and `bias[output]`, with a scale for each output.
    ///
    /// # Panics
    /// If the number of inputs is not a multiple of four.
    pub fn quantise(weights: &[f32], bias: &[f32], input: Bytes) -> Self {
        let (inputs, outputs) = (weights.len() / bias.len(), bias.len());
        assert!(inputs.is_multiple_of(ROWS), "a layer's inputs come in fours");
        let padded = outputs.next_multiple_of(COLUMNS);
        let mut tiles: Vec<Tile> = bytemuck::zeroed_vec(inputs / ROWS * padded / COLUMNS);
        let (mut offsets, mut scales) = (vec![0; padded], vec![0; padded]);
        let unit = 1.0 / (input.step * (ONE << SCALE_BITS) as f32);
        for output in 0..outputs {
            let column = || weights[output..].iter().step_by(outputs);
            let largest = column().fold(0.0, |largest, weight| weight.abs().max(largest));
            // Rounding the scale first leaves no error in it.
            let scale = libm::ceilf(largest / f32::from(MAX_WEIGHT) / unit).max(1.0);
            let mut offset = libm::roundf(bias[output] / input.step / (scale * unit)) as i32;
            for (row, weight) in column().enumerate() {
                let weight = libm::roundf(weight / (scale * unit)) as i8;
                let tile = &mut tiles[(output / COLUMNS * inputs + row) / ROWS];
                tile.0[output % COLUMNS][row % ROWS] = weight;
                offset -= i32::from(input.zero) * i32::from(weight);
            }
            (offsets[output], scales[output]) = (offset, scale as i32);
        }
        Self { inputs, outputs, tiles: convert(tiles), offsets, scales }
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// The number of outputs.
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// Writes the layer's [`outputs`](Self::outputs) values for these [`inputs`](Self::inputs).
    pub fn apply(&self, input: &[u8], output: &mut [i32]) {
        Kernel::dispatch(
            #[inline(always)]
            |kernel| self.apply_with(kernel, input, output),
        );
    }

    #[inline(always)]
    pub(super) fn apply_with(&self, kernel: Kernel, input: &[u8], output: &mut [i32]) {
        assert_eq!((input.len(), output.len()), (self.inputs, self.outputs));
        let mut columns =
            self.tiles.chunks_exact(self.inputs / ROWS).zip(self.offsets.as_chunks().0);
        let (whole, rest) = output.as_chunks_mut::<COLUMNS>();
        for (sums, (tiles, offsets)) in whole.iter_mut().zip(&mut columns) {
            *sums = *offsets;
            kernel.accumulate(input.as_chunks().0, tiles, sums);
        }
        if let Some((tiles, &(mut sums))) = columns.next() {
            kernel.accumulate(input.as_chunks().0, tiles, &mut sums);
            rest.copy_from_slice(&sums[..rest.len()]);
        }
        // In a loop of its own, which the compiler vectorises for WebAssembly too.
        for (sum, scale) in output.iter_mut().zip(&self.scales) {
            *sum = sum.wrapping_mul(*scale) >> SCALE_BITS;
        }
    }

    /// Adds the layer to a model file, as tensors whose names start with `name`.
    pub fn put(&self, writer: &mut Writer, name: &str) {
        let shape = [self.offsets.len() / COLUMNS, self.inputs / ROWS, COLUMNS, ROWS];
        let tiles: Vec<Tile> = convert(self.tiles.clone());
        writer.put::<i8>(&format!("{name}.tiles"), &shape, bytemuck::cast_slice(&tiles));
        writer.put_list(&format!("{name}.offsets"), &self.offsets[..self.outputs]);
        writer.put_list(&format!("{name}.scales"), &self.scales[..self.outputs]);
    }

    /// Reads what [`put`](Self::put) wrote.
    pub fn get(file: &ModelFile<'_>, name: &str) -> Result<Self, Error> {
        let mut offsets = file.list::<i32>(&format!("{name}.offsets"))?;
        let outputs = offsets.len();
        let mut scales = file.get::<i32>(&format!("{name}.scales"), &[outputs])?;
        let weights = file.raw::<i8>(&format!("{name}.tiles"))?;
        let padded = outputs.next_multiple_of(COLUMNS);
        let inputs = weights.len().checked_div(padded).unwrap_or(0);
        let largest = weights.iter().map(|&weight| (weight as i8).unsigned_abs()).max();
        if !(1..=MAX_SIZE).contains(&inputs.max(outputs))
            || !inputs.is_multiple_of(ROWS)
            || inputs * padded != weights.len()
            || largest.is_none_or(|largest| largest > MAX_WEIGHT as u8)
        {
            return Err(Error::malformed(name));
        }
        offsets.resize(padded, 0);
        scales.resize(padded, 0);
        let tiles = convert::<Tile, _>(bytemuck::pod_collect_to_vec(weights));
        Ok(Self { inputs, outputs, tiles, offsets, scales })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::tests::noise;

    #[test]
    fn a_stored_layer_agrees_with_floats() {
        let (inputs, outputs) = (20, 45);
        let (weights, bias) = (noise(inputs * outputs, 1.5), noise(outputs, 3.0));
        let mut writer = Writer::new("test", &());
        Dense::quantise(&weights, &bias, Bytes::HIDDEN).put(&mut writer, "layer");
        let layer = Dense::get(&ModelFile::parse(&writer.finish()).unwrap(), "layer").unwrap();

        let input: Vec<u8> = noise(inputs, 127.0).iter().map(|x| (x + 128.0) as u8).collect();
        let mut output = vec![0; outputs];
        layer.apply(&input, &mut output);
        for (column, &value) in output.iter().enumerate() {
            let term = |row: usize| {
                (f32::from(input[row]) / 128.0 - 1.0) * weights[row * outputs + column]
            };
            let exact = bias[column] + (0..inputs).map(term).sum::<f32>();
            assert!((value as f32 / ONE as f32 - exact).abs() < 0.08, "column {column}");
        }
    }
}
