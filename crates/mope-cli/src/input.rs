//! The options and the reading that every command with a list shares.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use mope_lab::input::Input;
use mope_lists::{Encoding, Layout, Options, Skipped};

use crate::prompt;

const HEADING: &str = "Reading lists";

/// How to read a list. Flatten it into a command's arguments.
#[derive(clap::Args, Clone, Default)]
pub struct ListArgs {
    /// The file's layout [default: found from its first lines]
    #[arg(long, help_heading = HEADING, value_parser = layouts())]
    pub layout: Option<Layout>,
    /// A table's password column, by name or by number from 1
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    pub column: Option<String>,
    /// The encoding of a file with no byte-order mark, such as windows-1252 or utf-16le
    #[arg(long, help_heading = HEADING, value_name = "NAME", default_value = "utf-8")]
    pub encoding: Encoding,
    /// A KeePass database's key file. Its password is asked for
    #[arg(long, help_heading = HEADING, value_name = "FILE")]
    pub key_file: Option<PathBuf>,
}

fn layouts() -> impl TypedValueParser<Value = Layout> {
    PossibleValuesParser::new(Layout::ALL.map(Layout::name)).try_map(|name| name.parse::<Layout>())
}

impl ListArgs {
    /// The reader's options.
    pub fn options(&self) -> Options {
        Options {
            layout: self.layout,
            column: self.column.clone(),
            encoding: self.encoding,
            ask_password: Some(prompt::vault_password),
            key_file: self.key_file.clone(),
            ..Options::default()
        }
    }

    /// The same, for the lab, which then warns on standard error.
    pub fn input(&self) -> Input {
        Input { options: self.options(), warn }
    }
}

fn warn(path: &Path, remark: &dyn Display) {
    eprintln!("mope: {}: {remark}", name(path));
}

/// Tells the user which lines gave no password, if any.
pub fn report_skipped(path: &Path, skipped: &Skipped) {
    if skipped.total() > 0 {
        warn(path, skipped);
    }
}

/// A file's name, to put before a message about it.
pub fn name(path: &Path) -> String {
    path.display().to_string()
}
