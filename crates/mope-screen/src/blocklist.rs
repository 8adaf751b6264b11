//! An organisation's own words.

use std::collections::HashSet;
use std::path::Path;

use mope_lists::{Layout, Options, Reader, Row};

use crate::variants;

/// Why a blocklist could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BlocklistError {
    /// The file is no list.
    #[error(transparent)]
    List(#[from] mope_lists::Error),
    /// Skipping this line would let its word through.
    #[error("line {0} is not UTF-8 text; save the file as UTF-8")]
    Undecodable(u64),
}

/// Words that are refused as passwords, whatever their case, leet and outer digits and symbols.
pub struct Blocklist {
    words: Vec<String>,
    folded: HashSet<String>,
}

impl Blocklist {
    /// These words or phrases, likeliest first.
    pub fn new(words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let words: Vec<String> = words.into_iter().map(Into::into).collect();
        let spellings = words.iter().flat_map(|word| [word.clone(), word.replace(' ', "")]);
        Self { folded: spellings.map(|word| variants::fold(&word)).collect(), words }
    }

    /// Reads a file with a word or phrase on each line.
    pub fn open(path: &Path) -> Result<Self, BlocklistError> {
        let options = Options { layout: Some(Layout::Plain), ..Options::default() };
        let (mut reader, mut words) = (Reader::open(path, &options)?, Vec::new());
        while let Some(row) = reader.next_row()? {
            match row {
                Row::Entry(entry) if !entry.password.contains('\0') => {
                    words.push(entry.password.trim().to_owned());
                }
                Row::Blank(_) => {}
                _ => return Err(BlocklistError::Undecodable(row.line())),
            }
        }
        Ok(Self::new(words.into_iter().filter(|word| !word.is_empty())))
    }

    pub(crate) fn words(&self) -> &[String] {
        &self.words
    }

    /// Whether the password is one of the words.
    pub fn contains(&self, password: &str) -> bool {
        variants::forms(password).any(|form| self.folded.contains(&variants::fold(form)))
    }
}
