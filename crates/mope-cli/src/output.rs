//! The file that `-o` names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use mope_lab::store::{PrivateFile, write_private};

use crate::input::name;

/// Checks, before any long work, that the output can be written and is none of the inputs.
pub fn check<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    if let Ok(output) = path.canonicalize() {
        let is_output = |input: &PathBuf| input.canonicalize().is_ok_and(|input| input == output);
        let clash = inputs.into_iter().any(is_output);
        ensure!(!clash, "{}: the output would replace an input; choose another name", name(path));
        // The file is put in place by renaming, which would replace a device such as /dev/null.
        ensure!(
            output.is_file(),
            "{}: this is not a regular file; choose another name",
            name(path)
        );
    }
    PrivateFile::create(path).map(drop).with_context(|| cannot_write(path))
}

/// Replaces the file whole, readable by its owner only.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_private(path, bytes).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", name(path))
}
