//! Which entries share a password, or nearly do.
//!
//! Entries are compared by 64-bit hashes, so passwords need not be kept. Among ten million, two
//! collide in one audit of about 100,000. Sorting twelve-byte keys takes half the memory of a map.

use rayon::slice::ParallelSliceMut;

/// A hash and the entry that has it.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Key {
    pub hash: u64,
    pub entry: u32,
}

/// For each entry, the first entry that it is tied to by a chain of shared hashes: a union-find.
fn leaders(mut keys: Vec<Key>, entries: usize) -> Vec<u32> {
    keys.par_sort_unstable_by_key(|key| key.hash);
    let mut parents: Vec<u32> = (0..entries as u32).collect();
    for pair in keys.windows(2).filter(|pair| { pair[0].hash } == { pair[1].hash }) {
        let (one, other) = (root(&mut parents, pair[0].entry), root(&mut parents, pair[1].entry));
        parents[one.max(other) as usize] = one.min(other);
    }
    // A parent comes before its child, so one pass in order reaches every root.
    for entry in 0..entries {
        parents[entry] = parents[parents[entry] as usize];
    }
    parents
}

fn root(parents: &mut [u32], mut entry: u32) -> u32 {
    while parents[entry as usize] != entry {
        parents[entry as usize] = parents[parents[entry as usize] as usize];
        entry = parents[entry as usize];
    }
    entry
}

/// The entries that are tied to one another.
#[derive(Clone, Copy, Default)]
pub struct Group {
    /// The first entry.
    pub leader: u32,
    /// The sum of the entries' counts.
    pub accounts: u64,
    /// How many different passwords there are.
    pub distinct: u32,
}

/// The groups that a report lists, in the order of their first entries.
pub struct Groups {
    /// Each entry's group, from 1, or 0 for none.
    numbers: Vec<u32>,
    groups: Vec<Group>,
}

impl Groups {
    /// Keeps the groups whose leaders are `wanted`. `weigh` gives an entry's count and whether it
    /// is the first with its password.
    fn new(leaders: Vec<u32>, wanted: &[bool], weigh: impl Fn(usize) -> (u64, bool)) -> Self {
        let (mut numbers, mut groups) = (leaders, Vec::<Group>::new());
        for entry in 0..numbers.len() {
            let leader = numbers[entry] as usize;
            numbers[entry] = if !wanted[leader] {
                0
            } else if leader == entry {
                groups.push(Group { leader: entry as u32, ..Group::default() });
                groups.len() as u32
            } else {
                numbers[leader]
            };
            if let Some(index) = (numbers[entry] as usize).checked_sub(1) {
                let (count, first) = weigh(entry);
                groups[index].accounts = groups[index].accounts.saturating_add(count);
                groups[index].distinct += u32::from(first);
            }
        }
        Self { numbers, groups }
    }

    /// An entry's group and its number.
    pub fn of(&self, entry: usize) -> Option<(u32, Group)> {
        let number = self.numbers[entry];
        Some((number, self.groups[number.checked_sub(1)? as usize]))
    }

    /// The same, unless the group is only the copies of one account.
    pub fn shared_by(&self, entry: usize) -> Option<(u32, Group)> {
        self.of(entry).filter(|(_, group)| group.is_shared())
    }

    /// Those groups, with their numbers.
    pub fn shared(&self) -> impl Iterator<Item = (u32, Group)> {
        (1..).zip(self.groups.iter().copied()).filter(|(_, group)| group.is_shared())
    }

    /// The highest number.
    pub fn len(&self) -> usize {
        self.groups.len()
    }
}

impl Group {
    fn is_shared(self) -> bool {
        self.accounts > 1
    }
}

/// Groups of entries with one password, and families of two or more passwords that are near.
pub struct Reuse {
    pub exact: Groups,
    pub near: Groups,
    /// How many different passwords there are.
    pub distinct: u64,
}

impl Reuse {
    /// `exact` has a key for each entry, and `near` up to three. `count` gives the accounts that an
    /// entry adds, which is none for a second copy.
    pub fn find(exact: Vec<Key>, near: Vec<Key>, count: impl Fn(usize) -> u64) -> Self {
        let entries = exact.len();
        let (exact, near) = (leaders(exact, entries), leaders(near, entries));
        let first: Vec<_> = (0..entries).map(|entry| exact[entry] as usize == entry).collect();
        let (mut shared, mut varied) = (vec![false; entries], vec![false; entries]);
        for entry in 0..entries {
            shared[exact[entry] as usize] |= !first[entry] || count(entry) > 1;
            varied[near[entry] as usize] |= first[entry] && near[entry] as usize != entry;
        }
        let weigh = |entry| (count(entry), first[entry]);
        Self {
            exact: Groups::new(exact, &shared, weigh),
            near: Groups::new(near, &varied, weigh),
            distinct: first.iter().filter(|&&first| first).count() as u64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_shared_hashes_has_one_leader() {
        let keys = [(7, 0), (5, 1), (9, 2), (8, 3), (9, 3), (8, 4), (5, 4), (6, 5)];
        let keys = keys.map(|(hash, entry)| Key { hash, entry });
        assert_eq!(leaders(keys.into(), 6), [0, 1, 1, 1, 1, 5]);
    }
}
