//! Reads a table of passwords with their reference strengths and other meters' ratings.

use std::path::Path;

use super::Ratings;
use crate::error::{FileError, InFile};
use crate::eval::delimited::{
    self, AmbiguousNumber, DecimalPoints, PREAMBLE_LINES, delimiter_of, fields, heading,
};
use crate::input::Input;

/// What ends the heading of another meter's guess numbers, and of its scores.
const GUESSES_SUFFIXES: [&str; 2] = ["_guess_number", "_guesses"];
const SCORE_SUFFIX: &str = "_score";
const SCORES: [u8; 5] = [0, 1, 2, 3, 4];

/// A reference file, a column at a time. There is no `Debug`, so that a password cannot reach a
/// log.
#[derive(Default)]
pub struct Reference {
    pub passwords: Vec<String>,
    /// Guess numbers; or, if negative, values that only put the passwords in order.
    pub strengths: Vec<f64>,
    pub weights: Vec<f64>,
    pub others: Vec<Ratings>,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("found no header with the columns password, strength and weight")]
    NoHeader,
    #[error("the header on line {0} names a column twice; rename or remove one")]
    RepeatedHeading(usize),
    #[error("the column {0}_score needs a column {0}_guess_number beside it")]
    ScoreAlone(String),
    #[error("the file has no passwords")]
    Empty,
    #[error(
        "line {line} has {found} fields but the header has {expected}; put quotes around a password \
         that holds the delimiter, and write numbers without thousands separators"
    )]
    Width { line: usize, found: usize, expected: usize },
    #[error("line {0}: the password is empty or holds a NUL; mend or remove the line")]
    NoPassword(usize),
    #[error("line {line}: {column} must be {wanted}")]
    Value { line: usize, column: String, wanted: &'static str },
    #[error(
        "line {0}: strengths must be all guess numbers or all negative; write the word never for a password \
         that was not guessed"
    )]
    MixedSigns(usize),
    #[error(transparent)]
    Ambiguous(#[from] AmbiguousNumber),
}

pub fn read(path: &Path, input: &Input) -> Result<Reference, FileError> {
    let (lines, skipped) = delimited::read_lines(path, input)?;
    // Leaving a row out would change the figures, which are meant for comparing between runs.
    if skipped.total() > 0 {
        let remedy =
            "every line of a reference file must be read, so save it as UTF-8 or pass --encoding";
        return Err(FileError::new(path, format!("{skipped}; {remedy}")));
    }
    parse(&lines).in_file(path)
}

/// Where each column is.
struct Header {
    headings: Vec<String>,
    delimiter: char,
    password: usize,
    strength: usize,
    weight: usize,
}

/// Another meter's columns.
struct MeterColumns<'a> {
    name: &'a str,
    guesses: usize,
    scores: Option<usize>,
}

impl Header {
    fn parse(line: &str) -> Option<Self> {
        let delimiter = delimiter_of(line);
        let headings: Vec<_> = fields(line, delimiter).iter().map(|field| heading(field)).collect();
        let [password, strength, weight] = ["password", "strength", "weight"]
            .map(|name| headings.iter().position(|it| it == name));
        Some(Self {
            headings,
            delimiter,
            password: password?,
            strength: strength?,
            weight: weight?,
        })
    }

    fn repeats_a_heading(&self) -> bool {
        let mut named = self.headings.iter().enumerate().filter(|(_, name)| !name.is_empty());
        named.any(|(column, name)| self.headings[..column].contains(name))
    }

    fn meters(&self) -> Result<Vec<MeterColumns<'_>>, Error> {
        let scored = || self.headings.iter().map(|heading| heading.strip_suffix(SCORE_SUFFIX));
        let mut meters = Vec::new();
        for (column, heading) in self.headings.iter().enumerate() {
            if let Some(name) = GUESSES_SUFFIXES.iter().find_map(|end| heading.strip_suffix(end)) {
                let scores = scored().position(|other| other == Some(name));
                meters.push(MeterColumns { name, guesses: column, scores });
            }
        }
        match scored().flatten().find(|&name| meters.iter().all(|meter| meter.name != name)) {
            Some(name) => Err(Error::ScoreAlone(name.to_owned())),
            None => Ok(meters),
        }
    }

    /// A line's fields. Empty ones at the end, which a spreadsheet may add or drop, do not count.
    fn split(&self, line: usize, text: &str) -> Result<Vec<String>, Error> {
        let width = |fields: &[String]| {
            fields.iter().rposition(|it| !it.trim().is_empty()).map_or(0, |last| last + 1)
        };
        let mut fields = fields(text, self.delimiter);
        let (found, expected) = (width(&fields), width(&self.headings));
        if found > expected {
            return Err(Error::Width { line, found, expected });
        }
        fields.resize(expected, String::new());
        Ok(fields)
    }
}

