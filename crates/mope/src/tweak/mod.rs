//! How soon an attacker who knows the old password reaches the new one.
//!
//! [`Meter::estimate`](crate::Meter::estimate) does this when it is given
//! [`Options::previous`](crate::Options::previous).

mod fresh;
mod model;
mod reuse;
#[cfg(test)]
mod tests;

use libm::log10;
pub use model::TweakModel;
use mope_core::unicode::nfc;

use crate::MAX_LENGTH;
use mope_core::tweak::path::{self, MAX_EDITS};

/// The guesses that an attacker spends before reading the old password backwards.
const REVERSAL: f64 = 30.0;
/// The edits possible at one place: a deletion, and each printable character put in or swapped in.
const EDITS_A_PLACE: f64 = 191.0;
/// The choice of a swap over another kind of change.
const SWAP: f64 = 2.0;

/// Gives the logarithm of the guesses that its second text takes after its first, which may be empty.
type Rate<'a> = &'a dyn Fn(&[char], &[char]) -> f64;

/// The logarithm of the new password's rank among the tweaks of the old, or infinity if it is none.
pub(crate) fn guesses_log10(
    model: Option<&TweakModel>,
    old: &str,
    new: &str,
    rate: Rate<'_>,
) -> f64 {
    let [mut old, new] = [old, new].map(|text| nfc(text).collect::<Vec<char>>());
    if old == new {
        return 0.0;
    }
    let predicted = model.and_then(|model| model.0.guesses_log10(&old, &new));
    let forwards = by_rules(&old, &new, rate);
    old.reverse();
    let backwards = log10(REVERSAL) + by_rules(&old, &new, rate);
    // The old password itself is always the first guess.
    forwards.min(backwards).min(predicted.unwrap_or(f64::INFINITY)).max(log10(2.0))
}

/// All rules but the last take linear time, and so read passwords of any length whole.
fn by_rules(old: &[char], new: &[char], rate: Rate<'_>) -> f64 {
    let [old_head, new_head] = [old, new].map(|text| &text[..text.len().min(MAX_LENGTH)]);
    let ranks = [
        few_edits(old, new),
        counter(old, new),
        swaps(old, new),
        reuse::rank(old_head, new_head, rate),
    ];
    ranks.into_iter().flatten().fold(f64::INFINITY, f64::min)
}

/// An attacker who tries every single edit, then every two, and so on.
fn few_edits(old: &[char], new: &[char]) -> Option<f64> {
    let edits = path::shortest(old, new, MAX_EDITS)?.len();
    let choices = EDITS_A_PLACE * (old.len().min(MAX_LENGTH) + 1) as f64;
    Some((1..=edits).map(|edit| log10(choices / edit as f64)).sum())
}

/// An attacker who swaps neighbouring characters, and then makes a few edits or counts.
fn swaps(old: &[char], new: &[char]) -> Option<f64> {
    let places = old.len().min(MAX_LENGTH) as f64;
    let common = old.len().min(new.len());
    // An insertion or a deletion shifts what follows it, so the texts are lined up at either end.
    let rank = |old_start: usize, new_start: usize| {
        let (mut swapped, mut count) = (old.to_vec(), 0);
        for (at, wanted) in (old_start..).zip(new[new_start..][..common].windows(2)) {
            let pair = &mut swapped[at..at + 2];
            if pair[0] != pair[1] && [pair[1], pair[0]] == wanted {
                pair.reverse();
                count += 1;
            }
        }
        let choices = |swap: usize| log10((SWAP * places / swap as f64).max(1.0));
        let choices: f64 = (count > 0).then(|| (1..=count).map(choices).sum())?;
        let rest = [few_edits(&swapped, new), counter(&swapped, new)];
        Some(choices + rest.into_iter().flatten().reduce(f64::min)?)
    };
    let at_the_end =
        if old.len() == new.len() { None } else { rank(old.len() - common, new.len() - common) };
    rank(0, 0).into_iter().chain(at_the_end).reduce(f64::min)
}

/// An attacker who counts each number in the old password up and down.
fn counter(old: &[char], new: &[char]) -> Option<f64> {
    let head = path::shared(old.iter(), new.iter());
    let tail = path::shared(old[head..].iter().rev(), new[head..].iter().rev());
    let number = |text: &[char]| {
        let digits = Some(&text[head..text.len() - tail]).filter(|digits| !digits.is_empty())?;
        let append =
            |sum: u128, digit: &char| sum.checked_mul(10)?.checked_add(digit.to_digit(10)?.into());
        digits.iter().try_fold(0, append)
    };
    let distance = number(old)?.abs_diff(number(new)?).max(1);
    let numbers = old.split(|c| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    Some(log10(2.0 * distance as f64 * numbers.take(MAX_LENGTH).count() as f64))
}
