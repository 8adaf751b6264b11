//! An attacker who cuts the old password up, and joins its pieces with fresh text.
//!
//! This covers what a few edits cannot: a long shared stem, a swapped word, a new order, a change of
//! case or leet throughout. The rank is the product of the choices made: where each piece starts and
//! ends, how it is mangled, and the fresh text.

use std::ops::Range;

use libm::log10;
use mope_core::text::is_alphabetic;

use super::Rate;
use super::fresh::Fresh;
use mope_core::fold;
use mope_core::tweak::path::shared;

/// Unrelated passwords often share less than this, so one piece must be as long.
const LONG_PIECE: usize = 4;
/// A piece shorter than this counts only near where the one before it ended.
const FREE_PIECE: usize = 3;
/// The choice, at each junction, of whether fresh text goes there.
pub(super) const JUNCTION: f64 = 2.0;
/// The choice of one mangling rule, such as capitals or `@` for `a`.
pub(super) const MANGLING: f64 = 4.0;

/// A stretch of the new password that the old one has too, but for its mangling.
#[derive(Clone, Copy, PartialEq)]
struct Piece {
    old: usize,
    new: usize,
    length: usize,
}

/// The logarithm of the rank, if the passwords share a long piece.
pub(super) fn rank(old: &[char], new: &[char], rate: Rate<'_>) -> Option<f64> {
    let all = pieces(&skeleton(old), &skeleton(new));
    let long: Vec<_> = all.iter().copied().filter(|piece| piece.length >= LONG_PIECE).collect();
    if long.is_empty() {
        return None;
    }
    // A chance match can split a fresh word, as the `uary` of `January` does `February`, which makes
    // it look costly. So the pieces are also tried without the short ones, and cut to whole segments.
    let whole = all.iter().filter_map(|piece| piece.whole_segments(new)).collect();
    let mut readings = vec![long, all, whole];
    readings.retain(|pieces| !pieces.is_empty());
    readings.dedup();
    let mut fresh = Fresh::new(rate);
    readings.iter().map(|pieces| assemble(old, new, pieces, &mut fresh)).reduce(f64::min)
}

fn skeleton(text: &[char]) -> Vec<char> {
    let bare = |&c: &char| fold::skeleton(c.encode_utf8(&mut [0; 4])).next().unwrap_or(c);
    text.iter().map(bare).collect()
}

/// Covers the new password from the left, always with the longest piece.
fn pieces(old: &[char], new: &[char]) -> Vec<Piece> {
    let mut index: Vec<_> = old.windows(FREE_PIECE).zip(0..).collect();
    index.sort_unstable();
    let (mut pieces, mut at, mut expected) = (Vec::new(), 0, 0);
    while at < new.len() {
        let rest = &new[at..];
        let key = &rest[..rest.len().min(FREE_PIECE)];
        let indexed = index[index.partition_point(|entry| entry.0 < key)..].iter();
        let anywhere = indexed.take_while(|entry| entry.0 == key).map(|entry| entry.1);
        let same_ending = old.ends_with(rest).then(|| old.len() - rest.len());
        let mut best = Piece { old: 0, new: at, length: 0 };
        for start in [expected, expected + 1].into_iter().chain(same_ending).chain(anywhere) {
            if old.len().saturating_sub(start).min(rest.len()) > best.length {
                let length = shared(old[start..].iter(), rest.iter());
                if length > best.length {
                    best = Piece { old: start, new: at, length };
                }
            }
        }
        if best.length > 0 {
            pieces.push(best);
            expected = best.old + best.length;
        }
        at += best.length.max(1);
    }
    pieces
}

impl Piece {
    fn in_old(self) -> Range<usize> {
        self.old..self.old + self.length
    }

    fn in_new(self) -> Range<usize> {
        self.new..self.new + self.length
    }

    fn whole_segments(self, new: &[char]) -> Option<Self> {
        let mut boundaries = (self.new..=self.in_new().end).filter(|&at| is_boundary(new, at));
        let (start, end) = (boundaries.next()?, boundaries.next_back()?);
        Some(Self { old: self.old + start - self.new, new: start, length: end - start })
    }
}

