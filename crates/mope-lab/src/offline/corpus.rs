//! The passwords that a model learns from.

use std::borrow::Cow;
use std::fmt;

use mope_core::alphabet;
use mope_report::text::count;
use rand::Rng;
use rustc_hash::FxHashMap;

use crate::train::{Error, rng};

/// The fewest distinct passwords that a model is trained on.
const MIN_PASSWORDS: usize = 20;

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

    /// The passwords that a model of this length limit can learn from, if there are enough.
    pub fn usable(&self, max_length: usize) -> Result<Cow<'_, Self>, Error> {
        let is_usable = |password: &str| is_usable(password, max_length);
        let usable = match self.iter().all(|(password, _)| is_usable(password)) {
            true => Cow::Borrowed(self),
            false => Cow::Owned(self.filter(is_usable)),
        };
        match usable.len() {
            found @ ..MIN_PASSWORDS => {
                Err(Error::TooFew { what: "distinct passwords", found, needed: MIN_PASSWORDS })
            }
            _ => Ok(usable),
        }
    }

    /// The accounts that `--sample` draws with this seed, and the rest.
    pub fn sample(&self, accounts: u64, seed: u64) -> (Self, Self) {
        self.split(accounts, &mut rng(seed, "sample", 0))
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

/// Whether a model of this length limit can learn and guess a password.
pub(super) fn is_usable(password: &str, max_length: usize) -> bool {
    password.len() <= max_length && alphabet::covers(password.as_bytes())
}

/// How many of a list's lines a model cannot learn from, by cause. It displays as a clause.
pub struct LeftOut {
    lines: u64,
    max_length: usize,
    long: u64,
    non_ascii: u64,
}

impl LeftOut {
    /// Counts among the passwords of some lines.
    pub fn count<'a>(passwords: impl Iterator<Item = &'a str>, max_length: usize) -> Self {
        let mut left_out = Self { lines: 0, max_length, long: 0, non_ascii: 0 };
        for password in passwords {
            left_out.lines += 1;
            match alphabet::covers(password.as_bytes()) {
                true => left_out.long += u64::from(password.len() > max_length),
                false => left_out.non_ascii += 1,
            }
        }
        left_out
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { lines, max_length, long, non_ascii } = *self;
        let [lines, total, long, non_ascii] = [lines, long + non_ascii, long, non_ascii].map(count);
        write!(
            formatter,
            "left out {total} of {lines} lines: {long} longer than {max_length} characters, \
             {non_ascii} not in printable ASCII"
        )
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
