//! Matrix products in 16-bit fixed point, where x86 does twice as many multiplications an
//! instruction as in `f32`.
//!
//! Each row of the left factor and each column of the right is scaled to a Euclidean length just
//! under 2¹⁵. By Cauchy-Schwarz no sum can then overflow 32 bits, and a sum of `k` terms is off by
//! about 10⁻⁵ of the product of the two lengths. That is some ten times finer than `bf16`, and
//! unlike `bf16` it needs only AVX2.

mod x86;

use rten_simd::SimdOp;
use rten_vecmath::SumSquare;

pub use self::x86::Kernel;
use super::memory::{Buffer, read, write};
use crate::device::{Addend, Operand};
use crate::{View, ViewMut, vectorised};

/// Columns in a panel of the right factor.
const PANEL: usize = 16;
/// Rows in a tile of the product.
const TILE: usize = 6;
/// Rows that meet every panel before the next ones do, so that they stay in the cache.
const BLOCK: usize = 16 * TILE;
const LENGTH: f32 = 32_700.0;
/// Shorter vectors count as this long, since their squares underflow.
const LEAST_LENGTH: f32 = 1e-15;

/// Whether a right factor is large enough to repay the conversion.
pub fn suits(right: Operand) -> bool {
    let (Operand::Plain(view) | Operand::Transposed(view)) = right;
    view.rows().min(view.cols()) >= 64
}

/// Vectors of 16-bit numbers, stored as 32-bit pairs of neighbours.
pub struct Vectors {
    pairs: Buffer,
    /// Pairs in a vector.
    depth: usize,
    /// 1 if each vector is contiguous, or [`PANEL`] if that many are interleaved.
    stride: usize,
    /// What one unit of each vector is worth.
    units: Vec<f32>,
}

/// The nearest integer, in the low 16 bits. Unlike a cast, this vectorises.
#[inline(always)]
fn round(value: f32) -> u32 {
    (value + 12_582_912.0).to_bits()
}

#[inline(always)]
fn unit(sum_of_squares: f32) -> f32 {
    let length = sum_of_squares.sqrt();
    // Not `max`, which would hide a NaN.
    (if length < LEAST_LENGTH { LEAST_LENGTH } else { length }) / LENGTH
}

impl Vectors {
    /// The columns of a right factor.
    pub fn right(factor: Operand) -> Self {
        match factor {
            Operand::Plain(view) => Self::columns(view),
            Operand::Transposed(view) => Self::rows(view).interleave(),
        }
    }

    fn rows(view: View) -> Self {
        let depth = view.cols().div_ceil(2);
        let (mut pairs, mut units) = (Buffer::scratch(view.rows() * depth), vec![0.0; view.rows()]);
        let out = bytemuck::cast_slice_mut::<f32, u16>(pairs.as_mut()).chunks_exact_mut(2 * depth);
        vectorised!({
            for ((out, row), worth) in out.zip(read(view).chunks_exact(view.cols())).zip(&mut units)
            {
                *worth = unit(SumSquare::new(row).dispatch());
                let scale = worth.recip();
                out[2 * depth - 1] = 0;
                for (out, value) in out.iter_mut().zip(row) {
                    *out = round(value * scale) as u16;
                }
            }
        });
        Self { pairs, depth, stride: 1, units }
    }

    fn columns(view: View) -> Self {
        let (values, cols, depth) = (read(view), view.cols(), view.rows().div_ceil(2));
        let mut pairs = Buffer::scratch(cols.next_multiple_of(PANEL) * depth);
        let (mut units, mut scales) = (vec![0.0; cols], vec![0.0; cols]);
        let (zeros, mut line) = (vec![0.0; cols], vec![0; cols.next_multiple_of(PANEL)]);
        let out = bytemuck::cast_slice_mut::<f32, u32>(pairs.as_mut()).as_chunks_mut::<PANEL>().0;
        vectorised!({
            for row in values.chunks_exact(cols) {
                for (sum, value) in units.iter_mut().zip(row) {
                    *sum += value * value;
                }
            }
            for (worth, scale) in units.iter_mut().zip(&mut scales) {
                *worth = unit(*worth);
                *scale = worth.recip();
            }
            for (pair, rows) in values.chunks(2 * cols).enumerate() {
                let (even, odd) = rows.split_at(cols);
                let odd = if odd.is_empty() { &zeros } else { odd };
                for (((out, even), odd), scale) in line.iter_mut().zip(even).zip(odd).zip(&scales) {
                    *out = round(even * scale) & 0xffff | round(odd * scale) << 16;
                }
                for (panel, part) in line.as_chunks().0.iter().enumerate() {
                    out[panel * depth + pair] = *part;
                }
            }
        });
        Self { pairs, depth, stride: PANEL, units }
    }

