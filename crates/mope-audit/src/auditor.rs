//! Rating a stream of entries, and keeping the little that the report needs.

use std::hash::{BuildHasher, RandomState};

use mope::{Options, Policy, Standard};
use mope_lists::{Batch, Entry, Row, Skipped};
use mope_screen::{BreachedError, Screen, variants};
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use crate::audit::{Audit, Record, Texts};
use crate::details::{account_details, conceal};
use crate::rating::Rating;
use crate::reuse::{Key, Reuse};
use crate::structure::Structure;
use crate::tally::Tally;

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

/// Takes a list batch by batch. It keeps about 70 bytes of each entry, beside its names.
pub struct Auditor<'a> {
    rater: Rater<'a>,
    tally: Tally,
    records: Vec<Record>,
    texts: Texts,
    exact: Vec<Key>,
    near: Vec<Key>,
}

/// The work on one entry, which threads share.
struct Rater<'a> {
    screen: &'a Screen,
    reveal: bool,
    /// Keyed afresh for each audit, so that the hashes mean nothing outside it.
    hasher: RandomState,
}

struct Rated<'a> {
    rating: Rating,
    length: usize,
    structure: Structure,
    exact: u64,
    near: [Option<u64>; 3],
    texts: [&'a str; 4],
}

impl<'a> Auditor<'a> {
    /// An audit that keeps no password.
    pub fn new(screen: &'a Screen) -> Self {
        let rater = Rater { screen, reveal: false, hasher: RandomState::new() };
        let (tally, records, texts, exact, near) = Default::default();
        Self { rater, tally, records, texts, exact, near }
    }

    /// Sets whether the output shows passwords, and the names that overlap them.
    #[must_use]
    pub fn reveal(mut self, reveal: bool) -> Self {
        self.rater.reveal = reveal;
        self
    }

    /// Rates a batch's entries, on every core.
    pub fn add(&mut self, batch: &Batch) -> Result<(), Error> {
        let entries: Vec<_> = batch.rows().filter_map(Row::entry).collect();
        let mut rated = Vec::new();
        entries.par_iter().map(|entry| self.rater.rate(entry)).collect_into_vec(&mut rated);
        for (&Entry { count, line, .. }, rated) in entries.iter().zip(rated) {
            let Rated { rating, length, structure, exact, near, texts } = rated?;
            let entry = u32::try_from(self.records.len() + 1).map_err(|_| Error::TooMany)? - 1;
            self.tally.accounts.checked_add(count).ok_or(Error::TooMany)?;
            self.tally.add(count, rating, length, structure);
            self.records.push(Record { line, count, rating });
            self.texts.push(texts);
            self.exact.push(Key { hash: exact, entry });
            self.near.extend(near.into_iter().flatten().map(|hash| Key { hash, entry }));
        }
        Ok(())
    }

    /// Finds the reuse, and gives the result. `skipped` is the reader's.
    pub fn finish(self, skipped: &Skipped) -> Result<Audit, Error> {
        let Self { rater, tally, records, texts, exact, near } = self;
        if records.is_empty() {
            return Err(Error::Empty);
        }
        Ok(Audit {
            model: rater.screen.meter().id(),
            revealed: rater.reveal,
            has_breached: rater.screen.has_breached(),
            has_blocklist: rater.screen.has_blocklist(),
            skipped: skipped.clone(),
            reuse: Reuse::find(exact, near, |entry| records[entry].count),
            tally,
            records,
            texts,
        })
    }
}

impl Rater<'_> {
    fn rate<'a>(&self, entry: &Entry<'a>) -> Result<Rated<'a>, BreachedError> {
        let password = entry.password;
        let details = account_details(entry);
        let options = Options {
            user_inputs: if details == [""; 3] { &[] } else { &details },
            policy: Policy { standard: Some(Standard::Nist), min_score: None },
            ..Options::default()
        };
        let estimate = self.screen.estimate(password, &options)?;

        let mut forms = variants::forms(password);
        let [title, user, site] =
            if self.reveal { details } else { details.map(|detail| conceal(detail, password)) };
        Ok(Rated {
            rating: Rating::new(&estimate),
            length: if password.is_ascii() { password.len() } else { password.nfc().count() },
            structure: Structure::of(password),
            exact: self.hasher.hash_one(password),
            near: [(); 3].map(|()| Some(self.hasher.hash_one(variants::fold(forms.next()?)))),
            texts: [title, user, site, if self.reveal { password } else { "" }],
        })
    }
}
