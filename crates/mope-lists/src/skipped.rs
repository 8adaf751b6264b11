//! The account of lines that gave no password.

use std::fmt;

/// How many line numbers are kept for each cause.
const NUMBERS_KEPT: usize = 10;

/// Why a line that is not blank gave no password.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It, or its `$HEX[…]`, is not valid in the encoding.
    Undecodable,
    /// It does not fit the file's layout.
    Malformed,
    /// Its password is empty or its count is zero, as in a password manager's notes and cards.
    NoPassword,
}

impl Cause {
    const ALL: [Self; 3] = [Self::Undecodable, Self::Malformed, Self::NoPassword];

    /// A stable name for JSON.
    pub fn code(self) -> &'static str {
        match self {
            Self::Undecodable => "undecodable",
            Self::Malformed => "malformed",
            Self::NoPassword => "no_password",
        }
    }

    fn explanation(self) -> &'static str {
        match self {
            Self::Undecodable => "that did not decode (see --encoding)",
            Self::Malformed => "that did not fit the layout (see --layout)",
            Self::NoPassword => "with no password",
        }
    }
}

/// The lines that gave no password, by cause. It displays as one sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Skipped {
    tallies: [(u64, Vec<u64>); Cause::ALL.len()],
}

impl Skipped {
    pub(crate) fn add(&mut self, cause: Cause, line: u64) {
        let (count, lines) = &mut self.tallies[cause as usize];
        *count += 1;
        if lines.len() < NUMBERS_KEPT {
            lines.push(line);
        }
    }

    /// How many lines were skipped.
    pub fn total(&self) -> u64 {
        self.iter().map(|(_, count, _)| count).sum()
    }

    /// Each cause that occurred, with its count and its first ten line numbers.
    pub fn iter(&self) -> impl Iterator<Item = (Cause, u64, &[u64])> {
        let tallies = Cause::ALL.into_iter().zip(&self.tallies);
        tallies.map(|(cause, (count, lines))| (cause, *count, &lines[..])).filter(|row| row.1 > 0)
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (cause, count, lines)) in self.iter().enumerate() {
            let lead = if index == 0 { "skipped" } else { "; and" };
            let noun = if count == 1 { "line" } else { "lines" };
            let numbers: Vec<_> = lines.iter().map(u64::to_string).collect();
            let more = if count > lines.len() as u64 { ", …" } else { "" };
            let why = cause.explanation();
            write!(f, "{lead} {count} {noun} {why}: {noun} {}{more}", numbers.join(", "))?;
        }
        Ok(())
    }
}
