//! Chooses how `product.cu` computes a matrix product.

use crate::device::Purpose;

/// The sides of a block's tile.
const SMALL_TILE: usize = 32;
const MEDIUM_TILE: usize = 64;
const LARGE_TILE: usize = 128;
/// A product takes the tensor cores if its right operand is at least this large. Smaller ones would
/// gain little, and keep all of `f32`, as on the CPU.
const TF32_DEPTH: usize = 96;
const TF32_COLS: usize = 64;
/// A weight's gradient is a small product over a whole batch. From this depth it is split along the
/// depth (split-K), into parts that are a multiple of `PART_UNIT` deep.
const SPLIT_DEPTH: usize = 2048;
const PART_UNIT: usize = 128;
/// The blocks of the kernel that one multiprocessor holds.
pub const RESIDENT_BLOCKS: usize = 2;
/// The shared memory of one stage of its pipeline, and the stages that are worth having.
pub const STAGE_BYTES: usize = 2 * 2560 * size_of::<f32>();
pub const MAX_STAGES: usize = 5;

/// One compilation of the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variant {
    tile: u8,
    transposed: [bool; 2],
    tf32: bool,
}

impl Variant {
    /// Between them, these have every tile, layout and precision.
    pub const SAMPLES: [Self; 4] = [
        Self { tile: SMALL_TILE as u8, transposed: [false, true], tf32: true },
        Self { tile: MEDIUM_TILE as u8, transposed: [false, false], tf32: false },
        Self { tile: MEDIUM_TILE as u8, transposed: [true, true], tf32: true },
        Self { tile: LARGE_TILE as u8, transposed: [true, false], tf32: true },
    ];

    /// What `product.cu` is compiled with.
    pub fn macros(self) -> [(&'static str, usize); 4] {
        [
            ("TILE", self.tile.into()),
            ("LEFT_TRANSPOSED", self.transposed[0].into()),
            ("RIGHT_TRANSPOSED", self.transposed[1].into()),
            ("TF32", self.tf32.into()),
        ]
    }
}

/// A product of `rows × depth` by `depth × cols`.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
    pub depth: usize,
    /// Whether the left and the right operand are stored as their transposes.
    pub transposed: [bool; 2],
    /// Whether it is added to its output.
    pub accumulates: bool,
    pub purpose: Purpose,
}

/// How a product is divided among blocks.
#[derive(Debug, PartialEq, Eq)]
pub struct Plan {
    pub variant: Variant,
    pub blocks: usize,
    /// With several parts, each makes a matrix of its own, and the caller adds them up.
    pub parts: usize,
    pub part_depth: usize,
}

impl Shape {
    /// The largest tile that still gives most of the multiprocessors a block. Inference always has
    /// one tile and no parts, so that a row's sums are taken in the same order in any batch.
    pub fn plan(self, multiprocessors: usize) -> Plan {
        let Self { rows, cols, depth, transposed, accumulates, purpose } = self;
        let tiles = |tile: usize| rows.div_ceil(tile) * cols.div_ceil(tile);
        let training = purpose == Purpose::Training;
        let tf32 = training && depth >= TF32_DEPTH && cols >= TF32_COLS;
        let splits = training && accumulates && depth >= SPLIT_DEPTH;
        let busy = |tile: &usize| splits || 2 * tiles(*tile) >= multiprocessors;
        let tile = match tf32 {
            true => [LARGE_TILE, MEDIUM_TILE].into_iter().find(busy).unwrap_or(SMALL_TILE),
            false => MEDIUM_TILE,
        };
        let wanted =
            if splits { RESIDENT_BLOCKS * multiprocessors / tiles(tile).max(1) } else { 1 };
        let part_depth = depth.div_ceil(wanted.max(1)).max(1).next_multiple_of(PART_UNIT);
        let parts = depth.div_ceil(part_depth).max(1);
        let variant = Variant { tile: tile as u8, transposed, tf32 };
        Plan { variant, blocks: parts * tiles(tile), parts, part_depth }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(rows: usize, depth: usize, purpose: Purpose) -> Shape {
        Shape { rows, cols: 1024, depth, transposed: [false; 2], accumulates: true, purpose }
    }

    #[test]
    fn inference_does_not_depend_on_the_batch() {
        let [one, many] = [1, 50_000].map(|rows| shape(rows, 4096, Purpose::Inference).plan(132));
        assert_eq!((one.variant, one.parts, one.variant.tf32), (many.variant, many.parts, false));
    }

    #[test]
    fn the_parts_of_a_deep_product_cover_its_depth_and_fit_the_card() {
        for depth in [2048, 2049, 17_001, 1_000_000] {
            let Plan { blocks, parts, part_depth, .. } =
                shape(256, depth, Purpose::Training).plan(132);
            assert!((parts - 1) * part_depth < depth && depth <= parts * part_depth);
            assert!((132..=264).contains(&blocks), "{blocks}");
        }
    }
}
