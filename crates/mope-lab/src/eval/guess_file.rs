//! Reads the guess numbers that another tool gave to a test set.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use mope_lists::{Layout, Options, Reader, Row};

use crate::error::{FileError, InFile};
use crate::input::Input;

/// Headings of a column of guess numbers, best first. The last holds logarithms.
const HEADINGS: [&str; 6] = ["guess_number", "guesses", "guess", "strength", "rank", LOGARITHMS];
const LOGARITHMS: &str = "guesses_log10";
const NEVER: [&str; 7] = ["", "-", "never", "null", "none", "na", "n/a"];
const PREAMBLE_LINES: usize = 10;
const FORMS: &str = "give password<TAB>number, a number for each entry of the test file, or a \
    table with the headings password and guesses";

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("the file is empty; {FORMS}")]
    Empty,
    #[error("line {0} has no guess number written like 5120, 5.1e3 or -1; {FORMS}")]
    NoNumber(usize),
    #[error("the file has {found} numbers, but the test file has {tested} entries; {FORMS}")]
    WrongCount { found: usize, tested: usize },
}

/// The logarithm of each listed password's guess number, which is infinite if it is never guessed.
pub type Numbers = HashMap<String, f64>;

/// Reads a file. `tested` has the test file's entries in order, for a file of bare numbers.
pub fn read(path: &Path, input: &Input, tested: &[&str]) -> Result<Numbers, FileError> {
    let options = Options { layout: Some(Layout::Literal), column: None, ..input.options.clone() };
    let mut reader = Reader::open(path, &options).in_file(path)?;
    let mut lines = Vec::new();
    while let Some(row) = reader.next_row().in_file(path)? {
        lines.push(match row {
            Row::Entry(entry) => entry.password.to_owned(),
            Row::Blank(_) | Row::Skipped(..) => String::new(),
        });
    }
    input.report_skipped(path, reader.skipped());
    parse(&lines, tested).in_file(path)
}

/// Where a line's password and number are.
#[derive(Clone, Copy)]
enum Columns {
    /// A header names them; without a password column the lines follow the test file.
    Named {
        password: Option<usize>,
        number: usize,
        logarithms: bool,
    },
    NumberOnly,
    NumberLast,
    NumberFirst,
}

fn parse(lines: &[String], tested: &[&str]) -> Result<Numbers, Error> {
    let mut rows = (1..).zip(lines).filter(|(_, line)| !line.trim().is_empty()).peekable();
    // Titles may stand above a header. A line with a number is data, even if its password is "guess".
    let header = (rows.clone().take(PREAMBLE_LINES))
        .map(|(_, line)| fields(line, delimiter_of(line)))
        .take_while(|fields| fields.iter().all(|field| field.trim().parse::<f64>().is_err()))
        .enumerate()
        .find_map(|(above, fields)| Some((above, named_columns(&fields)?)));
    rows.by_ref().take(header.map_or(0, |(above, _)| above)).for_each(drop);
    let first = rows.peek().ok_or(Error::Empty)?.1;
    let delimiter = delimiter_of(first);
    let split = |line| fields(line, delimiter);
    let columns = match header {
        Some((_, columns)) => {
            rows.next();
            columns
        }
        None if !first.contains(delimiter) => Columns::NumberOnly,
        None => unnamed_columns(rows.clone().take(1000).map(|row| split(row.1)), tested),
    };
    let (mut numbers, mut unlabelled) = (Numbers::new(), Vec::new());
    let mut keep_least = |password: String, log10: f64| {
        numbers.entry(password).and_modify(|least| *least = least.min(log10)).or_insert(log10);
    };
    for (line, text) in rows {
        let Some((password, log10)) = columns.take(&split(text), delimiter) else {
            return Err(Error::NoNumber(line));
        };
        match password {
            Some(password) => keep_least(password, log10),
            None => unlabelled.push(log10),
        }
    }
    if !unlabelled.is_empty() && unlabelled.len() != tested.len() {
        return Err(Error::WrongCount { found: unlabelled.len(), tested: tested.len() });
    }
    for (&password, log10) in tested.iter().zip(unlabelled) {
        keep_least(password.to_owned(), log10);
    }
    Ok(numbers)
}

fn delimiter_of(line: &str) -> char {
    ['\t', ',', ';'].into_iter().find(|&mark| line.contains(mark)).unwrap_or('\t')
}

/// Between tabs a quotation mark is part of a password, unless every field is quoted.
fn fields(line: &str, delimiter: char) -> Vec<String> {
    if !line.contains(if delimiter == '\t' { "\"\t\"" } else { "\"" }) {
        return line.split(delimiter).map(str::to_owned).collect();
    }
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).delimiter(delimiter as u8).buffer_capacity(line.len());
    let record = builder.from_reader(line.as_bytes()).into_records().flatten().next();
    record.iter().flatten().map(str::to_owned).collect()
}

