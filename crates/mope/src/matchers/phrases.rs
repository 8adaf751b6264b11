//! Known phrases: titles, names, sayings and everyday sentences.
//!
//! A table of fingerprints has to be asked about each stretch, so only those are tried that start
//! and end where a word visibly does.

use std::ops::Range;

use mope_core::hash::PrefixHash;
use mope_core::pack::PhraseTable;
use mope_core::text::Glyph;

use super::{Match, Transition, is_boundary};
use crate::{Pack, Pattern};

/// The fewest bytes of UTF-8 in a phrase: eight Latin letters, or three Han characters.
const SHORTEST: usize = 8;
/// The most characters in a phrase, and before one.
const LONGEST: usize = 96;
const LATEST_START: usize = 48;
/// From this length, a whole text is also tried with one more letter.
const SHORTEST_UNFINISHED: usize = 11;

pub fn find(pack: &Pack, glyphs: &[Glyph], matches: &mut Vec<Match>) {
    let Some(table) = &pack.contents.phrases else { return };
    let phrases = |hash: PrefixHash, range: Range<usize>| {
        table.find(hash).filter_map(move |(rank_bits, language)| {
            let bits = rank_bits + pack.contents.calibration.phrase;
            let phrase = Match::new(range.clone(), bits, Pattern::Phrase, Transition::Word);
            // A digit at the end may be the phrase's own, as in a title.
            let inner = glyphs[range.clone()].windows(2);
            let leet = inner
                .filter(|pair| !pair[0].alphabetic && pair[1].plain.is_ascii_lowercase())
                .count();
            Match { listed: true, ..phrase }.with_leet(leet).in_language(pack, language)
        })
    };
    for start in (0..glyphs.len().min(LATEST_START)).filter(|&at| is_boundary(glyphs, at)) {
        let (mut hash, mut bytes, mut letters) = (PrefixHash::EMPTY, 0, 0);
        for (end, glyph) in (start + 1..).zip(&glyphs[start..]).take(LONGEST) {
            hash = PhraseTable::extend(hash, glyph.plain);
            (bytes, letters) =
                (bytes + glyph.plain.len_utf8(), letters + usize::from(glyph.alphabetic));
            if bytes < SHORTEST || 2 * letters < end - start {
                continue;
            }
            // The last letter may be in leet, with a suffix after it.
            if is_boundary(glyphs, end) || !glyph.alphabetic && is_boundary(glyphs, end - 1) {
                matches.extend(phrases(hash, start..end));
            }
            if start == 0
                && end == glyphs.len()
                && end >= SHORTEST_UNFINISHED
                && glyph.plain.is_ascii_lowercase()
            {
                let completions = ('a'..='z').map(|letter| PhraseTable::extend(hash, letter));
                matches.extend(
                    completions.flat_map(|hash| phrases(hash, 0..end)).map(Match::unfinished),
                );
            }
        }
    }
}
