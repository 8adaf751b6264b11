//! Tables of passwords and numbers, as other tools and spreadsheets write them.

use std::path::Path;

use mope_lists::{Layout, Options, Reader, Row, Skipped};

use crate::error::{FileError, InFile};
use crate::input::Input;

/// A header is looked for among this many lines, since titles may stand above it.
pub const PREAMBLE_LINES: usize = 10;
const DELIMITERS: [char; 3] = ['\t', ',', ';'];

/// A file's lines, in which one that cannot be decoded is empty, and the count of those.
pub fn read_lines(path: &Path, input: &Input) -> Result<(Vec<String>, Skipped), FileError> {
    let options = Options { layout: Some(Layout::Literal), column: None, ..input.options.clone() };
    let mut reader = Reader::open(path, &options).in_file(path)?;
    let mut lines = Vec::new();
    while let Some(row) = reader.next_row().in_file(path)? {
        lines.push(match row {
            Row::Entry(entry) => entry.password.to_owned(),
            Row::Blank(_) | Row::Skipped(..) => String::new(),
        });
    }
    Ok((lines, reader.skipped().clone()))
}

/// The lines that hold more than white space, each with its number.
pub fn numbered(lines: &[String]) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(lines.iter().map(String::as_str)).filter(|(_, line)| !line.trim().is_empty())
}

pub fn delimiter_of(line: &str) -> char {
    DELIMITERS.into_iter().find(|&mark| line.contains(mark)).unwrap_or('\t')
}

/// Between tabs a quotation mark is part of a password, unless every field is quoted.
pub fn fields(line: &str, delimiter: char) -> Vec<String> {
    if !line.contains(if delimiter == '\t' { "\"\t\"" } else { "\"" }) {
        return line.split(delimiter).map(str::to_owned).collect();
    }
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).delimiter(delimiter as u8).buffer_capacity(line.len());
    let record = builder.from_reader(line.as_bytes()).into_records().flatten().next();
    record.iter().flatten().map(str::to_owned).collect()
}

/// A heading in the form that is compared: `Guess number` becomes `guess_number`.
pub fn heading(field: &str) -> String {
    field.trim().replace(' ', "_").to_ascii_lowercase()
}

/// A number such as `2.500`, which is 2,500 where points group thousands and 2.5 elsewhere.
#[derive(Debug, thiserror::Error)]
#[error(
    "line {0} has a number like 2.500, which could be 2.5 or 2500; write the numbers without \
     thousands separators, and decimals with other than three places"
)]
pub struct AmbiguousNumber(pub usize);

/// Watches a file's numbers for a point that may group thousands.
///
/// Spreadsheets separate fields by semicolons in the locales that group that way, so there such a
/// number is always ambiguous. Elsewhere any point that must be decimal settles it for the file.
pub struct DecimalPoints {
    delimiter: char,
    first_ambiguous: Option<usize>,
    has_decimal: bool,
}

impl DecimalPoints {
    pub fn new(delimiter: char) -> Self {
        Self { delimiter, first_ambiguous: None, has_decimal: false }
    }

    /// Takes a field that should hold a number.
    pub fn see(&mut self, line: usize, field: &str) {
        let Some((whole, fraction)) = field.trim().trim_start_matches(['-', '+']).split_once('.')
        else {
            return;
        };
        if are_thousands(whole, fraction) {
            self.first_ambiguous.get_or_insert(line);
        } else {
            self.has_decimal = true;
        }
    }

    pub fn finish(self) -> Result<(), AmbiguousNumber> {
        let settled = self.has_decimal && self.delimiter != ';';
        self.first_ambiguous.filter(|_| !settled).map_or(Ok(()), |line| Err(AmbiguousNumber(line)))
    }
}

/// Whether two texts could be what stands before and after a thousands separator.
pub fn are_thousands(before: &str, after: &str) -> bool {
    (1..=3).contains(&before.len())
        && after.len() == 3
        && !before.starts_with('0')
        && before.bytes().chain(after.bytes()).all(|byte| byte.is_ascii_digit())
}