fn named_columns(header: &[String]) -> Option<Columns> {
    let find = |name: &str| {
        header.iter().position(|field| field.trim().replace(' ', "_").eq_ignore_ascii_case(name))
    };
    let (heading, number) = HEADINGS.iter().find_map(|&name| Some((name, find(name)?)))?;
    Some(Columns::Named { password: find("password"), number, logarithms: heading == LOGARITHMS })
}

/// Many passwords are numbers too, so the test set tells which side has them.
fn unnamed_columns(rows: impl Iterator<Item = Vec<String>>, tested: &[&str]) -> Columns {
    let tested: HashSet<_> = tested.iter().copied().collect();
    let evidence = |password: &String, number: &String| {
        i32::from(tested.contains(&**password)) + i32::from(guess_log10(number, false).is_some())
    };
    let for_last: i32 = rows
        .filter(|row| row.len() > 1)
        .map(|row| evidence(&row[0], &row[1]) - evidence(&row[1], &row[0]))
        .sum();
    if for_last >= 0 { Columns::NumberLast } else { Columns::NumberFirst }
}

impl Columns {
    fn take(self, fields: &[String], delimiter: char) -> Option<(Option<String>, f64)> {
        let (password, number, logarithms) = match (self, fields) {
            (Self::Named { password, number, logarithms }, _) => {
                let password = match password {
                    Some(column) => Some(fields.get(column)?.clone()),
                    None => None,
                };
                (password, fields.get(number)?, logarithms)
            }
            (Self::NumberOnly, [number]) => (None, number, false),
            // A spreadsheet's empty third column.
            (Self::NumberLast | Self::NumberFirst, [_, _, last]) if last.is_empty() => {
                return self.take(&fields[..2], delimiter);
            }
            (Self::NumberLast, [password @ .., number])
            | (Self::NumberFirst, [number, password @ ..])
                if !password.is_empty() =>
            {
                (Some(password.join(&delimiter.to_string())), number, false)
            }
            _ => return None,
        };
        Some((password, guess_log10(number, logarithms)?))
    }
}

/// A negative number or a word such as `never` gives infinity. Zero counts as the first guess.
fn guess_log10(field: &str, logarithm: bool) -> Option<f64> {
    let field = field.trim();
    if NEVER.iter().any(|word| field.eq_ignore_ascii_case(word)) {
        return Some(f64::INFINITY);
    }
    let number: f64 = field.parse().ok()?;
    Some(match number {
        0.0.. if logarithm => number,
        0.0.. => number.max(1.0).log10(),
        _ => f64::INFINITY,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TESTED: [&str; 3] = ["guess", "1234", "a,\"b"];

    fn numbers(text: &str) -> Result<[f64; 3], Error> {
        let lines: Vec<_> = text.lines().map(str::to_owned).collect();
        parse(&lines, &TESTED).map(|numbers| TESTED.map(|password| numbers[password]))
    }

    #[test]
    fn every_form_gives_the_same_numbers() {
        for text in [
            "100\n1e3\n-5\n\n",
            "Guesses\n100\n1000\nnever",
            "guess\t100\n1234\t1000\na,\"b\t\nguess\t7000",
            "1000\t1234\n100\tguess\ninf\ta,\"b",
            "guess\t100\t\n \n\"1234\"\t\"1000\"\na,\"b\t-1\t",
            "sep=;\nA title\n\nrank;x\n100;\n1000;\n-1;",
            "guess,100\n1234,1000\n\"a,\"\"b\",-1",
            "id;Password;Guess number\n1;guess;100\n2;1234;1000\n3;\"a,\"\"b\";NA",
            "guesses_log10\tscore\n2\t0\n3\t0\nnull\t4",
        ] {
            assert_eq!(numbers(text).unwrap(), [2.0, 3.0, f64::INFINITY], "{text}");
        }
    }

    #[test]
    fn a_file_that_does_not_fit_says_why_without_a_password() {
        for (text, cause) in [
            ("", "empty"),
            ("100\n1000", "2 numbers, but the test file has 3"),
            ("guess\t100\n\nhunter2\thunter3", "line 3 has no guess number"),
            ("hunter2\nhunter3\nhunter4", "line 1 has no guess number"),
        ] {
            let message = numbers(text).unwrap_err().to_string();
            assert!(message.contains(cause) && !message.contains("hunter"), "{message}");
        }
    }
}
