//! Hiding the stretches of a name that are a password of any entry, or a credential.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::credentials;

/// What a report shows in place of a secret.
pub const HIDDEN: &str = "[hidden]";
/// The most bytes of a name that are shown, which bounds the search.
const LONGEST_NAME: usize = 1024;
/// A shorter password is hidden only where it stands alone. Hiding every `a` would spell it out.
const SHORTEST_INSIDE_A_WORD: usize = 4;
/// The bytes by which passwords are indexed.
const PREFIX: usize = 6;

/// Every password of a file, indexed for finding them inside names.
///
/// An Aho-Corasick automaton would take ten times the memory for a million passwords. This looks up
/// each place of a name once, to learn which lengths are worth trying there.
#[derive(Default)]
pub struct Masker<'a> {
    passwords: FxHashSet<Cow<'a, str>>,
    /// For each prefix in lower case, a bit for each length. Bit 0 stands for [`Self::long`].
    lengths: FxHashMap<[u8; PREFIX], u64>,
    /// A bit for each length that is shorter than a prefix.
    short: u64,
    /// The lengths that have no bit.
    long: FxHashSet<usize>,
}

impl<'a> FromIterator<&'a str> for Masker<'a> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(passwords: I) -> Self {
        let mut masker = Self::default();
        for password in passwords.into_iter().map(str::trim).filter(|it| !it.is_empty()) {
            let length = password.len();
            let bits = match prefix(password.as_bytes()) {
                Some(prefix) => masker.lengths.entry(prefix).or_default(),
                None => &mut masker.short,
            };
            *bits |= if length < 64 { 1 << length } else { 1 };
            masker.long.extend((length >= 64).then_some(length));
            masker.passwords.insert(key(password));
        }
        masker
    }
}

fn prefix(text: &[u8]) -> Option<[u8; PREFIX]> {
    text.first_chunk().map(|bytes: &[u8; PREFIX]| bytes.map(|byte| byte.to_ascii_lowercase()))
}

/// `TULIP42` gives `tulip42` away, so case is ignored. But a password of letters alone keeps its
/// case: beside the password `netflix`, `Netflix` is still just the entry's name.
fn key(text: &str) -> Cow<'_, str> {
    let folds =
        text.bytes().any(|it| it.is_ascii_uppercase()) && !text.chars().all(char::is_alphabetic);
    if folds { text.to_ascii_lowercase().into() } else { text.into() }
}

impl Masker<'_> {
    /// The name with [`HIDDEN`] in place of each secret.
    pub fn mask<'n>(&self, name: &'n str) -> Cow<'n, str> {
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
        let indexed = prefix(&name.as_bytes()[start..]).and_then(|it| self.lengths.get(&it));
        let mut bits = self.short | indexed.copied().unwrap_or(0);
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
