//! Vectors of 16-bit numbers, for each architecture. Compilers widen such arithmetic to 32 bits
//! when left to vectorise it, and lose most of the speed.

#![allow(unsafe_code)]

/// The most lanes that any vector has.
pub const MAX_LANES: usize = 32;

/// A SIMD vector of `i16`. A plain `i16` is the portable reference.
///
/// A vector can be made only from an [`Isa`](Self::Isa), so having one proves that the processor
/// has its instructions, and its operations are safe.
pub trait Lanes: Copy {
    /// Proof that the processor has the instructions: `()` where every one has.
    type Isa: Copy;
    /// The number of lanes.
    const COUNT: usize = size_of::<Self>() / 2;

    /// The first [`COUNT`](Self::COUNT) values.
    fn load(isa: Self::Isa, values: &[i16]) -> Self;
    fn store(self, values: &mut [i16]);
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn saturating_add(self, other: Self) -> Self;
    /// The Q15 product, `(a × b + 2¹⁴) >> 15`. The operands must not both be −2¹⁵.
    fn mul_q15(self, other: Self) -> Self;
    /// The absolute value, which for −2¹⁵ is right only when read as unsigned.
    fn abs(self) -> Self;
    fn unsigned_min(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// −1 where `self` is the greater, else 0.
    fn greater_than(self, other: Self) -> Self;
    /// The lower 16 bits of the product.
    fn mul_low(self, other: Self) -> Self;

    #[inline(always)]
    fn splat(isa: Self::Isa, value: i16) -> Self {
        Self::load(isa, &[value; MAX_LANES])
    }
}

#[inline(always)]
fn read<V: bytemuck::Pod>(values: &[i16]) -> V {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..size_of::<V>() / 2]))
}

#[inline(always)]
fn write<V: bytemuck::Pod>(vector: V, values: &mut [i16]) {
    bytemuck::cast_slice_mut(&mut values[..size_of::<V>() / 2])
        .copy_from_slice(bytemuck::bytes_of(&vector));
}

/// Implements [`Lanes`] for a type whose instructions every processor of the target has.
macro_rules! baseline_operations {
    ($($name:ident $(($other:ident))?: $function:expr,)*) => {
        type Isa = ();

        #[inline(always)]
        fn load((): (), values: &[i16]) -> Self {
            $crate::integer::lanes::read(values)
        }

        #[inline(always)]
        fn store(self, values: &mut [i16]) {
            $crate::integer::lanes::write(self, values);
        }

        $(#[inline(always)]
        #[allow(unused_unsafe)]
        fn $name(self $(, $other: Self)?) -> Self {
            // SAFETY: only NEON's intrinsics are unsafe to call, and every 64-bit Arm has NEON.
            unsafe { $function(self $(, $other)?) }
        })*
    };
}

impl Lanes for i16 {
    baseline_operations! {
        add(other): i16::wrapping_add,
        sub(other): i16::wrapping_sub,
        saturating_add(other): i16::saturating_add,
        mul_q15(other): (|a, b| ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16),
        abs: i16::wrapping_abs,
        unsigned_min(other): (|a, b| u16::min(a as u16, b as u16) as i16),
        xor(other): std::ops::BitXor::bitxor,
        greater_than(other): (|a, b| -i16::from(a > b)),
        mul_low(other): i16::wrapping_mul,
    }
}

/// Implements the operations on each vector of a pair.
macro_rules! paired {
    ($($name:ident $(($other:ident))?),*) => {
        $(#[inline(always)]
        fn $name(self $(, $other: Self)?) -> Self {
            [self[0].$name($($other[0])?), self[1].$name($($other[1])?)]
        })*
    };
}

/// An activation is one long dependency chain, so interleaving two hides the instructions' latency.
impl<L: Lanes> Lanes for [L; 2] {
    type Isa = L::Isa;

    #[inline(always)]
    fn load(isa: L::Isa, values: &[i16]) -> Self {
        let (first, second) = values[..Self::COUNT].split_at(L::COUNT);
        [L::load(isa, first), L::load(isa, second)]
    }

    #[inline(always)]
    fn store(self, values: &mut [i16]) {
        let (first, second) = values[..Self::COUNT].split_at_mut(L::COUNT);
        self[0].store(first);
        self[1].store(second);
    }

    paired!(add(other), sub(other), saturating_add(other), mul_q15(other), abs);
    paired!(unsigned_min(other), xor(other), greater_than(other), mul_low(other));
}

#[cfg(target_arch = "x86_64")]
pub mod x86 {
    use std::arch::x86_64::*;

    use crate::integer::avx2::Avx2;

    /// Sixteen lanes. The field is private, so that only `load` can make the first one.
    #[derive(Clone, Copy)]
    pub struct Avx2Lanes(__m256i);

    macro_rules! avx2_operations {
        ($($name:ident $(($other:ident))?: $intrinsic:ident,)*) => {
            $(#[inline(always)]
            fn $name(self $(, $other: Self)?) -> Self {
                // SAFETY: `self` descends from a `load`, which took an `Avx2`.
                Self(unsafe { $intrinsic(self.0 $(, $other.0)?) })
            })*
        };
    }

    impl super::Lanes for Avx2Lanes {
        type Isa = Avx2;

        #[inline(always)]
        fn load(_: Avx2, values: &[i16]) -> Self {
            Self(super::read(values))
        }

        #[inline(always)]
        fn store(self, values: &mut [i16]) {
            super::write(self.0, values);
        }

        avx2_operations! {
            add(other): _mm256_add_epi16,
            sub(other): _mm256_sub_epi16,
            saturating_add(other): _mm256_adds_epi16,
            mul_q15(other): _mm256_mulhrs_epi16,
            abs: _mm256_abs_epi16,
            unsigned_min(other): _mm256_min_epu16,
            xor(other): _mm256_xor_si256,
            greater_than(other): _mm256_cmpgt_epi16,
            mul_low(other): _mm256_mullo_epi16,
        }
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128 {
    use std::arch::wasm32::*;

    impl super::Lanes for v128 {
        baseline_operations! {
            add(other): i16x8_add,
            sub(other): i16x8_sub,
            saturating_add(other): i16x8_add_sat,
            mul_q15(other): i16x8_q15mulr_sat,
            abs: i16x8_abs,
            unsigned_min(other): u16x8_min,
            xor(other): v128_xor,
            greater_than(other): i16x8_gt,
            mul_low(other): i16x8_mul,
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod neon {
    use std::arch::aarch64::*;

    impl super::Lanes for int16x8_t {
        baseline_operations! {
            add(other): vaddq_s16,
            sub(other): vsubq_s16,
            saturating_add(other): vqaddq_s16,
            mul_q15(other): vqrdmulhq_s16,
            abs: vabsq_s16,
            unsigned_min(other): (|a, b| {
                vreinterpretq_s16_u16(vminq_u16(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b)))
            }),
            xor(other): veorq_s16,
            greater_than(other): (|a, b| vreinterpretq_s16_u16(vcgtq_s16(a, b))),
            mul_low(other): vmulq_s16,
        }
    }
}

/// The widest vector that needs no run-time detection.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub type Baseline = [std::arch::wasm32::v128; 2];
#[cfg(target_arch = "aarch64")]
pub type Baseline = [std::arch::aarch64::int16x8_t; 2];
#[cfg(not(any(target_arch = "aarch64", all(target_arch = "wasm32", target_feature = "simd128"))))]
pub type Baseline = i16;
