//! CSV records, and the meaning of their columns.

use csv_core::ReadRecordResult;

use crate::text::Lines;
use crate::{Error, MAX_LINE_BYTES};

pub const DELIMITERS: [u8; 4] = *b",;\t|";

// Column names, best first, without case, spaces or punctuation.
const PASSWORD: &[&str] = &["password", "loginpassword"];
const TITLE: &[&str] = &["title", "name", "account"];
const USER: &[&str] =
    &["username", "loginusername", "loginname", "user", "login", "samaccountname", "email"];
const SITE: &[&str] = &["url", "loginuri", "website", "site", "uri", "hostname"];
const COUNT: &[&str] = &["count", "frequency", "occurrences"];
const OTHER: &[&str] = &["notes", "note", "comments", "group", "folder", "id"];

/// How a table's fields are written.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    /// Inside quotes, this makes the next byte plain text.
    pub escape: Option<u8>,
    /// Whether a space after the delimiter belongs to it, and not to the field.
    pub spaced: bool,
}

/// One record, which is fed a line at a time because a quoted field can span lines.
pub struct Record {
    parser: csv_core::Reader,
    dialect: Dialect,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// How much of `bytes` and of `ends` is in use.
    used: (usize, usize),
}

impl Record {
    pub fn new(delimiter: u8) -> Self {
        Self::of(Dialect { delimiter, escape: None, spaced: false })
    }

    pub fn of(dialect: Dialect) -> Self {
        // Lines arrive without their endings, so a CR that is left belongs to a field.
        let parser = csv_core::ReaderBuilder::new()
            .delimiter(dialect.delimiter)
            .escape(dialect.escape)
            .terminator(csv_core::Terminator::Any(b'\n'))
            .build();
        Self { parser, dialect, bytes: vec![0; 256], ends: vec![0; 16], used: (0, 0) }
    }

    /// Makes this the record on one line, and says whether it ended there.
    pub fn parse(&mut self, line: &[u8]) -> bool {
        self.parser.reset();
        self.used = (0, 0);
        line.is_empty() || self.feed(line)
    }

    /// Reads the next record and returns the line that it starts on.
    pub fn read(&mut self, lines: &mut Lines) -> Result<Option<u64>, Error> {
        let Some(span) = lines.advance()? else { return Ok(None) };
        let first = lines.number();
        let mut ended = self.parse(lines.get(span));
        while !ended {
            let line = lines.advance()?.map(|span| lines.get(span));
            let line = line.ok_or(Error::BadQuote(first))?;
            if self.used.0 + self.used.1 > MAX_LINE_BYTES {
                return Err(Error::LineTooLong(first));
            }
            ended = self.feed(line);
            // An unclosed quote runs on to the next quote, swallowing the entries between. The
            // parser forgives that, but it shows: text follows the quote that ends the field.
            let mut pieces = line.split(|&byte| byte == b'"').skip(1).step_by(2);
            let after_quote = pieces.find(|piece| !piece.is_empty());
            let escaped = self.dialect.escape.is_some_and(|escape| line.contains(&escape));
            if !escaped && after_quote.is_some_and(|piece| piece[0] != self.dialect.delimiter) {
                return Err(Error::BadQuote(first));
            }
        }
        Ok(Some(first))
    }

    fn feed(&mut self, line: &[u8]) -> bool {
        let Dialect { delimiter, spaced, .. } = self.dialect;
        if spaced {
            let mut starts_field = false;
            for piece in line.split_inclusive(|&byte| byte == delimiter) {
                let width = self.width();
                self.push(piece.strip_prefix(b" ").filter(|_| starts_field).unwrap_or(piece));
                starts_field = self.width() > width;
            }
        } else if self.push(line) {
            return true;
        }
        self.push(b"\n")
    }

    fn push(&mut self, mut input: &[u8]) -> bool {
        // The parser takes empty input for the end of the file.
        while !input.is_empty() {
            let (bytes, ends) = (&mut self.bytes[self.used.0..], &mut self.ends[self.used.1..]);
            let (result, read, written, ended) = self.parser.read_record(input, bytes, ends);
            input = &input[read..];
            self.used = (self.used.0 + written, self.used.1 + ended);
            match result {
                ReadRecordResult::OutputFull => self.bytes.resize(self.bytes.len() * 2, 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(self.ends.len() * 2, 0),
                ReadRecordResult::Record => return true,
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
            }
        }
        false
    }

    /// The number of fields.
    pub fn width(&self) -> usize {
        self.used.1
    }

    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let end = *self.ends[..self.width()].get(index)?;
        Some(&self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }

    pub fn fields(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.width()).filter_map(|index| self.get(index))
    }

    /// Whether there is a space after each delimiter, as in a header typed `name, password`.
    pub fn is_spaced(&self) -> bool {
        self.width() > 1 && self.fields().skip(1).all(|field| field.starts_with(b" "))
    }

    pub fn is_blank(&self) -> bool {
        self.fields().all(|field| field.trim_ascii().is_empty())
    }
}

/// A record read as column names.
pub struct Header(Vec<String>);

impl Header {
    pub fn new(record: &Record) -> Self {
        Self(record.fields().map(|field| simplify(&String::from_utf8_lossy(field))).collect())
    }

    /// The places of the column with this name, or else of those with a password's usual names.
    pub fn password_columns(&self, name: Option<&str>) -> Vec<usize> {
        let name = name.map(simplify);
        let wanted = |found: &String| match &name {
            Some(name) => name == found,
            None => PASSWORD.contains(&found.as_str()),
        };
        (0..self.0.len()).filter(|&index| wanted(&self.0[index])).collect()
    }

    /// How many columns have a name that exports use for something other than the password.
    pub fn familiar_names(&self) -> usize {
        let names = [TITLE, USER, SITE, COUNT, OTHER].concat();
        self.0.iter().filter(|name| names.contains(&name.as_str())).count()
    }

    pub fn is_keepass(&self) -> bool {
        self.0 == ["account", "loginname", "password", "website", "comments"]
    }

    pub fn columns(&self, password: usize) -> Columns {
        let find = |names: &[&str]| {
            let places = names.iter().map(|name| self.0.iter().position(|found| found == name));
            places.flatten().find(|&place| place != password)
        };
        let details = [find(TITLE), find(USER), find(SITE)];
        Columns { width: self.0.len(), password, details, count: find(COUNT) }
    }
}

fn simplify(name: &str) -> String {
    name.to_lowercase().replace([' ', '\t', '\u{a0}', '\u{feff}', '_', '-', ':', '"'], "")
}

/// Where a table keeps what.
#[derive(Clone, Copy)]
pub struct Columns {
    pub width: usize,
    pub password: usize,
    /// Title, user name and site.
    pub details: [Option<usize>; 3],
    pub count: Option<usize>,
}
