//! A hash table that keeps a short fingerprint in place of each key. It can be asked, not listed.

use super::groups::Groups;
use super::{Source, Stored};
use crate::file::{Error, Writer};

/// Fingerprints to a bucket.
const LOAD: usize = 2;
/// Costs are stored in eighths of a bit.
const STEPS: f32 = 8.0;

/// The size of a fingerprint, which sets how often a key that is not in the table matches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Width {
    /// Once in 32,768 look-ups.
    TwoBytes = 2,
    /// Once in 8 million.
    ThreeBytes = 3,
}

/// What a table is built from.
#[derive(Clone, Copy)]
pub struct Row {
    /// The key's hash. Its upper half chooses the bucket, and its lowest bytes are the fingerprint.
    pub hash: u64,
    /// The key's cost, below 32.
    pub bits: f32,
    /// The key's language, or 0.
    pub language: u8,
}

#[derive(Clone)]
pub struct Fingerprints {
    buckets: Groups,
    /// How many buckets there are, before padding.
    count: usize,
    width: usize,
    fingerprints: Stored,
    costs: Stored,
    /// Empty if no key has a language.
    languages: Stored,
}

/// A row as it is stored: its bucket, cost, language and fingerprint.
type Slot = (usize, u8, u8, u32);

impl Fingerprints {
    pub fn new(rows: &[Row], width: Width) -> Self {
        let count = (rows.len() / LOAD + 1).next_multiple_of(32);
        let slot = |row: &Row| {
            (bucket(row.hash, count), (row.bits * STEPS) as u8, row.language, row.hash as u32)
        };
        let mut slots: Vec<_> = rows.iter().map(slot).collect();
        slots.sort_unstable();
        Self::from_slots(slots, count, width as usize)
    }

    fn from_slots(mut slots: Vec<Slot>, count: usize, width: usize) -> Self {
        let mut sizes = vec![0_u8; count];
        slots.retain(|&(bucket, ..)| {
            let fits = sizes[bucket] < u8::MAX;
            sizes[bucket] += u8::from(fits);
            fits
        });
        let multilingual = slots.iter().any(|slot| slot.2 != 0);
        let fingerprint = |slot: &Slot| slot.3.to_le_bytes().into_iter().take(width);
        Self {
            buckets: Groups::new(sizes.into()),
            count,
            width,
            fingerprints: slots.iter().flat_map(fingerprint).collect(),
            costs: slots.iter().map(|slot| slot.1).collect(),
            languages: slots.iter().map(|slot| slot.2).filter(|_| multilingual).collect(),
        }
    }

    /// The table with only the languages that `keep` accepts.
    pub fn select(&self, keep: impl Fn(u8) -> bool) -> Self {
        let slots = (0..self.count).flat_map(|bucket| self.slots(bucket));
        Self::from_slots(slots.filter(|slot| keep(slot.2)).collect(), self.count, self.width)
    }

    fn slots(&self, bucket: usize) -> impl Iterator<Item = Slot> {
        self.buckets.range(bucket).map_while(move |at| {
            let (cost, language) = self.value(at)?;
            Some((bucket, cost, language, self.fingerprint(at)?))
        })
    }

    #[inline]
    fn fingerprint(&self, at: usize) -> Option<u32> {
        let bytes = self.fingerprints.get(at.checked_mul(self.width)?..)?.get(..self.width)?;
        Some(bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte)))
    }

    fn value(&self, at: usize) -> Option<(u8, u8)> {
        Some((*self.costs.get(at)?, self.languages.get(at).copied().unwrap_or(0)))
    }

    pub fn width(&self) -> Width {
        if self.width == 2 { Width::TwoBytes } else { Width::ThreeBytes }
    }

    /// The number of fingerprints.
    pub fn count(&self) -> usize {
        self.costs.len()
    }

    /// The cost and language of each row that has this hash, cheapest first.
    #[inline]
    pub fn find(&self, hash: u64) -> impl Iterator<Item = (f32, u8)> {
        let wanted = Some(hash as u32 & ((1 << (8 * self.width)) - 1));
        let places = self.buckets.range(bucket(hash, self.count));
        let values = places.filter(move |&at| self.fingerprint(at) == wanted);
        values
            .filter_map(|at| self.value(at))
            .map(|(cost, language)| (f32::from(cost) / STEPS, language))
    }

    pub fn put(&self, writer: &mut Writer, name: &str) {
        self.buckets.put(writer, &format!("{name}.buckets"));
        writer.put_list(&format!("{name}.count"), &[self.count as u32]);
        let shape = [self.costs.len(), self.width];
        writer.put(&format!("{name}.fingerprints"), &shape, &self.fingerprints);
        writer.put_list(&format!("{name}.costs"), &self.costs);
        writer.put_list(&format!("{name}.languages"), &self.languages);
    }

    pub fn get(source: &Source<'_, '_>, name: &str) -> Result<Self, Error> {
        let part = |part| format!("{name}.{part}");
        let (fingerprints, costs) =
            (source.bytes(&part("fingerprints"))?, source.bytes(&part("costs"))?);
        let buckets = Groups::get(source, &part("buckets"))?;
        // Format 1 has neither a count nor languages.
        let count = match source.file.get::<u32>(&part("count"), &[1]) {
            Ok(count) => count[0] as usize,
            Err(_) => source.file.raw::<u8>(&part("buckets"))?.len().next_multiple_of(16),
        };
        let width = fingerprints.len().checked_div(costs.len()).unwrap_or(2);
        if !(2..=3).contains(&width)
            || fingerprints.len() != width * costs.len()
            || count > buckets.sizes().len()
        {
            return Err(Error::malformed(name));
        }
        let languages = source.bytes(&part("languages")).unwrap_or_default();
        Ok(Self { buckets, count, width, fingerprints, costs, languages })
    }
}

fn bucket(hash: u64, buckets: usize) -> usize {
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

/// The logarithm of a rank, as it is stored. Later ranks are rounded more, since they are less sure
/// and take most of the room.
pub fn rank_bits(rank: u32) -> f32 {
    let steps_a_bit = match rank {
        ..256 => STEPS,
        256..8192 => 2.0,
        _ => 1.0,
    };
    libm::roundf(libm::log2f(rank.max(1) as f32) * steps_a_bit) / steps_a_bit
}
