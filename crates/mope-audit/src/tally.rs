//! The running totals of an audit, in accounts.

use std::collections::BTreeMap;

use mope::Warning;

use crate::policies::REASONS;
use crate::rating::Rating;
use crate::structure::Structure;

/// Guess numbers are counted by power of ten up to this one, which takes all the rest.
pub const LAST_POWER: usize = 20;

/// The auditor refuses a total that overflows, and no other figure can exceed it.
#[derive(Default)]
pub struct Tally {
    pub accounts: u64,
    /// By [`Strength`](crate::rating::Strength).
    pub strengths: [u64; 4],
    pub blank: u64,
    pub breached: u64,
    pub blocklisted: u64,
    pub scores: [u64; 5],
    pub powers: [u64; LAST_POWER + 1],
    pub warnings: BTreeMap<Warning, u64>,
    pub structures: BTreeMap<Structure, u64>,
    /// What the policy file refuses, by [`REASONS`].
    pub file_reasons: [u64; REASONS.len()],
}

impl Tally {
    pub fn add(&mut self, count: u64, rating: Rating, structure: Structure) {
        let when = |condition: bool| if condition { count } else { 0 };
        self.accounts += count;
        self.strengths[rating.strength() as usize] += count;
        self.blank += when(rating.blank);
        self.breached += when(rating.breached);
        self.blocklisted += when(rating.blocklisted);
        self.scores[usize::from(rating.score())] += count;
        self.powers[(rating.guesses_log10() as usize).min(LAST_POWER)] += count;
        if let Some(warning) = rating.warning {
            *self.warnings.entry(warning).or_default() += count;
        }
        if !rating.blank {
            *self.structures.entry(structure).or_default() += count;
        }
        rating.verdicts.file_reasons().for_each(|reason| self.file_reasons[reason] += count);
    }
}
