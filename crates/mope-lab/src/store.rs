//! Writing files that may give passwords away.

use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// A file that replaces its path whole or not at all, readable by its owner only.
pub struct PrivateFile<'a> {
    path: &'a Path,
    draft: NamedTempFile,
}

impl<'a> PrivateFile<'a> {
    /// Starts a draft beside `path`. Dropping it removes the draft and leaves `path` as it was.
    pub fn create(path: &'a Path) -> io::Result<Self> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let draft = NamedTempFile::new_in(folder.unwrap_or(Path::new(".")));
        // tempfile's message names the draft, which means nothing to the user.
        Ok(Self { path, draft: draft.map_err(|error| error.kind())? })
    }

    /// Puts the draft in place.
    pub fn commit(self) -> io::Result<()> {
        self.draft.as_file().sync_all()?;
        self.draft.persist(self.path).map(drop).map_err(|error| error.error)
    }
}

impl Write for PrivateFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

/// Replaces `path` with `bytes` through a [`PrivateFile`].
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = PrivateFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}
