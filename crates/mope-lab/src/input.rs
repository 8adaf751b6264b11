//! Reading lists and pair files into memory.

use std::fmt::Display;
use std::path::Path;

use mope_lists::{Entry, Options, PairReader, Reader, Skipped};

use crate::error::{FileError, InFile};
use crate::offline::Corpus;

/// How to read input files, and where to report what was passed over.
#[derive(Clone)]
pub struct Input {
    /// The layout, column and encoding.
    pub options: Options,
    /// Takes a file and a remark on it, such as the number of lines that were skipped.
    pub warn: fn(&Path, &dyn Display),
}

impl Input {
    /// Visits each entry of a list.
    pub fn for_each(&self, path: &Path, mut visit: impl FnMut(Entry)) -> Result<(), FileError> {
        let mut reader = Reader::open(path, &self.options).in_file(path)?;
        while let Some(entry) = reader.next_entry().in_file(path)? {
            visit(entry);
        }
        self.report_skipped(path, reader.skipped());
        Ok(())
    }

    /// The password and count of each entry of these lists, in order. Each list must have one.
    pub fn entries(&self, paths: &[impl AsRef<Path>]) -> Result<Vec<(Box<str>, u64)>, FileError> {
        let mut entries = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let before = entries.len();
            self.for_each(path, |entry| entries.push((entry.password.into(), entry.count)))?;
            if entries.len() == before {
                return Err(FileError::new(path, "the file has no passwords"));
            }
        }
        Ok(entries)
    }

    /// The [`entries`](Self::entries), with the counts of equal passwords added up.
    pub fn corpus(&self, paths: &[impl AsRef<Path>]) -> Result<Corpus, FileError> {
        Ok(self.entries(paths)?.into_iter().collect())
    }

    /// The old and new passwords of a pair file, which must have some.
    pub fn pairs(&self, path: &Path) -> Result<Vec<(String, String)>, FileError> {
        let refuse = |cause| Err(FileError::new(path, cause));
        if self.options.layout.is_some() || self.options.column.is_some() {
            return refuse(
                "--layout and --column do not apply to a pair file, which is always old<TAB>new",
            );
        }
        let mut reader = PairReader::open(path, self.options.encoding).in_file(path)?;
        let mut pairs = Vec::new();
        while let Some(pair) = reader.next_pair().in_file(path)? {
            pairs.push((pair.old.to_owned(), pair.new.to_owned()));
        }
        self.report_skipped(path, reader.skipped());
        if pairs.is_empty() {
            return refuse("the file has no pairs");
        }
        let quoted = |text: &String| text.len() > 1 && text.starts_with('"') && text.ends_with('"');
        if pairs.iter().all(|(old, new)| quoted(old) && quoted(new)) {
            return refuse(
                "every field is in quotes, which would count as characters; save it without them",
            );
        }
        Ok(pairs)
    }

    pub(crate) fn report_skipped(&self, path: &Path, skipped: &Skipped) {
        if skipped.total() > 0 {
            (self.warn)(path, skipped);
        }
    }
}

/// A file's name without its folder, for a report that may be passed on.
pub fn file_name(path: &Path) -> String {
    path.file_name().map_or(path, Path::new).display().to_string()
}
