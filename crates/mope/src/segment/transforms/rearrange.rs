//! Reading a text without stretched letters, and with interleaved halves pulled apart.

use mope_core::text::Glyph;

use super::{View, count_pairs, gaps};
use crate::bits;

/// Stretching letters at all. Which ones, and how far, is counted.
const STRETCHING: f32 = 2.0;
/// A capital within a stretched letter, as in `AaBbCc`, which merging the letter hides.
const MIXED_CASE: f32 = 2.0;
const INTERLEAVING: f32 = 5.0;
/// Fewer characters alternate by chance.
const SHORTEST_INTERLEAVED: usize = 6;

pub fn views(glyphs: &[Glyph]) -> impl Iterator<Item = View<'static>> {
    let doubles = count_pairs(glyphs, |a, b| a.plain == b.plain);
    let breaks = count_pairs(glyphs, |a, b| !a.alphabetic & b.alphabetic);
    let unstretched = (doubles > 1).then(|| unstretched(glyphs));
    unstretched.flatten().into_iter().chain((breaks > 1).then(|| deinterleaved(glyphs)).flatten())
}

/// `aabbcc` and `loooove`.
fn unstretched(glyphs: &[Glyph]) -> Option<View<'static>> {
    let runs = || glyphs.chunk_by(|a, b| a.plain == b.plain);
    let stretched = || runs().filter(|run| run.len() > 1);
    let (count, width) = (stretched().count(), stretched().next()?.len());
    // Words have doubled letters, but not tripled ones, nor mostly doubled ones.
    let tripled = runs().count() >= 4 && stretched().any(|run| run.len() > 2 && run[0].has_case());
    if !tripled && (count < 3 || 2 * count < runs().count()) {
        return None;
    }
    let widths = if stretched().all(|run| run.len() == width) {
        bits::choice(width)
    } else {
        stretched().map(|run| bits::choice(run.len())).sum()
    };
    let mixed = stretched().any(|run| run.iter().any(|glyph| glyph.upper != run[0].upper));
    let bits = STRETCHING
        + widths
        + bits::subset(runs().count(), count)
        + if mixed { MIXED_CASE } else { 0.0 };
    let merged = |run: &[Glyph]| Glyph { end: run[run.len() - 1].end, ..run[0] };
    Some(View { complete: false, ..View::priced(runs().map(merged).collect(), bits) })
}

/// `p1a2s3s4` and `red1green2blue3`: letters that alternate with something else, and words that are
/// numbered.
fn deinterleaved(glyphs: &[Glyph]) -> Option<View<'static>> {
    let alternates = |pair: &[Glyph]| pair[0].alphabetic != pair[1].alphabetic;
    let digits = || glyphs.iter().filter(|glyph| !glyph.alphabetic).map(|glyph| glyph.plain);
    let numbered = || {
        (3..=9).contains(&digits().count())
            && digits().zip('1'..='9').all(|(a, b)| a == b)
            && gaps(glyphs, |glyph| glyph.alphabetic).nth(1).is_some()
    };
    let interleaved = match 1 + glyphs.windows(2).take_while(|pair| alternates(pair)).count() {
        interleaved @ SHORTEST_INTERLEAVED.. => interleaved,
        _ if numbered() => glyphs.len(),
        _ => return None,
    };
    // The letters go on into the tail, and what alternated with them follows.
    let is_second = |&(at, glyph): &(usize, &Glyph)| at < interleaved && !glyph.alphabetic;
    let (second, first): (Vec<_>, Vec<_>) = glyphs.iter().enumerate().partition(is_second);
    let glyphs =
        first.iter().chain(&second).map(|&(_, glyph)| Glyph { start: 0, end: 0, ..*glyph });
    Some(View { in_order: false, complete: false, ..View::priced(glyphs.collect(), INTERLEAVING) })
}
