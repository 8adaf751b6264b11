//! Vectors of 16-bit numbers, for each architecture. Compilers widen such arithmetic to 32 bits
//! when left to vectorise it, and lose most of the speed.

#![allow(unsafe_code)]

/// The most lanes that any vector has.
pub const MOST_LANES: usize = 32;

/// Some 16-bit numbers that are worked on together. A plain `i16` is the portable twin.
pub trait Lanes: bytemuck::Pod {
    /// How many.
    const COUNT: usize = size_of::<Self>() / 2;

    fn add(self, other: Self) -> Self;
    fn subtract(self, other: Self) -> Self;
    fn saturating_add(self, other: Self) -> Self;
    /// The rounded product with a fraction of 2¹⁵. They are never both −2¹⁵.
    fn times(self, other: Self) -> Self;
    /// The size, which for −2¹⁵ is right only when read as unsigned.
    fn abs(self) -> Self;
    fn unsigned_min(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// −1 where `self` is the greater, else 0.
    fn exceeds(self, other: Self) -> Self;
    /// The lower 16 bits of the product.
    fn multiply(self, other: Self) -> Self;

    #[inline(always)]
    fn load(values: &[i16]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&values[..Self::COUNT]))
    }

    #[inline(always)]
    fn splat(value: i16) -> Self {
        Self::load(&[value; MOST_LANES])
    }

    #[inline(always)]
    fn store(self, values: &mut [i16]) {
        bytemuck::cast_slice_mut(&mut values[..Self::COUNT])
            .copy_from_slice(bytemuck::bytes_of(&self));
    }
}

/// Implements the operations, each by a function of its vectors.
macro_rules! operations {
    ($($name:ident $(($other:ident))?: $function:expr,)*) => {
        $(#[inline(always)]
        #[allow(unused_unsafe)]
        fn $name(self $(, $other: Self)?) -> Self {
            // SAFETY: `Kernel` works on AVX2's vectors only after detecting it, and every 64-bit Arm
            // has NEON.
            unsafe { $function(self $(, $other)?) }
        })*
    };
}

impl Lanes for i16 {
    operations! {
        add(other): i16::wrapping_add,
        subtract(other): i16::wrapping_sub,
        saturating_add(other): i16::saturating_add,
        times(other): (|a, b| ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16),
        abs: i16::wrapping_abs,
        unsigned_min(other): (|a, b| u16::min(a as u16, b as u16) as i16),
        xor(other): std::ops::BitXor::bitxor,
        exceeds(other): (|a, b| -i16::from(a > b)),
        multiply(other): i16::wrapping_mul,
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

/// An activation is one long chain. Two side by side keep the processor busy.
impl<L: Lanes> Lanes for [L; 2] {
    paired!(add(other), subtract(other), saturating_add(other), times(other), abs);
    paired!(unsigned_min(other), xor(other), exceeds(other), multiply(other));
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    impl super::Lanes for __m256i {
        operations! {
            add(other): _mm256_add_epi16,
            subtract(other): _mm256_sub_epi16,
            saturating_add(other): _mm256_adds_epi16,
            times(other): _mm256_mulhrs_epi16,
            abs: _mm256_abs_epi16,
            unsigned_min(other): _mm256_min_epu16,
            xor(other): _mm256_xor_si256,
            exceeds(other): _mm256_cmpgt_epi16,
            multiply(other): _mm256_mullo_epi16,
        }
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128 {
    use std::arch::wasm32::*;

    impl super::Lanes for v128 {
        operations! {
            add(other): i16x8_add,
            subtract(other): i16x8_sub,
            saturating_add(other): i16x8_add_sat,
            times(other): i16x8_q15mulr_sat,
            abs: i16x8_abs,
            unsigned_min(other): u16x8_min,
            xor(other): v128_xor,
            exceeds(other): i16x8_gt,
            multiply(other): i16x8_mul,
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod neon {
    use std::arch::aarch64::*;

    impl super::Lanes for int16x8_t {
        operations! {
            add(other): vaddq_s16,
            subtract(other): vsubq_s16,
            saturating_add(other): vqaddq_s16,
            times(other): vqrdmulhq_s16,
            abs: vabsq_s16,
            unsigned_min(other): (|a, b| {
                vreinterpretq_s16_u16(vminq_u16(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b)))
            }),
            xor(other): veorq_s16,
            exceeds(other): (|a, b| vreinterpretq_s16_u16(vcgtq_s16(a, b))),
            multiply(other): vmulq_s16,
        }
    }
}

/// The vector that needs no detecting.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub type Baseline = [std::arch::wasm32::v128; 2];
#[cfg(target_arch = "aarch64")]
pub type Baseline = [std::arch::aarch64::int16x8_t; 2];
#[cfg(not(any(target_arch = "aarch64", all(target_arch = "wasm32", target_feature = "simd128"))))]
pub type Baseline = i16;