    fn interleave(self) -> Self {
        let size = PANEL * self.depth;
        let mut pairs = Buffer::scratch(self.units.len().div_ceil(PANEL) * size);
        let panels = bytemuck::cast_slice_mut::<f32, u32>(pairs.as_mut()).chunks_exact_mut(size);
        for (panel, vectors) in panels.zip(self.pairs().chunks(size)) {
            for (lane, vector) in (0..PANEL).zip(vectors.chunks_exact(self.depth)) {
                for (line, &pair) in panel.as_chunks_mut::<PANEL>().0.iter_mut().zip(vector) {
                    line[lane] = pair;
                }
            }
        }
        Self { pairs, stride: PANEL, ..self }
    }

    #[inline(always)]
    fn pairs(&self) -> &[u32] {
        bytemuck::cast_slice(self.pairs.as_ref())
    }

    /// One vector: every `stride`-th element of the slice.
    #[inline(always)]
    fn vector(&self, index: usize) -> &[u32] {
        let lane = index & (self.stride - 1);
        &self.pairs()[(index - lane) * self.depth + lane..]
    }
}

/// `out = addend + left × right`.
pub fn multiply(kernel: Kernel, out: ViewMut, left: Operand, right: &Vectors, addend: Addend) {
    let left = &match left {
        Operand::Plain(view) => Vectors::rows(view),
        Operand::Transposed(view) => Vectors::columns(view),
    };
    let (rows, cols) = (out.rows(), out.cols());
    assert_eq!((rows, left.depth, cols), (left.units.len(), right.depth, right.units.len()));
    let bias = if let Addend::Bias(bias) = addend { read(bias) } else { &vec![0.0; cols] };
    let (keep, out) = (matches!(addend, Addend::Output), write(out));
    vectorised!({
        let mut sums = [[0; PANEL]; TILE];
        for block in (0..rows).step_by(BLOCK) {
            for col in (0..cols).step_by(PANEL) {
                let panel = &right.vector(col).as_chunks().0[..right.depth];
                let (units, bias) = (&right.units[col..], &bias[col..]);
                for first in (block..rows.min(block + BLOCK)).step_by(TILE) {
                    let sums = &mut sums[..TILE.min(rows - first)];
                    kernel.tile(left, first, panel, sums);
                    for (row, sums) in (first..).zip(&*sums) {
                        let (out, unit) = (&mut out[row * cols + col..], left.units[row]);
                        // Written twice so that whole panels, the usual case, get a fixed length.
                        match cols - col {
                            PANEL.. => finish(
                                &mut out[..PANEL],
                                sums,
                                unit,
                                &units[..PANEL],
                                &bias[..PANEL],
                                keep,
                            ),
                            rest => finish(&mut out[..rest], sums, unit, units, bias, keep),
                        }
                    }
                }
            }
        }
    });
}

#[inline(always)]
fn finish(
    out: &mut [f32],
    sums: &[i32; PANEL],
    unit: f32,
    units: &[f32],
    bias: &[f32],
    keep: bool,
) {
    let mut values = [0.0; PANEL];
    for (((value, &sum), units), bias) in values.iter_mut().zip(sums).zip(units).zip(bias) {
        *value = sum as f32 * unit * units + bias;
    }
    if keep {
        values.iter_mut().zip(&*out).for_each(|(value, old)| *value += old);
    }
    out.copy_from_slice(&values[..out.len()]);
}
