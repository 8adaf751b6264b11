//! Looking passwords up in a local copy of Pwned Passwords.
//!
//! A damaged copy must never read as "not breached". Reading all of one takes minutes, so each
//! look-up checks what it does read: that lines are well formed, in order, and no further apart
//! than random hashes can be.

mod hashes;
mod sorted;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hashes::{Algorithm, PREFIX_DIGITS};
use sorted::SortedFile;

/// The files of one prefix hold about 100 kB.
const MAX_PREFIX_BYTES: u64 = 16 << 20;

/// What is wrong with a copy. It never names a prefix, which is 20 bits of a password's hash.
#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(
        "not a copy of Pwned Passwords, or a damaged one; expected HASH:COUNT lines of SHA-1 or \
         NTLM, or a folder of files named like 21BD1.txt"
    )]
    Malformed,
    #[error("the hashes are not in order; use the edition that is ordered by hash")]
    Unordered,
    #[error("the copy is cut short or lacks a range of hashes; download it again")]
    Incomplete,
    #[error("the folder lacks the file of a prefix; run the downloader again")]
    MissingPrefix,
}

/// Why a copy of Pwned Passwords gave no answer.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct BreachedError {
    path: PathBuf,
    problem: Problem,
}

impl BreachedError {
    /// What is wrong, without the copy's path.
    pub fn cause(&self) -> &dyn std::error::Error {
        &self.problem
    }
}

/// A copy of Pwned Passwords: SHA-1 or NTLM, in one sorted file or a folder of prefixes.
pub struct Breached {
    path: PathBuf,
    algorithm: Algorithm,
    /// `None` for a folder.
    file: Option<SortedFile>,
}

impl Breached {
    /// Opens a copy and checks a sample of it.
    pub fn open(path: &Path) -> Result<Self, BreachedError> {
        let opened = if path.is_dir() {
            folder_algorithm(path).map(|algorithm| (algorithm, None))
        } else {
            SortedFile::open(path).map(|file| (file.algorithm(), Some(file)))
        };
        let path = path.to_owned();
        match opened {
            Ok((algorithm, file)) => Ok(Self { path, algorithm, file }),
            Err(problem) => Err(BreachedError { path, problem }),
        }
    }

    /// How many times the password has been seen in breaches.
    pub fn count(&self, password: &str) -> Result<u64, BreachedError> {
        let hash = self.algorithm.hash(password);
        let count = match &self.file {
            Some(file) => file.count(hashes::key(hash)),
            None => self.count_in_folder(hash),
        };
        count.map_err(|problem| BreachedError { path: self.path.clone(), problem })
    }

    fn count_in_folder(&self, hash: [u8; 20]) -> Result<u64, Problem> {
        let (prefix, suffix) = hashes::split(hash);
        let text = read_prefix(&self.path.join(format!("{prefix:05X}.txt")))?;
        let lines = hashes::parse_whole(&text, self.algorithm.digits() - PREFIX_DIGITS)?;
        let found = lines.binary_search_by_key(&suffix, |line| line.key);
        Ok(found.map_or(0, |index| lines[index].count))
    }
}

fn read_prefix(path: &Path) -> Result<Vec<u8>, Problem> {
    let file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Problem::MissingPrefix,
        _ => error.into(),
    })?;
    let mut text = Vec::with_capacity(1 << 17);
    file.take(MAX_PREFIX_BYTES).read_to_end(&mut text)?;
    Ok(text)
}

/// The algorithm, from the length of the suffixes in any one file.
fn folder_algorithm(folder: &Path) -> Result<Algorithm, Problem> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let prefix = name.as_encoded_bytes().strip_suffix(b".txt").unwrap_or_default();
        if prefix.len() == PREFIX_DIGITS && prefix.iter().all(u8::is_ascii_hexdigit) {
            return Algorithm::of(&read_prefix(&entry.path())?, PREFIX_DIGITS);
        }
    }
    Err(Problem::Malformed)
}
