//! Why a list could not be read.

use std::io;

/// Why a list could not be read. It names lines by number and never quotes them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file did not open or could not be read to its end.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The gzip stream is broken.
    #[error("the gzip file is cut short or damaged; copy it again")]
    Gzip,
    /// A line is longer than [`MAX_LINE_BYTES`](crate::MAX_LINE_BYTES).
    #[error("line {0} is over the limit of 1 MiB; check that this is a list of passwords")]
    LineTooLong(u64),
    /// The file is binary.
    #[error(
        "this is not a text file: decrypt or unpack it, or export it as CSV; for UTF-16 without a \
         byte-order mark, pass --encoding utf-16le"
    )]
    NotText,
    /// The file is in a format that is not read.
    #[error("this is {what}; {remedy}")]
    OtherFormat {
        /// The format.
        what: &'static str,
        /// How to get one that is read.
        remedy: &'static str,
    },
    /// The lines have some structure, but none that is read.
    #[error(
        "this is not a list of passwords: {0}; save it as CSV with a column named password, or \
         pass --layout plain if every whole line is a password"
    )]
    NotAList(&'static str),
    /// What stands for the passwords are their hashes, which would all be rated strong.
    #[error(
        "these are hashes or encoded text, which cannot be rated; give the passwords themselves, or, if they are \
         the passwords, pass --layout plain for a list or --column for a table"
    )]
    Hashes,
    /// A table's password column has been dressed for display.
    #[error(
        "most of the passwords are {0}; export them as they are, or pass --column with the \
         column's name to rate them so"
    )]
    AlteredPasswords(&'static str),
    /// A line is not valid in the encoding, and may not be skipped.
    #[error(
        "line {0} is not valid in the encoding; pass --encoding windows-1252 for a CSV that Excel \
         saved in western Europe or the Americas, or else the file's own, such as windows-1251 or gbk"
    )]
    Undecodable(u64),
    /// A line does not fit the layout, and may not be skipped.
    #[error(
        "line {0} does not fit the layout of the others, so its password cannot be found; mend or \
         remove the line, or pass another --layout"
    )]
    Malformed(u64),
    /// A spreadsheet has replaced a password that may not be skipped.
    #[error(
        "a spreadsheet has replaced the password on line {0} with an error, a date or a rounded \
         number; use the original export, or type it again as text"
    )]
    Overwritten(u64),
    /// A row has a password column's name, but could as well be an entry.
    #[error(
        "line {line} could be a header or an entry; pass --column with the password column's name \
         if it is a header, or --column {column} if it is an entry"
    )]
    DoubtfulHeader {
        /// The row's line.
        line: u64,
        /// The column with that name, from 1.
        column: usize,
    },
    /// Entries stand above the header, as after sorting a sheet with its header.
    #[error("line {0} is a header, but the lines above it look like entries; move it to the top")]
    HeaderBelowEntries(u64),
    /// A KeePass database did not open with the key that was given.
    #[error("the password is wrong, or the database also needs --key-file")]
    WrongKey,
    /// A file that is read whole is too large for that.
    #[error("the file holds more than {0}; export it as CSV, which is streamed")]
    TooLarge(&'static str),
    /// The first lines fit more than one layout.
    #[error("the layout is ambiguous: {why}; pass {choices}, or --layout plain for whole lines")]
    Ambiguous {
        /// What was seen.
        why: &'static str,
        /// The options that would settle it.
        choices: &'static str,
    },
    /// No header names the password column.
    #[error(
        "found no column named {0:?}; pass --column with its name or number, or --layout plain \
         for whole lines"
    )]
    NoSuchColumn(String),
    /// The column to group by is not in the file.
    #[error("--group-by needs a CSV file or a workbook that has that column; check its header")]
    NoGroupColumn,
    /// The column to group by holds secrets, which would become the groups' names.
    #[error("--group-by names a column of passwords; choose one such as a department or a role")]
    GroupedByPassword,
    /// Several columns have the password column's name.
    #[error("the header on line {0} has two password columns; pass --column with a number")]
    TwoPasswordColumns(u64),
    /// `--column` came with a layout that has no columns.
    #[error("--column goes with --layout csv only")]
    ColumnWithoutTable,
    /// A CSV record is wider than its header, so its fields may have shifted.
    #[error(
        "line {line} has {found} fields but the header has {expected}; put quotes around a field \
         that holds the separator"
    )]
    TooManyFields {
        /// Where the record starts.
        line: u64,
        /// Its number of fields.
        found: usize,
        /// The header's.
        expected: usize,
    },
    /// A quoted CSV field does not end where a field can.
    #[error("a quote in the record on line {0} is not closed properly; export the file again")]
    BadQuote(u64),
    /// A line of a pair file does not have two columns.
    #[error(
        "a pair file has exactly two tab-separated columns, old and new, but line {line} has \
         {found}"
    )]
    NotAPair {
        /// The line.
        line: u64,
        /// Its number of columns.
        found: usize,
    },
}
