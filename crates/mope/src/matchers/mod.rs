//! Finding everything that a stretch of the password could be, with what it would cost to guess.

pub mod common;
pub mod dates;
pub mod details;
pub mod keyboard;
pub mod repeats;
pub mod runs;
pub mod suffixes;
pub mod words;

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::{Pattern, bits};

/// A stretch of a text, read as a pattern.
#[derive(Clone, Copy)]
pub struct Match {
    pub start: usize,
    pub end: usize,
    pub bits: f32,
    pub pattern: Pattern,
    pub transition: Transition,
    pub reversed: bool,
    pub leet: bool,
    /// Its cost covers the case of its letters.
    pub cased: bool,
}

/// How a part joins the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transition {
    /// It is a new kind of thing.
    Fresh,
    /// It is a word, which comes cheaply after another.
    Word,
    /// It is a number of the sort that usually follows a word.
    Suffix,
    /// It is a variation on what comes before, or a last touch.
    Variation,
    /// It is the next word of a list.
    Next,
}

impl Match {
    pub fn new(range: Range<usize>, bits: f32, pattern: Pattern, transition: Transition) -> Self {
        let Range { start, end } = range;
        Self { start, end, bits, pattern, transition, reversed: false, leet: false, cased: false }
    }

    /// A common password whose rank has this logarithm.
    pub fn common(range: Range<usize>, bits: f32) -> Self {
        Self::new(range, bits, Pattern::Common { rank: bits::count(bits) }, Transition::Word)
    }

    /// The same part spelled backwards, which few people do.
    pub fn backwards(self) -> Self {
        Self { bits: self.bits + 4.0, reversed: true, ..self }
    }

    pub fn len(&self) -> usize {
        self.end - self.start
    }
}

/// What a step gives [`steady_stretches`] where no stretch can be.
const BREAK: i32 = i32::MIN;

/// `value` if `valid`, else [`BREAK`].
#[inline(always)]
fn step_if(valid: bool, value: i32) -> i32 {
    select_unpredictable(valid, value, BREAK)
}

/// Visits each longest stretch within `range` over which `step` gives one and the same value, if it
/// is at least `least` long. Short stretches are many and random, so only a long one takes a branch.
#[inline(always)]
fn steady_stretches(
    range: Range<usize>,
    least: usize,
    step: impl Fn(usize) -> i32,
    mut visit: impl FnMut(Range<usize>, i32),
) {
    let (mut last, mut length, end) = (BREAK, 0, range.end);
    for at in range {
        let value = step(at);
        let kept = select_unpredictable(value == last, length, 0);
        if length - kept >= least {
            rarely(&mut visit, at - length..at, last);
        }
        (last, length) = (value, kept + usize::from(value != BREAK));
    }
    if length >= least {
        rarely(&mut visit, end - length..end, last);
    }
}

/// Keeps a visit out of the loop, which can then stay in registers.
#[cold]
#[inline(never)]
fn rarely(visit: &mut impl FnMut(Range<usize>, i32), stretch: Range<usize>, value: i32) {
    visit(stretch, value);
}

/// The same for the stretches over which something holds.
#[inline(always)]
fn stretches(
    range: Range<usize>,
    least: usize,
    holds: impl Fn(usize) -> bool,
    mut visit: impl FnMut(Range<usize>),
) {
    steady_stretches(range, least, |at| step_if(holds(at), 0), |stretch, _| visit(stretch));
}

/// A stretch, and what is left when its neighbours claim up to two characters at either end.
/// Trying every shorter stretch would take quadratic time.
fn trimmed(stretch: Range<usize>, least: usize) -> impl Iterator<Item = Range<usize>> {
    let spare = (stretch.len() + 1).saturating_sub(least);
    (0..spare.min(3)).flat_map(move |head| {
        (0..(spare - head).min(3)).map(move |tail| stretch.start + head..stretch.end - tail)
    })
}

/// How often a flag that starts off is switched.
fn changes(flags: impl Iterator<Item = bool>) -> usize {
    let mut last = false;
    flags.filter(|&flag| std::mem::replace(&mut last, flag) != flag).count()
}
