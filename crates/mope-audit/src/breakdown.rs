//! An audit's figures by department, role or any other column.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use crate::summary::Portion;
use crate::texts::Texts;
use crate::{Audit, Disclosure, Priority};

/// In a report with no names, the figures of a smaller group would be about a known person.
const SMALLEST_ANONYMOUS: u64 = 5;
const MERGED: &str = "(smaller groups)";
const UNLABELLED: &str = "(none)";

struct Label {
    text: String,
    first_line: u64,
    accounts: u64,
    /// Whether it is also an entry's own title, user name or site.
    is_name: bool,
}

/// Each entry's group, as the file is read. `Sales` and `sales` are one.
#[derive(Default)]
pub struct Labels {
    places: HashMap<String, u32>,
    labels: Vec<Label>,
    of_entries: Vec<u32>,
}

impl Labels {
    pub fn push(&mut self, entry: &mope_lists::Entry) {
        let key = entry.group.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
        let place = *self.places.entry(key).or_insert_with(|| {
            let text = entry.group.to_owned();
            self.labels.push(Label { text, first_line: entry.line, accounts: 0, is_name: false });
            self.labels.len() as u32 - 1
        });
        let label = &mut self.labels[place as usize];
        label.accounts += entry.count;
        label.is_name |=
            !entry.group.is_empty() && [entry.title, entry.user, entry.site].contains(&entry.group);
        self.of_entries.push(place);
    }

    /// The groups as a report may show them.
    pub fn finish(self, texts: &Texts, disclosure: Disclosure) -> Grouping {
        let (mut groups, mut merged) = (Vec::new(), None);
        let mut add = |name: String, first_line| {
            groups.push((name, first_line));
            groups.len() as u32 - 1
        };
        let places = self.labels.iter().map(|label| {
            let is_personal = label.is_name || label.accounts < SMALLEST_ANONYMOUS;
            match &*label.text {
                _ if is_personal && disclosure == Disclosure::Figures => {
                    *merged.get_or_insert_with(|| add(MERGED.into(), label.first_line))
                }
                "" => add(UNLABELLED.into(), label.first_line),
                text => add(texts.mask(text).into(), label.first_line),
            }
        });
        let places: Vec<_> = places.collect();
        let of_entries = self.of_entries.into_iter().map(|it| places[it as usize]).collect();
        Grouping { groups, of_entries }
    }
}

pub struct Grouping {
    /// Each one's name, and the line of its first entry.
    groups: Vec<(String, u64)>,
    of_entries: Vec<u32>,
}

impl Grouping {
    pub fn name(&self, entry: usize) -> &str {
        &self.groups[self.of_entries[entry] as usize].0
    }
}

/// One group's figures. The shares are of its own accounts.
#[derive(Serialize)]
pub(crate) struct GroupFigures<'a> {
    pub name: &'a str,
    pub first_line: u64,
    pub accounts: u64,
    pub high: Portion,
    pub weak: Portion,
    pub reused: Portion,
    pub breached: Option<Portion>,
    pub refused: Option<Portion>,
}

impl Audit {
    /// The groups, those with the most accounts of high priority first.
    pub(crate) fn breakdown(&self) -> Option<Vec<GroupFigures<'_>>> {
        let grouping = self.grouping.as_ref()?;
        let mut sums = vec![[0; 6]; grouping.groups.len()];
        for (entry, record) in self.records.iter().enumerate() {
            let counts = [
                true,
                self.priority(entry) == Some(Priority::High),
                record.rating.is_weak(),
                !record.is_copy && self.reuse.exact.shared_by(entry).is_some(),
                record.rating.breached,
                record.rating.verdicts.refused_by_file(),
            ];
            for (sum, counts) in sums[grouping.of_entries[entry] as usize].iter_mut().zip(counts) {
                *sum += if counts { record.count } else { 0 };
            }
        }
        let figures = grouping.groups.iter().zip(sums).map(|((name, first_line), sums)| {
            let [all, high, weak, reused, breached, refused] =
                sums.map(|it| Portion::of(it, sums[0]));
            GroupFigures {
                name,
                first_line: *first_line,
                accounts: all.accounts,
                high,
                weak,
                reused,
                breached: self.has_breached.then_some(breached),
                refused: self.policy.map(|_| refused),
            }
        });
        let mut figures: Vec<_> = figures.collect();
        figures.sort_by_key(|group| Reverse(group.high.accounts));
        Some(figures)
    }
}
