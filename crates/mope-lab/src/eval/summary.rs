//! One guesser's curve and totals.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Scores, Z, within};

const POINTS_PER_DECADE: u32 = 10;

/// How much of a test set one guesser reaches. Shares are of accounts, from 0 to 1.
#[derive(Clone, Serialize, Deserialize)]
pub struct Summary {
    /// The guesser's name.
    pub name: String,
    /// The share guessed, by budget.
    pub guessed: BTreeMap<u64, f64>,
    /// The least and greatest share, by budget.
    pub intervals: BTreeMap<u64, [f64; 2]>,
    /// The logarithm of the median guess number, unless half the accounts are never guessed.
    pub median_guesses_log10: Option<f64>,
    /// The mean negative log-likelihood of the passwords that it can guess, if it has
    /// probabilities.
    pub bits: Option<f64>,
    /// The share that it never guesses.
    pub never: f64,
    /// The share guessed at every tenth of a decade, for drawing.
    #[serde(skip)]
    pub curve: Vec<CurvePoint>,
}

/// The share guessed within one budget.
#[derive(Clone, Copy)]
pub struct CurvePoint {
    /// The logarithm of the budget.
    pub budget_log10: f64,
    /// The share of accounts.
    pub share: f64,
    /// The least and greatest share.
    pub interval: [f64; 2],
    /// The part of the interval's half-width that is due to estimated guess numbers.
    pub(super) estimation_margin: f64,
}

/// Guess numbers in order, each with the accounts up to and including it.
struct Cumulative(Vec<(f64, f64)>);

impl Cumulative {
    /// Moves each guess number by so many of its standard errors.
    fn new(scores: &Scores, counts: &[u64], shift: f64) -> Self {
        let mut steps: Vec<_> = (scores.guesses.iter().zip(counts))
            .filter_map(|(guess, &count)| guess.map(|g| (g.log10 + shift * g.error, count as f64)))
            .collect();
        steps.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for index in 1..steps.len() {
            steps[index].1 += steps[index - 1].1;
        }
        Self(steps)
    }

    fn accounts_within(&self, budget_log10: f64) -> f64 {
        let reached = self.0.partition_point(|step| within(step.0, budget_log10));
        self.0[..reached].last().map_or(0.0, |step| step.1)
    }

    fn budget_for(&self, accounts: f64) -> Option<f64> {
        self.0.get(self.0.partition_point(|step| step.1 < accounts)).map(|step| step.0)
    }
}

impl Summary {
    /// See [`Report::new`](super::Report::new).
    pub fn new(scores: &Scores, counts: &[u64], decades: u32) -> Self {
        let accounts: f64 = counts.iter().map(|&count| count as f64).sum();
        let [late, estimated, early] = [Z, 0.0, -Z].map(|z| Cumulative::new(scores, counts, z));
        let point = |index: u32| {
            let budget_log10 = f64::from(index) / f64::from(POINTS_PER_DECADE);
            let [least, share, most] =
                [&late, &estimated, &early].map(|c| c.accounts_within(budget_log10) / accounts);
            let interval = [wilson(least, accounts, -Z), wilson(most, accounts, Z)];
            CurvePoint { budget_log10, share, interval, estimation_margin: (most - least) / 2.0 }
        };
        let curve: Vec<_> = (0..=decades * POINTS_PER_DECADE).map(point).collect();
        Self {
            name: scores.name.clone(),
            guessed: budgets(&curve).map(|(budget, point)| (budget, point.share)).collect(),
            intervals: budgets(&curve).map(|(budget, point)| (budget, point.interval)).collect(),
            median_guesses_log10: estimated.budget_for(accounts / 2.0),
            bits: mean_bits(scores, counts),
            never: 1.0 - estimated.accounts_within(f64::INFINITY) / accounts,
            curve,
        }
    }
}

/// The points at 10, 100 and so on.
pub(super) fn budgets(curve: &[CurvePoint]) -> impl Iterator<Item = (u64, &CurvePoint)> {
    let decades = curve.iter().step_by(POINTS_PER_DECADE as usize).zip(0..).skip(1);
    decades.map(|(point, power)| (10_u64.pow(power), point))
}

/// One end of Wilson's score interval, which stays sensible at shares of 0 and 1.
fn wilson(share: f64, accounts: f64, z: f64) -> f64 {
    let pseudo = z * z / accounts;
    let spread = ((share * (1.0 - share) + pseudo / 4.0) / accounts).sqrt();
    let end = (share + pseudo / 2.0 + z * spread) / (1.0 + pseudo);
    if z < 0.0 { end.clamp(0.0, share) } else { end.clamp(share, 1.0) }
}

fn mean_bits(scores: &Scores, counts: &[u64]) -> Option<f64> {
    let (sum, accounts) = (scores.guesses.iter().zip(counts))
        .filter_map(|(guess, &count)| Some((guess.as_ref()?.bits?, count as f64)))
        .fold((0.0, 0.0), |(sum, accounts), (bits, count)| (sum + bits * count, accounts + count));
    (accounts > 0.0).then(|| sum / accounts)
}
