//! Fixed-point activations, in 16 bits so that a vector holds many.

use super::ONE;

/// The product of two numbers, one of them a fraction of 2¹⁵.
#[inline(always)]
pub(super) fn times(a: i16, b: i16) -> i16 {
    high_half(a, b) << 1
}

#[inline(always)]
pub(super) fn high_half(a: i16, b: i16) -> i16 {
    ((i32::from(a) * i32::from(b)) >> 16) as i16
}

/// tanh(4x / 2^`BITS`) as a fraction of 2¹⁵, within 0.003.
///
/// The fourth root of 1 − tanh is gentle enough for a quartic, which was fitted by minimax.
#[inline(always)]
fn scaled_tanh<const BITS: u32>(x: i16) -> i16 {
    let limit = (1 << BITS) - 1;
    let size = x.clamp(-limit, limit).wrapping_abs() << (15 - BITS);
    let mut sum: i16 = -16_652;
    for coefficient in [30_533, -13_202, -8_207, 8_191] {
        sum = times(sum, size).wrapping_add(coefficient);
    }
    let root = sum << 2;
    let square = times(root, root);
    let tanh = i16::MAX.wrapping_sub(times(square, square));
    if x < 0 { tanh.wrapping_neg() } else { tanh }
}

/// The tanh of a multiple of [`ONE`], as a fraction of 2¹⁵.
#[inline(always)]
pub(super) fn tanh(x: i16) -> i16 {
    scaled_tanh::<13>(x)
}

/// The logistic function of a multiple of [`ONE`], as a fraction of 2¹⁵.
#[inline(always)]
pub(super) fn sigmoid(x: i16) -> i16 {
    (scaled_tanh::<14>(x) >> 1).wrapping_add(1 << 14)
}

/// Rectifies a layer's outputs into the next layer's bytes: [`ONE`] × 16 becomes 256.
#[inline]
pub fn relu(values: &[i32], bytes: &mut [u8]) {
    for (byte, value) in bytes.iter_mut().zip(values) {
        *byte = (value.wrapping_add(64) >> 7).clamp(0, 255) as u8;
    }
}

/// Steps to a halving in [`HALVINGS`].
const STEPS: i32 = 32;
/// 2²⁰ × 2^(−index / [`STEPS`]).
static HALVINGS: [u32; 640] = {
    let (mut table, mut value, mut index) = ([0; 640], 1_u64 << 31, 0);
    while index < table.len() {
        table[index] = (value >> 11) as u32;
        // 2³² × 2^(−1/32)
        value = (value * 4_202_935_003) >> 32;
        index += 1;
    }
    table
};

/// log₂ Σ 2^value, within 0.02, for up to 2,048 values. They and the result are multiples of
/// [`ONE`]. Subtract a logit from it to get that choice's cost in bits.
#[inline]
pub fn log2_sum_exp2(values: &[i32]) -> i32 {
    const STEP: u32 = (ONE / STEPS) as u32;
    let top = values.iter().copied().max().unwrap_or(0);
    let power = |&value: &i32| {
        let steps = (top.wrapping_sub(value) as u32).wrapping_add(STEP / 2) / STEP;
        HALVINGS[(steps as usize).min(HALVINGS.len() - 1)]
    };
    let sum = values.iter().map(power).fold(0, u32::wrapping_add);
    top.wrapping_add(((libm::log2f(sum.max(1) as f32) - 20.0) * ONE as f32) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::tests::noise;

    #[test]
    fn activations_stay_within_their_bounds_everywhere() {
        for x in i16::MIN..=i16::MAX {
            let real = f32::from(x) / ONE as f32;
            assert!((f32::from(tanh(x)) / 32768.0 - real.tanh()).abs() < 0.003, "{x}");
            let logistic = 1.0 / (1.0 + (-real).exp());
            assert!((f32::from(sigmoid(x)) / 32768.0 - logistic).abs() < 0.002, "{x}");
        }
    }

    #[test]
    fn the_normaliser_agrees_with_floats() {
        for size in [0.1, 3.0, 40.0] {
            let values = noise(96, size);
            let fixed: Vec<i32> = values.iter().map(|value| (value * ONE as f32) as i32).collect();
            let exact = values.iter().map(|value| value.exp2()).sum::<f32>().log2();
            assert!((log2_sum_exp2(&fixed) as f32 / ONE as f32 - exact).abs() < 0.02);
        }
    }
}
