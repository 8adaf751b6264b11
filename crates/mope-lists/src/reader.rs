//! The reader of lists and exports.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::table::{Columns, Record};
use crate::text::Lines;
use crate::{Cause, Encoding, Error, Layout, Options, Skipped, detect, line};

/// A password with what the file says about it. Details that it lacks are empty.
///
/// There is no `Debug`, so that a password cannot reach a log.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Entry<'a> {
    /// The password, which is never empty.
    pub password: &'a str,
    /// How many accounts have it: at least 1.
    pub count: u64,
    /// The line that the entry starts on, from 1.
    pub line: u64,
    /// The entry's name in a password manager.
    pub title: &'a str,
    /// The user name.
    pub user: &'a str,
    /// The site's address.
    pub site: &'a str,
}

/// What a line, or a CSV record, held.
#[derive(Clone, Copy)]
pub enum Row<'a> {
    /// A password.
    Entry(Entry<'a>),
    /// Nothing at all, on this line.
    Blank(u64),
    /// No password, on this line and for this reason.
    Skipped(u64, Cause),
}

impl<'a> Row<'a> {
    /// The line that the row starts on, from 1.
    pub fn line(self) -> u64 {
        match self {
            Self::Entry(Entry { line, .. }) | Self::Blank(line) | Self::Skipped(line, _) => line,
        }
    }

    /// The entry, if the row has one.
    pub fn entry(self) -> Option<Entry<'a>> {
        if let Self::Entry(entry) = self { Some(entry) } else { None }
    }
}

/// Streams the entries of a list or an export in constant memory.
pub struct Reader<'a> {
    lines: Lines<'a>,
    layout: Layout,
    encoding: Encoding,
    table: Option<(Record, Columns)>,
    skipped: Skipped,
    password: String,
    /// Title, user name and site.
    details: [String; 3],
}

/// A line's count once its text is in the reader, `None` if it is blank, or why it was skipped.
type Outcome = Result<Option<u64>, Cause>;

impl<'a> Reader<'a> {
    /// Opens a file, which may be gzipped.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        Self::new(File::open(path)?, options)
    }

    /// Reads a file's bytes, looking ahead to find its layout.
    pub fn new(source: impl Read + Send + 'a, options: &Options) -> Result<Self, Error> {
        let mut lines = Lines::of_file(Box::new(source), options.encoding)?;
        if options.layout.is_none() {
            lines.expect_text()?;
        }
        let plan = detect::plan(&lines.sample(), options)?;
        for _ in 0..plan.preamble {
            lines.advance()?;
        }
        Ok(Self { table: plan.table, ..Self::of_lines(lines, plan.layout, options.encoding) })
    }

    /// Reads one literal password a line and never looks ahead, as a pipe needs.
    pub fn literal(source: impl Read + Send + 'a, encoding: Encoding) -> Self {
        Self::of_lines(Lines::of_stream(Box::new(source), encoding), Layout::Literal, encoding)
    }

    fn of_lines(lines: Lines<'a>, layout: Layout, encoding: Encoding) -> Self {
        let (skipped, password, details) = Default::default();
        Self { lines, layout, encoding, table: None, skipped, password, details }
    }

    /// The layout that was given or found.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The lines so far that gave no password. Callers must tell the user of them.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    /// Whether the next line can be had without waiting for the source.
    pub(crate) fn is_ready(&self) -> bool {
        self.lines.is_ready()
    }

    /// The next password.
    pub fn next_entry(&mut self) -> Result<Option<Entry<'_>>, Error> {
        while let Some((line, outcome)) = self.advance()? {
            if let Ok(Some(count)) = outcome {
                return Ok(Some(self.entry(line, count)));
            }
        }
        Ok(None)
    }

    /// The next line or record below the header, whether or not it has a password.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Error> {
        Ok(self.advance()?.map(|(line, outcome)| match outcome {
            Ok(Some(count)) => Row::Entry(self.entry(line, count)),
            Ok(None) => Row::Blank(line),
            Err(cause) => Row::Skipped(line, cause),
        }))
    }

    fn entry(&self, line: u64, count: u64) -> Entry<'_> {
        let [title, user, site] = &self.details;
        Entry { password: &self.password, count, line, title, user, site }
    }

    fn advance(&mut self) -> Result<Option<(u64, Outcome)>, Error> {
        let (line, outcome) = if let Some((record, columns)) = &mut self.table {
            let Some(line) = record.read(&mut self.lines)? else { return Ok(None) };
            if record.fields().skip(columns.width).any(|field| !field.trim_ascii().is_empty()) {
                let (found, expected) = (record.width(), columns.width);
                return Err(Error::TooManyFields { line, found, expected });
            }
            (line, take_record(record, columns, &mut self.password, &mut self.details))
        } else {
            let Some(span) = self.lines.advance()? else { return Ok(None) };
            let text = self.lines.get(span);
            (self.lines.number(), take_line(text, self.layout, self.encoding, &mut self.password))
        };
        let outcome = match outcome {
            Ok(Some(count)) if count == 0 || self.password.is_empty() => Err(Cause::NoPassword),
            other => other,
        };
        if let Err(cause) = outcome {
            self.skipped.add(cause, line);
        }
        Ok(Some((line, outcome)))
    }
}

fn take_line(text: &[u8], layout: Layout, encoding: Encoding, password: &mut String) -> Outcome {
    let Some((count, field)) = line::split(layout, text).filter(|_| !text.is_empty()) else {
        return if text.trim_ascii().is_empty() { Ok(None) } else { Err(Cause::Malformed) };
    };
    match layout {
        Layout::Literal => line::copy(field, password)?,
        _ => line::unescape(field, encoding, password)?,
    }
    Ok(Some(count))
}

fn take_record(
    record: &Record,
    columns: &Columns,
    password: &mut String,
    details: &mut [String; 3],
) -> Outcome {
    let field = record.get(columns.password);
    // A password of spaces is still a password.
    if record.is_blank() && field.is_none_or(<[u8]>::is_empty) {
        return Ok(None);
    }
    line::copy(field.ok_or(Cause::Malformed)?, password)?;
    for (detail, column) in details.iter_mut().zip(columns.details) {
        let field = column.and_then(|column| record.get(column)).unwrap_or_default();
        line::copy(field.trim_ascii(), detail)?;
    }
    // pandas and R write whole numbers as `68.0`.
    let whole = |field: &[u8]| line::count(field.strip_suffix(b".0").unwrap_or(field));
    let count = columns.count.map(|column| record.get(column).and_then(whole));
    count.unwrap_or(Some(1)).map(Some).ok_or(Cause::Malformed)
}