/// Whether a word, a number or a run of symbols starts or ends at this place.
fn is_boundary(text: &[char], at: usize) -> bool {
    let class = |c: char| if is_alphabetic(c) { None } else { Some(c.is_numeric()) };
    match (at.checked_sub(1).map(|before| text[before]), text.get(at)) {
        (Some(a), Some(&b)) => class(a) != class(b) || a.is_lowercase() && b.is_uppercase(),
        _ => true,
    }
}

/// The logarithm of the choices that build the new password from these pieces.
fn assemble(old: &[char], new: &[char], pieces: &[Piece], fresh: &mut Fresh<'_>) -> f64 {
    let boundaries: Vec<_> = (0..=old.len()).filter(|&at| is_boundary(old, at)).collect();
    // Places are tried outwards from one that is known, both one by one and boundary by boundary.
    let from = |known: usize, at: usize| {
        let by_boundaries = boundaries.binary_search(&at).map_or(usize::MAX, |boundary| {
            (1 + 2 * boundary.abs_diff(boundaries.partition_point(|&other| other < known)))
                .min(boundaries.len())
        });
        by_boundaries.min(1 + 2 * known.abs_diff(at))
    };
    let cut = |at: usize| from(0, at).min(from(old.len(), at));
    let (mut total, mut read, mut written) = (mangling_log10(old, new, pieces), 0, 0);
    let mut paid_swaps = Vec::new();
    for piece in pieces {
        let junction = (old.get(read..piece.old), &new[written..piece.new]);
        total += log10(JUNCTION);
        // The same swap again, such as `-` for every space, is a rule that is already paid for.
        if junction.0.is_none_or(|dropped| dropped.is_empty() && !is_boundary(old, read))
            || !paid_swaps.contains(&junction)
        {
            total += log10((cut(read) * cut(piece.old).min(from(read, piece.old))) as f64);
            total += swap(junction.0.unwrap_or_default(), junction.1, fresh);
            paid_swaps.push(junction);
        }
        (read, written) = (piece.in_old().end, piece.in_new().end);
    }
    total + log10(cut(read) as f64) + swap(&old[read..], &new[written..], fresh)
}

fn segments(text: &[char]) -> Vec<&[char]> {
    text.chunk_by(|&a, &b| !is_boundary(&[a, b], 1)).collect()
}

/// Putting text in the place of what was dropped: at once, or a segment for a segment.
fn swap(dropped: &[char], text: &[char], fresh: &mut Fresh<'_>) -> f64 {
    let (at_once, was, is) = (fresh.log10(dropped, text), segments(dropped), segments(text));
    if was.len() != is.len() || is.len() < 2 {
        return at_once;
    }
    let each = |(was, is): (&[char], &[char])| {
        log10(JUNCTION) + if was == is { 0.0 } else { fresh.log10(was, is) }
    };
    at_once.min(was.into_iter().zip(is).map(each).sum())
}

/// Each mangling rule is chosen once, and then the characters that it changed among those that it could.
fn mangling_log10(old: &[char], new: &[char], pieces: &[Piece]) -> f64 {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Mangling {
        Case { was_lower: bool, initial: bool },
        Substitution(char),
    }
    // Sorted by rule. A `BTreeMap` would add kilobytes to what a browser downloads.
    let mut counts = Vec::<(Mangling, (u32, u32))>::new();
    for piece in pieces {
        for (at, &is) in piece.in_old().zip(&new[piece.in_new()]) {
            let was = old[at];
            let swapped = !was.to_lowercase().eq(is.to_lowercase());
            let case =
                Mangling::Case { was_lower: was.is_lowercase(), initial: is_boundary(old, at) };
            let case = (is_alphabetic(was) && !swapped).then_some((case, was != is));
            for (rule, applied) in case.into_iter().chain([(Mangling::Substitution(was), swapped)])
            {
                let place = counts.partition_point(|(other, _)| *other < rule);
                if counts.get(place).is_none_or(|(other, _)| *other != rule) {
                    counts.insert(place, (rule, (0, 0)));
                }
                let (could, did) = &mut counts[place].1;
                (*could, *did) = (*could + 1, *did + u32::from(applied));
            }
        }
    }
    let subsets = |(could, did): (u32, u32)| {
        let factor = |taken: u32| log10(f64::from(could - taken) / f64::from(taken + 1));
        log10(MANGLING) + (0..did.min(could - did)).map(factor).sum::<f64>()
    };
    counts.into_iter().map(|(_, count)| count).filter(|&(_, did)| did > 0).map(subsets).sum()
}
