//! The running totals of an audit, in accounts.

use std::collections::BTreeMap;

use mope::Warning;

use crate::policies::RULES;
use crate::rating::Rating;
use crate::structure::Structure;

/// Guess numbers are counted by power of ten up to this one, which takes all the rest.
pub const LAST_POWER: usize = 20;

#[derive(Clone, Copy, Default)]
pub struct RuleTally {
    pub refused: u64,
    pub weak_accepted: u64,
    pub strong_refused: u64,
}

/// The auditor refuses a total that overflows, and no other figure can exceed it.
#[derive(Default)]
pub struct Tally {
    pub accounts: u64,
    pub weak: u64,
    pub blank: u64,
    pub breached: u64,
    pub blocklisted: u64,
    pub scores: [u64; 5],
    pub powers: [u64; LAST_POWER + 1],
    pub warnings: BTreeMap<Warning, u64>,
    pub structures: BTreeMap<Structure, u64>,
    pub rules: [RuleTally; RULES.len()],
}

impl Tally {
    pub fn add(&mut self, count: u64, rating: Rating, length: usize, structure: Structure) {
        let when = |condition: bool| if condition { count } else { 0 };
        let (weak, strong) = (rating.is_weak(), rating.is_strong());
        self.accounts += count;
        self.weak += when(weak);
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
        for (rule, tally) in RULES.iter().zip(&mut self.rules) {
            let refuses = rule.refuses(length, rating);
            tally.refused += when(refuses);
            tally.weak_accepted += when(weak && !refuses);
            tally.strong_refused += when(strong && refuses);
        }
    }
}
