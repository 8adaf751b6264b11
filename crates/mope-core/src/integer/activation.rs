//! Fixed-point activations, in 16 bits so that a vector holds many.

use std::hint::black_box;

use super::ONE;
use super::kernel::Kernel;
use super::lanes::Lanes;

/// A minimax quartic for the fourth root of 1 − tanh, highest power first, in Q13. That root is
/// smooth enough for a low degree, where tanh itself is not.
const TANH_QUARTIC: [i16; 5] = [-16_652, 30_532, -13_203, -8_208, 8_191];
/// One half in Q15.
const HALF: i16 = 1 << 14;
/// The value of 1 in the cell's output, which is Q7.
pub(super) const OUTPUT_ONE: i16 = 1 << 7;
/// The order of the gates.
const INPUT_GATE: usize = 0;
const FORGET_GATE: usize = 1;
const CELL_GATE: usize = 2;
const OUTPUT_GATE: usize = 3;

/// tanh(4x / 2^`BITS`) in Q15, within 0.002.
#[inline(always)]
fn scaled_tanh<L: Lanes, const BITS: u32>(isa: L::Isa, x: L) -> L {
    let sign = L::splat(isa, 0).greater_than(x);
    let magnitude = x.abs().unsigned_min(L::splat(isa, (1 << BITS) - 1));
    let magnitude = magnitude.mul_low(L::splat(isa, 1 << (15 - BITS)));
    // Horner's rule.
    let [leading, others @ ..] = TANH_QUARTIC;
    let mut sum = L::splat(isa, leading);
    for coefficient in others {
        sum = sum.mul_q15(magnitude).add(L::splat(isa, coefficient));
    }
    let root = sum.mul_low(L::splat(isa, 1 << (15 - 13)));
    let square = root.mul_q15(root);
    L::splat(isa, i16::MAX).sub(square.mul_q15(square)).xor(sign).sub(sign)
}

/// The logistic function from Q11 to Q15, as (1 + tanh(x / 2)) / 2.
#[inline(always)]
fn sigmoid<L: Lanes>(isa: L::Isa, x: L) -> L {
    let half = L::splat(isa, HALF);
    scaled_tanh::<L, 14>(isa, x).mul_q15(half).saturating_add(half)
}

/// tanh from Q11 to Q15.
#[inline(always)]
fn tanh<L: Lanes>(isa: L::Isa, x: L) -> L {
    scaled_tanh::<L, 13>(isa, x)
}

/// The LSTM's cell. Every slice is padded by one vector, so that the loops have no scalar tail.
pub(super) struct Cell<'a> {
    pub width: usize,
    /// In Q11, saturating at ±16.
    pub cell_state: &'a mut [i16],
    /// In Q7.
    pub output: &'a mut [i16],
    /// The previous output times the recurrent weights, for each gate, in Q11.
    pub recurrent: &'a mut [i16],
}

impl Cell<'_> {
    /// One step, given the token's term of each gate.
    #[inline(always)]
    pub fn update<L: Lanes>(&mut self, isa: L::Isa, token_gates: &[i16]) {
        for unit in (0..self.width).step_by(L::COUNT) {
            let kept = L::load(isa, &self.cell_state[unit..])
                .mul_q15(sigmoid(isa, self.gate(isa, FORGET_GATE, unit, token_gates)));
            let candidate = sigmoid::<L>(isa, self.gate(isa, INPUT_GATE, unit, token_gates))
                .mul_q15(tanh(isa, self.gate(isa, CELL_GATE, unit, token_gates)));
            kept.saturating_add(candidate.mul_q15(L::splat(isa, ONE as i16)))
                .store(&mut self.cell_state[unit..]);
        }
        // In one loop the dependency chain would be too long for iterations to overlap.
        for unit in (0..self.width).step_by(L::COUNT) {
            let hidden = tanh(isa, L::load(isa, &self.cell_state[unit..]))
                .mul_q15(sigmoid(isa, self.gate(isa, OUTPUT_GATE, unit, token_gates)));
            hidden.mul_q15(L::splat(isa, OUTPUT_ONE)).store(&mut self.output[unit..]);
        }
    }

    /// A gate's value before its activation.
    #[inline(always)]
    fn gate<L: Lanes>(&self, isa: L::Isa, gate: usize, unit: usize, token_gates: &[i16]) -> L {
        let at = gate * self.width + unit;
        L::load(isa, &self.recurrent[at..]).saturating_add(L::load(isa, &token_gates[at..]))
    }
}

