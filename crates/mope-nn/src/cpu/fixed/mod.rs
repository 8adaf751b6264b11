//! Matrix products in 16-bit fixed point, where x86 does twice as many multiplications an
//! instruction as in `f32`.
//!
//! Each row of the left operand and each column of the right is scaled to a Euclidean length just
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

/// Columns in a panel of the right operand.
const PANEL: usize = 16;
/// Rows in a tile of the product.
const TILE: usize = 6;
/// Rows in a cache block, which is multiplied by every panel before the next block starts.
const BLOCK: usize = 16 * TILE;
/// The Euclidean length that vectors are scaled to: 2¹⁵, less room for rounding.
const TARGET_NORM: f32 = 32_700.0;
/// Shorter vectors count as this long, since their squares underflow.
const MIN_NORM: f32 = 1e-15;

/// A right operand with a shorter side is multiplied in floats.
const MIN_SIDE: usize = 64;
/// 1.5 × 2²³. Adding it leaves the nearest integer in the low bits of the mantissa.
const ROUNDING_BIAS: f32 = 12_582_912.0;

/// Whether a right operand is large enough to repay the conversion.
pub fn is_worthwhile(right: Operand) -> bool {
    let (Operand::Plain(view) | Operand::Transposed(view)) = right;
    view.rows().min(view.cols()) >= MIN_SIDE
}

/// Vectors of 16-bit numbers, stored as 32-bit pairs of neighbours.
pub struct Vectors {
    pairs: Buffer,
    /// Pairs in a vector.
    depth: usize,
    /// 1 if each vector is contiguous, or [`PANEL`] if that many are interleaved.
    stride: usize,
    /// Each vector's quantisation step.
    steps: Vec<f32>,
}

/// The nearest integer, in the low 16 bits. Unlike a cast, this vectorises.
#[inline(always)]
fn round(value: f32) -> u32 {
    (value + ROUNDING_BIAS).to_bits()
}

#[inline(always)]
fn step(sum_of_squares: f32) -> f32 {
    let length = sum_of_squares.sqrt();
    // Not `max`, which would hide a NaN.
    (if length < MIN_NORM { MIN_NORM } else { length }) / TARGET_NORM
}

impl Vectors {
    /// The columns of a right operand.
    pub fn right(operand: Operand) -> Self {
        match operand {
            Operand::Plain(view) => Self::columns(view),
            Operand::Transposed(view) => Self::rows(view).interleave(),
        }
    }

    fn rows(view: View) -> Self {
        let depth = view.cols().div_ceil(2);
        let (mut pairs, mut steps) = (Buffer::scratch(view.rows() * depth), vec![0.0; view.rows()]);
        let out = bytemuck::cast_slice_mut::<f32, u16>(pairs.as_mut()).chunks_exact_mut(2 * depth);
        vectorised!({
            for ((out, row), row_step) in
                out.zip(read(view).chunks_exact(view.cols())).zip(&mut steps)
            {
                *row_step = step(SumSquare::new(row).dispatch());
                let scale = row_step.recip();
                out[2 * depth - 1] = 0;
                for (out, value) in out.iter_mut().zip(row) {
                    *out = round(value * scale) as u16;
                }
            }
        });
        Self { pairs, depth, stride: 1, steps }
    }

    fn columns(view: View) -> Self {
        let (values, cols, depth) = (read(view), view.cols(), view.rows().div_ceil(2));
        let mut pairs = Buffer::scratch(cols.next_multiple_of(PANEL) * depth);
        let (mut steps, mut scales) = (vec![0.0; cols], vec![0.0; cols]);
        let (zeros, mut line) = (vec![0.0; cols], vec![0; cols.next_multiple_of(PANEL)]);
        let out = bytemuck::cast_slice_mut::<f32, u32>(pairs.as_mut()).as_chunks_mut::<PANEL>().0;
        vectorised!({
            for row in values.chunks_exact(cols) {
                for (sum, value) in steps.iter_mut().zip(row) {
                    *sum += value * value;
                }
            }
            for (row_step, scale) in steps.iter_mut().zip(&mut scales) {
                *row_step = step(*row_step);
                *scale = row_step.recip();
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
        Self { pairs, depth, stride: PANEL, steps }
    }

    fn interleave(self) -> Self {
        let size = PANEL * self.depth;
        let mut pairs = Buffer::scratch(self.steps.len().div_ceil(PANEL) * size);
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
    assert_eq!((rows, left.depth, cols), (left.steps.len(), right.depth, right.steps.len()));
    let bias = if let Addend::Bias(bias) = addend { read(bias) } else { &vec![0.0; cols] };
    let (keep, out) = (matches!(addend, Addend::Output), write(out));
    vectorised!({
        let mut sums = [[0; PANEL]; TILE];
        for block in (0..rows).step_by(BLOCK) {
            for col in (0..cols).step_by(PANEL) {
                let panel = &right.vector(col).as_chunks().0[..right.depth];
                let (steps, bias) = (&right.steps[col..], &bias[col..]);
                for first in (block..rows.min(block + BLOCK)).step_by(TILE) {
                    let sums = &mut sums[..TILE.min(rows - first)];
                    kernel.tile(left, first, panel, sums);
                    for (row, sums) in (first..).zip(&*sums) {
                        let (out, step) = (&mut out[row * cols + col..], left.steps[row]);
                        // Written twice so that whole panels, the usual case, get a fixed length.
                        match cols - col {
                            PANEL.. => dequantise(
                                &mut out[..PANEL],
                                sums,
                                step,
                                &steps[..PANEL],
                                &bias[..PANEL],
                                keep,
                            ),
                            rest => dequantise(&mut out[..rest], sums, step, steps, bias, keep),
                        }
                    }
                }
            }
        }
    });
}

#[inline(always)]
fn dequantise(
    out: &mut [f32],
    sums: &[i32; PANEL],
    step: f32,
    steps: &[f32],
    bias: &[f32],
    keep: bool,
) {
    let mut values = [0.0; PANEL];
    for (((value, &sum), steps), bias) in values.iter_mut().zip(sums).zip(steps).zip(bias) {
        *value = sum as f32 * step * steps + bias;
    }
    if keep {
        values.iter_mut().zip(&*out).for_each(|(value, old)| *value += old);
    }
    out.copy_from_slice(&values[..out.len()]);
}
