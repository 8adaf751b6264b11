//! Fixed-point activations, in 16 bits so that a vector holds many.

use std::hint::black_box;

use super::ONE;
use super::kernel::Kernel;
use super::lanes::Lanes;

/// tanh(4x / 2^`BITS`) as a fraction of 2¹⁵, within 0.002.
///
/// The fourth root of 1 − tanh is gentle enough for a quartic, which was fitted by minimax.
#[inline(always)]
fn scaled_tanh<L: Lanes, const BITS: u32>(x: L) -> L {
    let sign = L::splat(0).exceeds(x);
    let size = x.abs().unsigned_min(L::splat((1 << BITS) - 1));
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

/// The LSTM's cell. Every slice has room for one more vector.
pub(super) struct Cell<'a> {
    pub width: usize,
    /// Multiples of [`ONE`], which saturate at ±16.
    pub memory: &'a mut [i16],
    /// In 128ths.
    pub output: &'a mut [i16],
    /// What the last output adds to each gate.
    pub recalled: &'a mut [i16],
}

impl Cell<'_> {
    /// Takes in what a token adds to each gate.
    #[inline(always)]
    pub fn update<L: Lanes>(&mut self, added: &[i16]) {
        for unit in (0..self.width).step_by(L::COUNT) {
            let kept = L::load(&self.memory[unit..]).times(sigmoid(self.gate(1, unit, added)));
            let fresh =
                sigmoid::<L>(self.gate(0, unit, added)).times(tanh(self.gate(2, unit, added)));
            kept.saturating_add(fresh.times(L::splat(ONE as i16))).store(&mut self.memory[unit..]);
        }
        // One loop would be a chain too long for the processor to overlap with the next.
        for unit in (0..self.width).step_by(L::COUNT) {
            let shown =
                tanh(L::load(&self.memory[unit..])).times(sigmoid(self.gate(3, unit, added)));
            shown.times(L::splat(128)).store(&mut self.output[unit..]);
        }
    }

    #[inline(always)]
    fn gate<L: Lanes>(&self, gate: usize, unit: usize, added: &[i16]) -> L {
        let at = gate * self.width + unit;
        L::load(&self.recalled[at..]).saturating_add(L::load(&added[at..]))
    }
}

/// Steps to a halving in [`HALVINGS`].
const STEPS: i32 = 32;
/// The last step whose power is not 0.
const LAST_STEP: u32 = 639;
/// 2²⁰ × 2^(−index / [`STEPS`]). Its length is a power of two, so that an index needs no check.
static HALVINGS: [u32; 1024] = {
    let (mut table, mut value, mut index) = ([0; 1024], 1_u64 << 31, 0);
    while index <= LAST_STEP as usize {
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
    let rounded = top.wrapping_add(STEP as i32 / 2);
    let steps = |value: i32| (rounded.wrapping_sub(value) as u32 / STEP).min(LAST_STEP);
    let power = |steps: u32| HALVINGS[steps as usize % HALVINGS.len()];
    let (blocks, rest) = values.as_chunks::<32>();
    let mut sum = rest.iter().map(|&value| power(steps(value))).fold(0, u32::wrapping_add);
    for block in blocks {
        let mut places = [0; 32];
        places.iter_mut().zip(block).for_each(|(place, &value)| *place = steps(value));
        // Vectors find the places, but plain loads read the table faster than any gather. This
        // keeps the compiler from joining the two.
        for &[a, b, c, d] in black_box(&places).as_chunks().0 {
            sum = sum.saturating_add(power(a) + power(b) + power(c) + power(d));
        }
    }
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
            let (width, added) = (1024, numbers(4300, size));
            let after = |update: &dyn Fn(&mut Cell<'_>)| {
                let (mut memory, mut output) = (numbers(1100, size), vec![0; 1100]);
                let recalled = &mut numbers(4200, size);
                update(&mut Cell { width, memory: &mut memory, output: &mut output, recalled });
                (memory, output)
            };
            assert_eq!(
                after(&|cell| Kernel::dispatch(|kernel| kernel.update_cell(cell, &added))),
                after(&|cell| cell.update::<i16>(&added))
            );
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
