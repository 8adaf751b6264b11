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
    /// A spreadsheet has replaced its password with an error or a rounded number.
    Overwritten,
    /// It is in the recycle bin.
    Deleted,
    /// It was taken for the header of a single column, though it could be a password.
    Header,
    /// It is on a sheet that has no password column.
    OtherSheet,
}

impl Cause {
    const ALL: [Self; 7] = [
        Self::Undecodable,
        Self::Malformed,
        Self::NoPassword,
        Self::Overwritten,
        Self::Deleted,
        Self::Header,
        Self::OtherSheet,
    ];

    /// A stable name for JSON.
    pub fn code(self) -> &'static str {
        match self {
            Self::Undecodable => "undecodable",
            Self::Malformed => "malformed",
            Self::NoPassword => "no_password",
            Self::Overwritten => "overwritten",
            Self::Deleted => "deleted",
            Self::Header => "header",
            Self::OtherSheet => "other_sheet",
        }
    }

    fn explanation(self) -> &'static str {
        match self {
            Self::Undecodable => "that did not decode (see --encoding)",
            Self::Malformed => "that did not fit the layout (see --layout)",
            Self::NoPassword => "with no password",
            Self::Overwritten => "whose password a spreadsheet has overwritten",
            Self::Deleted => "in the recycle bin",
            Self::Header => "as a header (see --layout)",
            Self::OtherSheet => "on sheets with no password column",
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
