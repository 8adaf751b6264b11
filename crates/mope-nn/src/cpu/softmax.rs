//! Softmax, and the losses that are fused with it.

use rten_simd::{Isa, SimdOp};
use rten_vecmath::Softmax;

use super::memory::{read, write};
use crate::{Targets, Teacher, ViewMut};

pub struct Rows<'a>(pub ViewMut<'a>);

impl SimdOp for Rows<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let cols = self.0.cols;
        for row in write(self.0).chunks_exact_mut(cols) {
            Softmax::new_mut(row).eval(isa);
        }
    }
}

pub struct Loss<'a> {
    pub logits: ViewMut<'a>,
    pub targets: &'a Targets,
    pub teacher: Option<Teacher<'a>>,
}

impl SimdOp for Loss<'_> {
    type Output = f64;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> f64 {
        let Self { logits, targets, teacher } = self;
        assert_eq!(logits.rows, targets.rows().len());
        let cols = logits.cols;
        let hard = teacher.map_or(1.0, |teacher| 1.0 - teacher.alpha);
        let soft_cols = if teacher.is_some() { cols } else { 0 };
        let (mut ours, mut theirs) = (vec![0.0; soft_cols], vec![0.0; soft_cols]);
        let mut loss = 0.0;
        for (index, (row, labels)) in
            write(logits).chunks_exact_mut(cols).zip(targets.rows()).enumerate()
        {
            let total: f32 = labels.iter().map(|(_, weight)| weight).sum();
            if let Some(teacher) = teacher {
                soften(isa, &mut ours, row, teacher.temperature);
                soften(
                    isa,
                    &mut theirs,
                    &read(teacher.logits)[index * cols..],
                    teacher.temperature,
                );
            }
            Softmax::new_mut(row).eval(isa);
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
                for (value, (ours, theirs)) in row.iter_mut().zip(ours.iter().zip(&theirs)) {
                    *value += soft * (ours - theirs);
                }
            }
        }
        loss
    }
}

#[inline(always)]
fn soften<I: Isa>(isa: I, out: &mut [f32], logits: &[f32], temperature: f32) {
    for (out, logit) in out.iter_mut().zip(logits) {
        *out = logit / temperature;
    }
    Softmax::new_mut(out).eval(isa);
}
