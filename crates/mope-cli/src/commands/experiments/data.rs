//! The lists in the data folder.

use std::path::Path;

use anyhow::{Result, ensure};
use mope_lab::corpus::Corpus;

use crate::input::{ListArgs, name};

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

pub struct Data {
    pub folder: std::path::PathBuf,
    lists: Vec<(List, Corpus)>,
}

impl Data {
    /// Reads every list at once, so that a missing one is not found an hour into the run.
    pub fn open(folder: &Path) -> Result<Self> {
        let read = |list: List| {
            let path = folder.join(list.file);
            ensure!(
                path.exists(),
                "{} has no {}; see docs/experiments.md",
                name(folder),
                list.file
            );
            Ok((list, ListArgs::default().corpus(&[path])?))
        };
        let lists = TRAINING.into_iter().chain(TESTS).map(read).collect::<Result<_>>()?;
        Ok(Self { folder: folder.to_owned(), lists })
    }

    pub fn corpus(&self, list: List) -> &Corpus {
        &self.lists.iter().find(|(read, _)| *read == list).expect("every list was read").1
    }
}
