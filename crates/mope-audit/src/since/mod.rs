//! What has changed since an earlier audit. Entries are matched by their names, so nothing about a
//! password has to be kept. Whatever cannot be shown to be fixed is not called so.

mod earlier;
mod identity;

use std::collections::HashMap;

use serde::Serialize;

pub use self::earlier::Earlier;
use self::earlier::Recorded;
pub(crate) use self::earlier::WeakEntries;
use self::identity::{Identities, is_partly_hidden};
use crate::masking::HIDDEN;
use crate::summary::Portion;
use crate::{Audit, Disclosure, Entry};

/// What has become of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// It was weak, is still in the file, and is weak no longer.
    Fixed,
    /// It is weak, and was not weak or not there.
    NewlyWeak,
    /// It was weak, and is.
    StillWeak,
    /// It is or was weak, but the two audits do not show which of those it is.
    Unknown,
}

/// A weak entry of the earlier audit that is not in the file under those names.
#[derive(Serialize)]
pub(crate) struct Missing {
    pub title: String,
    pub user: String,
    pub site: String,
    count: u64,
}

/// The earlier audit's figures.
#[derive(Serialize)]
pub(crate) struct Before {
    pub date: Option<chrono::NaiveDate>,
    pub accounts: u64,
    pub weak: Portion,
    pub reuse: Portion,
    /// Whether it had this meter and the same kinds of list.
    pub same_checks: bool,
    /// Whether it names all its weak entries.
    pub complete: bool,
}

pub(crate) struct Comparison {
    before: Before,
    /// For each entry, and then the missing ones, unless one of the audits has no names.
    changes: Option<(Vec<Option<Change>>, Vec<Missing>)>,
}

impl Comparison {
    pub fn change(&self, entry: usize) -> Option<Change> {
        self.changes.as_ref()?.0[entry]
    }
}

/// What the earlier audit says of one identity, and what the file has under it.
#[derive(Clone, Default)]
struct Case {
    was_weak: u32,
    was_not_weak: u32,
    namesakes: Option<u32>,
    is_partly_hidden: bool,
    /// It was weak only for being on a list that is not checked now.
    unchecked: bool,
    found: u32,
    found_weak: u32,
}

impl Case {
    /// The change in one of the entries that were found.
    fn change(&self, is_weak: bool, complete: bool) -> Option<Change> {
        let namesakes = self.namesakes.unwrap_or(self.was_weak + self.was_not_weak);
        let is_certain = !self.is_partly_hidden || namesakes == 1 && self.found == 1;
        if self.was_weak == 0 {
            let is_known = complete || is_certain && self.found <= self.was_not_weak;
            return is_weak.then_some(if is_known { Change::NewlyWeak } else { Change::Unknown });
        }
        // Namesakes cannot be told apart, so what is said must hold for them all.
        let all_were_weak = self.was_weak >= namesakes;
        let none_is_gone = self.found >= namesakes;
        let is_traceable = self.namesakes.is_some() || !self.is_partly_hidden;
        match is_weak {
            true if is_certain && self.found_weak <= self.was_weak => Some(Change::StillWeak),
            true => Some(Change::Unknown),
            // It is one of the namesakes that were never weak, or fits a hidden name by chance.
            false if self.found_weak >= self.was_weak || !is_certain => None,
            false if all_were_weak && none_is_gone && is_traceable && !self.unchecked => {
                Some(if self.found == namesakes { Change::Fixed } else { Change::Unknown })
            }
            false => Some(Change::Unknown),
        }
    }
}

impl Audit {
    /// Adds to every output what was fixed since an earlier audit, what is newly weak and what is
    /// still weak.
    #[must_use]
    pub fn since(mut self, earlier: &Earlier) -> Self {
        let entries = earlier.entries();
        let named = entries.iter().filter(|it| it.is_weak()).map(|it| it.count);
        let complete = named.fold(0, u64::saturating_add) >= earlier.weak.accounts;
        let before = Before {
            date: earlier.date.as_ref().and_then(|date| date.parse().ok()),
            accounts: earlier.accounts,
            weak: earlier.weak,
            reuse: Portion { accounts: earlier.reuse.accounts, share: earlier.reuse.share },
            same_checks: earlier.model == self.model.to_string()
                && earlier.breached.is_some() == self.has_breached
                && earlier.blocklisted.is_some() == self.has_blocklist,
            complete,
        };
        let can_match = self.is_named() && (complete || !entries.is_empty());
        let changes = can_match.then(|| self.changes(&entries, complete, earlier.revealed));
        self.comparison = Some(Comparison { before, changes });
        self
    }

