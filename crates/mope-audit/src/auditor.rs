//! Rating a stream of entries, and keeping the little that the report needs.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use mope::{Options, Policy, Standard};
use mope_lists::{Batch, Entry, Row, Skipped};
use mope_screen::{BreachedError, Screen, variants};
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use crate::audit::{Audit, Disclosure, Record};
use crate::breakdown::Labels;
use crate::rating::Rating;
use crate::reuse::{Key, Reuse};
use crate::structure::Structure;
use crate::tally::Tally;
use crate::texts::RawTexts;

/// Why an audit failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The copy of Pwned Passwords gave no answer.
    #[error(transparent)]
    Breached(#[from] BreachedError),
    /// There is nothing to audit.
    #[error("the file has no passwords")]
    Empty,
    /// There are 2³² entries or 2⁶⁴ accounts.
    #[error("the file has more entries than an audit can count; split it")]
    TooMany,
    /// What was given as an earlier audit is something else.
    #[error("this is not the JSON of an audit; give a file that `mope audit -o FILE.json` wrote")]
    NotAReport,
}

/// Takes a list batch by batch. It keeps about 70 bytes of each entry, beside its texts.
pub struct Auditor<'a> {
    rater: Rater<'a>,
    tally: Tally,
    records: Vec<Record>,
    texts: RawTexts,
    exact: Vec<Key>,
    near: Vec<Key>,
    /// A hash of each account with its password, to find second copies.
    accounts: HashSet<u64>,
    /// The passwords in the recycle bin.
    deleted: Vec<String>,
    labels: Option<Labels>,
    lists: [Option<PathBuf>; 2],
    disclosure: Disclosure,
}

/// The work on one entry, which threads share.
struct Rater<'a> {
    screen: &'a Screen,
    /// Keyed afresh for each audit, so that the hashes mean nothing outside it.
    hasher: RandomState,
}

struct Rated {
    rating: Rating,
    structure: Structure,
    exact: u64,
    near: [Option<u64>; 3],
}

impl<'a> Auditor<'a> {
    /// An audit that shows no password.
    pub fn new(screen: &'a Screen) -> Self {
        let rater = Rater { screen, hasher: RandomState::new() };
        let (tally, records, texts, exact, near, accounts, deleted) = Default::default();
        let (labels, lists, disclosure) = Default::default();
        Self {
            rater,
            tally,
            records,
            texts,
            exact,
            near,
            accounts,
            deleted,
            labels,
            lists,
            disclosure,
        }
    }

    /// Sets how much the outputs show.
    #[must_use]
    pub fn disclosure(self, disclosure: Disclosure) -> Self {
        Self { disclosure, ..self }
    }

    /// Sets whether the figures are broken down by the entries' groups.
    #[must_use]
    pub fn grouped(self, grouped: bool) -> Self {
        Self { labels: grouped.then(Labels::default), ..self }
    }

    /// Says where the screen's lists are, so that the recommended policy can name them.
    #[must_use]
    pub fn lists(self, blocklist: Option<PathBuf>, breached: Option<PathBuf>) -> Self {
        Self { lists: [blocklist, breached], ..self }
    }

    /// Rates a batch's entries, on every core.
    pub fn add(&mut self, batch: &Batch) -> Result<(), Error> {
        let (deleted, entries): (Vec<_>, Vec<_>) =
            batch.rows().filter_map(Row::entry).partition(|entry| entry.deleted);
        self.deleted.extend(deleted.iter().map(|entry| entry.password.to_owned()));
        let mut rated = Vec::new();
        entries.par_iter().map(|entry| self.rater.rate(entry)).collect_into_vec(&mut rated);
        for (read, rated) in entries.iter().zip(rated) {
            let &Entry { password, count, line, title, user, site, account, .. } = read;
            let Rated { rating, structure, exact, near } = rated?;
            let entry = u32::try_from(self.records.len() + 1).map_err(|_| Error::TooMany)? - 1;
            self.tally.accounts.checked_add(count).ok_or(Error::TooMany)?;
            self.tally.add(count, rating, structure);
            if let Some(labels) = &mut self.labels {
                labels.push(read);
            }
            let hash = |account| self.rater.hasher.hash_one((account, exact));
            let is_copy = account.is_some_and(|account| !self.accounts.insert(hash(account)));
            self.records.push(Record {
                line,
                count,
                rating,
                is_copy,
                is_named: [title, user, site] != [""; 3],
            });
            self.texts.push([title, user, site, password]);
            self.exact.push(Key { hash: exact, entry });
            self.near.extend(near.into_iter().flatten().map(|hash| Key { hash, entry }));
        }
        Ok(())
    }

    /// Finds the reuse, and gives the result. `skipped` is the reader's.
    pub fn finish(self, skipped: &Skipped) -> Result<Audit, Error> {
        let Self {
            rater,
            tally,
            records,
            texts,
            exact,
            near,
            deleted,
            labels,
            lists,
            disclosure,
            accounts,
        } = self;
        drop(accounts);
        if records.is_empty() {
            return Err(Error::Empty);
        }
        // The keys are freed before the passwords are indexed, which lowers the peak of memory.
        let reuse = Reuse::find(exact, near, |entry| records[entry].accounts());
        let texts = texts.finish(disclosure, &deleted, labels.is_some());
        Ok(Audit {
            model: rater.screen.meter().id(),
            disclosure,
            has_breached: rater.screen.has_breached(),
            has_blocklist: rater.screen.has_blocklist(),
            skipped: skipped.clone(),
            lists,
            policy: rater.screen.policy().map(Into::into),
            grouping: labels.map(|labels| labels.finish(&texts, disclosure)),
            comparison: None,
            reuse,
            tally,
            records,
            texts,
        })
    }
}

impl Rater<'_> {
    fn rate(&self, entry: &Entry) -> Result<Rated, BreachedError> {
        let password = entry.password;
        let details = entry.account_details();
        let options = Options {
            user_inputs: &details,
            policy: Policy { standard: Some(Standard::Nist), min_score: None },
            ..Options::default()
        };
        let estimate = self.screen.estimate(password, &options)?;

        let length = if password.is_ascii() { password.len() } else { password.nfc().count() };
        let mut forms = variants::forms(password).filter(|form| !form.is_empty());
        Ok(Rated {
            rating: Rating::new(&estimate, length, self.screen.policy()),
            structure: Structure::of(password),
            // Logins with no password do not share one.
            exact: self.hasher.hash_one((password, password.is_empty().then_some(entry.line))),
            near: [(); 3].map(|()| Some(self.hasher.hash_one(variants::fold(forms.next()?)))),
        })
    }
}
