//! Finding an earlier report's entries in a file, by their names.
//!
//! Which stretches of a name are hidden depends on the file's passwords, and so changes from one
//! audit to the next. A name that was shown is therefore looked up among the names as the file has
//! them, and one with a hidden stretch fits all that start and end as it does.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};

use crate::masking::HIDDEN;

/// A set of identities, numbered from 0. Only their hashes are kept.
#[derive(Default)]
pub struct Identities {
    hasher: RandomState,
    numbers: HashMap<u64, u32>,
    /// The lengths of the start and the end of each partly hidden identity.
    shapes: BTreeSet<(usize, usize)>,
}

/// A title, a user name and a host as one text.
fn join([title, user, host]: [&str; 3]) -> String {
    [title, user, host.trim_start_matches("www.")].join("\0").to_lowercase()
}

pub fn is_partly_hidden(names: [&str; 3]) -> bool {
    names.iter().any(|name| name.contains(HIDDEN))
}

impl Identities {
    /// The number of the identity with these names as a report shows them, which is added if new.
    pub fn insert(&mut self, shown: [&str; 3]) -> usize {
        let text = join(shown);
        let hash = match text.split_once(HIDDEN).zip(text.rsplit_once(HIDDEN)) {
            Some(((start, _), (_, end))) => {
                self.shapes.insert((start.len(), end.len()));
                self.hasher.hash_one((start, end))
            }
            None => self.hasher.hash_one(&*text),
        };
        let next = self.numbers.len() as u32;
        *self.numbers.entry(hash).or_insert(next) as usize
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The identities that fit these names as the file has them, an exact one first.
    pub fn find(&self, names: [&str; 3]) -> Vec<usize> {
        let text = join(names);
        let partial = self.shapes.iter().filter_map(|&(start, end)| {
            let end = text.len().checked_sub(end).filter(|&end| end > start)?;
            Some(self.hasher.hash_one((text.get(..start)?, text.get(end..)?)))
        });
        let hashes = [self.hasher.hash_one(&*text)].into_iter().chain(partial);
        hashes.filter_map(|hash| Some(*self.numbers.get(&hash)? as usize)).collect()
    }
}
