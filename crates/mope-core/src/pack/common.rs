//! The first attacker: common passwords in order, kept as hashed fingerprints.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Stored;
use super::groups::{Groups, MAX_SIZE};
use crate::file::{Error, ModelFile, Writer};
use crate::text::{MAX_LENGTH, Text};

/// Fingerprints to a bucket. With 16 bits each, a stranger matches once in 32,768 look-ups.
const LOAD: usize = 2;
/// From this length a password has two fingerprints, and must match both. Few common passwords are
/// so long, and a generated one is then mistaken only once in a billion.
const CONFIRMED_LENGTH: usize = 12;
/// Costs are stored in eighths of a bit.
const STEPS: f32 = 8.0;

/// Common passwords and their ranks. It cannot be listed, only asked.
#[derive(Clone)]
pub struct CommonTable {
    buckets: Groups,
    /// Two bytes each.
    fingerprints: Stored,
    costs: Stored,
}

/// A password's buckets and fingerprints. It is hashed as UTF-32.
fn slots(password: &[char], buckets: usize) -> impl Iterator<Item = (usize, [u8; 2])> {
    (0..=u64::from(password.len() >= CONFIRMED_LENGTH)).map(move |seed| {
        let hash = xxh3_64_with_seed(bytemuck::cast_slice(password), seed);
        ((((hash >> 32) * buckets as u64) >> 32) as usize, (hash as u16).to_le_bytes())
    })
}

/// A rank's cost. Later ranks are rounded more, since they are less sure and take most of the room.
fn cost(rank: u32) -> u8 {
    let step = match rank {
        ..256 => 1.0,
        256..8192 => 4.0,
        _ => 8.0,
    };
    (libm::roundf(libm::log2f(rank.max(1) as f32) * STEPS / step) * step) as u8
}

impl CommonTable {
    /// Builds a table from passwords and their ranks, where 1 is the commonest.
    pub fn new<'a>(ranked: impl ExactSizeIterator<Item = (&'a str, u32)>) -> Self {
        let passwords: Vec<(Vec<char>, u32)> = ranked
            .map(|(password, rank)| {
                (
                    Text::new(password, MAX_LENGTH).glyphs.iter().map(|glyph| glyph.raw).collect(),
                    rank,
                )
            })
            .collect();
        let count: usize = passwords.iter().map(|(password, _)| slots(password, 1).count()).sum();
        let mut sizes = vec![0_u8; (count / LOAD + 1).next_multiple_of(16)];
        let mut entries = Vec::with_capacity(count);
        for (password, rank) in &passwords {
            // Sorting by cost first lets a clash go to the commoner password.
            let entry = |(bucket, fingerprint)| (bucket, cost(*rank), fingerprint);
            entries.extend(slots(password, sizes.len()).map(entry));
        }
        entries.sort_unstable();
        entries.retain(|&(bucket, ..)| {
            let fits = sizes[bucket] < MAX_SIZE;
            sizes[bucket] += u8::from(fits);
            fits
        });
        Self {
            buckets: Groups::new(sizes.into()),
            fingerprints: entries.iter().flat_map(|entry| entry.2).collect(),
            costs: entries.iter().map(|entry| entry.1).collect(),
        }
    }

    /// The number of fingerprints.
    pub fn fingerprints(&self) -> usize {
        self.costs.len()
    }

    /// The base-2 logarithm of the password's rank.
    pub(super) fn bits(&self, password: &[char]) -> Option<f32> {
        let mut cost = 0;
        for (bucket, wanted) in slots(password, self.buckets.sizes().len()) {
            let range = self.buckets.range(bucket);
            let fingerprints = self.fingerprints.as_chunks::<2>().0.get(range.clone())?;
            let place = fingerprints.iter().position(|fingerprint| *fingerprint == wanted)?;
            cost = cost.max(*self.costs.get(range.start + place)?);
        }
        Some(f32::from(cost) / STEPS)
    }

    pub(super) fn put(&self, writer: &mut Writer, name: &str) {
        writer.put_list(&format!("{name}.buckets"), self.buckets.sizes());
        writer.put(&format!("{name}.fingerprints"), &[self.costs.len(), 2], &self.fingerprints);
        writer.put_list(&format!("{name}.costs"), &self.costs);
    }

    pub(super) fn get<'a>(
        file: &ModelFile<'a>,
        name: &str,
        keep: fn(&'a [u8]) -> Stored,
    ) -> Result<Self, Error> {
        let part = |part| file.raw::<u8>(&format!("{name}.{part}")).map(keep);
        Ok(Self {
            buckets: Groups::new(part("buckets")?),
            fingerprints: part("fingerprints")?,
            costs: part("costs")?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(table: &CommonTable, password: &str) -> Option<f32> {
        table.bits(&password.chars().collect::<Vec<_>>())
    }

    #[test]
    fn finds_every_member_and_few_strangers() {
        let members: Vec<_> =
            (1..20_001).map(|rank| (format!("member{rank:x}{rank}"), rank)).collect();
        let table = CommonTable::new(members.iter().map(|(password, rank)| (&**password, *rank)));
        let near = |(password, rank): &&(String, u32)| {
            (bits(&table, password).unwrap() - (*rank as f32).log2()).abs() <= 0.5
        };
        assert!(members.iter().filter(near).count() >= members.len() - 2);

        let matches = |prefix: &str| {
            (0..400_000)
                .filter(|number| bits(&table, &format!("{prefix}{number}")).is_some())
                .count()
        };
        assert!(matches("x") <= 25, "12 are expected");
        assert_eq!(matches("a long stranger"), 0);
    }
}
