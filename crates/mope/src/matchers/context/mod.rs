//! Account details and an application's context words.
//!
//! Every form of them is a hashed key, whose cost depends on nothing but its own detail. So one
//! more detail only adds keys, and the time of a search does not depend on how many there are.

mod keys;
mod search;

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use mope_core::fold::skeleton_letter;
use mope_core::hash::PrefixHash;
use mope_core::text::{Few, Glyph};

use super::Match;

/// The lengths of a word that is still known with one character wrong, missing, added or swapped.
const MISSPELT_LENGTHS: std::ops::RangeInclusive<usize> = 6..=16;
/// The shortest start or end of a word, and the shortest reversed one, that counts.
const SHORTEST_PIECE: usize = 4;
/// A match shows that a password is made of details only if it has this many bytes, and costs at
/// most this much a byte. Others turn up by chance.
const TELLING_BYTES: usize = 3;
const TELLING_BITS: f32 = 2.5;

/// How a key's characters were hashed, or what it is for.
#[derive(Clone, Copy)]
enum Form {
    /// Through leet. Every key that is matched whole has this form, so it is looked up first.
    Skeleton,
    /// Without case or accents.
    Plain,
    /// As it was given.
    Cased,
    /// A word, or a word less one character (as in SymSpell).
    Near,
    /// The first letter of a name.
    Initial,
}

/// What an attacker is told.
#[derive(Clone, Default)]
pub struct ContextIndex {
    costs: HashMap<u64, f32, BuildHasherDefault<Prehashed>>,
    /// Whether any key has each length.
    lengths: Vec<bool>,
    /// A bit for the first character of each key's skeleton, modulo 128.
    firsts: u128,
    /// The context words so far. Earlier ones are cheaper.
    words: usize,
}

impl ContextIndex {
    pub fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    #[inline]
    fn get(&self, hash: PrefixHash, form: Form) -> Option<f32> {
        self.costs.get(&hash.then(form as u8).finish()).copied()
    }

    fn insert(&mut self, hash: PrefixHash, form: Form, bits: f32) {
        let known = self.costs.entry(hash.then(form as u8).finish()).or_insert(bits);
        *known = known.min(bits);
    }
}

/// A character as [`Form::Cased`] hashes it.
fn with_case(glyph: &Glyph) -> u32 {
    u32::from(glyph.plain) << 1 | u32::from(glyph.upper)
}

/// A key's bit in [`ContextIndex::firsts`].
fn first_bit(glyph: &Glyph) -> u128 {
    1 << (u32::from(skeleton_letter(glyph.plain)) % u128::BITS)
}

/// The hashes of a word less each of its characters but the first, which people rarely get wrong.
fn deletions(word: &[Glyph]) -> impl Iterator<Item = PrefixHash> {
    let mut head = PrefixHash::EMPTY;
    (1..word.len()).map(move |dropped| {
        head = head.then(word[dropped - 1].plain);
        word[dropped + 1..].iter().fold(head, |hash, glyph| hash.then(glyph.plain))
    })
}

/// The hasher of keys that are hashes already.
#[derive(Default)]
struct Prehashed(u64);

impl Hasher for Prehashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = PrefixHash::of(bytes.iter().copied()).finish();
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// How much of a text lies in account details or context words.
/// Unlike the cheapest path, this can only grow as a meter learns more.
#[derive(Clone, Copy, Default)]
pub struct Coverage {
    /// How many characters.
    pub covered: usize,
    /// Whether they are at least half of some view of the text.
    pub mostly: bool,
}

impl Coverage {
    pub fn of(matches: &[Match], glyphs: &[Glyph]) -> Self {
        if matches.is_empty() {
            return Self::default();
        }
        // How far a match reaches from each place.
        let mut ends = Few::from_elem(0, glyphs.len());
        for found in matches {
            let bytes = found.len() * glyphs[found.start].plain.len_utf8();
            if bytes >= TELLING_BYTES && found.bits <= TELLING_BITS * bytes as f32 {
                ends[found.start] = ends[found.start].max(found.end);
            }
        }
        let mut reach = 0;
        let covered = (0..glyphs.len()).filter(|&at| {
            reach = ends[at].max(reach);
            at < reach
        });
        let covered = covered.count();
        Self { covered, mostly: covered > 0 && 2 * covered >= glyphs.len() }
    }

    pub fn max(self, other: Self) -> Self {
        Self { covered: self.covered.max(other.covered), mostly: self.mostly || other.mostly }
    }
}
