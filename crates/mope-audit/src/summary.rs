//! An audit's figures. This is the JSON output, and what the other summaries are drawn from.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::SystemTime;

use chrono::{DateTime, NaiveDate, Utc};
use mope::ModelId;
use mope_lists::Cause;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::breakdown::GroupFigures;
use crate::findings::Findings;
use crate::reuse::{Group, Groups};
use crate::since::{Progress, WeakEntries};
use crate::trial::Trial;
use crate::{Audit, Disclosure, Entry};

/// The budgets that are reported, as powers of ten.
const BUDGETS: [u32; 9] = [1, 2, 3, 4, 6, 8, 10, 12, 14];
/// How many structures, and how many groups of each category, JSON lists.
const LISTED: usize = 10;
/// How many of a group's entries it lists.
const MEMBERS: usize = 6;
/// How many findings a terminal shows, and how many entries are the first to change.
pub(crate) const TOP: usize = 20;
/// A page leaves nothing out for a file of up to this many entries, which takes in any vault.
const SHORT_FILE: usize = 2000;
/// For a longer one it lists this many findings, and this many members of each.
pub(crate) const LONG_LIST: usize = 500;
const LONG_LIST_MEMBERS: usize = 100;

/// An audit's figures. Counts and shares are of accounts, so an entry weighs as much as its count.
#[derive(Serialize)]
pub struct Summary<'a> {
    pub(crate) model: ModelId,
    pub(crate) revealed: bool,
    /// In UTC.
    pub(crate) date: NaiveDate,
    pub(crate) entries: u64,
    pub(crate) accounts: u64,
    pub(crate) distinct: u64,
    pub(crate) skipped: Vec<SkippedLines<'a>>,
    pub(crate) weak: Portion,
    pub(crate) blank: Portion,
    pub(crate) breached: Option<Portion>,
    pub(crate) blocklisted: Option<Portion>,
    pub(crate) priorities: Priorities,
    pub(crate) scores: [Portion; 5],
    pub(crate) spread: Vec<Portion>,
    pub(crate) guessed: Vec<Budget>,
    pub(crate) weaknesses: Vec<Category>,
    pub(crate) structures: Vec<Category>,
    pub(crate) reuse: Sharing<'a>,
    pub(crate) near_reuse: Sharing<'a>,
    #[serde(flatten)]
    pub(crate) trial: Trial,
    pub(crate) groups: Option<Vec<GroupFigures<'a>>>,
    pub(crate) since: Option<Progress<'a>>,
    pub(crate) change_first: Vec<Entry<'a>>,
    pub(crate) findings: Findings<'a>,
    pub(crate) weak_entries: WeakEntries<'a>,

    #[serde(skip)]
    pub(crate) disclosure: Disclosure,
    #[serde(skip)]
    pub(crate) top: usize,
    #[serde(skip)]
    pub(crate) skipped_text: String,
    /// Whether no skipped line can have held a password that is in use.
    #[serde(skip)]
    pub(crate) all_read: bool,
    /// Whether the file looks like one person's vault.
    #[serde(skip)]
    pub(crate) is_personal: bool,
    #[serde(skip)]
    pub(crate) strengths: [Portion; 4],
    /// `near_reuse`, at the length of a page.
    #[serde(skip)]
    pub(crate) families: Sharing<'a>,
}

#[derive(Serialize)]
pub(crate) struct Priorities {
    high: Portion,
    medium: Portion,
    low: Portion,
}

impl Priorities {
    pub fn all(&self) -> [Portion; 3] {
        [self.high, self.medium, self.low]
    }
}

/// A number of accounts, and its share of them all.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Portion {
    pub accounts: u64,
    pub share: f64,
}

