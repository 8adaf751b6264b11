//! The matrix-vector product with AVX2. Its two multiplications for each 32 weights take about as
//! long as the second-level cache takes to deliver them, so summing in 16 bits to save one gains
//! little.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::kernel::{COLUMNS, ROWS, Tile};

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    /// The compiler lets safe code call this only from a function that itself requires AVX2.
    #[target_feature(enable = "avx2")]
    #[inline]
    pub fn new() -> Self {
        Self(())
    }

    /// The product of `input` and a column of tiles.
    #[inline(always)]
    pub fn product(self, input: &[[u8; ROWS]], tiles: &[Tile]) -> [i32; COLUMNS] {
        // SAFETY: `self` proves AVX2.
        unsafe { product(input, tiles) }
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn product(input: &[[u8; ROWS]], tiles: &[Tile]) -> [i32; COLUMNS] {
    let mut totals = [_mm256_setzero_si256(); 4];
    for (bytes, tile) in input.iter().zip(tiles) {
        let bytes = _mm256_set1_epi32(i32::from_le_bytes(*bytes));
        for (total, weights) in totals.iter_mut().zip(bytemuck::cast_ref::<_, [__m256i; 4]>(tile)) {
            let pairs = _mm256_maddubs_epi16(bytes, *weights);
            *total = _mm256_add_epi32(*total, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
    }
    bytemuck::cast(totals)
}
