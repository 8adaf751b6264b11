//! Finding the password column among a table's first records.

use super::{ambiguous, share, structure};
use crate::columns::{Columns, Header};
use crate::record::Record;
use crate::roles::Role;
use crate::shape::{is_address, is_email, is_name, is_site, may_be_site};
use crate::{Error, Layout, Options, line};

/// How many records down a header may be, below titles.
const HEADER_ROWS: usize = 30;
/// How many records tell what a column holds.
const TYPED_ROWS: usize = 100;

/// A record that is not blank, with the lines that it starts and ends on.
pub struct Numbered {
    pub line: u64,
    pub last_line: u64,
    pub record: Record,
}

/// A table that can be read.
pub struct Found<'a> {
    pub header: Option<&'a Numbered>,
    pub columns: Columns,
    /// The header is one word, which could as well be the first password.
    pub doubtful: bool,
}

/// The table that these records make, if the options or the records say where its passwords are.
pub fn find<'a>(records: &'a [Numbered], options: &Options) -> Result<Option<Found<'a>>, Error> {
    let mut table = find_passwords(records, options)?;
    if let (Some(Found { header, columns, .. }), Some(column)) = (&mut table, &options.group_by) {
        columns.group_by(column, header.map(|it| &it.record))?;
    }
    Ok(table)
}

fn find_passwords<'a>(
    records: &'a [Numbered],
    options: &Options,
) -> Result<Option<Found<'a>>, Error> {
    let column = options.column.as_deref();
    if let Some(number) = column.and_then(|column| column.parse::<usize>().ok()) {
        return Ok(number.checked_sub(1).and_then(|password| by_number(records, password)));
    }
    let demanded = column.is_some() || options.layout.is_some();
    if options.layout == Some(Layout::Keeper) || !demanded && is_keeper(records) {
        return Ok(Some(Found { header: None, columns: Columns::keeper(), doubtful: false }));
    }
    let mut doubt = None;
    for (index, row) in records.iter().enumerate().take(HEADER_ROWS) {
        let header = Header::new(&row.record);
        let places = header.places(column);
        let Some(&password) = places.first() else { continue };
        let (above, below) = (&records[..index], &records[index + 1..]);
        // One word is a title, such as `Passwords`, unless it heads the only column.
        let alone = row.record.filled() == 1;
        if alone && share(below, |it| it.record.filled() > 1) > 0.5 {
            continue;
        }
        // A plain list may well hold `password`, or even `user,password`.
        let heads_a_table = row.record.width() > 1
            && (share(below, |it| it.record.width() > 1) >= 0.5
                || records.len() == 1
                || header.is_certain(password));
        if !demanded && !heads_a_table {
            continue;
        }
        let is_entry = |it: &Numbered| {
            it.record.has(password) && it.record.filled() > (row.record.filled() / 2).max(1)
        };
        if above.iter().any(is_entry) {
            if header.is_certain(password) && !header.has_data() {
                return Err(Error::HeaderBelowEntries(row.line));
            }
            continue;
        }
        let holds_numbers =
            |column| share(below, |it| it.record.get(column).and_then(line::count).is_some()) > 0.9;
        // A word above numbers or addresses is not one of them.
        let heads_data = || {
            let is_typed =
                |column| holds_numbers(column) || role_by_values(below, column).is_some();
            !header.has_data()
                && (0..row.record.width())
                    .any(|it| it != password && row.record.has(it) && is_typed(it))
        };
        if !(demanded || alone || header.is_likely(password) || heads_data()) {
            let error = Error::DoubtfulHeader { line: row.line, column: password + 1 };
            doubt = doubt.or((!header.has_data()).then_some(error));
            continue;
        }
        if places.len() > 1 {
            return Err(Error::TwoPasswordColumns(row.line));
        }
        if column.is_none() {
            expect_no_borders(below)?;
            let passwords = below.iter().filter_map(|it| it.record.get(password));
            structure::expect_bare(&passwords.filter(|it| !it.is_empty()).collect::<Vec<_>>())?;
        }
        return Ok(Some(Found {
            header: Some(row),
            columns: with_addresses(header.columns(password), row, below),
            doubtful: alone && !demanded,
        }));
    }
    doubt.map_or(Ok(None), Err)
}

fn by_number(records: &[Numbered], password: usize) -> Option<Found<'_>> {
    let row = records.iter().take(HEADER_ROWS).find(|it| it.record.width() > password)?;
    let header = Header::new(&row.record);
    let (header, columns) = if header.is_likely(password) {
        (Some(row), header.columns(password))
    } else {
        (None, Columns::unnamed(password, row.record.width()))
    };
    Some(Found { header, columns: with_addresses(columns, row, records), doubtful: false })
}

/// Adds the columns of e-mail addresses and sites whose names, if any, are not known.
fn with_addresses(mut columns: Columns, first: &Numbered, records: &[Numbered]) -> Columns {
    for column in 0..first.record.width() {
        if let Some(role) = role_by_values(records, column) {
            columns.add_if_unknown(role, column);
        }
    }
    columns
}

