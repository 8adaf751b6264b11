//! Known phrases, kept as fingerprints of their skeletons.

use super::fingerprints::{Fingerprints, Row, Width, rank_bits};
use crate::fold::skeleton_letter;
use crate::hash::PrefixHash;
use crate::text::{MAX_LENGTH, Text};

/// Titles, names, sayings and sentences with their ranks. It cannot be listed, only asked.
#[derive(Clone)]
pub struct PhraseTable(pub(super) Fingerprints);

impl PhraseTable {
    /// Builds a table from phrases, each with its rank and its language.
    pub fn new<'a>(phrases: impl Iterator<Item = (&'a str, u32, u8)>) -> Self {
        let row = |(phrase, rank, language)| {
            let glyphs = Text::new(phrase, MAX_LENGTH).glyphs;
            let letters =
                glyphs.iter().map(|glyph| glyph.plain).filter(|plain| !plain.is_whitespace());
            let hash = letters.fold(PrefixHash::EMPTY, Self::extend).finish();
            Row { hash, bits: rank_bits(rank), language }
        };
        let mut rows: Vec<_> = phrases.map(row).collect();
        rows.sort_by_key(|row| (row.hash, row.language, row.bits.to_bits()));
        rows.dedup_by_key(|row| (row.hash, row.language));
        Self(Fingerprints::new(&rows, Width::ThreeBytes))
    }

    /// The hash of a phrase with one more [`plain`](crate::fold::plain) character. It sees through
    /// leet; spaces are to be left out.
    #[inline]
    pub fn extend(hash: PrefixHash, plain: char) -> PrefixHash {
        hash.then(skeleton_letter(plain))
    }

    /// The logarithm of the phrase's rank in each language that has it.
    #[inline]
    pub fn find(&self, hash: PrefixHash) -> impl Iterator<Item = (f32, u8)> {
        self.0.find(hash.finish())
    }

    /// The number of phrases.
    pub fn phrases(&self) -> usize {
        self.0.count()
    }
}
