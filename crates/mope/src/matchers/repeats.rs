//! Copies of earlier text: repeats, cut-short repeats and mirror images.

use std::ops::Range;

use super::stretches::{changes, stretches, trimmed};
use super::{Match, Transition};
use crate::{Pattern, bits};
use mope_core::text::Glyph;

/// Every distance up to this is tried. Farther copies are found by their first characters.
const NEAR: usize = 32;
/// The shortest copy that counts when it is less than a whole unit. A doubled letter is
/// ordinary spelling, and never counts.
const SHORTEST: usize = 3;
/// Turning round and copying backwards.
const MIRRORING: f32 = 2.0;
/// Each place where a copy's case starts or stops differing from its source's.
const CASE_CHANGE: f32 = 1.5;

pub fn find(glyphs: &[Glyph], plain: &[char], matches: &mut Vec<Match>) {
    for unit in 1..plain.len().saturating_sub(1).min(NEAR + 1) {
        let same = |at: usize| plain[at] == plain[at - unit];
        stretches(unit..plain.len(), unit.clamp(2, SHORTEST), same, |stretch| {
            copy(glyphs, stretch, unit, matches);
        });
    }
    if plain.len() > NEAR {
        far_copies(glyphs, plain, matches);
    }
    mirrors(glyphs, plain, matches);
}

fn far_copies(glyphs: &[Glyph], plain: &[char], matches: &mut Vec<Match>) {
    // The first occurrence, not the latest, is the one that a long unit's copy runs on from.
    let mut firsts = [usize::MAX; 1024];
    let mut covered = 0;
    for (at, start) in plain.windows(4).enumerate() {
        let hash = start.iter().fold(0_u32, |hash, &c| (hash ^ c as u32).wrapping_mul(0x9e37_79b1));
        let first = &mut firsts[(hash >> 22) as usize];
        *first = at.min(*first);
        if at >= covered && at - *first > NEAR {
            let length =
                plain[at..].iter().zip(&plain[*first..]).take_while(|(a, b)| a == b).count();
            copy(glyphs, at..at + length, at - *first, matches);
            covered = at + length;
        }
    }
}

/// Prices a stretch that equals the text `unit` characters before it.
fn copy(glyphs: &[Glyph], stretch: Range<usize>, unit: usize, matches: &mut Vec<Match>) {
    let case_bits = case_bits(glyphs[stretch.clone()].iter().zip(&glyphs[stretch.start - unit..]));
    let whole_units = stretch.start..stretch.end - stretch.len() % unit;
    let whole_units =
        (whole_units.end + 2 < stretch.end && !whole_units.is_empty()).then_some(whole_units);
    for range in trimmed(stretch, unit.clamp(2, SHORTEST)).chain(whole_units) {
        // Repeating everything so far needs no choice of a unit, and whole units none of an end.
        let units = if range.start == unit { 1 } else { unit + 1 };
        let ends = if range.len().is_multiple_of(unit) { 1 } else { unit };
        let bits = bits::choice(units * ends * range.len().div_ceil(unit)) + case_bits;
        let found =
            Match::new(range, bits, Pattern::Repeat { unit: unit as u32 }, Transition::Variation);
        matches.push(Match { cased: true, ..found });
    }
}

fn mirrors(glyphs: &[Glyph], plain: &[char], matches: &mut Vec<Match>) {
    for start in SHORTEST..(plain.len() + 1).saturating_sub(SHORTEST) {
        // The turning point is doubled in `abccba` and not in `abcba`.
        for source in [start, start - 1] {
            let pairs = plain[start..].iter().zip(plain[..source].iter().rev());
            let length = pairs.take(NEAR).take_while(|(a, b)| a == b).count();
            if length >= SHORTEST {
                let range = start..start + length;
                let case_bits =
                    case_bits(glyphs[range.clone()].iter().zip(glyphs[..source].iter().rev()));
                let bits = MIRRORING
                    + if length == source { 0.0 } else { bits::choice(length) }
                    + case_bits;
                let found = Match::new(
                    range,
                    bits,
                    Pattern::Repeat { unit: length as u32 },
                    Transition::Variation,
                );
                matches.push(Match { cased: true, reversed: true, ..found });
            }
        }
    }
}

/// The cost of a copy's case.
fn case_bits<'a>(pairs: impl Iterator<Item = (&'a Glyph, &'a Glyph)>) -> f32 {
    let letters = pairs.filter(|(copy, _)| copy.has_case());
    CASE_CHANGE * changes(letters.map(|(copy, source)| copy.upper != source.upper)) as f32
}
