//! Putting a guess into the spans and surprises that callers can ask for.

use crate::estimate::round;
use crate::segment::{Guess, least_bits};
use crate::{Explanation, Pack, Span, bits};
use mope_core::text::Text;

/// Leaves out the surprises, which take a run of the network.
pub fn spans_only(_: &[Pack], _: &Text, guess: &Guess) -> Explanation {
    // Some costs, such as an attack's head, belong to no one match, so each takes its share.
    let even = 1.0 / guess.matches.len().max(1) as f32;
    let total: f32 = guess.matches.iter().map(|part| part.bits).sum();
    let spans = guess.matches.iter().map(|part| Span {
        start: part.start,
        end: part.end,
        pattern: part.pattern,
        guesses_log10: round(bits::log10(
            guess.bits * if total > 0.0 { part.bits / total } else { even },
        )),
        reversed: part.reversed,
        leet: part.leet,
    });
    Explanation { spans: spans.collect(), surprise_bits: Vec::new() }
}

pub fn explain(packs: &[Pack], text: &Text, guess: &Guess) -> Explanation {
    let plain: Vec<char> = text.glyphs.iter().map(|glyph| glyph.plain).collect();
    let mut surprise_bits = vec![0.0; text.given];
    let networks = packs.iter().filter_map(|pack| pack.contents.network.as_ref());
    let surprises: Vec<_> = networks.map(|network| network.surprise(&plain).characters).collect();
    for (at, glyph) in text.glyphs.iter().enumerate() {
        let bits = surprises.iter().map(|surprise| surprise[at]).fold(f32::INFINITY, f32::min);
        let bits = if bits.is_finite() { bits } else { least_bits(glyph.plain) };
        surprise_bits[glyph.start as usize] = round(bits.into());
    }
    Explanation { surprise_bits, ..spans_only(packs, text, guess) }
}
