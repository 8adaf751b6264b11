//! Moving a view's matches back to their places in the password as it was given.

use mope_core::text::Glyph;

use super::transforms::View;
use crate::Pattern;
use crate::matchers::{Match, Transition};

/// A match of a view, moved to its place in the password.
pub fn placed(found: Match, glyphs: &[Glyph]) -> Match {
    let (start, end) = (glyphs[found.start].start as usize, glyphs[found.end - 1].end as usize);
    Match { start, end, ..found }
}

/// A view's matches as they lie in the password, with spans for what the view dropped. The first
/// separator takes its cost from the match after it, which paid for it.
pub fn place(path: &[Match], view: &View<'_>, mut separator_bits: f32) -> Vec<Match> {
    let separator = |range, bits| Match::new(range, bits, Pattern::Separator, Transition::Fresh);
    let mut result = Vec::<Match>::with_capacity(2 * path.len() + 1);
    for &found in path {
        let separated = view.separators.binary_search(&found.start).is_ok();
        let leet = found.leet || view.leet.iter().any(|at| (found.start..found.end).contains(at));
        let mut found = Match { leet, ..placed(found, &view.glyphs) };
        match result.last_mut() {
            // A list's next word and a word's ending are shown as one span with what they follow.
            Some(last) if found.transition.extends_a_word() && last.transition.ends_in_a_word() => {
                let pattern =
                    if found.transition == Transition::Next { found.pattern } else { last.pattern };
                let (bits, leet) = (last.bits + found.bits, last.leet || found.leet);
                *last = Match { end: found.end, bits, leet, pattern, ..*last };
                continue;
            }
            Some(&mut Match { end, .. }) if separated => {
                let bits = std::mem::take(&mut separator_bits).min(found.bits);
                found.bits -= bits;
                result.push(separator(end..found.start, bits));
            }
            _ => {}
        }
        result.push(found);
    }
    if let (Some(wrapping), [first, ..], [.., last]) = (&view.wrapping, &result[..], &result[..]) {
        let ends = [wrapping.start..first.start, last.end..wrapping.end];
        let bits = view.bits / ends.iter().filter(|range| !range.is_empty()).count().max(1) as f32;
        let [head, tail] = ends.map(|range| (!range.is_empty()).then(|| separator(range, bits)));
        result.splice(0..0, head);
        result.extend(tail);
    }
    result
}

/// Makes the matches meet and span the password, whatever was dropped from it or shuffled. A match
/// with no code point of its own joins the one before.
pub fn cover(matches: &mut Vec<Match>, length: usize) {
    if let Some(first) = matches.first_mut() {
        first.start = 0;
    }
    matches.dedup_by(|next, last| {
        let merged = next.start <= last.start;
        if merged {
            last.bits += next.bits;
        } else {
            last.end = next.start;
        }
        merged
    });
    if let Some(last) = matches.last_mut() {
        last.end = length;
    }
}
