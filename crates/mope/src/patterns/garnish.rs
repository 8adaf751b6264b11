//! The digit or symbol that people add to satisfy a form's rules.

use super::{Joint, Part};
use crate::Pattern;

/// What a character costs as the last one: about half of those added are `1` or `!`.
fn bits(character: char) -> Option<f32> {
    match character {
        '1' | '!' => Some(2.0),
        '0'..='9' | '.' | '@' | '*' | '#' | '$' | '?' => Some(4.5),
        _ => None,
    }
}

pub fn find(plain: &[char], parts: &mut Vec<Part>) {
    // A digit may come before a last symbol, as in `1!`.
    for at in (plain.len().saturating_sub(2).max(1)..plain.len()).rev() {
        let alone = plain[at - 1].is_ascii_digit() != plain[at].is_ascii_digit()
            || plain[at - 1].is_alphabetic();
        let Some(bits) = bits(plain[at]).filter(|_| alone) else { return };
        parts.push(Part::new(at..at + 1, bits, Pattern::Predicted, Joint::Echo));
    }
}
