//! WebAssembly's way to the same product. Its SIMD cannot multiply bytes, so this keeps the weights
//! in 16 bits. The shared vectors test it.

use std::arch::wasm32::*;
use std::array::from_fn;

use super::kernel::{COLUMNS, ROWS, Tile};

/// Columns to a pass. V8 does all of a loop's loads before its sums, so with more it would run out
/// of registers.
const PASS: usize = 16;

/// A tile widened to 16 bits: for each pass and each pair of rows, vectors of four columns.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct WideTile([[[v128; PASS / 4]; ROWS / 2]; COLUMNS / PASS]);

type Lanes = [[[[i16; 2]; PASS]; ROWS / 2]; COLUMNS / PASS];

impl From<Tile> for WideTile {
    fn from(Tile(tile): Tile) -> Self {
        let mut lanes = Lanes::default();
        for at in 0..COLUMNS * ROWS {
            *lane(&mut lanes, at) = tile.as_flattened()[at].into();
        }
        Self(bytemuck::cast(lanes))
    }
}

impl From<WideTile> for Tile {
    fn from(WideTile(vectors): WideTile) -> Self {
        let mut lanes: Lanes = bytemuck::cast(vectors);
        Self(from_fn(|column| from_fn(|row| *lane(&mut lanes, column * ROWS + row) as i8)))
    }
}

/// Where a tile's weight of this index is kept.
fn lane(lanes: &mut Lanes, at: usize) -> &mut i16 {
    let (column, row) = (at / ROWS, at % ROWS);
    &mut lanes[column / PASS][row / 2][column % PASS][row % 2]
}

/// Adds the product of `input` and a column of tiles to `sums`.
#[inline]
pub fn accumulate(input: &[[u8; ROWS]], tiles: &[WideTile], sums: &mut [i32; COLUMNS]) {
    for (pass, sums) in sums.as_chunks_mut::<PASS>().0.iter_mut().enumerate() {
        let mut totals: [v128; PASS / 4] = bytemuck::cast(*sums);
        for (bytes, WideTile(tile)) in input.iter().zip(tiles) {
            let wide = u16x8_extend_low_u8x16(u32x4_splat(u32::from_le_bytes(*bytes)));
            let pairs =
                [i32x4_shuffle::<0, 0, 0, 0>(wide, wide), i32x4_shuffle::<1, 1, 1, 1>(wide, wide)];
            for (pair, weights) in pairs.into_iter().zip(&tile[pass]) {
                for (total, &weights) in totals.iter_mut().zip(weights) {
                    *total = i32x4_add(*total, i32x4_dot_i16x8(pair, weights));
                }
            }
        }
        *sums = bytemuck::cast(totals);
    }
}
