//! Hiding the stretches of a name that are a password of any entry, or a credential.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::credentials;

/// What a report shows in place of a secret.
pub const HIDDEN: &str = "[hidden]";
/// The most bytes of a name that are shown, which bounds the search.
const LONGEST_NAME: usize = 1024;
/// A shorter password is hidden only where it stands alone. Hiding every `a` would spell it out.
const SHORTEST_INSIDE_A_WORD: usize = 4;
/// The most bytes by which a password is indexed.
const PREFIX: usize = 6;

/// Every password of a file, indexed for finding them inside names.
///
/// An Aho-Corasick automaton of a million passwords would be slow to build. This asks a filter, at
/// each place of a name, which lengths are worth looking up there.
pub struct Masker {
    passwords: FxHashSet<Box<str>>,
    /// At the hash of each password's prefix, the [`bit`] of its length.
    filter: Vec<u32>,
    /// The same for passwords shorter than a prefix. It is asked most, and so is kept small.
    short_filter: Vec<u32>,
    /// The lengths that share bit 0.
    long: FxHashSet<usize>,
}

impl<'a> FromIterator<&'a str> for Masker {
    fn from_iter<I: IntoIterator<Item = &'a str>>(passwords: I) -> Self {
        let passwords = passwords.into_iter().map(str::trim).filter(|it| !it.is_empty());
        let passwords: FxHashSet<Box<str>> = passwords.map(|it| key(it).into()).collect();
        let short = passwords.iter().filter(|it| it.len() < PREFIX).count();
        let [mut filter, mut short_filter] =
            [passwords.len(), short].map(|count| vec![0; (2 * count).next_power_of_two()]);
        let mut long = FxHashSet::default();
        for password in &passwords {
            let hash = password.bytes().take(PREFIX).fold(0, extend_hash);
            let filter = if password.len() < PREFIX { &mut short_filter } else { &mut filter };
            let slot = slot(hash, filter);
            filter[slot] |= bit(password.len());
            long.extend((bit(password.len()) == 1).then_some(password.len()));
        }
        Self { passwords, filter, short_filter, long }
    }
}

fn bit(length: usize) -> u32 {
    if length < u32::BITS as usize { 1 << length } else { 1 }
}

/// Fibonacci hashing, a byte at a time and without case.
fn extend_hash(hash: u64, byte: u8) -> u64 {
    (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn slot(hash: u64, filter: &[u32]) -> usize {
    (hash >> 32) as usize & (filter.len() - 1)
}

/// `TULIP42` gives `tulip42` away, so case is ignored. But a password of letters alone keeps its
/// case: beside the password `netflix`, `Netflix` is still just the entry's name.
fn key(text: &str) -> Cow<'_, str> {
    let folds =
        text.bytes().any(|it| it.is_ascii_uppercase()) && !text.chars().all(char::is_alphabetic);
    if folds { text.to_ascii_lowercase().into() } else { text.into() }
}

impl Masker {
    /// The name with [`HIDDEN`] in place of each secret.
    pub fn mask<'n>(&self, name: &'n str) -> Cow<'n, str> {
        if name.is_empty() {
            return name.into();
        }
        let shown = name.floor_char_boundary(LONGEST_NAME);
        let mut secrets = credentials::find(&name[..name.floor_char_boundary(2 * LONGEST_NAME)]);
        secrets
            .extend(name[..shown].char_indices().filter_map(|(at, _)| self.longest_at(name, at)));
        if secrets.is_empty() && shown == name.len() {
            return name.into();
        }
        secrets.sort_unstable_by_key(|secret| secret.start);
        let (mut masked, mut done) = (String::new(), 0);
        for Range { start, end } in secrets.into_iter().filter(|secret| secret.start < shown) {
            if start > done || masked.is_empty() {
                masked.extend([&name[done..start], HIDDEN]);
            }
            done = done.max(end);
        }
        masked.push_str(name.get(done..shown).unwrap_or_default());
        masked.extend((done.max(shown) < name.len()).then_some('…'));
        masked.into()
    }

    /// The longest password that starts here.
    fn longest_at(&self, name: &str, start: usize) -> Option<Range<usize>> {
        let (mut hash, mut bits) = (0, 0);
        for (length, byte) in (1..=PREFIX).zip(name[start..].bytes()) {
            hash = extend_hash(hash, byte);
            bits |= match length {
                PREFIX => self.filter[slot(hash, &self.filter)],
                _ => self.short_filter[slot(hash, &self.short_filter)] & bit(length),
            };
        }
        if bits == 0 {
            return None;
        }
        let is_password = |&length: &usize| {
            let stands_alone = || {
                !name[..start].ends_with(char::is_alphanumeric)
                    && !name[start + length..].starts_with(char::is_alphanumeric)
            };
            name.get(start..start + length).is_some_and(|text| {
                (length >= SHORTEST_INSIDE_A_WORD || stands_alone())
                    && self.passwords.contains(&*key(text))
            })
        };
        let long = (bits & 1 == 1).then(|| self.long.iter().copied().filter(is_password).max());
        let mut longest_first = std::iter::from_fn(|| {
            let length = bits.checked_ilog2().filter(|&length| length > 0)?;
            bits ^= 1 << length;
            Some(length as usize)
        });
        long.flatten()
            .or_else(|| longest_first.find(is_password))
            .map(|length| start..start + length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_stretch_that_is_a_password_is_hidden() {
        let long = "z9".repeat(50);
        let masker =
            Masker::from_iter(["Netflix123", "netflix", "tulip42", "42nd st ", "abc", "é1", &long]);
        for (name, shown) in [
            ("Netflix", "Netflix"),
            ("netflix.example", "[hidden].example"),
            ("Wi-Fi (TULIP42) upstairs", "Wi-Fi ([hidden]) upstairs"),
            ("my tulip42nd st!", "my [hidden]!"),
            ("abc abcd é1", "[hidden] abcd [hidden]"),
            (&format!("<{long}>"), "<[hidden]>"),
        ] {
            assert_eq!(masker.mask(name), shown);
        }
    }

    #[test]
    fn cutting_a_long_name_leaves_no_part_of_a_password() {
        let start = "x".repeat(LONGEST_NAME - 3);
        let name = format!("{start}tulip42{start}");
        assert_eq!(Masker::from_iter(["tulip42"]).mask(&name), format!("{start}[hidden]…"));
    }
}
