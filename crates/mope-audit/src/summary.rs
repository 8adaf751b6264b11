//! An audit's figures. This is the JSON output, and what the other summaries are drawn from.

use std::cmp::Reverse;

use mope::ModelId;
use serde::Serialize;

use crate::policies::RULES;
use crate::reuse::Groups;
use crate::{Audit, Finding};

/// The budgets that are reported, as powers of ten.
const BUDGETS: [u32; 9] = [1, 2, 3, 4, 6, 8, 10, 12, 14];
/// How many structures, and how many groups of each category, are listed.
const LISTED: usize = 10;
/// How many of a group's entries are listed.
const MEMBERS: usize = 6;

/// An audit's figures. Counts and shares are of accounts, so an entry weighs as much as its count.
#[derive(Serialize)]
pub struct Summary<'a> {
    pub(crate) model: ModelId,
    pub(crate) revealed: bool,
    pub(crate) entries: u64,
    pub(crate) accounts: u64,
    pub(crate) distinct: u64,
    pub(crate) skipped: Vec<SkippedLines<'a>>,
    #[serde(skip)]
    pub(crate) skipped_text: String,
    pub(crate) weak: Portion,
    pub(crate) blank: Portion,
    pub(crate) breached: Option<Portion>,
    pub(crate) blocklisted: Option<Portion>,
    pub(crate) scores: [Portion; 5],
    pub(crate) spread: Vec<Portion>,
    pub(crate) guessed: Vec<Budget>,
    pub(crate) weaknesses: Vec<Category>,
    pub(crate) structures: Vec<Category>,
    pub(crate) reuse: Sharing<'a>,
    pub(crate) near_reuse: Sharing<'a>,
    pub(crate) policies: Vec<PolicyEffect>,
    pub(crate) change_first: Vec<Finding<'a>>,
}

/// A number of accounts, and its share of them all.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Portion {
    pub accounts: u64,
    pub share: f64,
}

#[derive(Serialize)]
pub(crate) struct SkippedLines<'a> {
    cause: &'static str,
    count: u64,
    first_lines: &'a [u64],
}

#[derive(Serialize)]
pub(crate) struct Budget {
    pub guesses_log10: u32,
    #[serde(flatten)]
    pub portion: Portion,
}

/// A weakness or a structure.
#[derive(Serialize)]
pub(crate) struct Category {
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'static str>,
    pub text: String,
    #[serde(flatten)]
    pub portion: Portion,
}

#[derive(Serialize)]
pub(crate) struct Sharing<'a> {
    #[serde(flatten)]
    pub portion: Portion,
    pub groups: u64,
    pub largest: Vec<SharingGroup<'a>>,
}

#[derive(Serialize)]
pub(crate) struct SharingGroup<'a> {
    pub group: u32,
    pub accounts: u64,
    pub distinct: u32,
    pub entries: u64,
    pub first_entries: Vec<Finding<'a>>,
}

#[derive(Serialize)]
pub(crate) struct PolicyEffect {
    code: String,
    pub text: String,
    pub refused: Portion,
    pub weak_accepted: Portion,
    pub strong_refused: Portion,
}

impl Audit {
    /// The figures, with this many entries to change first.
    pub fn summary(&self, top: usize) -> Summary<'_> {
        let tally = &self.tally;
        let portion = |accounts| self.portion(accounts);
        let budget = |power: u32| Budget {
            guesses_log10: power,
            portion: portion(tally.powers[..power as usize].iter().sum()),
        };
        let weaknesses = tally.warnings.iter().map(|(warning, &accounts)| Category {
            code: Some(warning.code()),
            text: warning.text().into(),
            portion: portion(accounts),
        });
        let structures = tally.structures.iter().map(|(structure, &accounts)| Category {
            code: None,
            text: structure.to_string(),
            portion: portion(accounts),
        });
        let policies = RULES.iter().zip(&tally.rules).map(|(rule, tally)| PolicyEffect {
            code: rule.code(),
            text: rule.text(),
            refused: portion(tally.refused),
            weak_accepted: portion(tally.weak_accepted),
            strong_refused: portion(tally.strong_refused),
        });
        let skipped = self.skipped.iter().map(|(cause, count, first_lines)| SkippedLines {
            cause: cause.code(),
            count,
            first_lines,
        });
        Summary {
            model: self.model,
            revealed: self.revealed,
            entries: self.records.len() as u64,
            accounts: tally.accounts,
            distinct: self.reuse.distinct
                - self.records.iter().filter(|it| it.rating.blank).count() as u64,
            skipped: skipped.collect(),
            skipped_text: self.skipped.to_string(),
            weak: portion(tally.weak),
            blank: portion(tally.blank),
            breached: self.has_breached.then(|| portion(tally.breached)),
            blocklisted: self.has_blocklist.then(|| portion(tally.blocklisted)),
            scores: tally.scores.map(portion),
            spread: tally.powers.map(portion).into(),
            guessed: BUDGETS.map(budget).into(),
            weaknesses: commonest(weaknesses, usize::MAX),
            structures: commonest(structures, LISTED),
            reuse: self.sharing(&self.reuse.exact),
            near_reuse: self.sharing(&self.reuse.near),
            policies: policies.collect(),
            change_first: self.change_first(top),
        }
    }

    fn portion(&self, accounts: u64) -> Portion {
        Portion { accounts, share: accounts as f64 / self.tally.accounts as f64 }
    }

    fn sharing(&self, groups: &Groups) -> Sharing<'_> {
        let all = groups.all();
        let mut order: Vec<_> = (0..all.len() as u32).collect();
        let by_size = |&index: &u32| (Reverse(all[index as usize].accounts), index);
        if order.len() > LISTED {
            order.select_nth_unstable_by_key(LISTED, by_size);
            order.truncate(LISTED);
        }
        order.sort_unstable_by_key(by_size);
        let listed = order.into_iter().map(|index| SharingGroup {
            group: index + 1,
            accounts: all[index as usize].accounts,
            distinct: all[index as usize].distinct,
            entries: 0,
            first_entries: Vec::new(),
        });
        let mut largest: Vec<_> = listed.collect();
        for entry in 0..self.records.len() {
            let Some((number, _)) = groups.of(entry) else { continue };
            if let Some(group) = largest.iter_mut().find(|group| group.group == number) {
                group.entries += 1;
                if group.first_entries.len() < MEMBERS {
                    group.first_entries.push(self.finding(entry, self.texts.get(entry)));
                }
            }
        }
        let accounts = all.iter().map(|group| group.accounts).sum();
        Sharing { portion: self.portion(accounts), groups: all.len() as u64, largest }
    }
}

fn commonest(categories: impl Iterator<Item = Category>, limit: usize) -> Vec<Category> {
    let mut categories: Vec<_> = categories.collect();
    categories.sort_by_key(|category| Reverse(category.portion.accounts));
    categories.truncate(limit);
    categories
}
