//! Common passwords inside a longer one, or in disguise.
//!
//! Every look-up in a table of fingerprints risks a false match, so only a few stretches are tried:
//! those that end where letters, digits and symbols meet, and the password less a short ending.

use std::ops::Range;

use mope_core::fold::leet_letters;
use mope_core::text::{Few, Glyph};

use super::{Match, SEARCHED_LENGTH};
use crate::Pack;

const SHORTEST: usize = 4;
const LONGEST: usize = 40;
/// The most runs of letters, digits or symbols that a stretch is made of.
const RUNS: usize = 3;
/// The longest ending that is taken off a password, and the shortest stem that it may leave.
const LONGEST_ENDING: usize = 4;
const SHORTEST_STEM: usize = 7;

/// The logarithm of a password's rank in the tables of these packs.
pub fn bits(packs: &[Pack], password: &[char]) -> Option<f32> {
    let tables = packs.iter().flat_map(|pack| &pack.contents.common);
    tables.filter_map(|table| table.bits(password)).reduce(f32::min)
}

pub fn find(packs: &[Pack], glyphs: &[Glyph], plain: &[char], matches: &mut Vec<Match>) {
    let look_up = |text: &[char], range: Range<usize>| {
        let bits = (SHORTEST..=LONGEST).contains(&text.len()).then(|| bits(packs, text))??;
        Some(Match::common(range, bits))
    };
    let class = |at: usize| (glyphs[at].alphabetic, plain[at].is_ascii_digit());
    let mut starts = [0; RUNS];
    let mut runs = 0;
    let ends = 1..=plain.len().min(SEARCHED_LENGTH);
    for end in ends.filter(|&end| end == plain.len() || class(end) != class(end - 1)) {
        runs += 1;
        let recent = starts[..runs.min(RUNS)].iter().copied();
        for start in recent.chain((runs > RUNS && end + LONGEST_ENDING >= plain.len()).then_some(0))
        {
            matches.extend(look_up(&plain[start..end], start..end));
        }
        starts.rotate_right(1);
        starts[0] = end;
    }
    if plain.len() > LONGEST {
        return;
    }

    // A stem may end inside a run, and may be listed only with its capitals.
    let raw: Few<char> = glyphs.iter().map(|glyph| glyph.raw).collect();
    let letters = glyphs.iter().rposition(|glyph| glyph.alphabetic).map_or(0, |last| last + 1);
    let shortest = letters.min(plain.len() - 1).max(plain.len().saturating_sub(LONGEST_ENDING));
    for end in shortest.max(SHORTEST_STEM)..=plain.len() {
        if end < plain.len() && class(end) == class(end - 1) {
            matches.extend(look_up(&plain[..end], 0..end));
        }
        if raw[..end] != plain[..end] {
            matches.extend(look_up(&raw[..end], 0..end).map(|stem| Match { cased: true, ..stem }));
        }
    }

    let mut changed: Few<char> = plain.iter().rev().copied().collect();
    matches.extend(look_up(&changed, 0..plain.len()).map(Match::backwards));

    // Leet inside the stem, which may also start or end with it.
    let first = plain.iter().position(char::is_ascii_lowercase).unwrap_or(0);
    let last = plain.iter().rposition(char::is_ascii_lowercase).unwrap_or(0);
    for (letter, &typed) in changed.iter_mut().zip(plain) {
        *letter = leet_letters(typed).first().map_or(typed, |&letter| letter.into());
    }
    if first < last && changed[first..last] != plain[first..last] {
        let start = first - usize::from(first == 1);
        for end in last + 1..=plain.len().min(last + 2) {
            matches.extend(look_up(&changed[start..end], start..end).map(|stem| stem.with_leet(1)));
        }
    }
}
