//! Finding a file's layout from its first lines.
//!
//! Reading a structured file as a plain list would rate whole lines, and so call weak passwords
//! strong. So a file is a plain list only when it shows no structure, and one whose structure is
//! not understood is refused. Any single line can be a password, so lines are judged by shares.

mod counts;
mod structure;
pub mod table;

use crate::columns::{Columns, Header};
use crate::record::{Dialect, Parser, Record};
use crate::{Error, Layout, Options, Purpose};

pub use structure::expect_lines;
#[cfg(feature = "vaults")]
pub use structure::is_json;
use table::{Found, Numbered};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// For a single column, in which a spreadsheet may leave any of those unquoted.
const NO_DELIMITER: u8 = 0;
/// How many lines or records that are not blank are weighed.
const SAMPLE_ROWS: usize = 5000;

/// How to read a file.
pub struct Plan {
    pub layout: Layout,
    /// The lines before the first entry.
    pub preamble: usize,
    /// The line that was taken for a header though it could be a password.
    pub doubtful_header: Option<u64>,
    /// For a table, how it is written and what its columns hold.
    pub table: Option<(Dialect, Columns)>,
}

impl From<Layout> for Plan {
    fn from(layout: Layout) -> Self {
        Self { layout, preamble: 0, doubtful_header: None, table: None }
    }
}

pub fn plan(sample: &[&[u8]], options: &Options) -> Result<Plan, Error> {
    let lines = sample.iter().copied().filter(|line| !line.trim_ascii().is_empty());
    let lines: Vec<_> = lines.take(SAMPLE_ROWS).collect();
    match (options.layout, &options.column) {
        (None | Some(Layout::Csv), _) | (Some(Layout::Keeper), None) => {}
        (Some(_), Some(_)) => return Err(Error::ColumnWithoutTable),
        (Some(Layout::UserPassword), None) => {
            structure::expect_pairs(&lines)?;
            return Ok(Layout::UserPassword.into());
        }
        (Some(layout), None) => return Ok(layout.into()),
    }
    let tables = parse(sample);
    match find(sample, &lines, &tables, options) {
        Err(Error::Ambiguous { .. } | Error::NotAList(_) | Error::DoubtfulHeader { .. })
            if options.purpose == Purpose::Words =>
        {
            structure::expect_no_hashes(lines.iter().copied())?;
            Ok(Layout::Plain.into())
        }
        // The header may be one that is known, in another encoding.
        Err(
            error @ (Error::Ambiguous { .. }
            | Error::NoSuchColumn(_)
            | Error::DoubtfulHeader { .. }),
        ) => {
            let undecodable = sample.iter().take(3).position(|it| str::from_utf8(it).is_err());
            Err(undecodable.map_or(error, |index| Error::Undecodable(index as u64 + 1)))
        }
        // A word too many does no harm, and `password` may well head a blocklist.
        Ok(plan) if plan.doubtful_header.is_some() && options.purpose == Purpose::Words => {
            Ok(Plan { preamble: 0, doubtful_header: None, ..plan })
        }
        outcome => outcome,
    }
}

fn find(
    sample: &[&[u8]],
    lines: &[&[u8]],
    tables: &[(u8, Vec<Numbered>)],
    options: &Options,
) -> Result<Plan, Error> {
    let mut doubt = None;
    for (delimiter, records) in tables {
        match table::find(records, options) {
            Ok(Some(found)) => return Ok(table_plan(sample, records, *delimiter, found)),
            Ok(None) => {}
            Err(error) => doubt = doubt.or(Some(error)),
        }
    }
    if let Some(error) = doubt {
        return Err(error);
    }
    table::expect_no_demand(options)?;
    if let Some(layout) = counts::layout(lines)? {
        return Ok(layout.into());
    }
    tables.iter().try_for_each(|(_, records)| table::expect_no_columns(records))?;
    if options.named_as_table
        || share(lines, |it| it.starts_with(b"\"") && it.ends_with(b"\"")) > 0.9
    {
        let records = records(sample, Dialect::of(NO_DELIMITER));
        return Ok(table_plan(sample, &records, NO_DELIMITER, table::single_column(&records)?));
    }
    structure::expect_plain(lines)?;
    structure::expect_no_blocks(sample)?;
    Ok(Layout::Plain.into())
}

