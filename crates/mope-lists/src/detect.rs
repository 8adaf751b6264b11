//! Finding a file's layout from its first lines.
//!
//! Any line can be a password, so one line proves nothing: a layout is chosen when nearly all lines
//! fit it. Reading a structured file as plain would rate whole lines, and so call weak passwords
//! strong; where lines share a structure that is not known, the user is asked.

use crate::table::{Columns, DELIMITERS, Dialect, Header, Record};
use crate::{Error, Layout, Options, line};

/// How far down a header may be, below titles and blank rows.
const HEADER_LINES: usize = 30;
/// How many lines that are not blank are weighed.
const SAMPLE_LINES: usize = 5000;

/// How to read a file.
pub struct Plan {
    pub layout: Layout,
    /// The lines before the first entry.
    pub preamble: usize,
    /// For [`Layout::Csv`], the parser and the columns.
    pub table: Option<(Record, Columns)>,
}

impl From<Layout> for Plan {
    fn from(layout: Layout) -> Self {
        Self { layout, preamble: 0, table: None }
    }
}

pub fn plan(sample: &[&[u8]], options: &Options) -> Result<Plan, Error> {
    let column = options.column.as_deref();
    match (options.layout, column) {
        (Some(Layout::Csv), _) | (None, Some(_)) => demand_table(sample, column),
        (Some(_), Some(_)) => Err(Error::ColumnWithoutTable),
        (Some(layout), None) => Ok(layout.into()),
        (None, None) => match find_header(sample, None, false)? {
            Some(plan) => Ok(plan),
            None => line_layout(&filled(sample)).map(Plan::from),
        },
    }
}

fn filled<'a>(lines: &[&'a [u8]]) -> Vec<&'a [u8]> {
    lines.iter().copied().filter(|line| !line.trim_ascii().is_empty()).take(SAMPLE_LINES).collect()
}

fn share(lines: &[&[u8]], fits: impl Fn(&[u8]) -> bool) -> f64 {
    lines.iter().filter(|line| fits(line)).count() as f64 / lines.len().max(1) as f64
}

/// The user has said that this is a table.
fn demand_table(sample: &[&[u8]], column: Option<&str>) -> Result<Plan, Error> {
    let missing = || Error::NoSuchColumn(column.unwrap_or("password").to_owned());
    let Some(number) = column.and_then(|column| column.parse::<usize>().ok()) else {
        return find_header(sample, column, true)?.ok_or_else(missing);
    };
    let password = number.checked_sub(1).ok_or_else(missing)?;
    let lines = filled(sample);
    let by_use = |&delimiter: &u8| lines.iter().filter(|line| line.contains(&delimiter)).count();
    let delimiter = DELIMITERS.into_iter().rev().max_by_key(by_use).unwrap_or(b',');
    let mut record = Record::new(delimiter);
    for (index, line) in sample.iter().enumerate().take(HEADER_LINES) {
        record.parse(line);
        if record.width() > password && !record.is_blank() {
            let header = Header::new(&record);
            let named = header.familiar_names() > 0
                || record.width() > 1 && header.password_columns(None).len() > 1;
            let record = Record::of(Dialect {
                delimiter,
                escape: None,
                spaced: named && record.is_spaced(),
            });
            let table = Some((record, header.columns(password)));
            return Ok(Plan { layout: Layout::Csv, preamble: index + usize::from(named), table });
        }
    }
    Err(missing())
}

