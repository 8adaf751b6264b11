//! The error for a file that cannot be used.

use std::error::Error;
use std::path::{Path, PathBuf};

/// What is wrong with a list or a model file. It never quotes a password.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// The fault, and its remedy where there is one.
    pub cause: Box<dyn Error + Send + Sync>,
}

impl FileError {
    /// Takes another error or a message as the cause.
    pub fn new(path: &Path, cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self { path: path.to_owned(), cause: cause.into() }
    }
}

/// Adds a file's path to the error of a result.
pub trait InFile<T> {
    /// The same result, with an error that names `path`.
    fn in_file(self, path: &Path) -> Result<T, FileError>;
}

impl<T, E: Into<Box<dyn Error + Send + Sync>>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T, FileError> {
        self.map_err(|cause| FileError::new(path, cause))
    }
}
