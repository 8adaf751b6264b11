//! The LSTM cell, fused: each pass reads and writes every number once.

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::memory::{read, write};
use crate::device::{Cell, CellBackward};

/// Beyond this, tanh is within 5e-6 of ±1.
const TANH_RANGE: f32 = 6.5;
/// The coefficients of x², x⁴ and x⁶ in the approximation of tanh(x) / x on that range.
const TANH_NUMERATOR: [f32; 3] = [0.123_823_18, 0.002_348_509, 4.272_658_8e-6];
const TANH_DENOMINATOR: [f32; 3] = [0.457_152_5, 0.021_405_21, 0.000_150_160_94];
/// The gate whose activation is tanh, and not the sigmoid.
const CELL_GATE: usize = 2;

/// The hyperbolic tangent within 5e-6, as a minimax rational function. That takes half the
/// instructions of `rten-vecmath`'s exact one, and the activations are most of a leaf node's cost.
#[inline(always)]
fn tanh<I: Isa>(isa: I, x: I::F32) -> I::F32 {
    let ops = isa.f32();
    let x = ops.clamp(x, ops.splat(-TANH_RANGE), ops.splat(TANH_RANGE));
    let square = ops.mul(x, x);
    let numerator = cubic(isa, square, TANH_NUMERATOR);
    let denominator = cubic(isa, square, TANH_DENOMINATOR);
    ops.div(ops.mul(x, numerator), denominator)
}

/// `1 + a·x + b·x² + c·x³`.
#[inline(always)]
fn cubic<I: Isa>(isa: I, x: I::F32, [a, b, c]: [f32; 3]) -> I::F32 {
    let ops = isa.f32();
    let inner = ops.mul_add(ops.splat(c), x, ops.splat(b));
    ops.mul_add(ops.mul_add(inner, x, ops.splat(a)), x, ops.one())
}

#[inline(always)]
fn sigmoid<I: Isa>(isa: I, x: I::F32) -> I::F32 {
    let (ops, half) = (isa.f32(), isa.f32().splat(0.5));
    ops.mul_add(tanh(isa, ops.mul(x, half)), half, half)
}

#[inline(always)]
fn row(values: &[f32], index: usize, width: usize) -> &[f32] {
    &values[index * width..][..width]
}

#[inline(always)]
fn row_mut(values: &mut [f32], index: usize, width: usize) -> &mut [f32] {
    &mut values[index * width..][..width]
}

pub struct Forward<'a>(pub Cell<'a>);

impl SimdOp for Forward<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, cell) = (isa.f32(), self.0);
        let (width, lanes) = (cell.h.cols(), ops.len());
        let (inputs, recurrent, parent_c) =
            (read(cell.inputs), read(cell.recurrent), read(cell.parent_c));
        let (h, c) = (write(cell.h), write(cell.c));
        let mut kept = cell.gates.map(write);
        let mut unkept = vec![0.0; if kept.is_some() { 0 } else { 4 * width }];
        for (node, (&input, &parent)) in cell.input_rows.iter().zip(cell.parent_rows).enumerate() {
            let gates =
                kept.as_deref_mut().map_or(&mut unkept[..], |all| row_mut(all, node, 4 * width));
            // Short loops, one a gate, let the processor overlap the long dependency chains of
            // `tanh`.
            let terms = row(inputs, input as usize, 4 * width)
                .chunks_exact(width)
                .zip(row(recurrent, parent as usize, 4 * width).chunks_exact(width));
            for (gate, (out, (a, b))) in gates.chunks_exact_mut(width).zip(terms).enumerate() {
                for (out, (a, b)) in out
                    .chunks_exact_mut(lanes)
                    .zip(a.chunks_exact(lanes).zip(b.chunks_exact(lanes)))
                {
                    let sum = ops.add(ops.load(a), ops.load(b));
                    ops.store(
                        if gate == CELL_GATE { tanh(isa, sum) } else { sigmoid(isa, sum) },
                        out,
                    );
                }
            }
            let c_before = row(parent_c, parent as usize, width);
            let (h, c) = (row_mut(h, node, width), row_mut(c, node, width));
            for at in (0..width).step_by(lanes) {
                let added = ops.mul(ops.load(&gates[at..]), ops.load(&gates[2 * width + at..]));
                let state =
                    ops.mul_add(ops.load(&gates[width + at..]), ops.load(&c_before[at..]), added);
                ops.store(state, &mut c[at..]);
                ops.store(
                    ops.mul(ops.load(&gates[3 * width + at..]), tanh(isa, state)),
                    &mut h[at..],
                );
            }
        }
    }
}

pub struct Backward<'a>(pub CellBackward<'a>);

impl SimdOp for Backward<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (ops, cell) = (isa.f32(), self.0);
        let (width, one) = (cell.c.cols(), ops.one());
        let (c, parent_c, d_h, d_c) =
            (read(cell.c), read(cell.parent_c), read(cell.d_h), read(cell.d_c));
        let (gates, d_recurrent, d_parent_c) =
            (write(cell.gates), write(cell.d_recurrent), write(cell.d_parent_c));
        for (node, &parent) in cell.parent_rows.iter().enumerate() {
            let (c, d_h, d_c) = (row(c, node, width), row(d_h, node, width), row(d_c, node, width));
            let (gates, c_before) =
                (row_mut(gates, node, 4 * width), row(parent_c, parent as usize, width));
            let d_recurrent = row_mut(d_recurrent, parent as usize, 4 * width);
            let d_c_before = row_mut(d_parent_c, parent as usize, width);
            if node == 0 || cell.parent_rows[node - 1] != parent {
                d_recurrent.fill(0.0);
                d_c_before.fill(0.0);
            }
            for at in (0..width).step_by(ops.len()) {
                let (i, f) = (ops.load(&gates[at..]), ops.load(&gates[width + at..]));
                let (g, o) =
                    (ops.load(&gates[2 * width + at..]), ops.load(&gates[3 * width + at..]));
                let (tanh_c, d_h) = (tanh(isa, ops.load(&c[at..])), ops.load(&d_h[at..]));
                let through_h = ops.mul_sub_from(tanh_c, tanh_c, one);
                let d_c = ops.mul_add(ops.mul(d_h, o), through_h, ops.load(&d_c[at..]));
                let d_gates = [
                    ops.mul(ops.mul(d_c, g), ops.mul_sub_from(i, i, i)),
                    ops.mul(ops.mul(d_c, ops.load(&c_before[at..])), ops.mul_sub_from(f, f, f)),
                    ops.mul(ops.mul(d_c, i), ops.mul_sub_from(g, g, one)),
                    ops.mul(ops.mul(d_h, tanh_c), ops.mul_sub_from(o, o, o)),
                ];
                for (gate, d_gate) in d_gates.into_iter().enumerate() {
                    let sum = &mut d_recurrent[gate * width + at..];
                    ops.store(d_gate, &mut gates[gate * width + at..]);
                    ops.store(ops.add(ops.load(sum), d_gate), sum);
                }
                ops.store(ops.mul_add(d_c, f, ops.load(&d_c_before[at..])), &mut d_c_before[at..]);
            }
        }
    }
}
