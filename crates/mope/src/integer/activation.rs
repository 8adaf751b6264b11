//! Fixed-point activations, in 16 bits so that a vector holds many.

use super::ONE;
use super::kernel::Kernel;
use super::lanes::Lanes;

/// tanh(4x / 2^`BITS`) as a fraction of 2¹⁵, within 0.002.
///
/// The fourth root of 1 − tanh is gentle enough for a quartic, which was fitted by minimax.
#[inline(always)]
fn scaled_tanh<L: Lanes, const BITS: u32>(x: L) -> L {
    let limit = (1 << BITS) - 1;
    let sign = L::splat(0).exceeds(x);
    let size = x.max(L::splat(-limit)).min(L::splat(limit)).xor(sign).subtract(sign);
    let size = size.multiply(L::splat(1 << (15 - BITS)));
    let mut sum = L::splat(-16_652);
    for coefficient in [30_532, -13_203, -8_208, 8_191] {
        sum = sum.times(size).add(L::splat(coefficient));
    }
    let root = sum.multiply(L::splat(4));
    let square = root.times(root);
    L::splat(i16::MAX).subtract(square.times(square)).xor(sign).subtract(sign)
}

/// The logistic function of a multiple of [`ONE`], as a fraction of 2¹⁵.
#[inline(always)]
fn sigmoid<L: Lanes>(x: L) -> L {
    let half = L::splat(1 << 14);
    scaled_tanh::<L, 14>(x).times(half).saturating_add(half)
}

/// The tanh of a multiple of [`ONE`], as a fraction of 2¹⁵.
#[inline(always)]
fn tanh<L: Lanes>(x: L) -> L {
    scaled_tanh::<L, 13>(x)
}

/// The LSTM's cell. Its memory is a multiple of [`ONE`] and saturates at ±16; its output is in
/// 128ths. Every slice has room for one more vector.
#[inline(always)]
pub(super) fn update_cell<L: Lanes>(
    width: usize,
    gates: &[i16],
    cell: &mut [i16],
    output: &mut [i16],
) {
    for unit in (0..width).step_by(L::COUNT) {
        let gate = |gate: usize| &gates[gate * width + unit..];
        let kept = L::load(&cell[unit..]).times(sigmoid(L::load(gate(1))));
        let added = sigmoid(L::load(gate(0))).times(tanh(L::load(gate(2))));
        let memory = kept.saturating_add(added.times(L::splat(ONE as i16)));
        memory.store(&mut cell[unit..]);
        let shown = sigmoid(L::load(gate(3))).times(tanh(memory));
        shown.times(L::splat(128)).store(&mut output[unit..]);
    }
}

/// Rectifies a layer's outputs into the next layer's bytes: [`ONE`] × 16 becomes 256.
#[inline(always)]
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
pub fn log2_sum_exp2(values: &[i32]) -> i32 {
    Kernel::dispatch(
        #[inline(always)]
        |_| normaliser(values),
    )
}

#[inline(always)]
fn normaliser(values: &[i32]) -> i32 {
    const STEP: u32 = (ONE / STEPS) as u32;
    let top = values.iter().fold(i32::MIN, |top, &value| top.max(value));
    let power = |&value: &i32| {
        let steps = (top.wrapping_sub(value) as u32).wrapping_add(STEP / 2) / STEP;
        HALVINGS[steps.min(HALVINGS.len() as u32 - 1) as usize]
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
            assert!((f32::from(tanh(x)) / 32768.0 - real.tanh()).abs() < 0.002, "{x}");
            let logistic = 1.0 / (1.0 + (-real).exp());
            assert!((f32::from(sigmoid(x)) / 32768.0 - logistic).abs() < 0.002, "{x}");
        }
    }

    #[test]
    fn the_best_cell_agrees_with_its_plain_twin() {
        let numbers =
            |count, size| noise(count, size).iter().map(|&x| x as i16).collect::<Vec<_>>();
        for size in [4_000.0, 50_000.0] {
            let (width, gates) = (1024, numbers(4200, size));
            let [mut fast, mut plain] = [(); 2].map(|()| (numbers(1100, size), vec![0; 1100]));
            Kernel::dispatch(|kernel| kernel.update_cell(width, &gates, &mut fast.0, &mut fast.1));
            update_cell::<i16>(width, &gates, &mut plain.0, &mut plain.1);
            assert_eq!(fast, plain);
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
