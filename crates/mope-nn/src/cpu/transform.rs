//! Layer normalisation, GELU and attention. A backward pass recomputes what it needs from the
//! input.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Erf, Exp, Gelu};

use super::memory::{read, write};
use crate::{Transform, View, ViewMut, vectorised};

/// Independent accumulators in a dot product, so that the compiler may vectorise it.
const LANES: usize = 8;
/// Elements in one pass of GELU's backward step.
const CHUNK: usize = 512;

pub fn forward(transform: Transform, out: ViewMut, input: View) {
    assert_eq!(out.rows(), input.rows());
    let (cols, out, input) = (out.cols(), write(out), read(input));
    match transform {
        Transform::LayerNorm => vectorised!({
            for (out, row) in out.chunks_exact_mut(cols).zip(input.chunks_exact(cols)) {
                normalise(out, row);
            }
        }),
        Transform::Gelu => {
            out.copy_from_slice(input);
            Gelu {}.map_mut(out);
        }
        Transform::Attention { heads, lengths } => vectorised!({
            out.fill(0.0);
            let mut weights = Vec::new();
            for head in Head::all(cols, heads, lengths) {
                for row in head.rows() {
                    head.weights(input, row, &mut weights);
                    for (other, &weight) in head.rows().zip(&weights) {
                        add_scaled(&mut out[head.output(row)], weight, &input[head.value(other)]);
                    }
                }
            }
        }),
    }
}

pub fn backward(transform: Transform, d_input: ViewMut, input: View, d_output: View) {
    assert_eq!(
        (d_input.rows(), d_input.cols(), d_output.rows()),
        (input.rows(), input.cols(), input.rows())
    );
    let (cols, d_input) = (d_output.cols(), write(d_input));
    let (input, d_output) = (read(input), read(d_output));
    match transform {
        Transform::LayerNorm => vectorised!({
            let rows = input.chunks_exact(cols).zip(d_output.chunks_exact(cols));
            for (d_inputs, (row, d_row)) in d_input.chunks_exact_mut(cols).zip(rows) {
                let scale = normalise(d_inputs, row);
                let (mean, along) = (mean(d_row), dot(d_inputs, d_row) / cols as f32);
                for (d_input, d) in d_inputs.iter_mut().zip(d_row) {
                    *d_input = scale * (d - mean - *d_input * along);
                }
            }
        }),
        Transform::Gelu => vectorised!({
            let chunks = input.chunks(CHUNK).zip(d_output.chunks(CHUNK));
            for (d_inputs, (values, d_values)) in d_input.chunks_mut(CHUNK).zip(chunks) {
                gelu_backward(d_inputs, values, d_values);
            }
        }),
        Transform::Attention { heads, lengths } => vectorised!({
            d_input.fill(0.0);
            let (mut weights, mut d_weights) = (Vec::new(), Vec::new());
            for head in Head::all(cols, heads, lengths) {
                for row in head.rows() {
                    let d_row = &d_output[head.output(row)];
                    head.weights(input, row, &mut weights);
                    d_weights.clear();
                    for other in head.rows() {
                        d_weights.push(dot(d_row, &input[head.value(other)]));
                    }
                    let expected = dot(&weights, &d_weights);
                    for ((other, &weight), d_weight) in head.rows().zip(&weights).zip(&d_weights) {
                        let d_score = weight * (d_weight - expected) * head.scale();
                        let (query, key) = (head.query(row), head.key(other));
                        add_scaled(&mut d_input[head.value(other)], weight, d_row);
                        add_scaled(&mut d_input[query.clone()], d_score, &input[key.clone()]);
                        add_scaled(&mut d_input[key], d_score, &input[query]);
                    }
                }
            }
        }),
    }
}

/// Returns one over the row's standard deviation.
#[inline(always)]
fn normalise(out: &mut [f32], row: &[f32]) -> f32 {
    let mean = mean(row);
    out.iter_mut().zip(row).for_each(|(out, value)| *out = value - mean);
    let scale = (dot(out, out) / row.len() as f32 + Transform::EPSILON).sqrt().recip();
    out.iter_mut().for_each(|out| *out *= scale);
    scale
}

/// The derivative of `x · Φ(x)` is `Φ(x) + x · φ(x)`.
#[inline(always)]
fn gelu_backward(d_inputs: &mut [f32], values: &[f32], d_values: &[f32]) {
    const DENSITY_AT_ZERO: f32 = FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / 2.0;
    let densities = &mut [0.0; CHUNK][..values.len()];
    for ((d_input, density), x) in d_inputs.iter_mut().zip(densities.iter_mut()).zip(values) {
        (*d_input, *density) = (x * FRAC_1_SQRT_2, -0.5 * x * x);
    }
    Erf {}.map_mut(d_inputs);
    Exp {}.map_mut(densities);
    for (((d_input, density), x), d) in d_inputs.iter_mut().zip(densities).zip(values).zip(d_values)
    {
        *d_input = d * (0.5 + 0.5 * *d_input + x * *density * DENSITY_AT_ZERO);
    }
}

type Span = std::ops::Range<usize>;

/// One head of one sequence, and where its parts lie.
#[derive(Clone, Copy)]
struct Head {
    first_row: usize,
    length: usize,
    /// The length of an output row.
    width: usize,
    first_col: usize,
    size: usize,
}

impl Head {
    fn all(width: usize, heads: usize, lengths: &[u32]) -> impl Iterator<Item = Self> {
        let (size, mut end) = (width / heads, 0);
        lengths.iter().flat_map(move |&length| {
            let (first_row, length) = (end, length as usize);
            end += length;
            (0..heads).map(move |head| Self {
                first_row,
                length,
                width,
                first_col: head * size,
                size,
            })
        })
    }

    fn rows(self) -> Span {
        self.first_row..self.first_row + self.length
    }

    fn output(self, row: usize) -> Span {
        let start = row * self.width + self.first_col;
        start..start + self.size
    }

    fn query(self, row: usize) -> Span {
        self.output(3 * row)
    }

    fn key(self, row: usize) -> Span {
        self.output(3 * row + 1)
    }

    fn value(self, row: usize) -> Span {
        self.output(3 * row + 2)
    }

    fn scale(self) -> f32 {
        (self.size as f32).sqrt().recip()
    }

    /// How much a row attends to each row of its sequence.
    #[inline(always)]
    fn weights(self, input: &[f32], row: usize, weights: &mut Vec<f32>) {
        weights.clear();
        for other in self.rows() {
            weights.push(dot(&input[self.query(row)], &input[self.key(other)]) * self.scale());
        }
        let length = weights.len();
        super::softmax(weights, length);
    }
}

#[inline(always)]
fn mean(values: &[f32]) -> f32 {
    rten_vecmath::Sum::new(values).dispatch() / values.len() as f32
}

#[inline(always)]
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_tail), (right, right_tail)) = (left.as_chunks::<LANES>(), right.as_chunks());
    let mut sums = [0.0; LANES];
    for (left, right) in left.iter().zip::<&[[f32; LANES]]>(right) {
        sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
    }
    let tail = left_tail.iter().zip(right_tail).map(|(left, right)| left * right);
    sums.into_iter().chain(tail).sum()
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], factor: f32, terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}
