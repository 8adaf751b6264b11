//! The reader of lists and exports.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::columns::Columns;
use crate::entry::{EntryBuffer, Outcome};
use crate::record::Parser;
use crate::roles::Role;
use crate::text::{self, Lines};
use crate::{Cause, Encoding, Entry, Error, Layout, Options, Purpose, Row, Skipped, detect, line};

/// Gives the entries of a list or an export. Text is streamed in constant memory.
pub struct Reader<'a> {
    rows: Rows<'a>,
    layout: Layout,
    encoding: Encoding,
    purpose: Purpose,
    skipped: Skipped,
    buffer: EntryBuffer,
}

enum Rows<'a> {
    Lines(Lines<'a>),
    Records(Lines<'a>, Box<Parser>, Columns),
    /// A vault or a workbook, which is read whole.
    #[cfg(feature = "vaults")]
    Loaded(std::vec::IntoIter<crate::vault::Loaded>),
}

impl<'a> Reader<'a> {
    /// Opens a file, which may be gzipped.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        Self::new(File::open(&path)?, &options.for_file(path.as_ref()))
    }

    /// Reads a file's bytes, looking ahead to find its layout.
    pub fn new(source: impl Read + Send + 'a, options: &Options) -> Result<Self, Error> {
        let source: text::Source = Box::new(source);
        #[cfg(feature = "vaults")]
        let loaded = |rows: Vec<_>| Self::of(Rows::Loaded(rows.into_iter()), Layout::Csv, options);
        #[cfg(feature = "vaults")]
        let source = match text::peek(source)? {
            (magic, source) if crate::vault::is_binary(&magic) => {
                return crate::vault::read_binary(source, options).map(loaded);
            }
            (_, source) => source,
        };
        let mut lines = Lines::of_file(source, options.encoding)?;
        if matches!(options.layout, None | Some(Layout::Csv)) {
            lines.expect_text()?;
            #[cfg(feature = "vaults")]
            if detect::is_json(lines.head()) {
                options.expect_no_groups()?;
                return crate::vault::read_json(lines).map(loaded);
            }
            detect::expect_lines(lines.head())?;
        }
        let plan = detect::plan(&lines.sample(), options)?;
        for _ in 0..plan.preamble {
            lines.advance()?;
        }
        let rows = match plan.table {
            Some((dialect, columns)) => Rows::Records(lines, Parser::new(dialect).into(), columns),
            None => options.expect_no_groups().map(|()| Rows::Lines(lines))?,
        };
        let mut reader = Self::of(rows, plan.layout, options);
        if let Some(line) = plan.doubtful_header {
            reader.skipped.add(Cause::Header, line);
        }
        Ok(reader)
    }

    /// Reads one literal password a line and never looks ahead, as a pipe needs.
    pub fn literal(source: impl Read + Send + 'a, encoding: Encoding) -> Self {
        let rows = Rows::Lines(Lines::of_stream(Box::new(source), encoding));
        Self::of(rows, Layout::Literal, &Options { encoding, ..Options::default() })
    }

    fn of(rows: Rows<'a>, layout: Layout, options: &Options) -> Self {
        let (skipped, buffer) = Default::default();
        Self { rows, layout, encoding: options.encoding, purpose: options.purpose, skipped, buffer }
    }

    /// The layout that was given or found. Every kind of table or vault counts as CSV.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The lines so far that gave no password. Callers must tell the user of them.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    /// Whether the next line can be had without waiting for the source.
    pub(crate) fn is_ready(&self) -> bool {
        match &self.rows {
            Rows::Lines(lines) | Rows::Records(lines, ..) => lines.is_ready(),
            #[cfg(feature = "vaults")]
            Rows::Loaded(_) => true,
        }
    }

    /// The next password.
    pub fn next_entry(&mut self) -> Result<Option<Entry<'_>>, Error> {
        while let Some((line, outcome)) = self.advance()? {
            if let Ok(Some(count)) = outcome {
                return Ok(Some(self.buffer.entry(line, count)));
            }
        }
        Ok(None)
    }

    /// The next line or record below the header, whether or not it has a password.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Error> {
        Ok(self.advance()?.map(|(line, outcome)| match outcome {
            Ok(Some(count)) => Row::Entry(self.buffer.entry(line, count)),
            Ok(None) => Row::Blank(line),
            Err(cause) => Row::Skipped(line, cause),
        }))
    }

    /// Reads a row into the buffer, and decides what the purpose makes of it.
    fn advance(&mut self) -> Result<Option<(u64, Outcome)>, Error> {
        let Some((line, outcome)) = self.read()? else { return Ok(None) };
        let (buffer, audit) = (&self.buffer, self.purpose == Purpose::Audit);
        let cause = match outcome {
            Ok(Some(_)) if buffer.deleted => Cause::Deleted,
            Ok(Some(0)) => Cause::NoPassword,
            Ok(Some(_)) if buffer.password.is_empty() && !(audit && buffer.is_login) => {
                Cause::NoPassword
            }
            Ok(_) => return Ok(Some((line, outcome))),
            Err(cause) if self.purpose == Purpose::Sample => cause,
            Err(Cause::Undecodable) => return Err(Error::Undecodable(line)),
            Err(Cause::Malformed) => return Err(Error::Malformed(line)),
            Err(Cause::Overwritten) => return Err(Error::Overwritten(line)),
            Err(cause) => cause,
        };
        self.skipped.add(cause, line);
        Ok(Some((line, if audit && cause == Cause::Deleted { outcome } else { Err(cause) })))
    }

    fn read(&mut self) -> Result<Option<(u64, Outcome)>, Error> {
        let buffer = &mut self.buffer;
        Ok(match &mut self.rows {
            Rows::Lines(lines) => lines.advance()?.map(|span| {
                (lines.number(), take_line(lines.get(span), self.layout, self.encoding, buffer))
            }),
            Rows::Records(lines, parser, columns) => match parser.read(lines)? {
                Some(line) => Some((line, columns.read(&parser.record, line, buffer)?)),
                None => None,
            },
            #[cfg(feature = "vaults")]
            Rows::Loaded(rows) => rows.next().map(|row| {
                *buffer = row.buffer;
                (row.line, row.outcome)
            }),
        })
    }
}

fn take_line(text: &[u8], layout: Layout, encoding: Encoding, out: &mut EntryBuffer) -> Outcome {
    let blank = if layout == Layout::Literal { text } else { text.trim_ascii() }.is_empty();
    if blank || layout == Layout::UserPassword && line::is_comment(text) {
        return Ok(None);
    }
    let (count, mut field) = line::split(layout, text).ok_or(Cause::Malformed)?;
    if layout == Layout::UserPassword {
        // The colon is a URL's.
        if field.starts_with(b"//") && field.contains(&b':') {
            return Err(Cause::Malformed);
        }
        let user = str::from_utf8(&text[..text.len() - field.len() - 1]);
        out.describe([(Role::User, user.map_err(|_| Cause::Undecodable)?)]);
        out.identify_by(text);
        // People type `ada: tulip42` far more often than a password starts or ends with a space.
        field = field.trim_ascii();
    }
    out.is_login |= layout == Layout::Potfile;
    match layout {
        Layout::Literal => line::copy(field, &mut out.password)?,
        _ => line::unescape(field, encoding, &mut out.password)?,
    }
    Ok(Some(count))
}
