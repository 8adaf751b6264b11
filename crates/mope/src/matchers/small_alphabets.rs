//! Long stretches of only a few different characters, such as bits or a sequence of DNA.

use mope_core::text::{Few, Glyph};

use super::{Match, Transition};
use crate::{Pattern, bits};

const SHORTEST: usize = 8;
const LARGEST_ALPHABET: usize = 6;
/// Each character must be used this often on average, or the alphabet is small by chance.
const LEAST_USES: usize = 3;
/// The choice of each character of the alphabet. People take well-known sets or neighbouring keys.
const MEMBER: f32 = 1.75;

/// Tries the whole text, and each run of letters, of digits or of symbols.
pub fn find(glyphs: &[Glyph], matches: &mut Vec<Match>) {
    let mut add = |start: usize, stretch: &[Glyph]| {
        if let Some(size) = alphabet_size(stretch) {
            let bits = MEMBER * size as f32 + bits::choice(size) * stretch.len() as f32;
            matches.push(Match::new(
                start..start + stretch.len(),
                bits,
                Pattern::Random,
                Transition::Fresh,
            ));
        }
    };
    add(0, glyphs);
    let mut start = 0;
    for run in
        glyphs.chunk_by(|a, b| (a.alphabetic, a.alphanumeric) == (b.alphabetic, b.alphanumeric))
    {
        if run.len() < glyphs.len() {
            add(start, run);
        }
        start += run.len();
    }
}

fn alphabet_size(stretch: &[Glyph]) -> Option<usize> {
    let (most, mut alphabet) = ((stretch.len() / LEAST_USES).min(LARGEST_ALPHABET), Few::new());
    for glyph in Some(stretch).filter(|it| it.len() >= SHORTEST)? {
        if !alphabet.contains(&glyph.plain) {
            alphabet.push(glyph.plain);
        }
        if alphabet.len() > most {
            return None;
        }
    }
    // One character alone is a repeat.
    Some(alphabet.len()).filter(|&size| size > 1)
}
