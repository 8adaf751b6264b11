//! What to change: the entries with one password as one finding, the most harmful first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Audit, Disclosure, Entry, Priority};

/// How many of a group's nameless entries are listed. They differ only in their lines.
const NAMELESS_MEMBERS: usize = 6;

/// One password that should be changed, or all the logins that have none.
#[derive(Serialize)]
pub(crate) struct Finding<'a> {
    pub priority: Priority,
    pub accounts: u64,
    pub entries: u64,
    /// The accounts for which it is weak. Their own details can make it so for only some.
    pub weak_accounts: u64,
    pub members: Vec<Entry<'a>>,
    /// The member that is worst off.
    #[serde(skip)]
    pub worst: Entry<'a>,
    /// Why the policy file refuses that one.
    #[serde(skip)]
    pub refusals: Vec<usize>,
}

#[derive(Serialize)]
pub(crate) struct Findings<'a> {
    pub total: u64,
    pub listed: Vec<Finding<'a>>,
}

/// The smaller, the more harmful. A login with no password is open already. Passwords of one priority
/// are about as likely to fall, so the harm is the number of accounts that one opens; how it would
/// fall only breaks ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Harm {
    priority: Priority,
    blank: Reverse<bool>,
    accounts: Reverse<u64>,
    listed: Reverse<bool>,
    tenths: u32,
    entry: u32,
}

/// What the members of a finding have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Bond {
    Blank,
    Password(u32),
    Alone(u32),
}

impl Audit {
    /// The first `limit` findings, each with up to `members` of its entries.
    pub(crate) fn findings(&self, limit: usize, members: usize) -> Findings<'_> {
        let (total, ranked) = self.rank(limit);
        let finding = |harm: &Harm| Finding {
            priority: harm.priority,
            accounts: harm.accounts.0,
            entries: 0,
            weak_accounts: 0,
            members: Vec::new(),
            worst: self.entry(harm.entry as usize),
            refusals: self.records[harm.entry as usize].rating.verdicts.file_reasons().collect(),
        };
        let mut listed: Vec<_> = ranked.iter().map(finding).collect();
        let places: FxHashMap<_, _> =
            ranked.iter().map(|harm| self.bond(harm.entry as usize)).zip(0_usize..).collect();
        for (entry, record) in self.records.iter().enumerate() {
            let Some(&place) = places.get(&self.bond(entry)) else { continue };
            let finding = &mut listed[place];
            finding.entries += 1;
            finding.weak_accounts += if record.rating.is_weak() { record.accounts() } else { 0 };
            self.list_member(entry, &mut finding.members, members);
        }
        Findings { total, listed }
    }

    /// Adds an entry to the members that a report lists of a group, if there is room for it.
    pub(crate) fn list_member<'a>(
        &'a self,
        entry: usize,
        members: &mut Vec<Entry<'a>>,
        room: usize,
    ) {
        let room = if self.records[entry].is_named { room } else { room.min(NAMELESS_MEMBERS) };
        if members.len() < room && self.disclosure != Disclosure::Figures {
            members.push(self.entry(entry));
        }
    }

    fn bond(&self, entry: usize) -> Bond {
        match self.reuse.exact.of(entry) {
            _ if self.records[entry].rating.blank => Bond::Blank,
            Some((number, _)) => Bond::Password(number),
            None => Bond::Alone(entry as u32),
        }
    }

    fn harm(&self, entry: usize) -> Option<Harm> {
        let rating = self.records[entry].rating;
        Some(Harm {
            priority: self.priority(entry)?,
            blank: Reverse(rating.blank),
            accounts: Reverse(if rating.blank { self.tally.blank } else { self.sharing(entry) }),
            listed: Reverse(rating.is_listed()),
            tenths: rating.tenths(),
            entry: entry as u32,
        })
    }

    /// The number of findings, and the worst member of each of the first `limit`, which a bounded
    /// heap selects.
    fn rank(&self, limit: usize) -> (u64, Vec<Harm>) {
        let (mut total, mut first) = (0, BinaryHeap::new());
        let mut offer = |harm: Harm| {
            total += 1;
            if first.len() < limit {
                first.push(harm);
            } else if let Some(mut last) = first.peek_mut().filter(|last| harm < **last) {
                *last = harm;
            }
        };
        // Groups are numbered from 1, which leaves the first place for the blank logins.
        let mut worst = vec![None::<u32>; self.reuse.exact.len() + 1];
        for (entry, harm) in (0..self.records.len()).filter_map(|it| Some((it, self.harm(it)?))) {
            let worst = match self.bond(entry) {
                Bond::Blank => &mut worst[0],
                Bond::Password(number) => &mut worst[number as usize],
                Bond::Alone(_) => {
                    offer(harm);
                    continue;
                }
            };
            if worst.is_none_or(|other| Some(harm) < self.harm(other as usize)) {
                *worst = Some(harm.entry);
            }
        }
        worst.into_iter().filter_map(|entry| self.harm(entry? as usize)).for_each(&mut offer);
        (total, first.into_sorted_vec())
    }
}

impl<'a> Findings<'a> {
    /// The first entries of the first findings. Nameless lines with one password would all read the
    /// same, so only the first of them is there.
    pub fn first_entries(&self, limit: usize) -> Vec<Entry<'a>> {
        let members = self.listed.iter().flat_map(|finding| finding.members.iter().enumerate());
        let told_apart = members.filter(|&(place, it)| place == 0 || it.blank || it.is_named());
        told_apart.map(|(_, it)| *it).filter(|it| it.priority.is_some()).take(limit).collect()
    }
}
