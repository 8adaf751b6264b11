//! Rating a stream of entries, and keeping the little that the report needs.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use mope::{Options, Policy, Standard};
use mope_lists::{Batch, Entry, Row, Skipped};
use mope_screen::{BreachedError, Screen, variants};
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use crate::audit::{Audit, Record};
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
    reveal: bool,
}

/// The work on one entry, which threads share.
struct Rater<'a> {
    screen: &'a Screen,
    /// Keyed afresh for each audit, so that the hashes mean nothing outside it.
    hasher: RandomState,
}

struct Rated {
    rating: Rating,
    length: usize,
    structure: Structure,
    exact: u64,
    near: [Option<u64>; 3],
}

impl<'a> Auditor<'a> {
    /// An audit that shows no password.
    pub fn new(screen: &'a Screen) -> Self {
        let rater = Rater { screen, hasher: RandomState::new() };
        let (tally, records, texts, exact, near, accounts, deleted) = Default::default();
        Self { rater, tally, records, texts, exact, near, accounts, deleted, reveal: false }
    }

    /// Sets whether the output shows passwords, on their own and inside names.
    #[must_use]
    pub fn reveal(mut self, reveal: bool) -> Self {
        self.reveal = reveal;
        self
    }

    /// Rates a batch's entries, on every core.
    pub fn add(&mut self, batch: &Batch) -> Result<(), Error> {
        let (deleted, entries): (Vec<_>, Vec<_>) =
            batch.rows().filter_map(Row::entry).partition(|entry| entry.deleted);
        self.deleted.extend(deleted.iter().map(|entry| entry.password.to_owned()));
        let mut rated = Vec::new();
        entries.par_iter().map(|entry| self.rater.rate(entry)).collect_into_vec(&mut rated);
        for (&Entry { password, count, line, title, user, site, account, .. }, rated) in
            entries.iter().zip(rated)
        {
            let Rated { rating, length, structure, exact, near } = rated?;
            let entry = u32::try_from(self.records.len() + 1).map_err(|_| Error::TooMany)? - 1;
            self.tally.accounts.checked_add(count).ok_or(Error::TooMany)?;
            self.tally.add(count, rating, length, structure);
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
        let Self { rater, tally, records, texts, exact, near, deleted, reveal, .. } = self;
        if records.is_empty() {
            return Err(Error::Empty);
        }
        let texts = if reveal { texts.revealed() } else { texts.masked(&deleted) };
        Ok(Audit {
            model: rater.screen.meter().id(),
            revealed: reveal,
            has_breached: rater.screen.has_breached(),
            has_blocklist: rater.screen.has_blocklist(),
            skipped: skipped.clone(),
            reuse: Reuse::find(exact, near, |entry| records[entry].accounts()),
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

        let mut forms = variants::forms(password).filter(|form| !form.is_empty());
        Ok(Rated {
            rating: Rating::new(&estimate, password.is_empty()),
            length: if password.is_ascii() { password.len() } else { password.nfc().count() },
            structure: Structure::of(password),
            // Logins with no password do not share one.
            exact: self.hasher.hash_one((password, password.is_empty().then_some(entry.line))),
            near: [(); 3].map(|()| Some(self.hasher.hash_one(variants::fold(forms.next()?)))),
        })
    }
}
