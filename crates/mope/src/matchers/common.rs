//! Common passwords inside a longer one, or in disguise.
//!
//! Every look-up in a table of fingerprints risks a false match, so only a few stretches are tried:
//! those that end where letters, digits and symbols meet.

use std::ops::Range;

use super::Match;
use mope_core::fold::leet_letters;
use mope_core::pack::Model;
use mope_core::text::Glyph;

const SHORTEST: usize = 4;
const LONGEST: usize = 40;
/// The most runs of letters, digits or symbols that a stretch is made of.
const RUNS: usize = 3;

pub fn find(model: &Model, glyphs: &[Glyph], plain: &[char], matches: &mut Vec<Match>) {
    let look_up = |text: &[char], range: Range<usize>| {
        let bits =
            (SHORTEST..=LONGEST).contains(&text.len()).then(|| model.common_bits(text))??;
        Some(Match::common(range, bits))
    };
    let class = |at: usize| (glyphs[at].alphabetic, plain[at].is_ascii_digit());
    let mut starts = [0; RUNS];
    let mut runs = 0;
    for end in (1..=plain.len()).filter(|&end| end == plain.len() || class(end) != class(end - 1)) {
        runs += 1;
        let recent = starts[..runs.min(RUNS)].iter().copied();
        for start in recent.chain((runs > RUNS && end == plain.len()).then_some(0)) {
            matches.extend(look_up(&plain[start..end], start..end));
        }
        starts.rotate_right(1);
        starts[0] = end;
    }
    if plain.len() > LONGEST {
        return;
    }

    let mut buffer = [' '; LONGEST];
    let changed = &mut buffer[..plain.len()];
    changed.copy_from_slice(plain);
    changed.reverse();
    matches.extend(look_up(changed, 0..plain.len()).map(Match::backwards));

    // Leet inside the stem, which may also start or end with it.
    let first = plain.iter().position(char::is_ascii_lowercase).unwrap_or(0);
    let last = plain.iter().rposition(char::is_ascii_lowercase).unwrap_or(0);
    for (letter, &typed) in changed.iter_mut().zip(plain) {
        *letter = leet_letters(typed).first().map_or(typed, |&letter| letter.into());
    }
    if first < last && changed[first..last] != plain[first..last] {
        let start = first - usize::from(first == 1);
        for end in last + 1..=plain.len().min(last + 2) {
            let found = look_up(&changed[start..end], start..end);
            matches.extend(found.map(|part| Match { bits: part.bits + 1.0, leet: true, ..part }));
        }
    }
}
