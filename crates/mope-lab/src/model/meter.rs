//! Putting a meter together from built-in packs and files.

use std::path::{Path, PathBuf};

use mope::{Meter, Pack};
use mope_core::file::{Error, ModelFile};
use mope_core::pack::Contents;
use mope_lists::{Options, Purpose, Reader, Row};

use crate::error::{FileError, InFile};

/// A meter file.
pub struct MeterFile {
    /// What it rates with: its packs alone, or with the built-in ones.
    pub meter: Meter,
    /// Its own packs.
    pub packs: Vec<Contents>,
}

impl MeterFile {
    pub(super) fn read(file: &ModelFile<'_>) -> Result<Self, Error> {
        Ok(Self { meter: Meter::from_bytes(file.bytes())?, packs: Contents::read(file)? })
    }
}

/// The meter that `--packs`, `--model` and `--pack` describe. Packs that were `named` are kept even
/// beside a model that could stand alone.
pub fn meter(
    named: Option<&Meter>,
    model: Option<&Path>,
    packs: &[PathBuf],
) -> Result<Meter, FileError> {
    let read = |path: &Path| std::fs::read(path).in_file(path);
    let mut meter = match (named, model) {
        (Some(named), Some(path)) => named.with_file(&read(path)?).in_file(path)?,
        (None, Some(path)) => Meter::from_bytes(&read(path)?).in_file(path)?,
        (named, None) => named.unwrap_or_else(|| Meter::builtin()).clone(),
    };
    for path in packs {
        let bytes = read(path)?;
        meter = match meter.with_file(&bytes) {
            Err(Error::NotAModel) => meter.with_pack(word_list(&bytes).in_file(path)?),
            added => added.in_file(path)?,
        };
    }
    Ok(meter)
}

/// A list's words as a pack, by their counts or else in their order. A line that cannot be read is
/// an error, since skipping it would leave its word overrated.
fn word_list(bytes: &[u8]) -> Result<Pack, Box<dyn std::error::Error + Send + Sync>> {
    let options = Options { purpose: Purpose::Words, ..Options::default() };
    let (mut reader, mut words) = (Reader::new(bytes, &options)?, Vec::new());
    while let Some(row) = reader.next_row()? {
        if let Row::Entry(entry) = row {
            words.push((entry.password.to_owned(), entry.count));
        }
    }
    if words.is_empty() {
        return Err("the file has no words".into());
    }
    words.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    Ok(Pack::from_words(words.iter().map(|(word, _)| word)))
}
