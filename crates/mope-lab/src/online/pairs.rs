//! The password changes that a model learns from.

use std::fmt;

use mope_core::alphabet;
use mope_core::tweak::path::{self, Edit, MAX_EDITS};
use mope_report::text::count;

use crate::train::{Error, fingerprint, rng};

/// The longest old password that a model learns from, or reads whole.
pub const MAX_LENGTH: usize = 32;
/// The fewest distinct pairs that a model is trained on.
const MIN_PAIRS: usize = 20;
/// Where pairs are held out, it is one stem in this many.
const HELD_OUT_OF: u64 = 40;
/// Fewer held-out pairs than this would say little.
const MIN_HELD_OUT: usize = 100;
/// Nothing is held out unless this many times as many pairs remain.
const MIN_TRAINING_RATIO: usize = 4;

/// An old password, the new one, and the path between them.
///
/// There is no `Debug`, so that a password cannot reach a log.
#[derive(Clone, Hash)]
pub struct Pair {
    /// The old password.
    pub old: Box<str>,
    /// The new password.
    pub new: Box<str>,
    /// The canonical shortest path, of one to four edits.
    pub path: Vec<Edit<u8>>,
    /// How often the pair occurs.
    pub count: u32,
}

/// How many pairs a model cannot learn from, by cause. It displays as a clause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LeftOut {
    /// All the pairs, kept or not.
    pub lines: u64,
    /// They are more than four edits apart.
    pub distant: u64,
    /// The password did not change. That guess always comes first, so there is nothing to learn.
    pub identical: u64,
    /// The old password is longer than [`MAX_LENGTH`].
    pub long: u64,
    /// A character is not printable ASCII.
    pub non_ascii: u64,
}

impl fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { lines, distant, identical, long, non_ascii } = *self;
        let total = distant + identical + long + non_ascii;
        let [lines, total, distant, identical, long, non_ascii] =
            [lines, total, distant, identical, long, non_ascii].map(count);
        write!(
            formatter,
            "left out {total} of {lines} pairs: {distant} more than four edits apart, {identical} \
             unchanged, {long} longer than {MAX_LENGTH} characters, {non_ascii} not in printable ASCII"
        )
    }
}

/// Distinct pairs, in order of their old passwords.
#[derive(Clone, Default, Hash)]
pub struct Pairs(Vec<Pair>);

impl Pairs {
    /// The pairs that a model can learn from, and the number of the others.
    pub fn usable(pairs: &[(impl AsRef<str>, impl AsRef<str>)]) -> (Self, LeftOut) {
        let mut all: Vec<_> = pairs.iter().map(|(old, new)| (old.as_ref(), new.as_ref())).collect();
        all.sort_unstable();
        let (mut kept, mut left_out) =
            (Vec::new(), LeftOut { lines: all.len() as u64, ..LeftOut::default() });
        for same in all.chunk_by(PartialEq::eq) {
            let ((old, new), count) = (same[0], same.len() as u32);
            let cause = if old == new {
                &mut left_out.identical
            } else if !alphabet::covers(old.as_bytes()) || !alphabet::covers(new.as_bytes()) {
                &mut left_out.non_ascii
            } else if old.len() > MAX_LENGTH {
                &mut left_out.long
            } else if let Some(path) = path::shortest(old.as_bytes(), new.as_bytes(), MAX_EDITS) {
                kept.push(Pair { old: old.into(), new: new.into(), path, count });
                continue;
            } else {
                &mut left_out.distant
            };
            *cause += u64::from(count);
        }
        (Self(kept), left_out)
    }

    /// The distinct pairs.
    pub fn distinct(&self) -> &[Pair] {
        &self.0
    }

    /// The number of pairs, repeats included.
    pub fn total(&self) -> u64 {
        self.0.iter().map(|pair| u64::from(pair.count)).sum()
    }

    /// Each pair's old password and count, for clustering.
    pub fn old_passwords(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.iter().map(|pair| (&*pair.old, pair.count.into()))
    }

    /// Fails if there are too few to train on.
    pub fn check(&self) -> Result<(), Error> {
        match self.0.len() {
            found @ ..MIN_PAIRS => {
                Err(Error::TooFew { what: "distinct pairs", found, needed: MIN_PAIRS })
            }
            _ => Ok(()),
        }
    }

    /// At most `total` pairs, drawn without replacement.
    #[must_use]
    pub fn sample(&self, total: u64, seed: u64) -> Self {
        let each = self.0.iter().flat_map(|pair| std::iter::repeat_n(pair, pair.count as usize));
        let each: Vec<_> = each.collect();
        let wanted = total.min(each.len() as u64) as usize;
        let drawn = rand::seq::index::sample(&mut rng(seed, "sample", 0), each.len(), wanted);
        Self::usable(&Vec::from_iter(drawn.iter().map(|at| (&each[at].old, &each[at].new)))).0
    }

    /// The pairs in so many groups, by the number that `group` gives each.
    pub fn group(&self, groups: usize, group: impl Fn(&Pair) -> usize) -> Vec<Self> {
        let mut groups = vec![Self::default(); groups];
        self.0.iter().for_each(|pair| groups[group(pair)].0.push(pair.clone()));
        groups
    }

    /// Pairs for validation, if there are enough, and the rest. They share no stem, since a network
    /// that remembers what became of one stem would otherwise seem to have learned something.
    pub(super) fn hold_out(&self, seed: u64) -> (Self, Self) {
        let stem_hash = |pair: &Pair| fingerprint((seed, stem(&pair.old)));
        let (held_out, rest) =
            self.0.iter().cloned().partition(|pair| stem_hash(pair).is_multiple_of(HELD_OUT_OF));
        let (held_out, rest) = (Self(held_out), Self(rest));
        match (MIN_HELD_OUT..rest.0.len() / MIN_TRAINING_RATIO).contains(&held_out.0.len()) {
            true => (held_out, rest),
            false => (Self::default(), self.clone()),
        }
    }
}

/// The longest run of letters in lower case, or the password if it has no letter.
fn stem(password: &str) -> String {
    let runs = password.split(|c: char| !c.is_ascii_alphabetic()).filter(|run| !run.is_empty());
    runs.max_by_key(|run| run.len()).unwrap_or(password).to_ascii_lowercase()
}
