//! Finding the stretches of a text over which something stays the same.

use std::hint::select_unpredictable;
use std::ops::Range;

/// What a step gives [`steady_stretches`] where no stretch can be.
pub const BREAK: i32 = i32::MIN;

/// `value` if `valid`, else [`BREAK`].
#[inline(always)]
pub fn step_if(valid: bool, value: i32) -> i32 {
    select_unpredictable(valid, value, BREAK)
}

/// Visits each longest stretch within `range` over which `step` gives one and the same value, if it
/// is at least `least` long. Short stretches are many and random, so only a long one takes a branch.
#[inline(always)]
pub fn steady_stretches(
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
            visit_out_of_line(&mut visit, at - length..at, last);
        }
        (last, length) = (value, kept + usize::from(value != BREAK));
    }
    if length >= least {
        visit_out_of_line(&mut visit, end - length..end, last);
    }
}

/// Keeps a visit out of the loop, which can then stay in registers.
#[cold]
#[inline(never)]
fn visit_out_of_line(visit: &mut impl FnMut(Range<usize>, i32), stretch: Range<usize>, value: i32) {
    visit(stretch, value);
}

/// The same for the stretches over which something holds.
#[inline(always)]
pub fn stretches(
    range: Range<usize>,
    least: usize,
    holds: impl Fn(usize) -> bool,
    mut visit: impl FnMut(Range<usize>),
) {
    steady_stretches(range, least, |at| step_if(holds(at), 0), |stretch, _| visit(stretch));
}

/// A stretch, and what is left when its neighbours claim up to two characters at either end.
/// Trying every shorter stretch would take quadratic time.
pub fn trimmed(stretch: Range<usize>, least: usize) -> impl Iterator<Item = Range<usize>> {
    let spare = (stretch.len() + 1).saturating_sub(least);
    (0..spare.min(3)).flat_map(move |head| {
        (0..(spare - head).min(3)).map(move |tail| stretch.start + head..stretch.end - tail)
    })
}

/// How often a flag that starts off is switched.
pub fn changes(flags: impl Iterator<Item = bool>) -> usize {
    let mut last = false;
    flags.filter(|&flag| std::mem::replace(&mut last, flag) != flag).count()
}
