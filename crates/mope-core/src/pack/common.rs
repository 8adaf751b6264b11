//! Common passwords and their ranks, kept as fingerprints.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::fingerprints::{Fingerprints, Row, Width, rank_bits};
use crate::text::{MAX_LENGTH, Text};

/// From this length a password has two short fingerprints, and must match both. Few common passwords
/// are so long, and a generated one is then mistaken only once in a billion.
const CONFIRMED_LENGTH: usize = 12;

/// Common passwords and their ranks. It cannot be listed, only asked.
#[derive(Clone)]
pub struct CommonTable(pub(super) Fingerprints);

/// A password is hashed as UTF-32.
fn hashes(password: &[char], width: Width) -> impl Iterator<Item = u64> {
    let confirmed = width == Width::TwoBytes && password.len() >= CONFIRMED_LENGTH;
    (0..=u64::from(confirmed)).map(|seed| xxh3_64_with_seed(bytemuck::cast_slice(password), seed))
}

impl CommonTable {
    /// Builds a table from passwords and their ranks, where 1 is the commonest.
    pub fn new<'a>(ranked: impl Iterator<Item = (&'a str, u32)>, width: Width) -> Self {
        let mut rows = Vec::new();
        for (password, rank) in ranked {
            let glyphs = Text::new(password, MAX_LENGTH).glyphs;
            let password: Vec<_> = glyphs.iter().map(|glyph| glyph.raw).collect();
            let row = |hash| Row { hash, bits: rank_bits(rank), language: 0 };
            rows.extend(hashes(&password, width).map(row));
        }
        Self(Fingerprints::new(&rows, width))
    }

    /// The number of fingerprints.
    pub fn fingerprints(&self) -> usize {
        self.0.count()
    }

    /// The base-2 logarithm of the password's rank.
    pub fn bits(&self, password: &[char]) -> Option<f32> {
        hashes(password, self.0.width())
            .try_fold(0.0, |bits: f32, hash| Some(bits.max(self.0.find(hash).next()?.0)))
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
        let table = CommonTable::new(
            members.iter().map(|(password, rank)| (&**password, *rank)),
            Width::TwoBytes,
        );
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
