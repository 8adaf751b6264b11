//! Two guessers on the same accounts.

use std::collections::BTreeMap;

use serde::Serialize;

use super::summary::{CurvePoint, Summary, budgets};
use super::{Guess, Scores, Z, within};

/// The rows and columns of the paper's Table VII: from 10⁰, from 10³, and so on to 10¹⁸.
pub const BANDS: usize = 7;
/// The decades in each band but the last, which has no end and takes what is never guessed.
pub const BAND_WIDTH: usize = 3;
/// Where the paper's medium and strong levels start, as logarithms (Section V).
const LEVEL_STARTS: [f64; 2] = [6.0, 14.0];

/// How two guessers differ.
#[derive(Serialize)]
pub struct Comparison {
    /// The first guesser's name.
    pub first: String,
    /// The second guesser's name.
    pub second: String,
    /// The first's share less the second's, by budget.
    pub lead: BTreeMap<u64, Difference>,
    /// Accounts by the first's band (rows) and the second's band (columns).
    pub matrix: [[u64; BANDS]; BANDS],
    /// The accounts that each puts at a higher level than the other does.
    pub unsafe_errors: UnsafeErrors,
}

/// A difference between shares. Pairing the accounts makes it surer than either share.
#[derive(Clone, Copy, Serialize)]
pub struct Difference {
    /// The estimate.
    pub share: f64,
    /// The half-width of its interval.
    pub margin: f64,
}

impl Difference {
    /// Whether the interval leaves out zero.
    pub fn is_clear(self) -> bool {
        self.share.abs() > self.margin
    }
}

/// Accounts that one guesser rates higher (weak, medium, strong) than the other has shown them to
/// be.
#[derive(Default, Serialize)]
pub struct UnsafeErrors {
    /// Those overrated by the first.
    pub first: u64,
    /// Those overrated by the second.
    pub second: u64,
}

fn log10(guess: Option<Guess>) -> f64 {
    guess.map_or(f64::INFINITY, |guess| guess.log10)
}

impl Comparison {
    /// Compares two guessers, each with its summary at the same budgets.
    pub fn new(first: (&Scores, &Summary), second: (&Scores, &Summary), counts: &[u64]) -> Self {
        let pairs: Vec<_> = (first.0.guesses.iter().zip(&second.0.guesses).zip(counts))
            .map(|((&first, &second), &count)| ([first, second].map(log10), count))
            .collect();
        let lead = (budgets(&first.1.curve).zip(budgets(&second.1.curve)))
            .map(|((budget, first), (_, second))| (budget, difference(&pairs, first, second)))
            .collect();
        let (mut matrix, mut unsafe_errors) = ([[0_u64; BANDS]; BANDS], UnsafeErrors::default());
        for (pair, count) in pairs {
            let [row, column] = pair.map(|log10| (log10 as usize / BAND_WIDTH).min(BANDS - 1));
            let [first, second] = pair.map(|log10| LEVEL_STARTS.partition_point(|&s| s <= log10));
            let add = |total: &mut u64| *total = total.saturating_add(count);
            add(&mut matrix[row][column]);
            if first > second {
                add(&mut unsafe_errors.first);
            } else if second > first {
                add(&mut unsafe_errors.second);
            }
        }
        let (first, second) = (first.0.name.clone(), second.0.name.clone());
        Self { first, second, lead, matrix, unsafe_errors }
    }
}

fn difference(pairs: &[([f64; 2], u64)], first: &CurvePoint, second: &CurvePoint) -> Difference {
    // Bonett and Price's adjusted Wald interval for paired shares: one is added to each discordant
    // count.
    let (mut accounts, mut only) = (2.0, [1.0, 1.0]);
    for &(pair, count) in pairs {
        accounts += count as f64;
        let [by_first, by_second] = pair.map(|log10| within(log10, first.budget_log10));
        if by_first != by_second {
            only[usize::from(by_second)] += count as f64;
        }
    }
    let [ahead, behind] = only.map(|only| only / accounts);
    let sampling = Z * ((ahead + behind - (ahead - behind).powi(2)) / accounts).sqrt();
    let share = first.share - second.share;
    let margin = sampling.hypot(first.estimation_margin.hypot(second.estimation_margin));
    Difference { share, margin: margin + (share - (ahead - behind)).abs() }
}
