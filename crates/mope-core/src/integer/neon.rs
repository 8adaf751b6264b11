//! The matrix-vector product with Arm's dot-product instruction.

#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::arch::asm;

use super::kernel::{COLUMNS, ROWS, Tile};

/// Adds to each 32-bit lane the four products of the bytes in it. The intrinsic is not stable yet.
#[target_feature(enable = "dotprod")]
#[inline]
fn dot(mut sums: uint32x4_t, a: uint8x16_t, b: uint8x16_t) -> uint32x4_t {
    // SAFETY: the instruction touches only these registers, and this function requires it.
    unsafe {
        asm!(
            "udot {:v}.4s, {:v}.16b, {:v}.16b",
            inout(vreg) sums, in(vreg) a, in(vreg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

/// The product of `input` and a column of tiles.
#[target_feature(enable = "dotprod")]
#[inline]
pub fn product(input: &[[u8; ROWS]], tiles: &[Tile]) -> [i32; COLUMNS] {
    // `udot` is unsigned, so each weight is offset by 128, and 128 times the input's sum is
    // subtracted.
    let raise = vdupq_n_u8(128);
    let (mut totals, mut excess) = ([vdupq_n_u32(0); 8], vdupq_n_u32(0));
    for (bytes, tile) in input.iter().zip(tiles) {
        let bytes = vreinterpretq_u8_u32(vdupq_n_u32(u32::from_ne_bytes(*bytes)));
        excess = dot(excess, bytes, raise);
        for (total, &weights) in
            totals.iter_mut().zip(bytemuck::cast_ref::<_, [uint8x16_t; 8]>(tile))
        {
            *total = dot(*total, bytes, veorq_u8(weights, raise));
        }
    }
    bytemuck::cast(totals.map(|total| vsubq_u32(total, excess)))
}
