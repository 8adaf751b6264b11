//! Plain loops that the compiler vectorises for the instruction set found at run time.

use rten_simd::{Isa, SimdOp};

use crate::Dropout;
use crate::device::AdamStep;

/// Adam's moments are flushed to zero below this.
const FLUSH_BELOW: f32 = 1e-30;

struct Loop<F>(F);

impl<F: FnOnce()> SimdOp for Loop<F> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        self.0();
    }
}

/// What [`vectorised!`](crate::vectorised) calls.
#[doc(hidden)]
#[inline]
pub fn dispatch(body: impl FnOnce()) {
    Loop(body).dispatch();
}

/// Compiles a block once for each instruction set, and runs the best that the CPU has. Whatever
/// the block calls must be `#[inline(always)]`.
#[macro_export]
macro_rules! vectorised {
    ($body:block) => {
        $crate::dispatch(
            #[inline(always)]
            || $body,
        )
    };
}

#[inline(always)]
pub fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

#[inline(always)]
pub fn dropout(values: &mut [f32], dropout: Dropout) {
    for (index, value) in values.iter_mut().enumerate() {
        *value *= dropout.factor(index as u32);
    }
}

#[inline(always)]
pub fn adam(
    weights: &mut [f32],
    first: &mut [f32],
    second: &mut [f32],
    gradient: &mut [f32],
    step: AdamStep,
) {
    // The moments of an unused weight decay into subnormal numbers, which many CPUs handle slowly.
    let flush = |value: f32| if value.abs() < FLUSH_BELOW { 0.0 } else { value };
    let AdamStep { betas, rate, epsilon, shrink } = step;
    for (((weight, first), second), gradient) in
        weights.iter_mut().zip(first).zip(second).zip(gradient)
    {
        let slope = std::mem::take(gradient);
        *first = flush(betas.0 * *first + (1.0 - betas.0) * slope);
        *second = flush(betas.1 * *second + (1.0 - betas.1) * slope * slope);
        *weight = *weight * shrink - rate * *first / (second.sqrt() + epsilon);
    }
}