/// The fraction bits of [`EXP2_TABLE`].
const TABLE_BITS: u32 = 20;
/// Entries of [`EXP2_TABLE`] for each halving.
const STEPS_PER_BIT: i32 = 32;
/// The last step whose power is not 0.
const LAST_STEP: u32 = 639;
/// 2²⁰ × 2^(−index / [`STEPS_PER_BIT`]). Its length is a power of two, so that an index needs no
/// check.
static EXP2_TABLE: [u32; 1024] = {
    let (mut table, mut value, mut index) = ([0; 1024], 1_u64 << 31, 0);
    while index <= LAST_STEP as usize {
        table[index] = (value >> (31 - TABLE_BITS)) as u32;
        // 2³² × 2^(−1/32)
        value = (value * 4_202_935_003) >> 32;
        index += 1;
    }
    table
};

/// log₂ Σ 2^value, within 0.02, for up to 2,048 values. They and the result are in Q11.
/// This is a softmax's normaliser: subtracting a logit from it gives that choice's cost in bits.
pub fn log2_sum_exp2(values: &[i32]) -> i32 {
    Kernel::dispatch(
        #[inline(always)]
        |_| log2_sum_exp2_inlined(values),
    )
}

#[inline(always)]
fn log2_sum_exp2_inlined(values: &[i32]) -> i32 {
    const STEP: u32 = (ONE / STEPS_PER_BIT) as u32;
    let max = values.iter().fold(i32::MIN, |max, &value| max.max(value));
    let rounded = max.wrapping_add(STEP as i32 / 2);
    let steps = |value: i32| (rounded.wrapping_sub(value) as u32 / STEP).min(LAST_STEP);
    let power = |steps: u32| EXP2_TABLE[steps as usize % EXP2_TABLE.len()];
    let (blocks, rest) = values.as_chunks::<32>();
    let mut sum = rest.iter().map(|&value| power(steps(value))).fold(0, u32::wrapping_add);
    for block in blocks {
        let mut indices = [0; 32];
        indices.iter_mut().zip(block).for_each(|(index, &value)| *index = steps(value));
        // The indices vectorise, but scalar loads read the table faster than a gather does.
        // `black_box` keeps the compiler from fusing the two loops into one.
        for &[a, b, c, d] in black_box(&indices).as_chunks().0 {
            sum = sum.saturating_add(power(a) + power(b) + power(c) + power(d));
        }
    }
    max.wrapping_add(((libm::log2f(sum.max(1) as f32) - TABLE_BITS as f32) * ONE as f32) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::tests::random_values;

    #[test]
    fn activations_stay_within_their_bounds_everywhere() {
        for x in i16::MIN..=i16::MAX {
            let real = f32::from(x) / ONE as f32;
            assert!((f32::from(tanh((), x)) / 32768.0 - real.tanh()).abs() < 0.002, "{x}");
            let logistic = 1.0 / (1.0 + (-real).exp());
            assert!((f32::from(sigmoid((), x)) / 32768.0 - logistic).abs() < 0.002, "{x}");
        }
    }

    #[test]
    fn the_best_cell_agrees_with_the_portable_one() {
        let numbers =
            |count, size| random_values(count, size).iter().map(|&x| x as i16).collect::<Vec<_>>();
        for size in [4_000.0, 50_000.0] {
            let (width, token_gates) = (1024, numbers(4300, size));
            let after = |update: &dyn Fn(&mut Cell<'_>)| {
                let (mut cell_state, mut output) = (numbers(1100, size), vec![0; 1100]);
                let recurrent = &mut numbers(4200, size);
                update(&mut Cell {
                    width,
                    cell_state: &mut cell_state,
                    output: &mut output,
                    recurrent,
                });
                (cell_state, output)
            };
            assert_eq!(
                after(&|cell| Kernel::dispatch(|kernel| kernel.update_cell(cell, &token_gates))),
                after(&|cell| cell.update::<i16>((), &token_gates))
            );
        }
    }

    #[test]
    fn the_normaliser_agrees_with_floats() {
        for size in [0.1, 3.0, 40.0] {
            let values = random_values(96, size);
            let fixed: Vec<i32> = values.iter().map(|value| (value * ONE as f32) as i32).collect();
            let exact = values.iter().map(|value| value.exp2()).sum::<f32>().log2();
            assert!((log2_sum_exp2(&fixed) as f32 / ONE as f32 - exact).abs() < 0.02);
        }
    }
}