/// The sample's records under each delimiter that it holds, the one that splits most of them first.
fn parse(sample: &[&[u8]]) -> Vec<(u8, Vec<Numbered>)> {
    let in_use =
        |delimiter: &u8| *delimiter == b',' || sample.iter().any(|it| it.contains(delimiter));
    let delimiters = DELIMITERS.into_iter().filter(in_use);
    let mut tables: Vec<_> = delimiters.map(|it| (it, records(sample, Dialect::of(it)))).collect();
    let unsplit = |records: &[Numbered]| share(records, |it| it.record.width() == 1);
    tables.sort_by(|one, other| unsplit(&one.1).total_cmp(&unsplit(&other.1)));
    tables
}

/// The records that are not blank. A line that leaves a quote open is a record of one field.
fn records(sample: &[&[u8]], dialect: Dialect) -> Vec<Numbered> {
    let (mut parser, mut records, mut next) = (Parser::new(dialect), Vec::new(), 0);
    while next < sample.len() && records.len() < SAMPLE_ROWS {
        let first = next;
        let mut ended = Some(parser.start(sample[first]));
        next += 1;
        while ended == Some(false) {
            ended = sample.get(next).and_then(|line| parser.resume(line));
            next += 1;
        }
        let record = if ended.is_some() {
            parser.record.clone()
        } else {
            next = first + 1;
            Record::from_iter([sample[first]])
        };
        if !record.is_blank() {
            records.push(Numbered { line: first as u64 + 1, last_line: next as u64, record });
        }
    }
    records
}

fn table_plan(sample: &[&[u8]], records: &[Numbered], delimiter: u8, found: Found) -> Plan {
    let Found { header, columns, doubtful } = found;
    let preamble = header.map_or(0, |header| header.last_line as usize);
    let doubtful_header = header.filter(|_| doubtful).map(|header| header.line);
    // A counted list with a header has no quoting: a password may start with a quote.
    if delimiter == b'\t' && columns.width == Some(2) && columns.count().is_some() {
        let layout = if columns.password == 1 { Layout::Counted } else { Layout::CountLast };
        return Plan { layout, preamble, doubtful_header, table: None };
    }
    let keepass = header.is_some_and(|header| Header::new(&header.record).is_keepass());
    let entries = &records[records.partition_point(|it| it.line <= preamble as u64)..];
    let dialect = Dialect {
        delimiter,
        escape: (keepass && backslashes_escape(&sample[preamble..])).then_some(b'\\'),
        spaced: header.is_some_and(|header| header.record.is_spaced())
            || entries.len() > 1 && entries.iter().all(|it| it.record.is_spaced()),
    };
    Plan { layout: Layout::Csv, preamble, doubtful_header, table: Some((dialect, columns)) }
}

/// Whether every backslash escapes a quote or a backslash, as KeePass writes them. Once a
/// spreadsheet has saved the file, they are ordinary characters.
fn backslashes_escape(lines: &[&[u8]]) -> bool {
    lines.iter().all(|line| {
        let mut bytes = line.iter();
        while bytes.any(|&byte| byte == b'\\') {
            if !matches!(bytes.next(), Some(b'\\' | b'"')) {
                return false;
            }
        }
        true
    })
}

fn share<T>(items: &[T], fits: impl Fn(&T) -> bool) -> f64 {
    items.iter().filter(|item| fits(item)).count() as f64 / items.len().max(1) as f64
}

fn ambiguous<T>(why: &'static str, choices: &'static str) -> Result<T, Error> {
    Err(Error::Ambiguous { why, choices })
}