impl Portion {
    pub fn of(accounts: u64, all: u64) -> Self {
        Self { accounts, share: accounts as f64 / all as f64 }
    }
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

/// A weakness, a structure or a reason to refuse.
#[derive(Serialize)]
pub(crate) struct Category {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<&'static str>,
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
    pub first_entries: Vec<Entry<'a>>,
}

impl Audit {
    /// The figures, with this many findings, or else as many as suit each output.
    pub fn summary(&self, top: Option<usize>) -> Summary<'_> {
        let (listed, members, families) = match self.disclosure {
            Disclosure::Figures => (LISTED, 0, LISTED),
            _ if self.records.len() <= SHORT_FILE => (SHORT_FILE, SHORT_FILE, SHORT_FILE),
            _ => (LONG_LIST, LONG_LIST_MEMBERS, TOP),
        };
        let findings = self.findings(top.unwrap_or(listed), members.max(top.unwrap_or(0)));
        let is_harmless = |cause| matches!(cause, Cause::Deleted | Cause::NoPassword);
        let [high, medium, low] = self.accounts_by_priority().map(|it| self.portion(it));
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
        let skipped = self.skipped.iter().map(|(cause, count, first_lines)| SkippedLines {
            cause: cause.code(),
            count,
            first_lines,
        });
        Summary {
            model: self.model,
            revealed: self.disclosure == Disclosure::Passwords,
            date: DateTime::<Utc>::from(SystemTime::now()).date_naive(),
            entries: self.records.len() as u64,
            accounts: tally.accounts,
            distinct: self.reuse.distinct
                - self.records.iter().filter(|it| it.rating.blank).count() as u64,
            skipped: skipped.collect(),
            skipped_text: self.skipped.to_string(),
            weak: portion(tally.strengths[0]),
            strengths: tally.strengths.map(portion),
            priorities: Priorities { high, medium, low },
            blank: portion(tally.blank),
            breached: self.has_breached.then(|| portion(tally.breached)),
            blocklisted: self.has_blocklist.then(|| portion(tally.blocklisted)),
            scores: tally.scores.map(portion),
            spread: tally.powers.map(portion).into(),
            guessed: BUDGETS.map(budget).into(),
            weaknesses: commonest(weaknesses, usize::MAX),
            structures: commonest(structures, LISTED),
            reuse: self.largest(&self.reuse.exact, LISTED, MEMBERS),
            near_reuse: self.largest(&self.reuse.near, LISTED, MEMBERS),
            families: self.largest(&self.reuse.near, families, members),
            trial: self.trial(),
            groups: self.breakdown(),
            since: self.progress(listed.max(top.unwrap_or(0))),
            change_first: findings.first_entries(top.unwrap_or(TOP)),
            findings,
            weak_entries: WeakEntries(self),
            disclosure: self.disclosure,
            top: top.unwrap_or(TOP),
            all_read: self.skipped.iter().all(|(cause, ..)| is_harmless(cause)),
            is_personal: self.is_personal(),
        }
    }

    pub(crate) fn portion(&self, accounts: u64) -> Portion {
        Portion::of(accounts, self.tally.accounts)
    }

    /// A vault has many sites, or few user names; an organisation has many users at few sites. This
    /// decides only where the page puts the recommended policy.
    fn is_personal(&self) -> bool {
        let entries = self.records.len();
        let distinct = |field: usize| {
            let names = self.texts.raw_names().map(|names| names[field]);
            names.filter(|name| !name.is_empty()).collect::<HashSet<_>>().len()
        };
        let is_for_a_policy = self.grouping.is_some() || self.policy.is_some();
        entries <= SHORT_FILE
            && !is_for_a_policy
            && self.disclosure != Disclosure::Figures
            && (3 * distinct(2) > entries || (1..entries / 2).contains(&distinct(1)))
    }

    /// The largest of these groups, each with its first members.
    fn largest(&self, groups: &Groups, listed: usize, members: usize) -> Sharing<'_> {
        let mut order: Vec<_> = groups.shared().collect();
        let (count, accounts) = (order.len() as u64, order.iter().map(|it| it.1.accounts).sum());
        let by_size = |&(number, group): &(u32, Group)| (Reverse(group.accounts), number);
        if order.len() > listed {
            order.select_nth_unstable_by_key(listed, by_size);
            order.truncate(listed);
        }
        order.sort_unstable_by_key(by_size);
        let places: FxHashMap<_, _> = order.iter().map(|it| it.0).zip(0_usize..).collect();
        let listed = order.iter().map(|&(group, Group { accounts, distinct, .. })| SharingGroup {
            group,
            accounts,
            distinct,
            entries: 0,
            first_entries: Vec::new(),
        });
        let mut largest: Vec<_> = listed.collect();
        for entry in 0..self.records.len() {
            if let Some(&place) = groups.of(entry).and_then(|(number, _)| places.get(&number)) {
                largest[place].entries += 1;
                self.list_member(entry, &mut largest[place].first_entries, members);
            }
        }
        Sharing { portion: self.portion(accounts), groups: count, largest }
    }
}

fn commonest(categories: impl Iterator<Item = Category>, limit: usize) -> Vec<Category> {
    let mut categories: Vec<_> = categories.collect();
    categories.sort_by_key(|category| Reverse(category.portion.accounts));
    categories.truncate(limit);
    categories
}
