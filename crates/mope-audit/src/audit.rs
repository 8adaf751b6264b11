//! A finished audit, entry by entry.

use std::path::PathBuf;

use mope::{ModelId, Warning};
use mope_lists::Skipped;
use serde::Serialize;

use crate::breakdown::Grouping;
use crate::policies::Rule;
use crate::rating::Rating;
use crate::reuse::Reuse;
use crate::since::{Change, Comparison};
use crate::tally::Tally;
use crate::texts::Texts;

/// A password that this many accounts share, such as a site's name or a help desk's default, is
/// urgent however hard it looks to guess.
const WIDELY_SHARED: u64 = 10;

/// How much the outputs show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Disclosure {
    /// Figures, with no entry's title, user name or site.
    Figures,
    /// Names too, with the passwords in them hidden.
    #[default]
    Names,
    /// Passwords too, on their own and inside names.
    Passwords,
}

/// A finished audit. It gives out no password unless the auditor was told to reveal them.
pub struct Audit {
    pub(crate) model: ModelId,
    pub(crate) disclosure: Disclosure,
    pub(crate) has_breached: bool,
    pub(crate) has_blocklist: bool,
    /// Where the blocklist and the breach list are.
    pub(crate) lists: [Option<PathBuf>; 2],
    /// The policy file's rules.
    pub(crate) policy: Option<Rule>,
    pub(crate) skipped: Skipped,
    pub(crate) tally: Tally,
    pub(crate) records: Vec<Record>,
    pub(crate) texts: Texts,
    pub(crate) reuse: Reuse,
    pub(crate) grouping: Option<Grouping>,
    pub(crate) comparison: Option<Comparison>,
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
    /// It is near another, under 10¹⁰ guesses, or refused by the policy file.
    Low,
}

/// What the audit says of one entry.
///
/// There is no `Debug`, so that a revealed password cannot reach a log.
#[derive(Clone, Copy, Serialize)]
#[non_exhaustive]
pub struct Entry<'a> {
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
    /// Whether the policy file refuses it, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refused: Option<bool>,
    /// Its department or the like, if the entries are grouped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<&'a str>,
    /// If there is an earlier audit, what has become of it, unless it was never weak.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<Option<Change>>,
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

impl<'a> Entry<'a> {
    pub(crate) fn names(&self) -> [&'a str; 3] {
        [self.title, self.user, self.site]
    }

    pub(crate) fn is_named(&self) -> bool {
        self.names() != [""; 3]
    }
}

impl Audit {
    /// Every entry, in the file's order.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.texts.iter().enumerate().map(|(entry, texts)| self.entry_with(entry, texts))
    }

    /// The accounts with this priority or a more urgent one.
    pub fn accounts_at_least(&self, priority: Priority) -> u64 {
        self.accounts_by_priority()[..=priority as usize].iter().sum()
    }

    pub(crate) fn accounts_by_priority(&self) -> [u64; 3] {
        let mut accounts = [0; 3];
        for (entry, record) in self.records.iter().enumerate() {
            if let Some(priority) = self.priority(entry) {
                accounts[priority as usize] += record.count;
            }
        }
        accounts
    }

    pub(crate) fn is_named(&self) -> bool {
        self.records.iter().any(|record| record.is_named)
    }

    /// The accounts with an entry's password.
    pub(crate) fn sharing(&self, entry: usize) -> u64 {
        self.reuse.exact.shared_by(entry).map_or(self.records[entry].count, |it| it.1.accounts)
    }

    pub(crate) fn priority(&self, entry: usize) -> Option<Priority> {
        let rating = self.records[entry].rating;
        match rating.score() {
            _ if rating.is_weak() || self.sharing(entry) >= WIDELY_SHARED => Some(Priority::High),
            score if score < 3 || self.reuse.exact.shared_by(entry).is_some() => {
                Some(Priority::Medium)
            }
            score if score < 4 || self.reuse.near.of(entry).is_some() => Some(Priority::Low),
            _ => rating.verdicts.refused_by_file().then_some(Priority::Low),
        }
    }

    pub(crate) fn entry(&self, entry: usize) -> Entry<'_> {
        self.entry_with(entry, self.texts.get(entry))
    }

    fn entry_with<'a>(&'a self, entry: usize, texts: [&'a str; 4]) -> Entry<'a> {
        let Record { line, count, rating, .. } = self.records[entry];
        let [title, user, site, password] = texts;
        Entry {
            line,
            title,
            user,
            site,
            count,
            priority: self.priority(entry),
            guesses_log10: f64::from(rating.tenths()) / 10.0,
            score: rating.score(),
            weakness: rating.warning,
            breached: self.has_breached.then_some(rating.breached),
            blocklisted: self.has_blocklist.then_some(rating.blocklisted),
            accounts_sharing: self.sharing(entry),
            reuse_group: self.reuse.exact.shared_by(entry).map(|(number, _)| number),
            near_group: self.reuse.near.of(entry).map(|(number, _)| number),
            blank: rating.blank,
            refused: self.policy.map(|_| rating.verdicts.refused_by_file()),
            group: self.grouping.as_ref().map(|grouping| grouping.name(entry)),
            change: self.comparison.as_ref().map(|comparison| comparison.change(entry)),
            password: (self.disclosure == Disclosure::Passwords).then_some(password),
        }
    }
}