    fn changes(
        &self,
        earlier: &[&Recorded],
        complete: bool,
        was_revealed: bool,
    ) -> (Vec<Option<Change>>, Vec<Missing>) {
        let mut identities = Identities::default();
        let numbers: Vec<_> = earlier.iter().map(|it| identities.insert(it.names())).collect();
        let mut cases = vec![Case::default(); identities.len()];
        for (entry, &number) in earlier.iter().zip(&numbers) {
            let case = &mut cases[number];
            case.was_weak += u32::from(entry.is_weak());
            case.was_not_weak += u32::from(!entry.is_weak());
            case.namesakes = entry.namesakes;
            case.is_partly_hidden = is_partly_hidden(entry.names());
            let is_checked = entry.is_guessable()
                || entry.breached == Some(true) && self.has_breached
                || entry.blocklisted == Some(true) && self.has_blocklist;
            case.unchecked |= entry.is_weak() && !is_checked;
        }
        let entries = || self.texts.raw_names().zip(&self.records);
        for (names, record) in entries() {
            for number in identities.find(names) {
                cases[number].found += 1;
                cases[number].found_weak += u32::from(record.rating.is_weak());
            }
        }

        let is_gone =
            |&(entry, &number): &(&&Recorded, &usize)| entry.is_weak() && cases[number].found == 0;
        let mut gone: Vec<_> =
            earlier.iter().zip(&numbers).filter(is_gone).map(|it| Some(*it.0)).collect();
        // A user at a host is the same account under a new title. That shows it to be still weak,
        // but not to be fixed: the title may have been all that set two accounts apart.
        let login = |[_, user, host]: [&str; 3]| {
            (!user.is_empty() && !host.is_empty()).then(|| [user, host].map(str::to_lowercase))
        };
        let logins = gone.iter().flatten().zip(0_usize..);
        let mut logins: HashMap<_, _> =
            logins.filter_map(|(it, place)| Some((login(it.names())?, place))).collect();
        let changes = entries().map(|(names, record)| {
            let is_weak = record.rating.is_weak();
            match identities.find(names).into_iter().min_by_key(|&it| cases[it].found) {
                Some(number) => cases[number].change(is_weak, complete),
                None if !is_weak => None,
                None => Some(match login(names).and_then(|login| logins.remove(&login)) {
                    Some(place) => {
                        gone[place] = None;
                        Change::StillWeak
                    }
                    None if complete => Change::NewlyWeak,
                    None => Change::Unknown,
                }),
            }
        });
        let changes = changes.collect();
        (changes, gone.into_iter().flatten().map(|it| self.missing(it, was_revealed)).collect())
    }

    fn missing(&self, entry: &Recorded, was_revealed: bool) -> Missing {
        let [title, user, site] = entry.names().map(|name| match self.disclosure {
            // Such a report's names were never masked, and may hold passwords that are gone now.
            Disclosure::Names if was_revealed && !name.is_empty() => HIDDEN.to_owned(),
            _ => self.texts.mask(name).into_owned(),
        });
        Missing { title, user, site, count: entry.count }
    }

    /// The comparison, with up to this many entries of each kind.
    pub(crate) fn progress(&self, limit: usize) -> Option<Progress<'_>> {
        let Comparison { before, changes } = self.comparison.as_ref()?;
        let limit = if self.disclosure == Disclosure::Figures { 0 } else { limit };
        let changes = changes.as_ref().map(|(changes, missing)| {
            let changed = |kind| {
                let entries = || (0..changes.len()).filter(move |&it| changes[it] == Some(kind));
                Changed {
                    accounts: entries().map(|entry| self.records[entry].count).sum(),
                    entries: entries().count() as u64,
                    first_entries: entries().take(limit).map(|entry| self.entry(entry)).collect(),
                }
            };
            Changes {
                fixed: changed(Change::Fixed),
                newly_weak: changed(Change::NewlyWeak),
                still_weak: changed(Change::StillWeak),
                unknown: changed(Change::Unknown),
                missing: Changed {
                    accounts: missing.iter().map(|it| it.count).fold(0, u64::saturating_add),
                    entries: missing.len() as u64,
                    first_entries: missing.iter().take(limit).collect(),
                },
            }
        });
        Some(Progress { earlier: before, changes })
    }
}

#[derive(Serialize)]
pub(crate) struct Progress<'a> {
    pub earlier: &'a Before,
    #[serde(flatten)]
    pub changes: Option<Changes<'a>>,
}

#[derive(Serialize)]
pub(crate) struct Changes<'a> {
    pub fixed: Changed<Entry<'a>>,
    pub newly_weak: Changed<Entry<'a>>,
    pub still_weak: Changed<Entry<'a>>,
    pub unknown: Changed<Entry<'a>>,
    pub missing: Changed<&'a Missing>,
}

#[derive(Serialize)]
pub(crate) struct Changed<T> {
    pub accounts: u64,
    pub entries: u64,
    pub first_entries: Vec<T>,
}
