//! Looking each stretch of a text up among the keys.

use mope_core::fold::skeleton_letter;
use mope_core::hash::PrefixHash;
use mope_core::text::Glyph;

use super::{
    ContextIndex, Form, MISSPELT_LENGTHS, SHORTEST_PIECE, deletions, first_bit, with_case,
};
use crate::Pattern;
use crate::matchers::{Match, SEARCHED_LENGTH, Transition};

/// Keys of any length, and misspelt ones, may start within this many first characters. Up to
/// [`SEARCHED_LENGTH`], keys as long as a word may. These bound the work on a long text.
const HEAD: usize = 16;
const LONGEST_WORD: usize = 24;
/// A detail that has leet itself is matched in plain letters from this length, for this much more.
const SHORTEST_UNDISGUISED: usize = 5;
const UNDISGUISED: f32 = 2.0;

impl ContextIndex {
    pub fn find(&self, glyphs: &[Glyph], matches: &mut Vec<Match>) {
        if self.is_empty() {
            return;
        }
        for origin in (0..glyphs.len().min(SEARCHED_LENGTH))
            .filter(|&at| self.firsts & first_bit(&glyphs[at]) != 0)
        {
            let longest = if origin < HEAD { usize::MAX } else { LONGEST_WORD };
            self.prefixes(glyphs[origin..].iter().take(longest), |found| {
                let found = Match { start: origin, end: origin + found.end, ..found };
                matches.push(found);
                // An initial counts only beside a name, since any text has some such letter.
                for at in [origin.wrapping_sub(1), found.end]
                    .into_iter()
                    .filter(|_| found.len() > 2 && origin < HEAD)
                {
                    let bits = glyphs
                        .get(at)
                        .and_then(|glyph| self.get(PrefixHash::of([glyph.plain]), Form::Initial));
                    matches.extend(bits.map(|bits| Match { start: at, ..detail(at + 1, bits) }));
                }
            });
            self.prefixes(glyphs[..=origin].iter().rev().take(2 * LONGEST_WORD), |found| {
                let found = Match { start: origin + 1 - found.end, end: origin + 1, ..found };
                matches.extend((found.len() >= SHORTEST_PIECE).then(|| found.backwards()));
            });
            if origin < HEAD
                && self.get(PrefixHash::of([glyphs[origin].plain]), Form::Initial).is_some()
            {
                self.misspellings(glyphs, origin, matches);
            }
        }
    }

    /// Visits the keys that a text starts with, as matches that start at 0.
    fn prefixes<'a>(&self, text: impl Iterator<Item = &'a Glyph>, mut visit: impl FnMut(Match)) {
        let [mut skeleton, mut plain, mut cased] = [PrefixHash::EMPTY; 3];
        let (mut symbols, mut capitals) = (0, false);
        for ((length, &has_keys), glyph) in self.lengths.iter().enumerate().skip(1).zip(text) {
            skeleton = skeleton.then(skeleton_letter(glyph.plain));
            (plain, cased) = (plain.then(glyph.plain), cased.then(with_case(glyph)));
            (symbols, capitals) =
                (symbols + usize::from(!glyph.alphabetic), capitals | glyph.upper);
            let Some(disguised) = has_keys.then(|| self.get(skeleton, Form::Skeleton)).flatten()
            else {
                continue;
            };
            let exact = self.get(plain, Form::Plain);
            exact.into_iter().for_each(|bits| visit(detail(length, bits)));
            if capitals && let Some(bits) = self.get(cased, Form::Cased) {
                visit(Match { cased: true, ..detail(length, bits) });
            }
            match symbols {
                _ if exact == Some(disguised) => {}
                0 if length >= SHORTEST_UNDISGUISED => {
                    visit(detail(length, disguised + UNDISGUISED))
                }
                1.. if symbols + 2 <= length => visit(detail(length, disguised).with_leet(symbols)),
                _ => {}
            }
        }
    }

    /// The stretches from a place that are one edit from a word: they, or they less a character,
    /// equal the word or the word less a character.
    fn misspellings(&self, glyphs: &[Glyph], start: usize, matches: &mut Vec<Match>) {
        let letters = glyphs[start..]
            .iter()
            .take(MISSPELT_LENGTHS.end() + 1)
            .take_while(|glyph| glyph.alphabetic);
        for length in MISSPELT_LENGTHS.start() - 1..=letters.count() {
            let typed = &glyphs[start..start + length];
            let hashes =
                deletions(typed).chain([PrefixHash::of(typed.iter().map(|glyph| glyph.plain))]);
            let bits = hashes.filter_map(|hash| self.get(hash, Form::Near)).reduce(f32::min);
            matches.extend(bits.map(|bits| Match { start, ..detail(start + length, bits) }));
        }
    }
}

fn detail(end: usize, bits: f32) -> Match {
    Match::new(0..end, bits, Pattern::UserInput, Transition::Word)
}
