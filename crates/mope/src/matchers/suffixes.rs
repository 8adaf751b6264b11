//! What stands at the end of a password: the digits or symbols that people add to satisfy a form's
//! rules, or the start of a word.

use mope_core::text::Glyph;

use super::{Match, Transition};
use crate::{Pattern, bits};

/// About half of all trailing characters are `1` or `!`.
const FAVOURITE: f32 = 2.0;
/// Another digit, or one of the symbols that people reach for.
const USUAL: f32 = 4.0;
/// Any other symbol of ASCII.
const UNUSUAL: f32 = 6.0;
/// One of the eight or so usual symbols before a number.
const TIE: f32 = 3.0;
/// A character that repeats n times costs this times log₂ n more.
const REPETITION: f32 = 1.5;
/// The most different trailing characters.
const MOST: usize = 3;
/// log₂ 100, and a bit for choosing that length.
const TWO_DIGITS: f32 = 7.6;
/// The first letter of a word, and its first two.
const WORD_START: [f32; 2] = [4.5, 6.0];

fn character_bits(character: char) -> Option<f32> {
    match character {
        '1' | '!' => Some(FAVOURITE),
        '0'..='9' | '.' | '@' | '*' | '#' | '$' | '?' | '\'' | ' ' => Some(USUAL),
        _ => character.is_ascii_punctuation().then_some(UNUSUAL),
    }
}

pub fn find(glyphs: &[Glyph], matches: &mut Vec<Match>) {
    characters(glyphs, matches);
    two_digits(glyphs, matches);
    before_number(glyphs, matches);
    word_start(glyphs, matches);
}

/// The `#` of `P@ssw0rd#2031`, which ties the last number to a word. A view without separators
/// cannot always tell that symbol from leet.
fn before_number(glyphs: &[Glyph], matches: &mut Vec<Match>) {
    let is_digit = |glyph: &Glyph| glyph.plain.is_ascii_digit();
    let Some(last) = glyphs.iter().rposition(is_digit) else { return };
    if let Some(at @ 1..) = glyphs[..last].iter().rposition(|glyph| !is_digit(glyph))
        && let Some(bits) = character_bits(glyphs[at].plain)
    {
        let bits = if bits < UNUSUAL { TIE } else { USUAL };
        matches.push(Match::new(at..at + 1, bits, Pattern::Separator, Transition::Word));
    }
}

/// `monkey42`, and `monkey42!`.
fn two_digits(glyphs: &[Glyph], matches: &mut Vec<Match>) {
    let Some(last) = glyphs.iter().rposition(|glyph| glyph.alphanumeric) else { return };
    if let [.., before, tens, ones] = glyphs[..=last]
        && !before.plain.is_ascii_digit()
            & tens.plain.is_ascii_digit()
            & ones.plain.is_ascii_digit()
    {
        matches.push(Match::new(
            last - 1..last + 1,
            TWO_DIGITS,
            Pattern::Random,
            Transition::Number,
        ));
    }
}

/// The first letters of a word that is still being typed, where a separator or a capital shows that
/// one starts. They cost no more than a common word, or the rating would fall with the next key.
fn word_start(glyphs: &[Glyph], matches: &mut Vec<Match>) {
    for (letters, bits) in (1..glyphs.len()).zip(WORD_START) {
        let start = glyphs.len() - letters;
        if !glyphs[start].plain.is_ascii_lowercase() {
            return;
        }
        if glyphs[start].starts_a_word(glyphs[start - 1]) {
            matches.push(Match::new(
                start..glyphs.len(),
                bits,
                Pattern::Predicted,
                Transition::Word,
            ));
        }
    }
}

/// A few trailing characters, as in `1!`, each of which may repeat, as in `!!!`.
fn characters(glyphs: &[Glyph], matches: &mut Vec<Match>) {
    let mut end = glyphs.len();
    for run in glyphs.chunk_by(|a, b| a.plain == b.plain).rev().take(MOST) {
        let start = end - run.len();
        let Some(bits) = character_bits(run[0].plain).filter(|_| start > 0) else { return };
        let bits = bits + REPETITION * bits::choice(run.len());
        // The last digit of a number is no suffix, unless it is the favourite.
        let in_number = run[0].plain.is_ascii_digit() && glyphs[start - 1].plain.is_ascii_digit();
        if !in_number || run[0].plain == '1' {
            matches.push(Match::new(start..end, bits, Pattern::Predicted, Transition::Variation));
        }
        if in_number {
            return;
        }
        end = start;
    }
}
