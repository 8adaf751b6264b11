//! Account details and an application's own words.

use std::ops::Range;

use super::{Match, Transition};
use crate::{MAX_USER_INPUT_LENGTH, Pattern, bits};
use mope_core::fold::bone;
use mope_core::latin;
use mope_core::text::{Glyph, Text};

/// The shortest start or end of a name that counts as a part of it.
const SHORTEST_PIECE: usize = 4;
/// Details are cut into pieces only until there are this many keys, which bounds the time.
const PIECES: usize = 2000;

/// Texts that an attacker is told, sorted by their skeletons.
#[derive(Clone, Default)]
pub struct ContextIndex {
    glyphs: Vec<Glyph>,
    bones: Vec<char>,
    keys: Vec<Key>,
    /// The first letters of names, each once.
    initials: Vec<char>,
    /// The texts added so far. Earlier ones are cheaper.
    added: usize,
}

#[derive(Clone)]
struct Key {
    range: Range<usize>,
    bits: f32,
}

impl ContextIndex {
    /// Adds texts. Each matches whole, without its punctuation, and by any of its words.
    pub fn extend(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>, pieces: bool) {
        for text in texts {
            let glyphs = Text::new(text.as_ref(), MAX_USER_INPUT_LENGTH).glyphs;
            self.added += 1;
            let bits = 1.0 + bits::choice(self.added);
            for spelling in [latin::respell(&glyphs), latin::without_umlauts(&glyphs), Some(glyphs)]
                .iter()
                .flatten()
            {
                self.add(spelling, bits, pieces);
            }
        }
        let bones = |key: &Key| &self.bones[key.range.clone()];
        self.keys.sort_by(|a, b| bones(a).cmp(bones(b)).then(a.bits.total_cmp(&b.bits)));
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    fn add(&mut self, glyphs: &[Glyph], bits: f32, pieces: bool) {
        let whole = self.store(glyphs.iter().copied(), bits);
        let words = words(glyphs);
        if words.len() > 1 || words.first().is_some_and(|word| word.len() < glyphs.len()) {
            self.store(words.iter().flat_map(|word| &glyphs[word.clone()]).copied(), bits + 1.0);
            self.store(words.iter().map(|word| glyphs[word.start]), bits + 4.0);
        }
        for word in words {
            let Range { start, end } = whole + word.start..whole + word.end;
            if word.len() < glyphs.len() {
                self.key(start..end, bits + 1.0);
            }
            if word.len() == 4 && glyphs[word.start].plain.is_ascii_digit() {
                self.key(start + 2..end, bits + 2.0);
            }
            let initial = glyphs[word.start].plain;
            if pieces && glyphs[word.start].alphabetic && !self.initials.contains(&initial) {
                self.initials.push(initial);
            }
            let piece_bits = bits + bits::choice(word.len());
            for length in SHORTEST_PIECE..word.len() {
                if pieces && self.keys.len() < PIECES {
                    self.key(start..start + length, piece_bits);
                    self.key(end - length..end, piece_bits);
                }
            }
        }
    }

    /// Stores a text as a key, and returns where it starts.
    fn store(&mut self, glyphs: impl Iterator<Item = Glyph>, bits: f32) -> usize {
        let start = self.glyphs.len();
        self.glyphs.extend(glyphs);
        self.bones.extend(self.glyphs[start..].iter().map(|glyph| bone(glyph.plain)));
        self.key(start..self.glyphs.len(), bits);
        start
    }

    fn key(&mut self, range: Range<usize>, bits: f32) {
        // One ASCII letter is no detail, but one Chinese character can be a surname.
        let telling = self.bones[range.clone()].iter().map(|bone| bone.len_utf8()).sum::<usize>();
        if telling >= 2 {
            self.keys.push(Key { range, bits: if telling == 2 { bits.max(5.0) } else { bits } });
        }
    }

    pub fn find(&self, glyphs: &[Glyph], matches: &mut Vec<Match>) {
        if self.is_empty() {
            return;
        }
        for origin in 0..glyphs.len() {
            self.prefixes(glyphs[origin..].iter(), |length, part| {
                matches.push(Match { start: origin, end: origin + length, ..part });
                // An initial counts only beside a name, since any text has some such letter.
                for at in [origin.wrapping_sub(1), origin + length] {
                    if length > 2
                        && glyphs.get(at).is_some_and(|glyph| self.initials.contains(&glyph.plain))
                    {
                        let bits = 1.0 + bits::choice(self.initials.len());
                        matches.push(Match::new(
                            at..at + 1,
                            bits,
                            Pattern::UserInput,
                            Transition::Word,
                        ));
                    }
                }
            });
            self.prefixes(glyphs[..=origin].iter().rev(), |length, part| {
                if length >= SHORTEST_PIECE {
                    matches.push(
                        Match { start: origin + 1 - length, end: origin + 1, ..part }.backwards(),
                    );
                }
            });
        }
    }

    /// Visits the keys that `text` starts with, by length.
    fn prefixes<'a>(
        &self,
        text: impl Iterator<Item = &'a Glyph> + Clone,
        mut visit: impl FnMut(usize, Match),
    ) {
        let mut keys = &self.keys[..];
        for (depth, glyph) in text.clone().enumerate() {
            let (wanted, next) =
                (bone(glyph.plain), |key: &Key| self.bones[key.range.start + depth]);
            let (Some(first), Some(last)) = (keys.first(), keys.last()) else { return };
            if next(first) != wanted || next(last) != wanted {
                keys = &keys[keys.partition_point(|key| next(key) < wanted)..];
                keys = &keys[..keys.partition_point(|key| next(key) == wanted)];
            }
            if keys.first().is_some_and(|key| key.range.len() == depth + 1) {
                let ended;
                (ended, keys) =
                    keys.split_at(keys.partition_point(|key| key.range.len() == depth + 1));
                if let Some(part) =
                    ended.iter().take(4).find_map(|key| self.compare(key, text.clone()))
                {
                    visit(depth + 1, part);
                }
            }
        }
    }

    /// Prices a text that has this key's skeleton, unless that is a coincidence.
    fn compare<'a>(&self, key: &Key, text: impl Iterator<Item = &'a Glyph>) -> Option<Match> {
        let (mut swaps, mut cased) = (0, true);
        for (known, typed) in self.glyphs[key.range.clone()].iter().zip(text) {
            if known.plain != typed.plain {
                if known.alphabetic && typed.alphabetic {
                    return None;
                }
                swaps += 1;
            }
            cased &= known.upper == typed.upper;
        }
        let part =
            Match::new(0..0, key.bits + swaps.min(2) as f32, Pattern::UserInput, Transition::Word);
        (swaps == 0 || swaps + 2 <= key.range.len()).then_some(Match {
            leet: swaps > 0,
            cased,
            ..part
        })
    }
}

/// The words of a text, which end at punctuation, at a digit, and before a capital.
fn words(glyphs: &[Glyph]) -> Vec<Range<usize>> {
    let together = |a: &Glyph, b: &Glyph| {
        let class = |glyph: &Glyph| (glyph.alphabetic, glyph.plain.is_numeric());
        class(a) == class(b) && (a.upper || !b.upper)
    };
    let mut end = 0;
    let chunks = glyphs.chunk_by(together).filter_map(|chunk| {
        end += chunk.len();
        chunk[0].alphanumeric.then_some(end - chunk.len()..end)
    });
    chunks.collect()
}
