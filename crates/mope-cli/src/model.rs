//! Opening a model file.

use std::path::Path;

use anyhow::{Context, Result};
use mope_core::file::{self, ModelFile};

use crate::input::name;

/// Checks the file at `path` and hands it to `read`. Errors name the file.
pub fn open<T>(path: &Path, read: impl FnOnce(&ModelFile) -> Result<T, file::Error>) -> Result<T> {
    let bytes = std::fs::read(path).with_context(|| name(path))?;
    ModelFile::parse(&bytes).and_then(|file| read(&file)).with_context(|| name(path))
}
