//! An attacker who cuts the old password up, and joins its pieces with fresh text.
//!
//! This covers what a few edits cannot: a long shared stem, a swapped word, a new order, a change of
//! case or leet throughout. The rank is the product of the choices made: where each piece starts and
//! ends, how it is disguised, and the fresh text.

use std::collections::BTreeMap;
use std::ops::Range;

use libm::log10;

use super::path::shared;
use crate::fold;

/// Unrelated passwords often share less than this, so one piece must be as long.
const LONG_PIECE: usize = 4;
/// A piece shorter than this counts only near where the one before it ended.
const FREE_PIECE: usize = 3;
/// The choice, at each joint, of whether fresh text goes there.
const JOINT: f64 = 2.0;
/// The choice of one disguise, such as capitals or `@` for `a`.
const DISGUISE: f64 = 4.0;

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
    // Cuts are tried from both ends inwards, and at the seams.
    let seams = (0..=old.len()).filter(|&at| is_seam(old, at)).count();
    let cut = |at: usize| {
        let from_the_ends = 1 + 2 * at.min(old.len() - at);
        if is_seam(old, at) { from_the_ends.min(seams) } else { from_the_ends }
    };
    let (mut total, mut read, mut written) = (disguises(old, new, pieces), 0, 0);
    for piece in pieces {
        let start = cut(piece.old).min(1 + 2 * piece.old.abs_diff(read));
        total += log10(JOINT * (start * cut(piece.in_old().end)) as f64);
        total += fresh(&new[written..piece.new], rate);
        (read, written) = (piece.in_old().end, piece.in_new().end);
    }
    total + fresh(&new[written..], rate)
}

/// Text that the old password does not supply.
fn fresh(text: &[char], rate: &dyn Fn(&str) -> f64) -> f64 {
    if text.is_empty() {
        return 0.0;
    }
    let choices = |character: &char| match character {
        '0'..='9' => 10.0,
        'a'..='z' => 26.0,
        _ => 60.0,
    };
    let one_by_one: f64 = text.iter().map(choices).map(log10).sum();
    one_by_one.min(rate(&String::from_iter(text)))
}

/// Each disguise is chosen once, and then the characters that wear it among those that could.
fn disguises(old: &[char], new: &[char], pieces: &[Piece]) -> f64 {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Disguise {
        Case { was_lower: bool },
        StandIn(char),
    }
    let mut counts = BTreeMap::<Disguise, (u32, u32)>::new();
    for piece in pieces {
        for (&was, &is) in old[piece.in_old()].iter().zip(&new[piece.in_new()]) {
            let swapped = !was.to_lowercase().eq(is.to_lowercase());
            let case = Disguise::Case { was_lower: was.is_lowercase() };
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
