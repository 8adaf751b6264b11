//! The lists in the data folder.

use std::path::{Path, PathBuf};

use mope_lab::input::Input;
use mope_lab::offline::Corpus;

use crate::error::{Error, Result};

/// One list of the data folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct List {
    /// Its name in tables and figures.
    pub title: &'static str,
    file: &'static str,
}

pub const PHPBB: List = List { title: "phpBB", file: "sites/phpbb.tsv" };
pub const CHINESE: List = List { title: "Chinese", file: "top/chinese.txt" };
pub const LINKEDIN: List = List { title: "LinkedIn", file: "reference/linkedin-offline.tsv" };

/// A site's accounts, and a list whose structures are skewed towards digits.
pub const TRAINING: [List; 2] = [PHPBB, CHINESE];
/// The lists that nothing is trained on.
pub const TESTS: [List; 4] = [
    List { title: "MySpace", file: "sites/myspace.tsv" },
    List { title: "Hotmail", file: "sites/hotmail.tsv" },
    LINKEDIN,
    List { title: "RockYou", file: "reference/rockyou-offline.tsv" },
];

impl List {
    /// Its name within file names.
    pub fn label(self) -> String {
        self.title.to_lowercase()
    }
}

/// The data folder, laid out as `docs/experiments.md` says.
pub struct Data {
    folder: PathBuf,
    input: Input,
    lists: Vec<(List, Corpus)>,
}

impl Data {
    /// Reads every list at once, so that a missing one is not found an hour into the run.
    pub fn open(folder: &Path, input: Input) -> Result<Self> {
        let mut data = Self { folder: folder.to_owned(), input, lists: Vec::new() };
        for list in TRAINING.into_iter().chain(TESTS) {
            let path = data.find(list.file, "docs/experiments.md")?;
            data.lists.push((list, data.input.corpus(&[path])?));
        }
        Ok(data)
    }

    pub(crate) fn path(&self, list: List) -> PathBuf {
        self.folder.join(list.file)
    }

    pub(crate) fn corpus(&self, list: List) -> &Corpus {
        &self.lists.iter().find(|(read, _)| *read == list).expect("every list was read").1
    }

    /// Reads a pair file. Only the online parts need these.
    pub(crate) fn pairs(&self, file: &'static str) -> Result<Vec<(String, String)>> {
        Ok(self.input.pairs(&self.find(file, "docs/online-experiments.md")?)?)
    }

    fn find(&self, file: &'static str, docs: &'static str) -> Result<PathBuf> {
        let missing = || Error::MissingData { folder: self.folder.clone(), file, docs };
        Some(self.folder.join(file)).filter(|path| path.exists()).ok_or_else(missing)
    }
}
