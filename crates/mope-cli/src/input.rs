//! The options and the reading that every command with a list shares.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mope_lab::corpus::Corpus;
use mope_lists::{Encoding, Entry, Layout, Options, PairReader, Reader, Skipped};

const HEADING: &str = "Reading lists";

/// How to read a list. Flatten it into a command's arguments.
#[derive(clap::Args, Clone, Default)]
pub struct ListArgs {
    /// The file's layout [default: found from its first lines]
    #[arg(long, help_heading = HEADING, value_parser = layouts())]
    pub layout: Option<Layout>,
    /// A CSV file's password column, by name or by number from 1
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    pub column: Option<String>,
    /// The encoding of a file with no byte-order mark, such as windows-1252 or utf-16le
    #[arg(long, help_heading = HEADING, value_name = "NAME", default_value = "utf-8")]
    pub encoding: Encoding,
}

fn layouts() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(Layout::ALL.map(Layout::name)).try_map(|name| name.parse::<Layout>())
}

impl ListArgs {
    /// The reader's options.
    pub fn options(&self) -> Options {
        Options { layout: self.layout, column: self.column.clone(), encoding: self.encoding }
    }

    /// Visits each entry of a file, and reports the skipped lines on standard error.
    pub fn for_each(&self, path: &Path, mut visit: impl FnMut(Entry)) -> Result<()> {
        let mut reader = Reader::open(path, &self.options()).with_context(|| name(path))?;
        while let Some(entry) = reader.next_entry().with_context(|| name(path))? {
            visit(entry);
        }
        report_skipped(path, reader.skipped());
        Ok(())
    }

    /// The passwords of these files, each of which must have one, with their counts added up.
    pub fn corpus(&self, paths: &[impl AsRef<Path>]) -> Result<Corpus> {
        self.corpus_with(paths, |_| {})
    }

    /// As [`corpus`](Self::corpus), showing `see` each entry's password on the way.
    pub fn corpus_with(
        &self,
        paths: &[impl AsRef<Path>],
        mut see: impl FnMut(&str),
    ) -> Result<Corpus> {
        let mut entries = Vec::<(Box<str>, u64)>::new();
        for path in paths.iter().map(AsRef::as_ref) {
            let before = entries.len();
            self.for_each(path, |entry| {
                see(entry.password);
                entries.push((entry.password.into(), entry.count));
            })?;
            ensure!(entries.len() > before, "{}: the file has no passwords", name(path));
        }
        Ok(entries.into_iter().collect())
    }

    /// The old and new passwords of a pair file, which must have some.
    pub fn pairs(&self, path: &Path) -> Result<Vec<(String, String)>> {
        ensure!(
            self.layout.is_none() && self.column.is_none(),
            "--layout and --column do not apply to a pair file, which is always old<TAB>new"
        );
        let mut reader = PairReader::open(path, self.encoding).with_context(|| name(path))?;
        let mut pairs = Vec::new();
        while let Some(pair) = reader.next_pair().with_context(|| name(path))? {
            pairs.push((pair.old.to_owned(), pair.new.to_owned()));
        }
        report_skipped(path, reader.skipped());
        ensure!(!pairs.is_empty(), "{}: the file has no pairs", name(path));
        let quoted = |text: &String| text.len() > 1 && text.starts_with('"') && text.ends_with('"');
        ensure!(
            !pairs.iter().all(|(old, new)| quoted(old) && quoted(new)),
            "{}: every field is in quotes, which would count as characters; save it without them",
            name(path)
        );
        Ok(pairs)
    }
}

/// Tells the user which lines gave no password, if any.
pub fn report_skipped(path: &Path, skipped: &Skipped) {
    if skipped.total() > 0 {
        eprintln!("mope: {}: {skipped}", name(path));
    }
}

/// A file's name, to put before a message about it.
pub fn name(path: &Path) -> String {
    path.display().to_string()
}

/// A file's name without its folder, for a report that may be passed on.
pub fn file_name(path: &Path) -> String {
    name(path.file_name().map_or(path, Path::new))
}
