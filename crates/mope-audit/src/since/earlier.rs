//! The record of its weak entries that an audit's JSON keeps, and reading it back.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use super::identity::Identities;
use crate::summary::Portion;
use crate::{Audit, Disclosure, Error};

/// An entry of a report. It has no field for a password, so a revealed one is never read.
#[derive(Serialize, Deserialize)]
pub(super) struct Recorded<'a> {
    pub line: u64,
    pub title: Cow<'a, str>,
    pub user: Cow<'a, str>,
    pub site: Cow<'a, str>,
    pub count: u64,
    pub score: u8,
    pub breached: Option<bool>,
    pub blocklisted: Option<bool>,
    /// How many entries these names fitted, so that deleting one of two is not taken for a fix.
    pub namesakes: Option<u32>,
}

impl Recorded<'_> {
    pub fn names(&self) -> [&str; 3] {
        [&self.title, &self.user, &self.site]
    }

    pub fn is_weak(&self) -> bool {
        self.is_guessable() || [self.breached, self.blocklisted].contains(&Some(true))
    }

    pub fn is_guessable(&self) -> bool {
        self.score < crate::rating::WEAK_BELOW
    }
}

/// Every weak entry that has a name. It is streamed, since it can be as long as the file.
pub(crate) struct WeakEntries<'a>(pub &'a Audit);

impl Serialize for WeakEntries<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let audit = self.0;
        if audit.disclosure == Disclosure::Figures || !audit.is_named() {
            return out.serialize_none();
        }
        let weak = || {
            let entries = audit.entries().zip(&audit.records);
            entries.filter(|(_, it)| it.is_named && it.rating.is_weak()).map(|(entry, _)| entry)
        };
        let mut identities = Identities::default();
        let numbers: Vec<_> = weak().map(|it| identities.insert(it.names()) as u32).collect();
        let mut namesakes = vec![0; identities.len()];
        for names in audit.texts.raw_names() {
            identities.find(names).into_iter().for_each(|number| namesakes[number] += 1);
        }
        out.collect_seq(weak().zip(numbers).map(|(entry, number)| Recorded {
            line: entry.line,
            title: entry.title.into(),
            user: entry.user.into(),
            site: entry.site.into(),
            count: entry.count,
            score: entry.score,
            breached: entry.breached,
            blocklisted: entry.blocklisted,
            namesakes: Some(namesakes[number as usize]),
        }))
    }
}

#[derive(Deserialize)]
pub(super) struct Sharing {
    pub accounts: u64,
    pub share: f64,
    largest: Vec<SharingGroup>,
}

#[derive(Deserialize)]
struct SharingGroup {
    first_entries: Vec<Recorded<'static>>,
}

/// The JSON of an earlier audit, from any release.
#[derive(Deserialize)]
pub struct Earlier {
    pub(super) model: String,
    pub(super) revealed: bool,
    pub(super) date: Option<String>,
    pub(super) accounts: u64,
    pub(super) weak: Portion,
    pub(super) breached: Option<Portion>,
    pub(super) blocklisted: Option<Portion>,
    pub(super) reuse: Sharing,
    near_reuse: Sharing,
    change_first: Vec<Recorded<'static>>,
    weak_entries: Option<Vec<Recorded<'static>>>,
}

impl Earlier {
    /// Reads the file's bytes. The parser's own message is dropped, since it can quote them.
    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        // This follows a byte-order mark, which PowerShell's `>` writes, to UTF-16 too.
        serde_json::from_str(&encoding_rs::UTF_8.decode(json).0).map_err(|_| Error::NotAReport)
    }

    /// The named entries that it says anything of. A report from before `weak_entries` has only the
    /// first few of each list.
    pub(super) fn entries(&self) -> Vec<&Recorded<'static>> {
        let groups = self.reuse.largest.iter().chain(&self.near_reuse.largest);
        let listed = self.change_first.iter().chain(groups.flat_map(|it| &it.first_entries));
        let mut entries: Vec<_> = match &self.weak_entries {
            Some(entries) => entries.iter().collect(),
            None => BTreeMap::from_iter(listed.map(|it| (it.line, it))).into_values().collect(),
        };
        entries.retain(|entry| entry.names() != [""; 3]);
        entries
    }
}
