//! Streams passwords out of word lists, tables and password managers' files.
//!
//! ```
//! use mope_lists::{Options, Reader};
//!
//! let export = "name,url,username,password\nMail,https://mail.example,ada,tulip-42\n";
//! let mut reader = Reader::new(export.as_bytes(), &Options::default())?;
//! let entry = reader.next_entry()?.unwrap();
//! assert_eq!((entry.password, entry.user, entry.line), ("tulip-42", "ada", 2));
//! # Ok::<(), mope_lists::Error>(())
//! ```
//!
//! Bytes become lines in `text`, and `detect` picks a layout from the first of them. `line` takes a
//! line apart; `record` parses CSV, and `columns` says what its fields mean. `vault` reads the
//! formats that are not made of lines. No error and no `Debug` output holds any of the input.

mod batch;
mod columns;
mod detect;
mod entry;
mod error;
mod line;
mod options;
mod pairs;
mod reader;
mod record;
mod roles;
mod shape;
pub mod site;
mod skipped;
mod text;
#[cfg(feature = "vaults")]
mod vault;

pub use batch::Batch;
pub use entry::{Entry, Row};
pub use error::Error;
pub use options::{Encoding, Layout, Options, Purpose};
pub use pairs::{Pair, PairReader};
pub use reader::Reader;
pub use roles::names_password;
pub use skipped::{Cause, Skipped};

/// The longest line, or CSV record, that is read: 1 MiB of UTF-8.
pub const MAX_LINE_BYTES: usize = 1 << 20;
