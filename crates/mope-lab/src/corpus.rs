//! The passwords that a model learns from.

use rand::Rng;
use rustc_hash::FxHashMap;

/// Distinct passwords in byte order, each with its number of accounts.
///
/// There is no `Debug`, so that a password cannot reach a log.
#[derive(Clone, Default, Hash)]
pub struct Corpus {
    entries: Vec<(Box<str>, u64)>,
}

impl<S: Into<Box<str>>> FromIterator<(S, u64)> for Corpus {
    /// Adds up the counts of equal passwords.
    fn from_iter<I: IntoIterator<Item = (S, u64)>>(passwords: I) -> Self {
        let mut counts = FxHashMap::<Box<str>, u64>::default();
        for (password, count) in passwords.into_iter().filter(|(_, count)| *count > 0) {
            let total = counts.entry(password.into()).or_default();
            *total = total.saturating_add(count);
        }
        let mut entries: Vec<_> = counts.into_iter().collect();
        entries.sort_unstable();
        Self { entries }
    }
}

impl Corpus {
    /// The number of distinct passwords.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there is no password.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The sum of the counts.
    pub fn accounts(&self) -> u64 {
        self.iter().fold(0, |sum, (_, count)| sum.saturating_add(count))
    }

    /// Each password with its count, in byte order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, u64)> + Clone {
        self.entries.iter().map(|(password, count)| (&**password, *count))
    }

    /// The password and count at this place in byte order.
    pub fn get(&self, index: usize) -> (&str, u64) {
        (&self.entries[index].0, self.entries[index].1)
    }

    /// How many accounts have this password.
    pub fn count(&self, password: &str) -> u64 {
        let found = self.entries.binary_search_by(|(entry, _)| (**entry).cmp(password));
        found.map_or(0, |index| self.entries[index].1)
    }

    /// The passwords that pass a test.
    #[must_use]
    pub fn filter(&self, keep: impl Fn(&str) -> bool) -> Self {
        Self {
            entries: self.entries.iter().filter(|(password, _)| keep(password)).cloned().collect(),
        }
    }

    /// Draws `accounts` accounts without replacement, and returns them and the rest.
    pub fn split(&self, accounts: u64, rng: &mut impl Rng) -> (Self, Self) {
        let total = self.accounts();
        let wanted = accounts.min(total);
        // Drawing the smaller side keeps the work small when counts run into the billions.
        let smaller = wanted.min(total - wanted);
        let mut drawn = rand::seq::index::sample(rng, total as usize, smaller as usize).into_vec();
        drawn.sort_unstable();
        let (mut few, mut many) = (Self::default(), Self::default());
        let (mut rest, mut passed) = (&drawn[..], 0_u64);
        for (password, count) in self.iter() {
            passed = passed.saturating_add(count);
            let taken = rest.partition_point(|&account| (account as u64) < passed);
            rest = &rest[taken..];
            for (side, count) in [(&mut few, taken as u64), (&mut many, count - taken as u64)] {
                if count > 0 {
                    side.entries.push((password.into(), count));
                }
            }
        }
        if smaller == wanted { (few, many) } else { (many, few) }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_split_keeps_every_account() {
        let corpus: Corpus = [("b", 70), ("a", 20), ("b", 5), ("c", 5)].into_iter().collect();
        for wanted in [0, 10, 90, 100, 500] {
            let (drawn, rest) = corpus.split(wanted, &mut rand_pcg::Pcg64Mcg::seed_from_u64(1));
            assert_eq!(drawn.accounts(), wanted.min(100));
            for (password, count) in [("a", 20), ("b", 75), ("c", 5)] {
                assert_eq!(drawn.count(password) + rest.count(password), count);
            }
        }
    }
}
