//! The cost of the text in a new password that the old one does not supply.

use libm::log10;

use super::Rate;
use super::reuse::{JUNCTION, MANGLING};

/// Dropped text that is longer than a month's name says nothing of what takes its place.
const LONGEST_FORERUNNER: usize = 10;
/// The meter rates this many first characters of a text, which is a lower bound for all of it.
const LONGEST_RATED: usize = 40;
/// The characters that the meter rates for one password, with [`CALL`] more for each text. A change
/// that needs more is no small one, and the rest of it is priced character by character.
const BUDGET: usize = 300;
const CALL: usize = 4;

/// Prices fresh text, within a bound on the work that does not depend on the meter's answers.
pub(super) struct Fresh<'a> {
    rate: Rate<'a>,
    budget: usize,
    /// Each text that was rated, with what stood before it and its rating.
    rated: Vec<([Vec<char>; 2], f64)>,
}

impl<'a> Fresh<'a> {
    pub(super) fn new(rate: Rate<'a>) -> Self {
        Self { rate, budget: BUDGET, rated: Vec::new() }
    }

    /// The logarithm of the guesses for a text that stands where another was dropped.
    pub(super) fn log10(&mut self, dropped: &[char], text: &[char]) -> f64 {
        if text.is_empty() {
            return 0.0;
        }
        // The sizes of the alphabets of digits, of small letters, and of the rest of ASCII.
        let choices = |character: &char| match character {
            '0'..='9' => 10.0,
            'a'..='z' => 26.0,
            _ => 60.0,
        };
        let one_by_one: f64 = text.iter().map(choices).map(log10).sum();
        let reversed = dropped.iter().rev().eq(text).then(|| log10(MANGLING));
        // What follows on from the dropped text, as `Spring` does from `Winter`, adds little to it.
        let follows = (1..=LONGEST_FORERUNNER).contains(&dropped.len());
        let following =
            follows.then(|| self.rated(dropped, text)).flatten().map(|it| it.max(log10(JUNCTION)));
        let others = [self.rated(&[], text), reversed, super::counter(dropped, text), following];
        others.into_iter().flatten().fold(one_by_one, f64::min)
    }

    fn rated(&mut self, before: &[char], text: &[char]) -> Option<f64> {
        let text = &text[..text.len().min(LONGEST_RATED)];
        if let Some((_, rating)) = self.rated.iter().find(|(texts, _)| *texts == [before, text]) {
            return Some(*rating);
        }
        self.budget = self.budget.checked_sub(before.len() + text.len() + CALL)?;
        let rating = (self.rate)(before, text);
        self.rated.push(([before.to_vec(), text.to_vec()], rating));
        Some(rating)
    }
}
