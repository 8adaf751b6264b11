//! The digit or symbols that people add to satisfy a form's rules.

use super::{Match, Transition};
use crate::{Pattern, bits};

/// What a character costs at the end: about half of those added are `1` or `!`.
fn character_bits(character: char) -> Option<f32> {
    match character {
        '1' | '!' => Some(2.0),
        '0'..='9' | '.' | '@' | '*' | '#' | '$' | '?' => Some(4.0),
        _ => None,
    }
}

pub fn find(plain: &[char], matches: &mut Vec<Match>) {
    // Two touches, as in `1!`, each of which may be drawn out, as in `!!!`.
    let mut end = plain.len();
    for run in plain.chunk_by(|a, b| a == b).rev().take(2) {
        let start = end - run.len();
        let in_number = || run[0].is_ascii_digit() && plain[start - 1].is_ascii_digit();
        let Some(bits) = character_bits(run[0]).filter(|_| start > 0 && !in_number()) else {
            return;
        };
        let bits = bits + 1.5 * bits::choice(run.len());
        matches.push(Match::new(start..end, bits, Pattern::Predicted, Transition::Variation));
        end = start;
    }
}
