//! Putting a guess into the spans and surprises that callers can ask for.

use crate::estimate::round;
use crate::segment::{Guess, least_bits};
use crate::{Explanation, Span, bits};
use mope_core::pack::Model;
use mope_core::text::Text;

/// Leaves out the surprises, which take a run of the network.
pub fn spans_only(_: &Model, _: &Text, guess: &Guess) -> Explanation {
    // Habits belong to no one part, so each takes its share of them.
    let even = 1.0 / guess.parts.len().max(1) as f32;
    let total: f32 = guess.parts.iter().map(|part| part.bits).sum();
    let spans = guess.parts.iter().map(|part| Span {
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

pub fn explain(model: &Model, text: &Text, guess: &Guess) -> Explanation {
    let plain: Vec<char> = text.glyphs.iter().map(|glyph| glyph.plain).collect();
    let mut surprise_bits = vec![0.0; text.given];
    for (glyph, bits) in text.glyphs.iter().zip(model.network.surprise(&plain).characters) {
        let bits = if bits.is_finite() { bits } else { least_bits(glyph.plain) };
        surprise_bits[glyph.start as usize] = round(bits.into());
    }
    Explanation { surprise_bits, ..spans_only(model, text, guess) }
}
