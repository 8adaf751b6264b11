//! The matrix-vector product with WebAssembly's SIMD. The shared vectors test it.
//!
//! Its SIMD cannot multiply bytes, and weights widened to 16 bits take longer to load than to
//! multiply. So a 16-bit lane holds two columns' weights, as 256 × high + low. One product gives
//! that mix of their sums, and one more, with the lane shifted, gives the low column's alone.

use std::arch::wasm32::*;
use std::array::from_fn;

use super::kernel::{COLUMNS, ROWS, Tile};

const HALF: usize = COLUMNS / 2;
/// The tiles whose sums, times 256, fit in 32 bits.
const MAX_TILES: usize = 128;

/// A tile with two weights to a lane: for each pair of rows, vectors of four low and four high
/// columns.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct PackedTile([[v128; HALF / 4]; ROWS / 2]);

type Lanes = [[[i16; 2]; HALF]; ROWS / 2];

impl From<Tile> for PackedTile {
    fn from(Tile(tile): Tile) -> Self {
        let lane = |low: usize, row: usize| {
            256 * i16::from(tile[low + HALF][row]) + i16::from(tile[low][row])
        };
        let lanes: Lanes = from_fn(|pair| from_fn(|low| from_fn(|row| lane(low, 2 * pair + row))));
        Self(bytemuck::cast(lanes))
    }
}

impl From<PackedTile> for Tile {
    fn from(PackedTile(vectors): PackedTile) -> Self {
        let lanes: Lanes = bytemuck::cast(vectors);
        Self(from_fn(|column| {
            from_fn(|row| {
                let lane = lanes[row / 2][column % HALF][row % 2];
                (if column < HALF { lane } else { (lane + 128) >> 8 }) as i8
            })
        }))
    }
}

// SAFETY: it is a transparent wrapper, with no condition on what it wraps.
#[allow(unsafe_code)]
unsafe impl bytemuck::TransparentWrapper<[[v128; HALF / 4]; ROWS / 2]> for PackedTile {}

/// The product of `input` and a column of tiles.
#[inline(always)]
pub fn product(input: &[[u8; ROWS]], tiles: &[PackedTile]) -> [i32; COLUMNS] {
    if tiles.len() > MAX_TILES { long_product(input, tiles) } else { short_product(input, tiles) }
}

#[cold]
#[inline(never)]
fn long_product(input: &[[u8; ROWS]], tiles: &[PackedTile]) -> [i32; COLUMNS] {
    input.chunks(MAX_TILES).zip(tiles.chunks(MAX_TILES)).fold(
        [0; COLUMNS],
        |sums, (input, tiles)| {
            let more = short_product(input, tiles);
            from_fn(|column| sums[column].wrapping_add(more[column]))
        },
    )
}

#[inline(always)]
fn short_product(input: &[[u8; ROWS]], tiles: &[PackedTile]) -> [i32; COLUMNS] {
    let pairs = input.as_flattened().as_chunks::<2>().0;
    let weights = bytemuck::TransparentWrapper::peel_slice(tiles).as_flattened();
    let [mut mixed, mut shifted] = [[i32x4_splat(0); HALF / 4]; 2];
    // V8 does all of a loop's loads before its sums, so a longer body would run out of registers.
    for (pair, weights) in pairs.iter().zip(weights) {
        let pair = u16x8_extend_low_u8x16(u16x8_splat(u16::from_le_bytes(*pair)));
        for ((mixed, shifted), &lanes) in mixed.iter_mut().zip(&mut shifted).zip(weights) {
            *mixed = i32x4_add(*mixed, i32x4_dot_i16x8(pair, lanes));
            *shifted = i32x4_add(*shifted, i32x4_dot_i16x8(pair, i16x8_shl(lanes, 8)));
        }
    }
    let lows = shifted.map(|sums| i32x4_shr(sums, 8));
    let highs = from_fn(|at| i32x4_shr(i32x4_sub(mixed[at], lows[at]), 8));
    bytemuck::cast([lows, highs])
}

/// Saturates a column to 16 bits. The compiler does not find this instruction by itself.
#[inline(always)]
pub fn narrow(values: [i32; COLUMNS]) -> [i16; COLUMNS] {
    let pairs: [[v128; 2]; COLUMNS / 8] = bytemuck::cast(values);
    bytemuck::cast(pairs.map(|[first, second]| i16x8_narrow_i32x4(first, second)))
}