fn role_by_values(records: &[Numbered], column: usize) -> Option<Role> {
    let filled = records.iter().take(TYPED_ROWS).filter(|it| it.record.has(column));
    let values: Vec<_> = filled.filter_map(|it| it.record.get(column)).collect();
    let most = |fits: fn(&[u8]) -> bool| share(&values, |it| fits(it.trim_ascii())) > 0.8;
    most(is_email).then_some(Role::User).or_else(|| most(is_site).then_some(Role::Site))
}

/// Whether these are Keeper's records: six fields or more, no header, and a site in the fifth.
fn is_keeper(records: &[Numbered]) -> bool {
    let share_of = |column: usize, fits: fn(&[u8]) -> bool| {
        share(records, |it| it.record.get(column).is_some_and(fits))
    };
    let fits = |it: &Numbered| it.record.get(4).is_some_and(may_be_site) || !it.record.has(4);
    let is_header = |it: &Numbered| !fits(it) && Header::new(&it.record).is_certain(3);
    // Another program's rows may have a few sites there, but more of them elsewhere.
    let has_more_sites = |column| {
        share_of(column, |it| is_site(it) && it.starts_with(b"http")) > share_of(4, may_be_site)
    };
    // Keeper quotes every field. Without that sign, one word in place of each note may be the
    // password.
    let is_word = |it: &[u8]| !it.is_empty() && !it.iter().any(u8::is_ascii_whitespace);
    let has_other_passwords = records.len() > 1
        && share_of(5, is_word) > 0.75
        && !records.iter().all(|it| it.record.is_fully_quoted());
    records.first().is_some_and(|first| fits(first) && first.record.has(1))
        && records.iter().all(|it| it.record.width() >= 6)
        && share(records, fits) >= 0.75
        && share_of(4, is_site) >= 0.2
        && share_of(3, |it| may_be_site(it) || is_email(it)) <= 0.5
        && !has_other_passwords
        && !(2..10).any(has_more_sites)
        && !records.iter().take(HEADER_ROWS).any(is_header)
}

/// Refuses a table that is drawn for the eye, as in Markdown or a database's shell. Its padding
/// would become part of every password.
fn expect_no_borders(records: &[Numbered]) -> Result<(), Error> {
    let is_rule = |field: &[u8]| field.iter().all(|byte| b"-=+: ".contains(byte));
    let is_drawn = |it: &Numbered| {
        it.record.fields().all(is_rule) && it.record.fields().any(|it| it.len() > 2)
    };
    if records.first().is_some_and(is_drawn) {
        return Err(Error::NotAList("it is a table drawn with rules and padding"));
    }
    Ok(())
}

/// The records of a table with one column, under a header or not.
pub fn single_column<'a>(records: &'a [Numbered]) -> Result<Found<'a>, Error> {
    let text = |it: &'a Numbered| it.record.get(0).unwrap_or_default();
    let is_title = |it: &&'a Numbered| text(it).contains(&b' ') || text(it).starts_with(b"sep=");
    let is_header = |it: &&Numbered| !Header::new(&it.record).places(None).is_empty();
    let header = records
        .iter()
        .take(HEADER_ROWS)
        .find(|it| is_header(it) || !is_title(it))
        .filter(is_header);
    let below = records.iter().filter(|it| header.is_none_or(|header| it.line > header.line));
    structure::expect_plain(&below.map(text).collect::<Vec<_>>())?;
    Ok(Found { header, columns: Columns::unnamed(0, 1), doubtful: true })
}

/// Refuses options that ask for a table, when [`find`] has found none.
pub fn expect_no_demand(options: &Options) -> Result<(), Error> {
    if options.column.is_none() && options.layout.is_none() {
        return Ok(());
    }
    Err(Error::NoSuchColumn(options.column.as_deref().unwrap_or("password").to_owned()))
}

/// Refuses records that are split into columns, when [`find`] has found no passwords in them.
pub fn expect_no_columns(records: &[Numbered]) -> Result<(), Error> {
    let mut widths: Vec<_> =
        records.iter().map(|it| it.record.width()).filter(|&it| it > 1).collect();
    widths.sort_unstable();
    let commonest = widths.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0);
    // Long random passwords hold delimiters too, but not equally many, nor after a plain word.
    let even = commonest > 2 && commonest * 3 > records.len() * 2;
    let is_split = |it: &Numbered| {
        let plain =
            |field: &[u8]| is_name(field) || is_address(field) && field.starts_with(b"http");
        it.record.width() > 1
            && (it.record.is_fully_quoted()
                || it.record.get(0).is_some_and(plain)
                || it.record.fields().filter(|field| plain(field)).count() * 2 > it.record.filled())
    };
    if !even && !structure::is_common(records, is_split) {
        Ok(())
    } else if commonest == widths.len() {
        ambiguous(
            "the lines are split into columns, but none is named password",
            "--column with the password column's name or number, --layout keeper for Keeper's export",
        )
    } else {
        Err(Error::NotAList(
            "its rows have different numbers of fields, and no header names the password",
        ))
    }
}
