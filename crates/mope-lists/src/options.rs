//! What the user can say about a list.

use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::Error;

/// How to read a list. The default finds the layout and reads UTF-8.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The layout, or `None` to find it from the first lines.
    pub layout: Option<Layout>,
    /// A CSV file's password column: its name in any case, or its number from 1.
    pub column: Option<String>,
    /// A table's column to give as each entry's group, by name or number likewise.
    pub group_by: Option<String>,
    /// The encoding of a file that has no byte-order mark.
    pub encoding: Encoding,
    /// What the entries are for.
    pub purpose: Purpose,
    /// The file is called `.csv` or `.tsv`, so even a single column has a header and quoting.
    pub named_as_table: bool,
    /// Asks for the password of a KeePass database, if the file turns out to be one.
    pub ask_password: Option<fn() -> io::Result<String>>,
    /// A KeePass database's key file.
    pub key_file: Option<PathBuf>,
}

impl Options {
    /// Refuses a column to group by, for a file that has turned out to have no columns.
    pub(crate) fn expect_no_groups(&self) -> Result<(), Error> {
        self.group_by.as_ref().map_or(Ok(()), |_| Err(Error::NoGroupColumn))
    }

    /// These options, with what a file's name says about it.
    #[must_use]
    pub fn for_file(&self, path: &Path) -> Self {
        let name = path.as_os_str().to_string_lossy().to_lowercase();
        let name = name.trim_end_matches(".gz");
        Self { named_as_table: name.ends_with(".csv") || name.ends_with(".tsv"), ..self.clone() }
    }
}

/// What the entries are for, which decides what may be left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Training, evaluating or scoring: a row that cannot be read is skipped and counted.
    #[default]
    Sample,
    /// Finding every weak password: a row that cannot be read is an error, and a login with an
    /// empty password is an entry.
    Audit,
    /// Words and phrases: a row that cannot be read is an error, and lines that hold separators are
    /// taken whole.
    Words,
}

/// How passwords are laid out in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// One password a line, with `$HEX[…]` decoded.
    Plain,
    /// One password a line, exactly as written.
    Literal,
    /// `count<TAB>password`.
    Counted,
    /// The password, a tab or spaces, and the count.
    CountLast,
    /// The output of `uniq -c`: padding, the count, one space and the password.
    Uniq,
    /// A table with commas, semicolons or tabs.
    Csv,
    /// `hash:password`, as hashcat and John the Ripper write it. The hash is ignored.
    Potfile,
    /// `user:password`, with comments after `#`.
    UserPassword,
    /// Keeper's CSV, which has no header: folder, title, user name, password, site, and the rest.
    Keeper,
}

impl Layout {
    /// Every layout.
    pub const ALL: [Self; 9] = [
        Self::Plain,
        Self::Literal,
        Self::Counted,
        Self::CountLast,
        Self::Uniq,
        Self::Csv,
        Self::Potfile,
        Self::UserPassword,
        Self::Keeper,
    ];

    /// Its name after `--layout`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Literal => "literal",
            Self::Counted => "counted",
            Self::CountLast => "count-last",
            Self::Uniq => "uniq",
            Self::Csv => "csv",
            Self::Potfile => "potfile",
            Self::UserPassword => "user-password",
            Self::Keeper => "keeper",
        }
    }
}

impl FromStr for Layout {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|layout| layout.name() == name).ok_or("unknown layout")
    }
}

/// A text encoding, parsed from its WHATWG label.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())
            .map(Self)
            .ok_or("use a label such as utf-8, utf-16le, windows-1252, latin1, gbk or shift_jis")
    }
}
