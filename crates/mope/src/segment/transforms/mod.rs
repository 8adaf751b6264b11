//! Other ways to read a text, each undoing one thing that people do to a whole password. The costs
//! here are by judgement, except where they count choices.

mod rearrange;
mod respell;
mod separators;
mod wrapping;

use std::borrow::Cow;
use std::ops::Range;

use mope_core::text::Glyph;

use crate::Pack;

/// A longer text gets one transform at a time.
const LONGEST_COMBINED: usize = 100;

/// A text with something undone.
#[derive(Clone)]
pub struct View<'a> {
    pub glyphs: Cow<'a, [Glyph]>,
    /// The cost of doing it. That of using separators at all is the attacker's to add.
    pub bits: f32,
    /// The characters that a separator stood before.
    pub separators: Vec<usize>,
    /// Whether that was a space.
    pub spaced: bool,
    /// The characters that were spelled in leet of several characters.
    pub leet: Vec<usize>,
    /// The code points of the password, if something was stripped from their ends.
    pub wrapping: Option<Range<usize>>,
    /// Whether the characters are still in their order.
    pub in_order: bool,
    /// Whether it is the same text, only spelled or spaced another way.
    pub complete: bool,
}

impl<'a> View<'a> {
    /// The text as it is.
    pub fn of(glyphs: impl Into<Cow<'a, [Glyph]>>) -> Self {
        let (separators, leet, wrapping) = Default::default();
        let glyphs = glyphs.into();
        Self {
            glyphs,
            bits: 0.0,
            separators,
            spaced: false,
            leet,
            wrapping,
            in_order: true,
            complete: true,
        }
    }

    fn priced(glyphs: Vec<Glyph>, bits: f32) -> Self {
        Self { bits, ..Self::of(glyphs) }
    }

    /// This view of another view.
    fn after(self, first: &View<'_>) -> Self {
        let wrapping = first.wrapping.clone().filter(|_| self.in_order);
        Self {
            bits: first.bits + self.bits,
            wrapping,
            complete: first.complete && self.complete,
            ..self
        }
    }

    /// Whether nothing was undone.
    pub fn is_given(&self) -> bool {
        matches!(self.glyphs, Cow::Borrowed(_))
    }

    /// Whether separators stand at even intervals, as in `p.a.s.s`, so that their places are known.
    pub fn evenly_separated(&self) -> bool {
        let [interval, _, ..] = self.separators[..] else { return false };
        let inner = self.separators.iter().copied().filter(|&at| at < self.glyphs.len());
        inner.eq((interval..self.glyphs.len()).step_by(interval))
    }
}

/// Visits the views of a text that is not empty, itself first. Only a few transforms are combined,
/// which bounds the work.
pub fn for_each_view(glyphs: &[Glyph], packs: &[Pack], mut visit: impl FnMut(&View<'_>)) {
    let mut visit = |view: &View<'_>| {
        if !view.glyphs.is_empty() {
            visit(view);
        }
    };
    let mut rearranged = |base: &View<'_>, rearrange: bool| {
        visit(base);
        if rearrange {
            let views = separators::views(&base.glyphs).chain(rearrange::views(&base.glyphs));
            views.for_each(|view| visit(&view.after(base)));
        }
    };
    let given = View::of(glyphs);
    rearranged(&given, true);
    let combined = glyphs.len() <= LONGEST_COMBINED;
    let unwrapped = wrapping::view(glyphs);
    unwrapped.iter().for_each(|view| rearranged(view, combined));
    let base = unwrapped.as_ref().unwrap_or(&given);
    // Words in Cyrillic and Greek are found by their Latin spellings, so those go on.
    respell::transliterated(&base.glyphs)
        .into_iter()
        .for_each(|view| rearranged(&view.after(base), combined));
    respell::mistyped(&base.glyphs, packs).for_each(|view| rearranged(&view.after(base), false));
    respell::without_long_leet(glyphs).iter().for_each(|view| rearranged(view, false));
}

/// The stretches of up to four characters that lie between two characters of a kind, and have none.
fn gaps(glyphs: &[Glyph], kind: fn(&Glyph) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    glyphs.chunk_by(move |a, b| kind(a) == kind(b)).filter_map(move |chunk| {
        let start = end;
        end += chunk.len();
        (!kind(&chunk[0]) && start > 0 && end < glyphs.len() && chunk.len() <= 4)
            .then_some(start..end)
    })
}

/// How many neighbouring pairs pass a test. Most passwords need no transform, which this shows
/// without a branch.
#[inline]
fn count_pairs(glyphs: &[Glyph], test: impl Fn(&Glyph, &Glyph) -> bool) -> usize {
    glyphs.windows(2).map(|pair| usize::from(test(&pair[0], &pair[1]))).sum()
}

/// Whether a text starts with these [`plain`](Glyph::plain) characters.
fn starts_with(glyphs: &[Glyph], text: &str) -> bool {
    glyphs.len() >= text.len()
        && glyphs.iter().zip(text.bytes()).all(|(glyph, byte)| glyph.plain == char::from(byte))
}
