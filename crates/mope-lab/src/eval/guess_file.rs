//! Reads the guess numbers that another tool gave to a test set.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::delimited::{
    self, AmbiguousNumber, DecimalPoints, PREAMBLE_LINES, are_thousands, delimiter_of, fields,
    heading,
};
use crate::error::{FileError, InFile};
use crate::input::Input;

/// Headings of a column of guess numbers, best first. The last holds logarithms.
const HEADINGS: [&str; 6] = ["guess_number", "guesses", "guess", "strength", "rank", LOGARITHMS];
const LOGARITHMS: &str = "guesses_log10";
/// What tools write for a password that they never guess.
const NEVER: [&str; 7] = ["", "-", "never", "null", "none", "na", "n/a"];
/// The rows that decide which side of a file with no header has the passwords.
const SAMPLED_ROWS: usize = 1_000;
const FORMS: &str = "give password<TAB>number, a number for each entry of the test file, or a \
    table with the headings password and guesses";

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("the file is empty; {FORMS}")]
    Empty,
    #[error("line {0} has no guess number written like 5120, 5.1e3 or -1; {FORMS}")]
    NoNumber(usize),
    #[error(transparent)]
    Ambiguous(#[from] AmbiguousNumber),
    #[error(
        "line {0} has a field too many; write numbers without thousands separators, and put quotes around a password that holds the delimiter"
    )]
    ExtraField(usize),
    #[error("the file has {found} numbers, but the test file has {tested} entries; {FORMS}")]
    WrongCount { found: usize, tested: usize },
}

/// The logarithm of each listed password's guess number, which is infinite if it is never guessed.
pub type Numbers = HashMap<String, f64>;

/// Reads a file. `tested` has the test file's entries in order, for a file of bare numbers.
pub fn read(path: &Path, input: &Input, tested: &[&str]) -> Result<Numbers, FileError> {
    let (lines, skipped) = delimited::read_lines(path, input)?;
    input.report_skipped(path, &skipped);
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
        width: usize,
    },
    NumberOnly,
    NumberLast,
    NumberFirst,
}

fn parse(lines: &[String], tested: &[&str]) -> Result<Numbers, Error> {
    let mut rows = delimited::numbered(lines).peekable();
    // Titles may stand above a header. A line with a number is data, even if its password is
    // "guess".
    let header = (rows.clone().take(PREAMBLE_LINES))
        .map(|(_, line)| fields(line, delimiter_of(line)))
        .take_while(|fields| fields.iter().all(|field| field.trim().parse::<f64>().is_err()))
        .enumerate()
        .find_map(|(above, fields)| Some((above, named_columns(&fields)?)));
    rows.by_ref().take(header.map_or(0, |(above, _)| above)).for_each(drop);
    let first = rows.peek().ok_or(Error::Empty)?.1;
    let delimiter = delimiter_of(first);
    let split = |line| fields(line, delimiter);
    let known: HashSet<_> = tested.iter().copied().collect();
    let columns = match header {
        Some((_, columns)) => {
            rows.next();
            columns
        }
        None if !first.contains(delimiter) => Columns::NumberOnly,
        None => unnamed_columns(rows.clone().take(SAMPLED_ROWS).map(|row| split(row.1)), &known),
    };
    let (mut numbers, mut unlabelled) = (Numbers::new(), Vec::new());
    let mut keep_least = |password: String, log10: f64| {
        numbers.entry(password).and_modify(|least| *least = least.min(log10)).or_insert(log10);
    };
    let mut points = DecimalPoints::new(delimiter);
    for (line, text) in rows {
        let fields = split(text);
        let (password, number) = columns.take(&fields, delimiter).ok_or(Error::NoNumber(line))?;
        let is_tested = password.as_deref().is_some_and(|password| known.contains(password));
        if columns.has_extra_field(&fields, is_tested) {
            return Err(Error::ExtraField(line));
        }
        let logarithms = matches!(columns, Columns::Named { logarithms: true, .. });
        let log10 = guess_log10(number, logarithms).ok_or(Error::NoNumber(line))?;
        if !logarithms {
            points.see(line, number);
        }
        match password {
            Some(password) => keep_least(password, log10),
            None => unlabelled.push(log10),
        }
    }
    points.finish()?;
    if !unlabelled.is_empty() && unlabelled.len() != tested.len() {
        return Err(Error::WrongCount { found: unlabelled.len(), tested: tested.len() });
    }
    for (&password, log10) in tested.iter().zip(unlabelled) {
        keep_least(password.to_owned(), log10);
    }
    Ok(numbers)
}

fn named_columns(header: &[String]) -> Option<Columns> {
    let find = |name: &str| header.iter().position(|field| heading(field) == name);
    let (name, number) = HEADINGS.iter().find_map(|&name| Some((name, find(name)?)))?;
    Some(Columns::Named {
        password: find("password"),
        number,
        logarithms: name == LOGARITHMS,
        width: header.len(),
    })
}

/// Many passwords are numbers too, so the test set tells which side has them.
fn unnamed_columns(rows: impl Iterator<Item = Vec<String>>, tested: &HashSet<&str>) -> Columns {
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
    /// A line's password, if it has one, and the field of its number.
    fn take(self, fields: &[String], delimiter: char) -> Option<(Option<String>, &str)> {
        match (self, fields) {
            (Self::Named { password, number, .. }, _) => {
                let password = match password {
                    Some(column) => Some(fields.get(column)?.clone()),
                    None => None,
                };
                Some((password, fields.get(number)?))
            }
            (Self::NumberOnly, [number]) => Some((None, number)),
            // A spreadsheet's empty third column.
            (Self::NumberLast | Self::NumberFirst, [_, _, last]) if last.is_empty() => {
                self.take(&fields[..2], delimiter)
            }
            (Self::NumberLast, [password @ .., number])
            | (Self::NumberFirst, [number, password @ ..])
                if !password.is_empty() =>
            {
                Some((Some(password.join(&delimiter.to_string())), number))
            }
            _ => None,
        }
    }

    /// Whether a line seems split in the wrong place, as `2,500` is between commas.
    fn has_extra_field(self, fields: &[String], is_tested: bool) -> bool {
        match (self, fields) {
            (Self::Named { width, .. }, _) => {
                fields.iter().skip(width).any(|it| !it.trim().is_empty())
            }
            (Self::NumberLast, [_, .., before, after])
            | (Self::NumberFirst, [before, after, _, ..]) => {
                !is_tested && are_thousands(before, after)
            }
            _ => false,
        }
    }
}

/// An empty field, a negative number or a word such as `never` gives infinity. Zero counts as the
/// first guess.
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
            "100.000\n1000.000\n-1",
            "guesses_log10;score\n2.000;0\n3.000;0\nnull;4",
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
            ("guess;100\nhunter2;2.500\n1234;1.5", "line 2 has a number like 2.500"),
            ("password;guesses\n\nhunter2;2.500", "line 3 has a number like 2.500"),
            ("100\n2.500\n7", "line 2 has a number like 2.500"),
            ("guess;100\nhunter2;2,5", "line 2 has no guess number"),
            ("guess,100\nhunter2,2,500", "line 2 has a field too many"),
            ("password,guesses\nhunter2,2,500", "line 2 has a field too many"),
            ("hunter2\nhunter3\nhunter4", "line 1 has no guess number"),
        ] {
            let message = numbers(text).unwrap_err().to_string();
            assert!(message.contains(cause) && !message.contains("hunter"), "{message}");
        }
    }
}
