//! Which guesser is better on a test set, and how sure that is.
//!
//! Everything here works on guess numbers alone, so it serves offline models, online models, meters
//! and other tools alike. Intervals are at 95% and cover two things: that the test set is a sample
//! of accounts, and that a guess number may be a Monte Carlo estimate.

mod comparison;
mod delimited;
mod evaluation;
mod guess_file;
mod offline;
mod online;
pub mod reference;
mod summary;
#[cfg(test)]
mod tests;
pub mod view;

use serde::{Deserialize, Serialize};

pub use self::comparison::{BAND_WIDTH, BANDS, Comparison, Difference, UnsafeErrors};
pub use self::evaluation::{Error, Evaluation};
pub use self::offline::{guesses, rank_errors};
pub use self::online::online_guesses;
pub use self::summary::{CurvePoint, Summary};

/// The largest offline budget is ten to this power.
pub const OFFLINE_DECADES: u32 = 14;
/// The largest online budget is ten to this power.
pub const ONLINE_DECADES: u32 = 3;
/// The name of the curve that takes each password's least guess number (Ur et al. 2015).
pub const MIN_AUTO: &str = "min-auto";

/// Standard errors on each side of a 95% interval.
const Z: f64 = 1.96;

/// When a guesser reaches one password. Wherever this is an `Option`, `None` means never.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Guess {
    /// The logarithm of the guess number.
    pub log10: f64,
    /// The standard error of `log10`, which is zero where the number is exact.
    pub error: f64,
    /// The password's negative log-likelihood, if the guesser has probabilities.
    pub bits: Option<f64>,
}

impl Guess {
    /// A guess number with no error and no probability.
    pub fn exact(log10: f64) -> Self {
        Self { log10, error: 0.0, bits: None }
    }
}

/// A guesser's results on a test set.
#[derive(Clone)]
pub struct Scores {
    /// What the report calls the guesser.
    pub name: String,
    /// One for each item of the test set.
    pub guesses: Vec<Option<Guess>>,
}

impl Scores {
    /// For each item, the earliest guess of any of these guessers.
    pub fn min_auto(guessers: &[Self]) -> Self {
        let items = guessers.first().map_or(0, |first| first.guesses.len());
        let earliest = |item: usize| {
            let guesses = guessers.iter().filter_map(|scores| scores.guesses[item]);
            guesses.min_by(|a, b| a.log10.total_cmp(&b.log10)).map(|g| Guess { bits: None, ..g })
        };
        Self { name: MIN_AUTO.to_owned(), guesses: (0..items).map(earliest).collect() }
    }
}

/// What `mope eval` reports. Its JSON is this, and holds no password.
#[derive(Serialize)]
pub struct Report {
    /// The accounts in the test set.
    pub accounts: u64,
    /// The accounts left out because their password was trained on, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excluded: Option<u64>,
    /// Each guesser in the order given, then Min-auto if there are several.
    pub models: Vec<Summary>,
    /// Every pair of guessers: the first against each later one, then the second, and so on.
    pub comparisons: Vec<Comparison>,
}

impl Report {
    /// Compares guessers at the budgets from 10 to ten to the power `decades`. `counts` has the
    /// accounts of each item of the test set, which is not empty.
    pub fn new(guessers: &[Scores], counts: &[u64], decades: u32) -> Self {
        let min_auto = (guessers.len() > 1).then(|| Scores::min_auto(guessers));
        let summary = |scores| Summary::new(scores, counts, decades);
        let models: Vec<_> = guessers.iter().chain(&min_auto).map(summary).collect();
        let side = |index: usize| (&guessers[index], &models[index]);
        let pairs = (0..guessers.len())
            .flat_map(|first| (first + 1..guessers.len()).map(move |second| (first, second)));
        let compare = |(first, second)| Comparison::new(side(first), side(second), counts);
        Self {
            accounts: counts.iter().fold(0, |sum, &count| sum.saturating_add(count)),
            excluded: None,
            comparisons: pairs.map(compare).collect(),
            models,
        }
    }
}

/// Whether a guess number is within a budget. Both are logarithms, whose last bits must not decide
/// whether guess 1,000 is within 1,000.
fn within(log10: f64, budget: f64) -> bool {
    log10 <= budget + 1e-12
}
