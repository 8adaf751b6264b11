//! An attacker who cuts the old password up, and joins its pieces with fresh text.
//!
//! This covers what a few edits cannot: a long shared stem, a swapped word, a new order, a change of
//! case or leet throughout. The rank is the product of the choices made: where each piece starts and
//! ends, how it is disguised, and the fresh text.

use std::collections::BTreeMap;
use std::ops::Range;

use libm::log10;

use mope_core::fold;
use mope_core::tweak::path::shared;

/// Unrelated passwords often share less than this, so one piece must be as long.
const LONG_PIECE: usize = 4;
/// A piece shorter than this counts only near where the one before it ended.
const FREE_PIECE: usize = 3;
/// The choice, at each joint, of whether fresh text goes there.
const JOINT: f64 = 2.0;
/// The choice of one disguise, such as capitals or `@` for `a`.
const DISGUISE: f64 = 4.0;

/// Dropped text that is longer than a month's name says nothing of what takes its place.
const LONGEST_FORERUNNER: usize = 10;

/// A stretch of the new password that the old one has too, but for its disguise.
#[derive(Clone, Copy, PartialEq)]
struct Piece {
    old: usize,
    new: usize,
    length: usize,
}

/// The logarithm of the rank, if the passwords share a long piece.
pub(super) fn rank(old: &[char], new: &[char], rate: &dyn Fn(&str) -> f64) -> Option<f64> {
    let all = pieces(&skeleton(old), &skeleton(new));
    let long: Vec<_> = all.iter().copied().filter(|piece| piece.length >= LONG_PIECE).collect();
    if long.is_empty() {
        return None;
    }
    // A chance match can split a fresh word, as the `uary` of `January` does `February`, which makes
    // it look dear. So the pieces are also tried without the short ones, and cut to whole segments.
    let whole = all.iter().filter_map(|piece| piece.whole_segments(new)).collect();
    let mut readings = vec![long, all, whole];
    readings.retain(|pieces| !pieces.is_empty());
    readings.dedup();
    readings.iter().map(|pieces| assemble(old, new, pieces, rate)).reduce(f64::min)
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
        let mut seams = (self.new..=self.in_new().end).filter(|&at| is_seam(new, at));
        let (start, end) = (seams.next()?, seams.next_back()?);
        Some(Self { old: self.old + start - self.new, new: start, length: end - start })
    }
}

/// Whether a word, a number or a run of symbols starts or ends at this place.
fn is_seam(text: &[char], at: usize) -> bool {
    let class = |c: char| (c.is_alphabetic(), c.is_numeric());
    match (at.checked_sub(1).map(|before| text[before]), text.get(at)) {
        (Some(a), Some(&b)) => class(a) != class(b) || a.is_lowercase() && b.is_uppercase(),
        _ => true,
    }
}

/// The logarithm of the choices that build the new password from these pieces.
fn assemble(old: &[char], new: &[char], pieces: &[Piece], rate: &dyn Fn(&str) -> f64) -> f64 {
    let seams: Vec<_> = (0..=old.len()).filter(|&at| is_seam(old, at)).collect();
    // Places are tried outwards from one that is known, both one by one and seam by seam.
    let from = |known: usize, at: usize| {
        let by_seams = seams.binary_search(&at).map_or(usize::MAX, |seam| {
            (1 + 2 * seam.abs_diff(seams.partition_point(|&other| other < known))).min(seams.len())
        });
        by_seams.min(1 + 2 * known.abs_diff(at))
    };
    let cut = |at: usize| from(0, at).min(from(old.len(), at));
    let (mut total, mut read, mut written) = (disguises(old, new, pieces), 0, 0);
    let mut habits = Vec::new();
    for piece in pieces {
        let joint = (old.get(read..piece.old), &new[written..piece.new]);
        total += log10(JOINT);
        // The same swap again, such as `-` for every space, is a habit that is already paid for.
        if joint.0.is_none_or(|dropped| dropped.is_empty() && !is_seam(old, read))
            || !habits.contains(&joint)
        {
            total += log10((cut(read) * cut(piece.old).min(from(read, piece.old))) as f64);
            total += swap(joint.0.unwrap_or_default(), joint.1, rate);
            habits.push(joint);
        }
        (read, written) = (piece.in_old().end, piece.in_new().end);
    }
    total + log10(cut(read) as f64) + swap(&old[read..], &new[written..], rate)
}

fn segments(text: &[char]) -> Vec<&[char]> {
    text.chunk_by(|&a, &b| !is_seam(&[a, b], 1)).collect()
}

/// Putting text in the place of what was dropped: at once, or a segment for a segment.
fn swap(dropped: &[char], text: &[char], rate: &dyn Fn(&str) -> f64) -> f64 {
    let (at_once, was, is) = (fresh(dropped, text, rate), segments(dropped), segments(text));
    if was.len() != is.len() || is.len() < 2 {
        return at_once;
    }
    let each = |(was, is): (&[char], &[char])| {
        log10(JOINT) + if was == is { 0.0 } else { fresh(was, is, rate) }
    };
    at_once.min(was.into_iter().zip(is).map(each).sum())
}

/// Text that the old password does not supply.
fn fresh(dropped: &[char], text: &[char], rate: &dyn Fn(&str) -> f64) -> f64 {
    if text.is_empty() {
        return 0.0;
    }
    let choices = |character: &char| match character {
        '0'..='9' => 10.0,
        'a'..='z' => 26.0,
        _ => 60.0,
    };
    let one_by_one: f64 = text.iter().map(choices).map(log10).sum();
    let alone = one_by_one.min(rate(&String::from_iter(text)));
    if dropped.iter().rev().eq(text) {
        alone.min(log10(DISGUISE))
    } else if let Some(counted) = super::counter(dropped, text).filter(|&counted| counted < alone) {
        counted
    } else if (1..=LONGEST_FORERUNNER).contains(&dropped.len()) {
        // What follows on from the dropped text, as `Spring` does from `Winter`, adds little to it.
        let [before, both] =
            [&[][..], text].map(|it| rate(&String::from_iter(dropped.iter().chain(it))));
        alone.min((both - before).max(log10(JOINT)))
    } else {
        alone
    }
}

/// Each disguise is chosen once, and then the characters that wear it among those that could.
fn disguises(old: &[char], new: &[char], pieces: &[Piece]) -> f64 {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Disguise {
        Case { was_lower: bool, initial: bool },
        StandIn(char),
    }
    let mut counts = BTreeMap::<Disguise, (u32, u32)>::new();
    for piece in pieces {
        for (at, &is) in piece.in_old().zip(&new[piece.in_new()]) {
            let was = old[at];
            let swapped = !was.to_lowercase().eq(is.to_lowercase());
            let case = Disguise::Case { was_lower: was.is_lowercase(), initial: is_seam(old, at) };
            let case = (was.is_alphabetic() && !swapped).then_some((case, was != is));
            for (disguise, worn) in case.into_iter().chain([(Disguise::StandIn(was), swapped)]) {
                let (could, did) = counts.entry(disguise).or_default();
                (*could, *did) = (*could + 1, *did + u32::from(worn));
            }
        }
    }
    let subsets = |(could, did): (u32, u32)| {
        let factor = |taken: u32| log10(f64::from(could - taken) / f64::from(taken + 1));
        log10(DISGUISE) + (0..did.min(could - did)).map(factor).sum::<f64>()
    };
    counts.into_values().filter(|&(_, did)| did > 0).map(subsets).sum()
}
