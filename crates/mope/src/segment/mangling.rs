//! Habits of case, leet and accents, each paid for once however often it is used.

use crate::bits;
use crate::matchers::Match;
use crate::tuning::{CAPITAL, LEET};
use mope_core::text::Glyph;

/// The cost of everything that the parts, which are matched on folded text, leave out.
pub fn bits(glyphs: &[Glyph], parts: &[Match]) -> f32 {
    let accents = glyphs.iter().filter(|glyph| glyph.accented).count();
    let accent_bits = if accents == 0 { 0.0 } else { accents.min(3) as f32 };
    let leet_bits = if parts.iter().any(|part| part.leet) { LEET } else { 0.0 };
    let case_bits =
        if glyphs.iter().any(|glyph| glyph.upper) { case_bits(glyphs, parts) } else { 0.0 };
    accent_bits + leet_bits + case_bits
}

#[derive(Clone, Copy)]
struct Letter {
    upper: bool,
    /// Its place in the text.
    at: usize,
    /// It starts a part, or follows something other than a letter.
    initial: bool,
}

/// The cost of the cheapest rule that gives every letter its case.
fn case_bits(glyphs: &[Glyph], parts: &[Match]) -> f32 {
    let mut letters = Vec::with_capacity(glyphs.len());
    for part in parts.iter().filter(|part| !part.cased) {
        let first = letters.len();
        for at in (part.start..part.end).filter(|&at| glyphs[at].has_case()) {
            let apart = || {
                glyphs[at - 1].end < glyphs[at].start || !(part.leet || glyphs[at - 1].has_case())
            };
            letters.push(Letter {
                upper: glyphs[at].upper,
                at,
                initial: letters.len() == first || apart(),
            });
        }
    }
    if letters.iter().all(|letter| !letter.upper) {
        return 0.0;
    }

    let last = letters.len() - 1;
    type Rule<'a> = &'a dyn Fn(usize, Letter) -> bool;
    let rules: [(f32, Rule<'_>); 11] = [
        (0.0, &|index, _| index == 0),
        (1.0, &|_, _| true),
        (1.0, &|_, letter| letter.initial),
        (2.0, &|index, letter| index > 0 && letter.initial),
        (3.0, &|index, _| index > 0),
        (3.0, &|index, _| index == last),
        (3.0, &|index, _| index == 0 || index == last),
        (3.0, &|index, _| index % 2 == 0),
        (3.0, &|index, _| index % 2 == 1),
        (4.0, &|_, letter| letter.at % 2 == 0),
        (4.0, &|_, letter| letter.at % 2 == 1),
    ];
    let holds =
        |rule: Rule<'_>| letters.iter().enumerate().all(|(index, &l)| l.upper == rule(index, l));
    let by_rule =
        rules.iter().find(|(_, rule)| holds(rule)).map_or(f32::INFINITY, |(bits, _)| *bits);
    let by_word: f32 = letters.chunk_by(|_, next| !next.initial).map(word_bits).sum();
    (CAPITAL + by_rule.min(by_word).min(scattered_bits(&letters))).min(letters.len() as f32 + 1.0)
}

/// A word is in lower case, capitalised or in capitals, or else its case is spelled out.
fn word_bits(word: &[Letter]) -> f32 {
    let regular =
        word[1..].iter().all(|letter| !letter.upper) || word.iter().all(|letter| letter.upper);
    if regular { 1.5 } else { 2.0 + scattered_bits(word) }
}

/// The cost of saying how many letters are capitals, and which.
fn scattered_bits(letters: &[Letter]) -> f32 {
    let uppers = letters.iter().filter(|letter| letter.upper).count();
    let changes = letters.windows(2).filter(|pair| pair[0].upper != pair[1].upper).count();
    let some = |some: usize| {
        bits::subset(letters.len(), some) + bits::choice(some.min(letters.len() - some) + 1)
    };
    some(uppers).min(1.0 + some(changes))
}
