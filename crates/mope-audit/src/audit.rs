//! A finished audit, entry by entry.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use mope::{ModelId, Warning};
use mope_lists::Skipped;
use serde::Serialize;

use crate::rating::Rating;
use crate::reuse::Reuse;
use crate::tally::Tally;
use crate::texts::Texts;

/// A password that this many accounts share, such as a site's name or a help desk's default, is
/// urgent however hard it looks to guess.
const WIDELY_SHARED: u64 = 10;

/// A finished audit. It gives out no password unless the auditor was told to reveal them.
pub struct Audit {
    pub(crate) model: ModelId,
    pub(crate) revealed: bool,
    pub(crate) has_breached: bool,
    pub(crate) has_blocklist: bool,
    pub(crate) skipped: Skipped,
    pub(crate) tally: Tally,
    pub(crate) records: Vec<Record>,
    pub(crate) texts: Texts,
    pub(crate) reuse: Reuse,
}

pub(crate) struct Record {
    pub line: u64,
    pub count: u64,
    pub rating: Rating,
    /// An earlier entry has the same account and password.
    pub is_copy: bool,
    /// Whether the file gave it a title, a user name or a site.
    pub is_named: bool,
}

impl Record {
    /// The accounts that it adds to those with its password.
    pub fn accounts(&self) -> u64 {
        if self.is_copy { 0 } else { self.count }
    }
}

/// How soon to change a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Priority {
    /// It is blank, breached, blocklisted, under 10⁶ guesses, or shared by ten accounts or more.
    High,
    /// It is reused, or under 10⁸ guesses.
    Medium,
    /// It is near another, or under 10¹⁰ guesses.
    Low,
}

/// What the audit says of one entry.
///
/// There is no `Debug`, so that a revealed password cannot reach a log.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Finding<'a> {
    /// The line that the entry starts on.
    pub line: u64,
    /// Its title, with `[hidden]` in place of any password or credential.
    pub title: &'a str,
    /// Its user name, likewise.
    pub user: &'a str,
    /// Its site's host, likewise.
    pub site: &'a str,
    /// How many accounts it stands for.
    pub count: u64,
    /// How soon to change it, if at all.
    pub priority: Option<Priority>,
    /// The logarithm of the guesses needed, to one decimal.
    pub guesses_log10: f64,
    /// zxcvbn's score, from 0 to 4.
    pub score: u8,
    /// The meter's warning.
    #[serde(serialize_with = "warning_code")]
    pub weakness: Option<Warning>,
    /// Whether it is in the copy of Pwned Passwords, if there was one.
    pub breached: Option<bool>,
    /// Whether it is on the blocklist, if there was one.
    pub blocklisted: Option<bool>,
    /// How many accounts have this password, this entry's included.
    pub accounts_sharing: u64,
    /// The number that entries with this password share, if several accounts have it.
    pub reuse_group: Option<u32>,
    /// The number that entries with near passwords share, if any other is near this one.
    pub near_group: Option<u32>,
    /// Whether the login has no password at all.
    pub blank: bool,
    /// The password, if passwords are revealed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<&'a str>,
}

fn warning_code<S: serde::Serializer>(
    warning: &Option<Warning>,
    out: S,
) -> Result<S::Ok, S::Error> {
    warning.map(Warning::code).serialize(out)
}

impl Audit {
    /// Every entry, in the file's order.
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        self.texts.iter().enumerate().map(|(entry, texts)| self.finding(entry, texts))
    }

    pub(crate) fn finding<'a>(&self, entry: usize, texts: [&'a str; 4]) -> Finding<'a> {
        let Record { line, count, rating, .. } = self.records[entry];
        let (exact, near) = (self.reuse.exact.of(entry), self.reuse.near.of(entry));
        let [title, user, site, password] = texts;
        let accounts_sharing = exact.map_or(count, |(_, group)| group.accounts);
        let priority = match rating.score() {
            _ if rating.is_weak() || accounts_sharing >= WIDELY_SHARED => Some(Priority::High),
            score if score < 3 || exact.is_some() => Some(Priority::Medium),
            score if score < 4 || near.is_some() => Some(Priority::Low),
            _ => None,
        };
        Finding {
            line,
            title,
            user,
            site,
            count,
            priority,
            guesses_log10: rating.rounded(),
            score: rating.score(),
            weakness: rating.warning,
            breached: self.has_breached.then_some(rating.breached),
            blocklisted: self.has_blocklist.then_some(rating.blocklisted),
            accounts_sharing,
            reuse_group: exact.map(|(number, _)| number),
            near_group: near.map(|(number, _)| number),
            blank: rating.blank,
            password: self.revealed.then_some(password),
        }
    }

    /// The most urgent entries. Within a priority blank passwords come first, then those on a list,
    /// then those that open the most accounts, and then the easiest to guess.
    pub(crate) fn change_first(&self, limit: usize) -> Vec<Finding<'_>> {
        let mut most_urgent = BinaryHeap::new();
        for (entry, &Record { rating, is_named, .. }) in self.records.iter().enumerate() {
            let finding = self.finding(entry, [""; 4]);
            let Some(priority) = finding.priority else { continue };
            // Nameless lines with one password would all read the same.
            let repeat = self.reuse.exact.of(entry).is_some_and(|it| it.1.leader as usize != entry);
            if repeat && !is_named {
                continue;
            }
            let sharing = Reverse(finding.accounts_sharing);
            let tenths = (finding.guesses_log10 * 10.0) as u32;
            let urgency = (
                priority,
                !rating.blank,
                !rating.is_listed(),
                sharing,
                tenths,
                finding.reuse_group,
            );
            let candidate = (urgency, entry);
            if most_urgent.len() < limit {
                most_urgent.push(candidate);
            } else if let Some(mut last) = most_urgent.peek_mut().filter(|last| candidate < **last)
            {
                *last = candidate;
            }
        }
        let most_urgent = most_urgent.into_sorted_vec().into_iter();
        most_urgent.map(|(_, entry)| self.finding(entry, self.texts.get(entry))).collect()
    }
}
