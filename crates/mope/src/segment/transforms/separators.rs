//! Reading a text without the separators between its words.

use std::cmp::Reverse;
use std::ops::Range;

use mope_core::fold::leet_letters;
use mope_core::text::Glyph;

use super::{View, count_pairs, gaps};

/// The separators that cost nothing beyond the rule itself.
const USUAL: &str = " -_.@";
/// The choice of any other character, and of each further character in one separator.
const UNUSUAL: f32 = 2.0;
/// What may stand between words when they are not all separated alike.
const PUNCTUATION: &str = " -_.,+/:;@&!?'\"()";
/// The choice of a separator that is not the text's commonest.
const OTHER_SEPARATOR: f32 = 2.5;
/// The same for an apostrophe or for punctuation before a space, which the words mostly dictate.
const PROSE: f32 = 0.5;
/// The commonest separator is sought among this many first ones.
const CANDIDATES: usize = 8;

pub fn views(glyphs: &[Glyph]) -> impl Iterator<Item = View<'static>> {
    let symbols = count_pairs(glyphs, |a, b| !a.alphanumeric & b.alphanumeric);
    let breaks = count_pairs(glyphs, |a, b| !a.alphabetic & b.alphabetic);
    let one = (symbols > 0 || breaks > 1).then(|| without_separator(glyphs));
    let mixed = (symbols > 1).then(|| without_punctuation(glyphs));
    one.flatten().into_iter().chain(mixed.flatten())
}

fn text(glyphs: &[Glyph], gap: &Range<usize>) -> impl Iterator<Item = char> {
    glyphs[gap.clone()].iter().map(|glyph| glyph.plain)
}

/// The gap whose text is commonest, and how common that is. On a tie, leet is no separator.
fn commonest(glyphs: &[Glyph], gaps: &[Range<usize>]) -> Option<(Range<usize>, usize)> {
    let count = |gap| gaps.iter().filter(|other| text(glyphs, other).eq(text(glyphs, gap))).count();
    let is_leet = |gap| text(glyphs, gap).all(|character| !leet_letters(character).is_empty());
    let best =
        gaps.iter().take(CANDIDATES).min_by_key(|gap| (Reverse(count(gap)), is_leet(gap)))?;
    Some((best.clone(), count(best)))
}

/// `one-two-three` and `one1two1three`.
fn without_separator(glyphs: &[Glyph]) -> Option<View<'static>> {
    let between = |kind| commonest(glyphs, &Vec::from_iter(gaps(glyphs, kind)));
    // A digit separates only when it is used again.
    let (chosen, _) = between(|glyph| glyph.alphanumeric)
        .or_else(|| between(|glyph| glyph.alphabetic).filter(|&(_, count)| count > 1))?;

    let (mut kept, mut separators, mut at) = (Vec::with_capacity(glyphs.len()), Vec::new(), 0);
    while at < glyphs.len() {
        let end = at + chosen.len();
        // A doubled separator is kept as a character. One at the end waits for the next word.
        if at > 0 && end <= glyphs.len() && text(glyphs, &(at..end)).eq(text(glyphs, &chosen)) {
            separators.push(kept.len());
            at = end;
        }
        kept.extend(glyphs.get(at));
        at += 1;
    }
    let unusual = text(glyphs, &chosen).filter(|&character| !USUAL.contains(character)).count();
    let spaced = text(glyphs, &chosen).any(|character| character == ' ');
    Some(View {
        separators,
        spaced,
        ..View::priced(kept, UNUSUAL * (unusual + chosen.len() - 1) as f32)
    })
}

/// `one_two-three.four` and `don't stop, believing`.
fn without_punctuation(glyphs: &[Glyph]) -> Option<View<'static>> {
    let punctuates =
        |gap: &Range<usize>| text(glyphs, gap).all(|character| PUNCTUATION.contains(character));
    let dropped: Vec<_> = gaps(glyphs, |glyph| glyph.alphanumeric).filter(punctuates).collect();
    let (usual, _) = commonest(glyphs, &dropped).filter(|&(_, count)| count < dropped.len())?;

    let (mut kept, mut separators, mut bits, mut from) = (Vec::new(), Vec::new(), 0.0, 0);
    for gap in &dropped {
        kept.extend(&glyphs[std::mem::replace(&mut from, gap.end)..gap.start]);
        let apostrophe = text(glyphs, gap).eq(['\'']);
        separators.extend((!apostrophe).then_some(kept.len()));
        bits +=
            if apostrophe || gap.len() > 1 && text(glyphs, gap).any(|character| character == ' ') {
                PROSE * gap.len() as f32
            } else if gap.start != usual.start && text(glyphs, gap).eq(text(glyphs, &usual)) {
                0.0
            } else if gap.start == usual.start {
                UNUSUAL * (gap.len() - 1) as f32
            } else {
                OTHER_SEPARATOR * gap.len() as f32
            };
    }
    kept.extend(&glyphs[from..]);
    Some(View { separators, ..View::priced(kept, bits) })
}
