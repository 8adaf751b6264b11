//! The third attacker: it builds the password from parts, and takes the cheapest way to do so.

mod mangling;
mod transforms;
mod viterbi;

use self::transforms::Layout;
pub use self::viterbi::least_bits;
use crate::Pattern;
use crate::matchers::details::ContextIndex;
use crate::matchers::{Match, Transition, common, dates, keyboard, repeats, runs, suffixes, words};
use crate::tuning::NETWORK_SCALE;
use mope_core::pack::Model;
use mope_core::text::{Few, Glyph, Text};

/// Just under a million guesses. The network takes half of the time, so it is not asked about a
/// password that patterns alone show to be this weak.
const SETTLED_BITS: f32 = 19.9;

/// A way to guess a password.
pub struct Guess {
    pub bits: f32,
    /// In order, placed by code points of the password as it was given, and covering it.
    pub parts: Vec<Match>,
    /// The longest pattern that is plainly there, for when the network beats it.
    pub hint: Option<Match>,
}

impl Guess {
    /// A guess at the whole password in one part.
    pub fn whole(text: &Text, bits: f32, pattern: Pattern) -> Self {
        let part =
            (text.given > 0).then(|| Match::new(0..text.given, bits, pattern, Transition::Fresh));
        Self { bits, parts: Vec::from_iter(part), hint: None }
    }
}

/// What the attacker knows.
pub struct Segmenter<'a> {
    pub model: &'a Model,
    /// The application's words and the account's details.
    pub lexicons: [&'a ContextIndex; 2],
}

impl Segmenter<'_> {
    /// The cheapest guess at a text that is not empty, over every view of it.
    pub fn guess(&self, text: &Text) -> Guess {
        let mut best = Guess { bits: f32::INFINITY, parts: Vec::new(), hint: None };
        let respellings = transforms::respellings(&text.glyphs);
        let spellings = respellings.iter().map(|view| (&view.glyphs, view.bits));
        let mut likeliest = (&text.glyphs, 0.0);
        for (index, (glyphs, bits)) in [likeliest].into_iter().chain(spellings).enumerate() {
            // A word outside ASCII is found only once it is respelled, so one respelling always goes on.
            if self.improve(&mut best, glyphs, bits, &Layout::InOrder) || index == 1 {
                likeliest = (glyphs, bits);
            }
        }
        // Rearranging only one spelling bounds the work at eight views.
        for view in transforms::rearrangements(likeliest.0) {
            self.improve(&mut best, &view.glyphs, likeliest.1 + view.bits, &view.layout);
        }
        cover(&mut best.parts, text.given);
        best
    }

    /// Replaces `best` if this view, which costs `view_bits` to undo, gives a cheaper guess, and
    /// says whether it did.
    fn improve(&self, best: &mut Guess, glyphs: &[Glyph], view_bits: f32, layout: &Layout) -> bool {
        let before = best.bits;
        if view_bits >= before {
            return false;
        }
        let plain: Few<char> = glyphs.iter().map(|glyph| glyph.plain).collect();
        let found = self.find(glyphs, &plain);
        let offer = |best: &mut Guess, parts: &[Match]| {
            let view_bits = view_bits + layout.bits(parts);
            let bits = view_bits + parts.iter().map(|part| part.bits).sum::<f32>();
            let bits = if bits < best.bits { bits + mangling::bits(glyphs, parts) } else { bits };
            if bits < best.bits {
                let hint =
                    hint(&found, plain.len()).filter(|_| !matches!(layout, Layout::Interleaved));
                let hint = hint.map(|part| placed(part, glyphs));
                *best = Guess { bits, parts: place(parts, glyphs, layout, view_bits), hint };
            }
        };

        if found.iter().any(|part| 2 * part.len() >= plain.len()) {
            offer(best, &viterbi::cheapest(&plain, None, &found));
        }
        if best.bits >= SETTLED_BITS {
            let surprise = self.model.network.surprise(&plain);
            offer(best, &viterbi::cheapest(&plain, Some(&surprise), &found));
            let bits = NETWORK_SCALE * self.model.network.guess_bits(&surprise);
            offer(best, &[Match::new(0..plain.len(), bits, Pattern::Predicted, Transition::Fresh)]);
        }
        best.bits < before
    }

    fn find(&self, glyphs: &[Glyph], plain: &[char]) -> Vec<Match> {
        // Where two parts cost the same, the earlier one names the stretch.
        let mut parts = Vec::with_capacity(2 * plain.len().max(12));
        self.lexicons.iter().for_each(|lexicon| lexicon.find(glyphs, &mut parts));
        common::find(self.model, glyphs, plain, &mut parts);
        words::find(&self.model.dictionary, plain, &mut parts);
        dates::find(plain, &mut parts);
        runs::find(glyphs, plain, &mut parts);
        repeats::find(glyphs, plain, &mut parts);
        keyboard::find(glyphs, &mut parts);
        suffixes::find(plain, &mut parts);
        parts
    }
}

/// The longest undisguised pattern, if it is too long to be chance.
fn hint(found: &[Match], length: usize) -> Option<Match> {
    let telling =
        |part: &&Match| part.len() >= 4 && 2 * part.len() >= length && !part.leet && !part.reversed;
    let better = |a: &&Match, b: &&Match| b.len().cmp(&a.len()).then(a.bits.total_cmp(&b.bits));
    found.iter().filter(telling).min_by(better).copied()
}

/// A part of a view, moved to its place in the password.
fn placed(part: Match, glyphs: &[Glyph]) -> Match {
    Match {
        start: glyphs[part.start].start as usize,
        end: glyphs[part.end - 1].end as usize,
        ..part
    }
}

/// A view's parts as they lie in the password. The first separator carries the view's cost.
fn place(parts: &[Match], glyphs: &[Glyph], layout: &Layout, mut view_bits: f32) -> Vec<Match> {
    let mut result = Vec::<Match>::with_capacity(2 * parts.len());
    for &part in parts {
        let separated = matches!(layout, Layout::Separated(places) if places.binary_search(&part.start).is_ok());
        let part = placed(part, glyphs);
        match result.last_mut() {
            Some(last)
                if part.transition == Transition::Next
                    && matches!(last.transition, Transition::Word | Transition::Next) =>
            {
                let (start, bits, leet) =
                    (last.start, last.bits + part.bits, last.leet || part.leet);
                *last = Match { start, bits, leet, ..part };
                continue;
            }
            Some(&mut Match { end, .. }) if separated => {
                let bits = std::mem::take(&mut view_bits);
                result.push(Match::new(
                    end..part.start,
                    bits,
                    Pattern::Separator,
                    Transition::Fresh,
                ));
            }
            _ => {}
        }
        result.push(part);
    }
    result
}

/// Makes the parts meet and span the password, whatever was dropped from it or shuffled. A part
/// with no code point of its own joins the one before.
fn cover(parts: &mut Vec<Match>, length: usize) {
    if let Some(first) = parts.first_mut() {
        first.start = 0;
    }
    parts.dedup_by(|next, last| {
        let merged = next.start <= last.start;
        if merged {
            last.bits += next.bits;
        } else {
            last.end = next.start;
        }
        merged
    });
    if let Some(last) = parts.last_mut() {
        last.end = length;
    }
}
