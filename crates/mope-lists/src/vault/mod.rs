//! The formats that are not made of lines, and so are read whole, through libraries.
//!
//! Those libraries' errors can quote the file, so none is passed on.

mod bitwarden;
mod kdbx;
mod xlsx;

use std::io::Read;

use crate::entry::{EntryBuffer, Outcome};
use crate::roles::Role;
use crate::text::{Lines, Source};
use crate::{Error, Options};

const KEEPASS_MAGIC: &[u8] = b"\x03\xd9\xa2\x9a";
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// Excel's old format, and the wrapper of a workbook that has a password.
const OLE_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";
/// The most that is held in memory, before or after unpacking.
const MAX_BYTES: usize = 256 << 20;
const TOO_LARGE: Error = Error::TooLarge("256 MiB");

/// A row that has been read.
pub struct Loaded {
    pub line: u64,
    pub outcome: Outcome,
    pub buffer: EntryBuffer,
}

impl Loaded {
    /// A vault's item, which has its place in the vault, from 0, for a line.
    fn item<'a>(
        place: usize,
        fields: impl IntoIterator<Item = (Role, &'a str)>,
        password: &str,
        deleted: bool,
    ) -> Self {
        let mut buffer = EntryBuffer::default();
        buffer.describe(fields);
        buffer.deleted = deleted;
        Self { line: place as u64 + 1, outcome: buffer.set_password(password), buffer }
    }
}

/// Whether a file that starts with these bytes is for [`read_binary`].
pub fn is_binary(magic: &[u8]) -> bool {
    [KEEPASS_MAGIC, ZIP_MAGIC, OLE_MAGIC].contains(&magic)
}

pub fn read_binary(source: Source, options: &Options) -> Result<Vec<Loaded>, Error> {
    let mut bytes = Vec::new();
    if source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_BYTES {
        Err(TOO_LARGE)
    } else if bytes.starts_with(KEEPASS_MAGIC) {
        options.expect_no_groups()?;
        kdbx::read(&bytes, options)
    } else if bytes.starts_with(ZIP_MAGIC) {
        xlsx::read(&bytes, options)
    } else {
        let what = "an old Office file, or one with a password";
        Err(Error::OtherFormat { what, remedy: "save it as .xlsx without a password" })
    }
}

pub fn read_json(lines: Lines) -> Result<Vec<Loaded>, Error> {
    bitwarden::read(&lines.into_text(MAX_BYTES)?.ok_or(TOO_LARGE)?)
}