/// Looks for the line that names the password column.
fn find_header(sample: &[&[u8]], name: Option<&str>, sure: bool) -> Result<Option<Plan>, Error> {
    let mut records = DELIMITERS.map(Record::new);
    for (index, line) in sample.iter().enumerate().take(HEADER_LINES) {
        for (record, delimiter) in records.iter_mut().zip(DELIMITERS) {
            record.parse(line);
            let header = Header::new(record);
            let places = header.password_columns(name);
            let Some(&password) = places.first() else { continue };
            let (above, below) = (filled(&sample[..index]), filled(&sample[index + 1..]));
            if !sure && !is_header(record, &header, delimiter, line, &above, &below) {
                continue;
            }
            if places.len() > 1 {
                return Err(Error::TwoPasswordColumns(index as u64 + 1));
            }
            let columns = header.columns(password);
            let preamble = index + 1;
            // A counted list with a header has no quoting: a password may start with a quote.
            let counted = delimiter == b'\t' && columns.width == 2 && columns.count.is_some();
            return Ok(Some(if counted {
                let layout = if password == 1 { Layout::Counted } else { Layout::CountLast };
                Plan { layout, preamble, table: None }
            } else {
                let escape = (header.is_keepass() && backslashes_escape(&below)).then_some(b'\\');
                let record = Record::of(Dialect { delimiter, escape, spaced: record.is_spaced() });
                Plan { layout: Layout::Csv, preamble, table: Some((record, columns)) }
            }));
        }
    }
    Ok(None)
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

/// Whether a line with a field called "password" is a header, and not a list's entry.
fn is_header(
    record: &Record,
    header: &Header,
    delimiter: u8,
    line: &[u8],
    above: &[&[u8]],
    below: &[&[u8]],
) -> bool {
    if record.width() == 1 {
        let quoted = |line: &[u8]| line.starts_with(b"\"") && line.ends_with(b"\"");
        return above.is_empty() && quoted(line) && share(below, quoted) > 0.9;
    }
    let delimited = share(below, |line| line.contains(&delimiter));
    match header.familiar_names() {
        0 => {
            above.is_empty()
                && delimited > 0.9
                && record.fields().all(|field| line::count(field).is_none())
        }
        1 => delimited >= 0.5 || above.is_empty() && below.is_empty(),
        // Long notes can make up most of an export's lines.
        _ => below.first().is_none_or(|line| line.contains(&delimiter)) || above.is_empty(),
    }
}

/// The layout of a file with no header.
fn line_layout(lines: &[&[u8]]) -> Result<Layout, Error> {
    let Some(first) = lines.first().map(|line| line.trim_ascii()) else { return Ok(Layout::Plain) };
    let second = lines.get(1).map_or(&[][..], |line| line.trim_ascii());
    let opens_json = matches!(first, b"{" | b"[") && matches!(second.first(), Some(b'"' | b'{'));
    if opens_json || first.starts_with(b"{\"") || first.starts_with(b"[{\"") {
        return Err(Error::OtherFormat("JSON"));
    }
    if first.starts_with(b"<?xml") {
        return Err(Error::OtherFormat("XML"));
    }
    if let Some(layout) = counted_layout(lines)? {
        return Ok(layout);
    }
    let mostly = |byte: u8| lines.len() > 1 && share(lines, |line| line.contains(&byte)) > 0.9;
    for delimiter in DELIMITERS {
        let mut record = Record::new(delimiter);
        let names_columns = lines.iter().take(3).any(|line| {
            record.parse(line);
            Header::new(&record).familiar_names() > 1
        });
        if names_columns || mostly(delimiter) && same_width(lines, &mut record) {
            return ambiguous(
                "the lines are split into columns, but none is named password",
                "--column with the password column's name or number",
            );
        }
    }
    if mostly(b':') {
        return ambiguous("nearly every line has a colon, as in hash:password", "--layout potfile");
    }
    Ok(Layout::Plain)
}

/// Whether most lines have one number of fields. Long random passwords hold delimiters too, but
/// not equally many.
fn same_width(lines: &[&[u8]], record: &mut Record) -> bool {
    let width = |line: &&[u8]| {
        record.parse(line);
        record.width()
    };
    let mut widths: Vec<_> = lines.iter().map(width).collect();
    widths.sort_unstable();
    widths.chunk_by(|a, b| a == b).any(|run| run.len() * 3 > lines.len() * 2)
}

/// The layout of a file whose lines have counts, if they do.
fn counted_layout(lines: &[&[u8]]) -> Result<Option<Layout>, Error> {
    let fitting = |layout| share(lines, |line| line::split(layout, line).is_some());
    let falling = |layout| {
        let counts = lines.iter().filter_map(|line| line::split(layout, line));
        counts.map(|(count, _)| count).is_sorted_by(|a, b| a >= b)
    };
    let tabs = |line: &[u8]| memchr::memchr_iter(b'\t', line).count();
    if share(lines, |line| tabs(line) > 1) > 0.9 {
        return Ok(None);
    }
    let (first, last) = (fitting(Layout::Counted), fitting(Layout::CountLast));
    let tabbed = share(lines, |line| tabs(line) > 0) > 0.9;
    let padded = share(lines, |line| line.starts_with(b" ")) > 0.5;
    let uniq = fitting(Layout::Uniq);
    let layout = if tabbed && first == last && first > 0.9 {
        match (falling(Layout::Counted), falling(Layout::CountLast)) {
            (true, false) => Layout::Counted,
            (false, true) => Layout::CountLast,
            _ => {
                let choices = "--layout counted (count first) or --layout count-last";
                return ambiguous("both columns are numbers, so either may be the count", choices);
            }
        }
    } else if first > 0.9 && (first > last || !tabbed) {
        Layout::Counted
    } else if tabbed && last > 0.9 {
        Layout::CountLast
    } else if uniq > 0.9 && padded {
        Layout::Uniq
    } else if first > 0.5 {
        return ambiguous("only some lines start with a count and a tab", "--layout counted");
    } else if uniq > 0.9 || uniq > 0.5 && padded {
        return ambiguous("lines start with a number, which may be a count", "--layout uniq");
    } else if last > 0.9 && lines.len() > 2 && falling(Layout::CountLast) {
        return ambiguous("lines end in a number, which may be a count", "--layout count-last");
    } else {
        return Ok(None);
    };
    Ok(Some(layout))
}

fn ambiguous<T>(why: &'static str, choices: &'static str) -> Result<T, Error> {
    Err(Error::Ambiguous { why, choices })
}
