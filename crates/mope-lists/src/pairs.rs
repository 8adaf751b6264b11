//! The reader of `old<TAB>new` files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::text::Lines;
use crate::{Cause, Encoding, Error, Skipped, line};

/// A password and the one that replaced it. Neither is empty.
///
/// There is no `Debug`, so that a password cannot reach a log.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pair<'a> {
    /// The old password.
    pub old: &'a str,
    /// The new password.
    pub new: &'a str,
    /// The line, from 1.
    pub line: u64,
}

/// Streams a file with exactly two tab-separated columns, and perhaps the header `old<TAB>new`.
pub struct PairReader<'a> {
    lines: Lines<'a>,
    encoding: Encoding,
    skipped: Skipped,
    started: bool,
    old: String,
    new: String,
}

impl<'a> PairReader<'a> {
    /// Opens a file, which may be gzipped.
    pub fn open(path: impl AsRef<Path>, encoding: Encoding) -> Result<Self, Error> {
        Self::new(File::open(path)?, encoding)
    }

    /// Reads a file's bytes.
    pub fn new(source: impl Read + Send + 'a, encoding: Encoding) -> Result<Self, Error> {
        let lines = Lines::of_file(Box::new(source), encoding)?;
        lines.expect_text()?;
        let (skipped, started, old, new) = Default::default();
        Ok(Self { lines, encoding, skipped, started, old, new })
    }

    /// The lines so far that gave no pair. Callers must tell the user of them.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    /// The next pair.
    pub fn next_pair(&mut self) -> Result<Option<Pair<'_>>, Error> {
        while let Some(span) = self.lines.advance()? {
            let (text, line) = (self.lines.get(span), self.lines.number());
            if text.trim_ascii().is_empty() {
                continue;
            }
            let first = !std::mem::replace(&mut self.started, true);
            if first && text.eq_ignore_ascii_case(b"old\tnew") {
                continue;
            }
            let mut columns = text.split(|&byte| byte == b'\t');
            let found = columns.clone().count();
            let (Some(old), Some(new), 2) = (columns.next(), columns.next(), found) else {
                return Err(Error::NotAPair { line, found });
            };
            let decoded = line::unescape(old, self.encoding, &mut self.old)
                .and_then(|()| line::unescape(new, self.encoding, &mut self.new));
            match decoded {
                Err(cause) => self.skipped.add(cause, line),
                Ok(()) if self.old.is_empty() || self.new.is_empty() => {
                    self.skipped.add(Cause::NoPassword, line);
                }
                Ok(()) => return Ok(Some(Pair { old: &self.old, new: &self.new, line })),
            }
        }
        Ok(None)
    }
}
