//! A quantised matrix with a bias.

use super::ONE;
use super::kernel::{COLUMNS, Kernel, KernelTile, MAX_WEIGHT, ROWS, Tile, convert, narrow};
use crate::file::{Error, ModelFile, Writer};

/// Fraction bits of a column's scale.
const SCALE_BITS: u32 = 10;
/// From Q11 to Q4.
const RELU_SHIFT: u32 = 11 - 4;
/// The most inputs or outputs, which keeps every sum within 32 bits.
const MAX_SIZE: usize = 1 << 14;

/// The affine quantisation of a layer's input: a byte stands for (byte − `zero`) × `step`.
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
    /// The output of [`Dense::apply_rectified`], which saturates at 16.
    pub const RELU: Self = Self { zero: 0, step: 1.0 / 16.0 };
}

/// A linear layer from bytes to Q11. Outputs must stay within ±1,000.
#[derive(Clone)]
pub struct Dense {
    inputs: usize,
    outputs: usize,
    /// A column of tiles for each [`COLUMNS`] outputs.
    tiles: Vec<KernelTile>,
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
        self.apply_then(input, output, |values| values);
    }

    /// The same followed by a ReLU, as the next layer's bytes.
    pub fn apply_rectified(&self, input: &[u8], output: &mut [u8]) {
        self.apply_then(input, output, |values| rectify(narrow(values)));
    }

    /// The same, with each column's values passed through `finish` while they are in registers.
    pub(super) fn apply_then<T: Copy>(
        &self,
        input: &[u8],
        output: &mut [T],
        finish: impl Fn([i32; COLUMNS]) -> [T; COLUMNS],
    ) {
        assert_eq!((input.len(), output.len()), (self.inputs, self.outputs));
        let input = input.as_chunks().0;
        Kernel::dispatch(
            #[inline(always)]
            |kernel| {
                let mut tiles = &self.tiles[..];
                let columns = self.offsets.as_chunks().0.iter().zip(self.scales.as_chunks().0);
                for (output, (offsets, scales)) in output.chunks_mut(COLUMNS).zip(columns) {
                    let column;
                    (column, tiles) = tiles.split_at(input.len());
                    let values = finish(scaled(kernel.product(input, column), offsets, scales));
                    match output.first_chunk_mut() {
                        Some(whole) => *whole = values,
                        None => write_partial(values, output),
                    }
                }
            },
        );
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

/// Turns a column's sums into its outputs.
#[inline(always)]
fn scaled(
    mut sums: [i32; COLUMNS],
    offsets: &[i32; COLUMNS],
    scales: &[i32; COLUMNS],
) -> [i32; COLUMNS] {
    for (sum, (offset, scale)) in sums.iter_mut().zip(offsets.iter().zip(scales)) {
        *sum = sum.wrapping_add(*offset).wrapping_mul(*scale) >> SCALE_BITS;
    }
    sums
}

/// ReLU, rounded from Q11 to the Q4 of [`Bytes::RELU`].
#[inline(always)]
fn rectify(values: [i16; COLUMNS]) -> [u8; COLUMNS] {
    let mut bytes = [0; COLUMNS];
    for (byte, value) in bytes.iter_mut().zip(values) {
        *byte = (value.saturating_add(1 << (RELU_SHIFT - 1)) >> RELU_SHIFT).max(0) as u8;
    }
    bytes
}

/// Writes a partial last column. It is out of line so that whole columns stay in registers.
#[cold]
#[inline(never)]
fn write_partial<T: Copy>(values: [T; COLUMNS], output: &mut [T]) {
    output.copy_from_slice(&values[..output.len()]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::tests::random_values;

    #[test]
    fn a_stored_layer_agrees_with_floats() {
        let (inputs, outputs) = (20, 45);
        let (weights, bias) = (random_values(inputs * outputs, 1.5), random_values(outputs, 3.0));
        let mut writer = Writer::new("test", &());
        Dense::quantise(&weights, &bias, Bytes::HIDDEN).put(&mut writer, "layer");
        let layer = Dense::get(&ModelFile::parse(&writer.finish()).unwrap(), "layer").unwrap();

        let input: Vec<u8> =
            random_values(inputs, 127.0).iter().map(|x| (x + 128.0) as u8).collect();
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