fn parse(lines: &[String]) -> Result<Reference, Error> {
    let mut rows = delimited::numbered(lines);
    let (line, header) = (rows.by_ref().take(PREAMBLE_LINES))
        .find_map(|(line, text)| Some((line, Header::parse(text)?)))
        .ok_or(Error::NoHeader)?;
    if header.repeats_a_heading() {
        return Err(Error::RepeatedHeading(line));
    }
    let meters = header.meters()?;
    let mut reference = Reference::default();
    for &MeterColumns { name, scores, .. } in &meters {
        let (name, scores) = (name.to_owned(), scores.map(|_| Vec::new()));
        reference.others.push(Ratings { name, guesses: Vec::new(), scores });
    }

    let mut points = DecimalPoints::new(header.delimiter);
    for (line, text) in rows {
        let fields = header.split(line, text)?;
        if fields.iter().all(|field| field.trim().is_empty()) {
            continue;
        }
        let mut number = |column: usize, wanted, valid: fn(&f64) -> bool| {
            let number = parse_number(&fields[column]).filter(valid);
            points.see(line, &fields[column]);
            number.ok_or_else(|| Error::Value {
                line,
                column: header.headings[column].clone(),
                wanted,
            })
        };
        let strength =
            number(header.strength, "a number like 5120 or 5.1e3, or the word never", |it| {
                !it.is_nan()
            })?;
        if reference.strengths.first().is_some_and(|&first| (first < 0.0) != (strength < 0.0)) {
            return Err(Error::MixedSigns(line));
        }
        reference.strengths.push(strength);
        let is_positive = |weight: &f64| weight.is_finite() && *weight > 0.0;
        reference.weights.push(number(header.weight, "a positive number like 5120", is_positive)?);
        for (ratings, &MeterColumns { guesses, scores, .. }) in
            reference.others.iter_mut().zip(&meters)
        {
            let wanted = "a guess number like 5120 or 5.1e3, or the word never";
            ratings.guesses.push(number(guesses, wanted, |&it| it >= 0.0)?);
            if let Some((scores, column)) = ratings.scores.as_mut().zip(scores) {
                let is_score = |score: &f64| SCORES.map(f64::from).contains(score);
                scores.push(number(column, "0, 1, 2, 3 or 4", is_score)? as u8);
            }
        }
        let password = &fields[header.password];
        if password.is_empty() || password.contains('\0') {
            return Err(Error::NoPassword(line));
        }
        reference.passwords.push(password.clone());
    }
    points.finish()?;
    if reference.passwords.is_empty() { Err(Error::Empty) } else { Ok(reference) }
}

/// A word such as `n/a` may mean a missing value, so only `never` stands for infinity.
fn parse_number(field: &str) -> Option<f64> {
    let field = field.trim();
    if field.eq_ignore_ascii_case("never") { Some(f64::INFINITY) } else { field.parse().ok() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Reference, Error> {
        parse(&Vec::from_iter(text.lines().map(str::to_owned)))
    }

    #[test]
    fn every_form_gives_the_same_columns() {
        for text in [
            "password\tstrength\tweight\tz_guess_number\tz_score\n\"a,b \t1.0\t9.0\t2.0\t0.0\n007\tinf\t1\t1e9\t3",
            "A title\n\nZ score;Weight;Password;Strength;Z guesses;\n0;9;\"\"\"a,b \";1;2;\n;;;;;\n3;1;007;never;1E+09",
            "password,strength,weight,z_guesses,z_score,note\n\"\"\"a,b \",1,9,2,0,x\n007,Never,1,1000000000,3",
        ] {
            let Reference { passwords, strengths, weights, others } = parsed(text).unwrap();
            assert_eq!(passwords, ["\"a,b ", "007"], "{text}");
            assert_eq!((strengths, weights), (vec![1.0, f64::INFINITY], vec![9.0, 1.0]));
            let [Ratings { name, guesses, scores }] = &others[..] else { panic!("one meter") };
            assert_eq!((&**name, &guesses[..], scores), ("z", &[2.0, 1e9][..], &Some(vec![0, 3])));
        }
    }

    #[test]
    fn a_file_that_does_not_fit_says_why_without_a_password() {
        for (text, cause) in [
            ("hunter2;1;1", "no header"),
            ("password;strength;weight", "no passwords"),
            ("password;strength;weight;weight\nhunter2;1;1;1", "line 1 names a column twice"),
            ("password;strength;weight;z_score\nhunter2;1;1;1", "needs a column z_guess_number"),
            ("password;strength;weight\nhunter2;2.500;1", "line 2 has a number like 2.500"),
            ("password;strength;weight\nhunter2;hunter3;1", "line 2: strength must be"),
            ("password;strength;weight\nhunter2;n/a;1", "line 2: strength must be"),
            ("password;strength;weight\n;5;1", "line 2: the password is empty"),
            ("password;strength;weight\nhunter2;5", "line 2: weight must be"),
            ("password;strength;weight\nhunter2;5;1\nhunter3;-5;1", "line 3: strengths must be"),
            ("password,strength,weight\nhunter2,2,500,1", "line 2 has 4 fields"),
            ("password;strength;weight;z_guesses;z_score\nhunter2;1;1;1;5", "z_score must be 0,"),
        ] {
            let message = parsed(text).err().unwrap().to_string();
            assert!(message.contains(cause) && !message.contains("hunter"), "{message}");
        }
    }
}
