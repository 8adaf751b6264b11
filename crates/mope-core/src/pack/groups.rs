//! Consecutive groups of items, stored as their sizes, which compress far better than offsets.

use std::ops::Range;

use super::{Source, Stored};
use crate::file::{Error, Writer};

/// An offset is kept for each block of this many groups. The rest is a sum within the block.
const BLOCK: usize = 32;
/// From this many groups the offsets are saved, so that opening a pack need not read every size.
/// Below it they are left out, which keeps a browser's download small.
const SAVED_OFFSETS: usize = 1 << 18;
/// A window of [`BLOCK`] bytes into this masks the first sizes of a block.
static MASKS: [[u8; BLOCK]; 2] = [[u8::MAX; BLOCK], [0; BLOCK]];

#[derive(Clone)]
pub struct Groups {
    /// Padded with zeros to whole blocks.
    sizes: Stored,
    /// The items before each block, in four bytes each.
    offsets: Stored,
}

impl Groups {
    pub fn new(sizes: Stored) -> Self {
        let mut sizes = sizes;
        if !sizes.len().is_multiple_of(BLOCK) {
            let padded = sizes.len().next_multiple_of(BLOCK);
            sizes.to_mut().resize(padded, 0);
        }
        let (mut offsets, mut total) = (Vec::with_capacity(4 * sizes.len() / BLOCK), 0_u32);
        for block in sizes.as_chunks().0 {
            offsets.extend(total.to_le_bytes());
            total = total.wrapping_add(sum(block, BLOCK));
        }
        Self { sizes, offsets: offsets.into() }
    }

    pub fn sizes(&self) -> &[u8] {
        &self.sizes
    }

    /// The items of a group. A forged file can make this wrong, so index with `get`.
    #[inline]
    pub fn range(&self, group: usize) -> Range<usize> {
        let block = self.sizes.as_chunks::<BLOCK>().0.get(group / BLOCK);
        let offset = self.offsets.as_chunks().0.get(group / BLOCK);
        let (Some(block), Some(&offset)) = (block, offset) else { return 0..0 };
        let start = u32::from_le_bytes(offset).wrapping_add(sum(block, group % BLOCK));
        start as usize..start.wrapping_add(block[group % BLOCK].into()) as usize
    }

    /// The items of consecutive groups.
    pub fn span(&self, groups: Range<usize>) -> Range<usize> {
        if groups.is_empty() {
            return 0..0;
        }
        self.range(groups.start).start..self.range(groups.end - 1).end
    }

    /// Whether reading every size when a pack is opened takes no time to speak of.
    pub fn is_small(&self) -> bool {
        self.sizes.len() < SAVED_OFFSETS
    }

    pub fn put(&self, writer: &mut Writer, name: &str) {
        writer.put_list(name, &self.sizes);
        if !self.is_small() {
            writer.put(&format!("{name}.offsets"), &[self.offsets.len() / 4, 4], &self.offsets);
        }
    }

    pub fn get(source: &Source<'_, '_>, name: &str) -> Result<Self, Error> {
        let sizes = source.bytes(name)?;
        Ok(match source.bytes(&format!("{name}.offsets")) {
            Ok(offsets) => Self { sizes, offsets },
            Err(_) => Self::new(sizes),
        })
    }
}

/// The sum of a block's first sizes, with no branch. Even and odd bytes are added in 16-bit lanes,
/// and a product gathers the four lanes in the top one.
#[inline(always)]
fn sum(block: &[u8; BLOCK], count: usize) -> u32 {
    const EVEN: u64 = 0x00ff_00ff_00ff_00ff;
    let mask = &MASKS.as_flattened()[BLOCK - count..][..BLOCK];
    let mut lanes = 0;
    for (&sizes, &mask) in block.as_chunks().0.iter().zip(mask.as_chunks().0) {
        let sizes = u64::from_le_bytes(sizes) & u64::from_le_bytes(mask);
        lanes += (sizes & EVEN) + (sizes >> 8 & EVEN);
    }
    (lanes.wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_the_running_sums_of_any_sizes() {
        let sizes: Vec<u8> =
            (0..1000).map(|at| if at < 64 { 255 } else { (at * 37) as u8 }).collect();
        let (groups, mut start) = (Groups::new(sizes.clone().into()), 0);
        for (group, size) in sizes.into_iter().map(usize::from).enumerate() {
            assert_eq!(groups.range(group), start..start + size);
            start += size;
        }
        assert_eq!(groups.span(0..1000), 0..start);
    }
}
