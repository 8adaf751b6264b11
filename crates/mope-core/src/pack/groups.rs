//! Consecutive groups of items, stored as their sizes, which compress far better than offsets.

use std::ops::Range;

use super::Stored;

/// The largest group. Eight sizes then add up within a byte.
pub const MAX_SIZE: u8 = 31;
const BLOCK: usize = 16;
/// Masks of the first 0, 1, 2 … bytes. Shifting 128 bits would be a call in WebAssembly.
static FIRST_BYTES: [u128; BLOCK] = {
    let (mut masks, mut count) = ([0; BLOCK], 0);
    while count < BLOCK {
        masks[count] = (1 << (8 * count)) - 1;
        count += 1;
    }
    masks
};

#[derive(Clone)]
pub struct Groups {
    /// Padded with zeros to whole blocks.
    sizes: Stored,
    /// The items before each block.
    bases: Vec<u32>,
}

impl Groups {
    pub fn new(mut sizes: Stored) -> Self {
        if !sizes.len().is_multiple_of(BLOCK) {
            let padded = sizes.len().next_multiple_of(BLOCK);
            sizes.to_mut().resize(padded, 0);
        }
        let mut total = 0_u32;
        let base = |block: &[u8; BLOCK]| {
            let before = total;
            total = total.wrapping_add(sum(u128::from_le_bytes(*block)));
            before
        };
        Self { bases: sizes.as_chunks().0.iter().map(base).collect(), sizes }
    }

    pub fn sizes(&self) -> &[u8] {
        &self.sizes
    }

    /// The items of a group. A forged file can make this wrong, so index with `get`.
    #[inline]
    pub fn range(&self, group: usize) -> Range<usize> {
        let Some(block) = self.sizes.as_chunks::<BLOCK>().0.get(group / BLOCK) else { return 0..0 };
        let before = u128::from_le_bytes(*block) & FIRST_BYTES[group % BLOCK];
        let start = self.bases[group / BLOCK].wrapping_add(sum(before));
        start as usize..start.wrapping_add(block[group % BLOCK].into()) as usize
    }
}

/// The sum of sixteen bytes. The product gathers eight of them in its top byte.
#[inline]
fn sum(bytes: u128) -> u32 {
    let half = |bytes: u64| (bytes.wrapping_mul(0x0101_0101_0101_0101) >> 56) as u32;
    half(bytes as u64) + half((bytes >> 64) as u64)
}
