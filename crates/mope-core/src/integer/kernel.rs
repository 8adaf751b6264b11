//! The choice of instructions, and the portable product of a byte vector and a matrix.

#![allow(unsafe_code)]

use super::activation::Cell;
use super::lanes::Baseline;
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, lanes::x86::Avx2Lanes};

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
pub type KernelTile = Tile;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub type KernelTile = super::wasm::PackedTile;

/// Converts between tiles and their [`KernelTile`] form, in place where the two are the same.
pub fn convert<A, B: From<A>>(tiles: Vec<A>) -> Vec<B> {
    tiles.into_iter().map(B::from).collect()
}

/// The instructions to multiply with. A value proves that this processor has them.
#[derive(Clone, Copy)]
pub struct Kernel {
    #[cfg(target_arch = "x86_64")]
    avx2: Option<Avx2>,
    #[cfg(target_arch = "aarch64")]
    dot_product: bool,
}

impl Kernel {
    /// What every processor of this architecture has.
    const BASELINE: Self = Self {
        #[cfg(target_arch = "x86_64")]
        avx2: None,
        #[cfg(target_arch = "aarch64")]
        dot_product: false,
    };

    /// Runs `work` with the best kernel, compiled for that kernel's instructions. Mark the closure
    /// and whatever it calls `#[inline(always)]`, or they keep the baseline's.
    #[inline(always)]
    pub fn dispatch<T>(work: impl FnOnce(Self) -> T) -> T {
        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        {
            #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
            #[cfg_attr(target_arch = "aarch64", target_feature(enable = "dotprod"))]
            fn extended<T>(work: impl FnOnce(Kernel) -> T) -> T {
                work(Kernel {
                    #[cfg(target_arch = "x86_64")]
                    avx2: Some(Avx2::new()),
                    #[cfg(target_arch = "aarch64")]
                    dot_product: true,
                })
            }
            #[cfg(target_arch = "x86_64")]
            let detected = std::arch::is_x86_feature_detected!("avx2");
            #[cfg(target_arch = "aarch64")]
            let detected = std::arch::is_aarch64_feature_detected!("dotprod");
            if detected {
                // SAFETY: the processor has just been found to have the instructions.
                return unsafe { extended(work) };
            }
        }
        work(Self::BASELINE)
    }

    /// Runs the LSTM's cell on this kernel's vectors.
    #[inline(always)]
    pub fn update_cell(self, cell: &mut Cell<'_>, token_gates: &[i16]) {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return cell.update::<[Avx2Lanes; 2]>(avx2, token_gates);
        }
        cell.update::<Baseline>((), token_gates);
    }

    /// The product of `input` and a column of tiles.
    #[inline(always)]
    pub fn product(self, input: &[[u8; ROWS]], tiles: &[KernelTile]) -> [i32; COLUMNS] {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return avx2.product(input, tiles);
        }
        #[cfg(target_arch = "aarch64")]
        if self.dot_product {
            // SAFETY: only `dispatch` sets the flag, after detecting the dot product.
            return unsafe { super::neon::product(input, tiles) };
        }
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        return super::wasm::product(input, tiles);
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        portable(input, tiles)
    }
}

/// Narrows a Q11 value to 16 bits, which hold ±16. The activations are flat beyond ±8.
#[inline(always)]
pub fn saturate(value: i32) -> i16 {
    value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub use super::wasm::narrow;

/// [Saturates](saturate) a column.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline(always)]
pub fn narrow(values: [i32; COLUMNS]) -> [i16; COLUMNS] {
    let mut narrowed = [0; COLUMNS];
    narrowed.iter_mut().zip(values).for_each(|(to, value)| *to = saturate(value));
    narrowed
}

/// Written in 16-bit products and pairwise sums, which compilers map to NEON and SSE2.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
fn portable(input: &[[u8; ROWS]], tiles: &[Tile]) -> [i32; COLUMNS] {
    let mut sums = [0_i32; COLUMNS];
    for (bytes, tile) in input.iter().zip(tiles) {
        for (sum, weights) in sums.iter_mut().zip(&tile.0) {
            let product = |row: usize| i16::from(bytes[row]) * i16::from(weights[row]);
            let pair = |row: usize| i32::from(product(row) + product(row + 1));
            *sum = sum.wrapping_add(pair(0) + pair(2));
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::integer::tests::random_values;

    #[test]
    fn the_best_kernel_agrees_with_the_portable_one() {
        // Mostly extreme values, where a saturating instruction would show.
        let weights: Vec<i8> = random_values(24 * 128, 200.0)
            .iter()
            .map(|&weight| (weight as i8).clamp(-MAX_WEIGHT, MAX_WEIGHT))
            .collect();
        let tiles: Vec<Tile> = bytemuck::pod_collect_to_vec(&weights);
        let input: Vec<u8> = random_values(96, 900.0).iter().map(|byte| byte.abs() as u8).collect();
        let input = input.as_chunks().0;
        assert_eq!(
            Kernel::dispatch(|kernel| kernel.product(input, &tiles)),
            portable(input, &tiles)
        );
    }
}
