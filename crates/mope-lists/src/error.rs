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
    /// The file starts with NUL bytes.
    #[error(
        "this is not a text file: export or unpack it as CSV or a plain list, or, for UTF-16 \
         without a byte-order mark, pass --encoding utf-16le"
    )]
    NotText,
    /// The file is JSON or XML.
    #[error("this looks like {0}: export it as CSV, or pass --layout plain if it is a plain list")]
    OtherFormat(&'static str),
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
