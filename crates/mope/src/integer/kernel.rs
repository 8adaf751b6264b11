//! The choice of instructions, and the product of a byte vector and a matrix with each.

#![allow(unsafe_code)]

use super::activation::update_cell;
use super::lanes::Baseline;

/// Outputs that one pass over the input computes.
pub const COLUMNS: usize = 32;
/// Inputs that one tile covers.
pub const ROWS: usize = 4;
/// The largest weight. Two products of a byte and a weight must fit in 16 bits.
pub const MAX_WEIGHT: i8 = 63;

/// The weights from [`ROWS`] inputs to [`COLUMNS`] outputs.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Tile(pub [[i8; ROWS]; COLUMNS]);

// SAFETY: a tile is 128 plain bytes, a multiple of its alignment, so it has no padding.
unsafe impl bytemuck::Zeroable for Tile {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Tile {}

/// A tile in the form that this architecture's kernel reads. It converts to and from a [`Tile`].
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
pub type Loaded = Tile;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub type Loaded = super::wasm::WideTile;

/// Converts between tiles and their [`Loaded`] form, in place where the two are the same.
pub fn convert<A, B: From<A>>(tiles: Vec<A>) -> Vec<B> {
    tiles.into_iter().map(B::from).collect()
}

/// The instructions to multiply with. A value proves that this processor has them.
#[derive(Clone, Copy)]
pub struct Kernel {
    #[cfg(target_arch = "x86_64")]
    avx2: bool,
}

impl Kernel {
    /// What every processor of this architecture has.
    const BASELINE: Self = Self {
        #[cfg(target_arch = "x86_64")]
        avx2: false,
    };

    /// Runs `work` with the best kernel, compiled for that kernel's instructions. Mark the closure
    /// and whatever it calls `#[inline(always)]`, or they keep the baseline's.
    #[inline(always)]
    pub fn dispatch<T>(work: impl FnOnce(Self) -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        if std::arch::is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn with_avx2<T>(work: impl FnOnce(Kernel) -> T) -> T {
                work(Kernel { avx2: true })
            }
            // SAFETY: the processor has just been found to have AVX2.
            return unsafe { with_avx2(work) };
        }
        work(Self::BASELINE)
    }

    /// Runs the LSTM's cell on this kernel's vectors.
    #[inline(always)]
    pub fn update_cell(self, width: usize, gates: &[i16], cell: &mut [i16], output: &mut [i16]) {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            return update_cell::<std::arch::x86_64::__m256i>(width, gates, cell, output);
        }
        update_cell::<Baseline>(width, gates, cell, output);
    }

    /// Adds the product of `input` and a column of tiles to `sums`.
    #[inline(always)]
    pub fn accumulate(self, input: &[[u8; ROWS]], tiles: &[Loaded], sums: &mut [i32; COLUMNS]) {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: only `dispatch` sets the flag, after detecting AVX2.
            return unsafe { avx2(input, tiles, sums) };
        }
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        super::wasm::accumulate(input, tiles, sums);
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        portable(input, tiles, sums);
    }
}

/// Written in 16-bit products and pairwise sums, which compilers map to NEON and SSE2.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
fn portable(input: &[[u8; ROWS]], tiles: &[Tile], sums: &mut [i32; COLUMNS]) {
    for (bytes, tile) in input.iter().zip(tiles) {
        for (sum, weights) in sums.iter_mut().zip(&tile.0) {
            let product = |row: usize| i16::from(bytes[row]) * i16::from(weights[row]);
            let pair = |row: usize| i32::from(product(row) + product(row + 1));
            *sum = sum.wrapping_add(pair(0) + pair(2));
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn avx2(input: &[[u8; ROWS]], tiles: &[Tile], sums: &mut [i32; COLUMNS]) {
    use std::arch::x86_64::*;

    let mut totals: [__m256i; 4] = bytemuck::cast(*sums);
    for (bytes, tile) in input.iter().zip(tiles) {
        let bytes = _mm256_set1_epi32(i32::from_le_bytes(*bytes));
        for (total, weights) in totals.iter_mut().zip(bytemuck::cast_ref::<_, [__m256i; 4]>(tile)) {
            let pairs = _mm256_maddubs_epi16(bytes, *weights);
            *total = _mm256_add_epi32(*total, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
    }
    *sums = bytemuck::cast(totals);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::tests::noise;

    #[test]
    fn the_best_kernel_agrees_with_its_plain_twin() {
        // Mostly extreme values, where a saturating instruction would show.
        let weights: Vec<i8> = noise(24 * 128, 200.0)
            .iter()
            .map(|&weight| (weight as i8).clamp(-MAX_WEIGHT, MAX_WEIGHT))
            .collect();
        let tiles: Vec<Tile> = bytemuck::pod_collect_to_vec(&weights);
        let input: Vec<u8> = noise(96, 900.0).iter().map(|byte| byte.abs() as u8).collect();
        let (mut fast, mut plain) = ([7; COLUMNS], [7; COLUMNS]);
        Kernel::dispatch(|kernel| kernel.accumulate(input.as_chunks().0, &tiles, &mut fast));
        portable(input.as_chunks().0, &tiles, &mut plain);
        assert_eq!(fast, plain);
    }
}
