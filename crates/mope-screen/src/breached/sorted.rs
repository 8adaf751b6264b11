//! Binary search in one large file of sorted hashes.

use std::fs::File;
use std::io;
use std::path::Path;

use super::Problem;
use super::hashes::{self, Algorithm, Key, Line};

/// More than two of the longest lines, so that this much holds a whole one wherever it starts.
const PROBE_BYTES: u64 = 160;
/// The search ends in a stretch this short, which is read whole.
const WINDOW_BYTES: u64 = 1024;
/// Files up to this size are checked in full on opening.
const SMALL_BYTES: u64 = 1 << 20;
/// How many places in a larger file are checked on opening.
const LANDMARKS: u64 = 64;

/// A line's key and offset.
#[derive(Clone, Copy)]
struct Mark {
    key: Key,
    offset: u64,
}

pub struct SortedFile {
    file: File,
    size: u64,
    algorithm: Algorithm,
    /// Evenly spaced lines, between marks for the start and the end of the file.
    landmarks: Vec<Mark>,
}

impl SortedFile {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let algorithm = Algorithm::of(&read_at(&file, 0, size.min(PROBE_BYTES))?, 0)?;
        let mut sorted = Self { file, size, algorithm, landmarks: Vec::new() };
        let mut landmarks = vec![Mark { key: 0, offset: 0 }];
        if size <= SMALL_BYTES {
            hashes::parse_whole(&read_at(&sorted.file, 0, size)?, algorithm.digits())?;
        } else {
            for step in 1..LANDMARKS {
                landmarks.push(sorted.line_after(size / LANDMARKS * step)?);
            }
        }
        landmarks.push(Mark { key: Key::MAX, offset: size });
        if !landmarks.is_sorted_by_key(|mark| mark.key) {
            return Err(Problem::Unordered);
        }
        sorted.landmarks = landmarks;
        // Searching for the least and the greatest hash shows whether either end is cut off.
        sorted.count(0)?;
        sorted.count(Key::MAX)?;
        Ok(sorted)
    }

    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    pub fn count(&self, key: Key) -> Result<u64, Problem> {
        let inner = &self.landmarks[1..self.landmarks.len() - 1];
        let place = inner.partition_point(|mark| mark.key <= key);
        let (mut low, mut high) = (self.landmarks[place], self.landmarks[place + 1]);
        while high.offset - low.offset > WINDOW_BYTES {
            let middle = self.line_after(low.offset.midpoint(high.offset))?;
            if !(low.key..=high.key).contains(&middle.key) {
                return Err(Problem::Unordered);
            }
            if middle.key <= key { low = middle } else { high = middle }
        }
        let digits = self.algorithm.digits();
        let lines = hashes::parse_run(&read_at(&self.file, low.offset, high.offset)?, digits)?;
        let keys = lines.iter().map(|line| line.key);
        let keys = [low.key].into_iter().chain(keys).chain([high.key]);
        if !keys.clone().is_sorted() {
            return Err(Problem::Unordered);
        }
        // Most lines have a colon, a count of one or two digits, and CRLF.
        hashes::expect_no_gap(keys, self.size / (digits as u64 + 6))?;
        Ok(lines.iter().find(|line| line.key == key).map_or(0, |line| line.count))
    }

    /// The first line that starts after this offset.
    fn line_after(&self, offset: u64) -> Result<Mark, Problem> {
        let text = read_at(&self.file, offset, self.size.min(offset + PROBE_BYTES))?;
        let mut lines = text.split_inclusive(|&byte| byte == b'\n');
        let passed = lines.next().map_or(0, <[u8]>::len);
        let line = lines.find(|line| !line.trim_ascii().is_empty()).unwrap_or_default();
        let key = Line::parse(line, self.algorithm.digits())?.key;
        Ok(Mark { key, offset: offset + passed as u64 })
    }
}

/// Reads without a shared position, so that threads can search at once.
fn read_at(file: &File, start: u64, end: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (end - start) as usize];
    #[cfg(unix)]
    std::os::unix::fs::FileExt::read_exact_at(file, &mut bytes, start)?;
    #[cfg(windows)]
    if std::os::windows::fs::FileExt::seek_read(file, &mut bytes, start)? < bytes.len() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(bytes)
}
