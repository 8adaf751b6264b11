//! Streams passwords out of word lists and password-manager exports.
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
//! Bytes become lines in `text`; `detect` picks a layout from the first lines; `line` and `table`
//! take a line or a CSV record apart. No error and no `Debug` output holds any of the input.

mod batch;
mod detect;
mod error;
mod line;
mod options;
mod pairs;
mod reader;
mod skipped;
mod table;
mod text;

pub use batch::Batch;
pub use error::Error;
pub use options::{Encoding, Layout, Options};
pub use pairs::{Pair, PairReader};
pub use reader::{Entry, Reader, Row};
pub use skipped::{Cause, Skipped};

/// The longest line, or CSV record, that is read: 1 MiB of UTF-8.
pub const MAX_LINE_BYTES: usize = 1 << 20;
