//! Vectors of 16-bit numbers, for each architecture. Compilers widen such arithmetic to 32 bits
//! when left to vectorise it, and lose most of the speed.

#![allow(unsafe_code)]

/// The most lanes that any vector has.
pub const MOST_LANES: usize = 16;

/// Some 16-bit numbers that are worked on together. A plain `i16` is the portable twin.
pub trait Lanes: bytemuck::Pod {
    /// How many.
    const COUNT: usize = size_of::<Self>() / 2;

    fn add(self, other: Self) -> Self;
    fn subtract(self, other: Self) -> Self;
    fn saturating_add(self, other: Self) -> Self;
    /// The rounded product with a fraction of 2¹⁵. They are never both −2¹⁵.
    fn times(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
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

/// Implements the operations, each by a function of two vectors.
macro_rules! operations {
    ($($name:ident: $function:expr,)*) => {
        $(#[inline(always)]
        #[allow(unused_unsafe)]
        fn $name(self, other: Self) -> Self {
            // SAFETY: only AVX2's functions are unsafe, and `Kernel` works on its vectors only
            // after detecting it.
            unsafe { $function(self, other) }
        })*
    };
}

impl Lanes for i16 {
    operations! {
        add: i16::wrapping_add,
        subtract: i16::wrapping_sub,
        saturating_add: i16::saturating_add,
        times: (|a, b| ((i32::from(a) * i32::from(b) + (1 << 14)) >> 15) as i16),
        min: Ord::min,
        max: Ord::max,
        xor: std::ops::BitXor::bitxor,
        exceeds: (|a, b| -i16::from(a > b)),
        multiply: i16::wrapping_mul,
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    impl super::Lanes for __m256i {
        operations! {
            add: _mm256_add_epi16,
            subtract: _mm256_sub_epi16,
            saturating_add: _mm256_adds_epi16,
            times: _mm256_mulhrs_epi16,
            min: _mm256_min_epi16,
            max: _mm256_max_epi16,
            xor: _mm256_xor_si256,
            exceeds: _mm256_cmpgt_epi16,
            multiply: _mm256_mullo_epi16,
        }
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128 {
    use std::arch::wasm32::*;

    impl super::Lanes for v128 {
        operations! {
            add: i16x8_add,
            subtract: i16x8_sub,
            saturating_add: i16x8_add_sat,
            times: i16x8_q15mulr_sat,
            min: i16x8_min,
            max: i16x8_max,
            xor: v128_xor,
            exceeds: i16x8_gt,
            multiply: i16x8_mul,
        }
    }
}

/// The vector that needs no detecting.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub type Baseline = std::arch::wasm32::v128;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
pub type Baseline = i16;
