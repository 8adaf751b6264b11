//! Why an experiment stopped.

use std::path::PathBuf;

use mope_lab::error::FileError;

pub type Result<T> = std::result::Result<T, Error>;

/// Why an experiment stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The data folder lacks a file.
    #[error("{} has no {file}; see {docs}", folder.display())]
    MissingData {
        /// The data folder.
        folder: PathBuf,
        /// The file's path within it.
        file: &'static str,
        /// The page that describes the folder.
        docs: &'static str,
    },
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// A model or measurement of an earlier run cannot be read.
    #[error("{} (delete it to have it made again): {}", .0.path.display(), .0.cause)]
    Cached(FileError),
    /// A cached model is not what its file's name says.
    #[error("a cached model has no {0}; delete the output folder's models to have them made again")]
    ModelLacks(&'static str),
    /// Training failed.
    #[error(transparent)]
    Training(#[from] mope_lab::train::Error),
    /// The thread for a timing did not start.
    #[error(transparent)]
    Thread(#[from] rayon::ThreadPoolBuildError),
}
