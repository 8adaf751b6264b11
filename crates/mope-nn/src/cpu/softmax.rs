//! Softmax, and the losses that are fused with it.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::Exp;

use super::memory::{read, write};
use crate::{SoftTargets, Targets, ViewMut};

/// The most lanes that a SIMD vector has.
const MAX_LANES: usize = 16;

/// Replaces each row of `cols` values in the host's memory by its softmax.
pub fn softmax(values: &mut [f32], cols: usize) {
    Rows { values, cols }.dispatch();
}

/// `rten-vecmath` has one, but its search for the maximum is not inlined, and on rows as short as
/// ours that takes as long as the rest.
#[inline(always)]
fn softmax_row<I: Isa>(isa: I, row: &mut [f32]) {
    let (ops, lanes) = (isa.f32(), isa.f32().len());
    let (body, rest) = row.split_at_mut(row.len() - row.len() % lanes);
    let mut padded = [f32::MIN; MAX_LANES];
    if !rest.is_empty() {
        padded[..rest.len()].copy_from_slice(rest);
    }
    let mut max = ops.load(&padded);
    for chunk in body.chunks_exact(lanes) {
        max = ops.max(max, ops.load(chunk));
    }
    let mut highest = [f32::MIN; MAX_LANES];
    ops.store(max, &mut highest);
    let max = ops.splat(highest[..lanes].iter().fold(f32::MIN, |a, &b| if b > a { b } else { a }));

    let mut sum = ops.zero();
    for chunk in body.chunks_exact_mut(lanes) {
        let power = Exp::apply(isa, ops.sub(ops.load(chunk), max));
        sum = ops.add(sum, power);
        ops.store(power, chunk);
    }
    if !rest.is_empty() {
        let power = Exp::apply(isa, ops.sub(ops.load(&padded), max));
        sum = ops.add(sum, power);
        ops.store(power, &mut padded);
    }
    let scale = ops.sum(sum).recip();
    for chunk in body.chunks_exact_mut(lanes) {
        ops.store(ops.mul(ops.load(chunk), ops.splat(scale)), chunk);
    }
    for (value, power) in rest.iter_mut().zip(padded) {
        *value = power * scale;
    }
}

struct Rows<'a> {
    values: &'a mut [f32],
    cols: usize,
}

impl SimdOp for Rows<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        for row in self.values.chunks_exact_mut(self.cols) {
            softmax_row(isa, row);
        }
    }
}

pub struct Loss<'a> {
    pub logits: ViewMut<'a>,
    pub targets: &'a Targets,
    pub teacher: Option<SoftTargets<'a>>,
}

impl SimdOp for Loss<'_> {
    type Output = f64;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> f64 {
        let Self { logits, targets, teacher } = self;
        assert_eq!(logits.rows(), targets.rows().len());
        let cols = logits.cols();
        let hard = teacher.map_or(1.0, |teacher| 1.0 - teacher.alpha);
        let soft_cols = if teacher.is_some() { cols } else { 0 };
        let (mut student_row, mut teacher_row) = (vec![0.0; soft_cols], vec![0.0; soft_cols]);
        let mut loss = 0.0;
        for (index, (row, labels)) in
            write(logits).chunks_exact_mut(cols).zip(targets.rows()).enumerate()
        {
            let total: f32 = labels.iter().map(|(_, weight)| weight).sum();
            if let Some(teacher) = teacher {
                softmax_at_temperature(isa, &mut student_row, row, teacher.temperature);
                softmax_at_temperature(
                    isa,
                    &mut teacher_row,
                    &read(teacher.logits)[index * cols..],
                    teacher.temperature,
                );
            }
            softmax_row(isa, row);
            for &(label, weight) in labels {
                loss -= f64::from(weight * row[label as usize].max(f32::MIN_POSITIVE).ln());
            }
            for value in row.iter_mut() {
                *value *= hard * total;
            }
            for &(label, weight) in labels {
                row[label as usize] -= hard * weight;
            }
            if let Some(teacher) = teacher {
                let soft = total * teacher.alpha * teacher.temperature;
                for (value, (student_row, teacher_row)) in
                    row.iter_mut().zip(student_row.iter().zip(&teacher_row))
                {
                    *value += soft * (student_row - teacher_row);
                }
            }
        }
        loss
    }
}

#[inline(always)]
fn softmax_at_temperature<I: Isa>(isa: I, out: &mut [f32], logits: &[f32], temperature: f32) {
    for (out, logit) in out.iter_mut().zip(logits) {
        *out = logit / temperature;
    }
    softmax_row(isa, out);
}
