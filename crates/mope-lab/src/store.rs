//! Writing files that may give passwords away.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// A file that replaces its path whole or not at all, readable by its owner only.
///
/// It is written through a symbolic link, and straight to a device or a pipe.
pub struct PrivateFile {
    /// A draft with no name, which the system removes however the process ends; or the device.
    file: File,
    /// Where the draft goes.
    destination: Option<PathBuf>,
}

impl PrivateFile {
    /// Starts a draft. Dropping it leaves `path` as it was.
    pub fn create(path: &Path) -> io::Result<Self> {
        let Some(destination) = destination(path)? else {
            return Ok(Self { file: File::create(path)?, destination: None });
        };
        // tempfile's message names the draft, which means nothing to the user.
        let file = tempfile::tempfile_in(folder(&destination)).map_err(|error| error.kind())?;
        Ok(Self { file, destination: Some(destination) })
    }

    /// Puts the draft in place.
    pub fn commit(mut self) -> io::Result<()> {
        let Some(destination) = self.destination else { return Ok(()) };
        let folder = folder(&destination);
        let named = link(&self.file, folder).or_else(|_| copy(&mut self.file, folder))?;
        named.persist(&destination).map_err(|error| error.error)
    }
}

impl Write for PrivateFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Replaces `path` with `bytes` through a [`PrivateFile`].
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = PrivateFile::create(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// The regular file, present or not, that a path leads to. A device or a pipe has none.
pub fn destination(path: &Path) -> io::Result<Option<PathBuf>> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
        // `/dev/stdout` can lead to a file that no longer has a name.
        Ok(found) => Ok(path.canonicalize().ok().filter(|_| found.is_file())),
        // A loop of links is another error, so this ends.
        Err(error) if error.kind() == ErrorKind::NotFound => match path.read_link() {
            Ok(target) => destination(&folder(path).join(target)),
            Err(_) => Ok(Some(path.to_owned())),
        },
        Err(error) => Err(error),
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Gives the finished draft a name, as open(2) describes for `O_TMPFILE`.
#[cfg(target_os = "linux")]
fn link(draft: &File, folder: &Path) -> io::Result<TempPath> {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::PermissionsExt;

    use rustix::fs::{AtFlags, CWD, linkat};

    draft.set_permissions(fs::Permissions::from_mode(0o600))?;
    draft.sync_all()?;
    let source = format!("/proc/self/fd/{}", draft.as_raw_fd());
    let link = |name: &Path| Ok(linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    Ok(tempfile::Builder::new().make_in(folder, link)?.into_temp_path())
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<TempPath> {
    Err(ErrorKind::Unsupported.into())
}

/// Where a draft cannot be given a name, a copy has one for as long as copying takes.
fn copy(draft: &mut File, folder: &Path) -> io::Result<TempPath> {
    let mut named = NamedTempFile::new_in(folder).map_err(|error| error.kind())?;
    draft.rewind()?;
    io::copy(draft, named.as_file_mut())?;
    named.as_file().sync_all()?;
    Ok(named.into_temp_path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_has_no_name_that_an_interruption_could_leave_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("entries.csv");
        let files = || fs::read_dir(&folder).unwrap().count();
        let mut file = PrivateFile::create(&path).unwrap();
        file.write_all(b"tulip42").unwrap();
        assert_eq!(files(), usize::from(cfg!(windows)));
        assert_eq!(fs::read(copy(&mut file.file, folder.path()).unwrap()).unwrap(), b"tulip42");
        file.commit().unwrap();
        assert_eq!((fs::read(path).unwrap(), files()), (b"tulip42".into(), 1));
    }
}
