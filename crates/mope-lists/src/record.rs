//! Parsing CSV, a line at a time because a quoted field can span lines.

use csv_core::ReadRecordResult;

use crate::text::Lines;
use crate::{Error, MAX_LINE_BYTES};

/// The fields of one row of a table.
#[derive(Clone, Default, Hash)]
pub struct Record {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// The length of its text in the file, without the final line end.
    source_bytes: usize,
}

impl Record {
    /// The number of fields.
    pub fn width(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> Option<&[u8]> {
        let end = *self.ends.get(index)?;
        Some(&self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }

    pub fn fields(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.width()).filter_map(|index| self.get(index))
    }

    /// Whether this field holds more than spaces.
    pub fn has(&self, index: usize) -> bool {
        self.get(index).is_some_and(|field| !field.trim_ascii().is_empty())
    }

    /// How many fields hold more than spaces.
    pub fn filled(&self) -> usize {
        (0..self.width()).filter(|&index| self.has(index)).count()
    }

    pub fn is_blank(&self) -> bool {
        self.bytes.trim_ascii().is_empty()
    }

    /// Whether there is a space after each delimiter, as in a header typed `name, password`.
    pub fn is_spaced(&self) -> bool {
        let mut later = self.fields().skip(1).filter(|field| !field.is_empty()).peekable();
        later.peek().is_some() && later.all(|field| field.starts_with(b" "))
    }

    /// Whether every field was in quotes, so that no delimiter inside one can have split it.
    pub fn is_fully_quoted(&self) -> bool {
        let doubled_quotes = memchr::memchr_iter(b'"', &self.bytes).count();
        self.source_bytes + 1 == self.bytes.len() + doubled_quotes + 3 * self.width()
    }
}

impl<T: AsRef<[u8]>> FromIterator<T> for Record {
    fn from_iter<I: IntoIterator<Item = T>>(fields: I) -> Self {
        let mut record = Self::default();
        for field in fields {
            record.bytes.extend_from_slice(field.as_ref());
            record.ends.push(record.bytes.len());
        }
        record
    }
}

/// How a table's fields are written.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub delimiter: u8,
    /// Inside quotes, this makes the next byte plain text.
    pub escape: Option<u8>,
    /// Whether a space after the delimiter belongs to it, and not to the field.
    pub spaced: bool,
}

impl Dialect {
    pub fn of(delimiter: u8) -> Self {
        Self { delimiter, escape: None, spaced: false }
    }
}

/// Turns lines into records.
pub struct Parser {
    csv: csv_core::Reader,
    dialect: Dialect,
    /// The record last parsed.
    pub record: Record,
}

impl Parser {
    pub fn new(dialect: Dialect) -> Self {
        // Lines arrive without their endings, so a CR that is left belongs to a field.
        let csv = csv_core::ReaderBuilder::new()
            .delimiter(dialect.delimiter)
            .escape(dialect.escape)
            .terminator(csv_core::Terminator::Any(b'\n'))
            .build();
        Self { csv, dialect, record: Record::default() }
    }

    /// Reads the next record and returns the line that it starts on.
    pub fn read(&mut self, lines: &mut Lines) -> Result<Option<u64>, Error> {
        let Some(span) = lines.advance()? else { return Ok(None) };
        let first = lines.number();
        let mut ended = self.start(lines.get(span));
        while !ended {
            if self.record.source_bytes > MAX_LINE_BYTES {
                return Err(Error::LineTooLong(first));
            }
            let line = lines.advance()?.map(|span| lines.get(span));
            ended = line.and_then(|line| self.resume(line)).ok_or(Error::BadQuote(first))?;
        }
        Ok(Some(first))
    }

    /// Starts a record with this line, and says whether it ended there.
    pub fn start(&mut self, line: &[u8]) -> bool {
        self.csv.reset();
        self.record.bytes.clear();
        self.record.ends.clear();
        self.record.source_bytes = line.len();
        line.is_empty() || self.feed(line)
    }

    /// Goes on with a quoted field, and says whether the record ended. `None` means that the quote
    /// was never closed.
    pub fn resume(&mut self, line: &[u8]) -> Option<bool> {
        // An unclosed quote runs on to the next quote, swallowing the entries between. The
        // parser forgives that, but it shows: text follows the quote that ends the field.
        let mut pieces = line.split(|&byte| byte == b'"').skip(1).step_by(2);
        let after_quote = pieces.find(|piece| !piece.is_empty());
        let escaped = self.dialect.escape.is_some_and(|escape| line.contains(&escape));
        if !escaped && after_quote.is_some_and(|piece| piece[0] != self.dialect.delimiter) {
            return None;
        }
        self.record.source_bytes += 1 + line.len();
        Some(self.feed(line))
    }

    fn feed(&mut self, line: &[u8]) -> bool {
        let Dialect { delimiter, spaced, .. } = self.dialect;
        if spaced {
            let mut starts_field = false;
            for piece in line.split_inclusive(|&byte| byte == delimiter) {
                let width = self.record.width();
                self.push(piece.strip_prefix(b" ").filter(|_| starts_field).unwrap_or(piece));
                starts_field = self.record.width() > width;
            }
        } else if self.push(line) {
            return true;
        }
        self.push(b"\n")
    }

    fn push(&mut self, mut input: &[u8]) -> bool {
        let (mut bytes, mut ends) = ([0; 256], [0; 16]);
        // The parser takes empty input for the end of the file.
        while !input.is_empty() {
            let (result, read, written, ended) = self.csv.read_record(input, &mut bytes, &mut ends);
            input = &input[read..];
            self.record.bytes.extend_from_slice(&bytes[..written]);
            self.record.ends.extend_from_slice(&ends[..ended]);
            if result == ReadRecordResult::Record {
                return true;
            }
        }
        false
    }
}
