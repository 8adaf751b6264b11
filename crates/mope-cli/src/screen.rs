//! `--breached` and `--blocklist`, which `check`, `audit` and `serve` share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use mope::Meter;
use mope_audit::{Breached, Screen};
use mope_lists::{Layout, Options, Reader, Row};

use crate::input::name;

/// What to refuse, beside what the meter and the policy do.
#[derive(clap::Args, Default, PartialEq)]
pub struct ScreenArgs {
    /// Refuse what is in this copy of Pwned Passwords: one sorted file or a folder of prefixes,
    /// SHA-1 or NTLM
    #[arg(long, value_name = "FILE")]
    breached: Option<PathBuf>,
    /// Refuse an organisation's own words, one a line, and count them as easy to guess inside
    /// longer passwords
    #[arg(long, value_name = "FILE")]
    blocklist: Option<PathBuf>,
}

impl ScreenArgs {
    /// The files that are named.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.breached.iter().chain(&self.blocklist)
    }

    /// The meter with the blocklist's words, and the screen to apply to its estimates.
    pub fn open(&self, mut meter: Meter) -> Result<(Meter, Screen)> {
        let mut screen = Screen::default();
        if let Some(path) = &self.breached {
            screen = screen.with_breached(Breached::open(path)?);
        }
        if let Some(path) = &self.blocklist {
            let words = read_words(path).with_context(|| name(path))?;
            meter = meter.with_words(&words);
            screen = screen.with_blocklist(&words);
        }
        Ok((meter, screen))
    }
}

/// A line that cannot be read is an error, since skipping it would let its word through.
fn read_words(path: &Path) -> Result<Vec<String>> {
    let options = Options { layout: Some(Layout::Plain), ..Options::default() };
    let (mut reader, mut words) = (Reader::open(path, &options)?, Vec::new());
    while let Some(row) = reader.next_row()? {
        match row {
            Row::Entry(entry) if !entry.password.contains('\0') => {
                words.extend(Some(entry.password.trim().to_owned()).filter(|it| !it.is_empty()));
            }
            Row::Blank(_) => {}
            _ => bail!("line {} is not UTF-8 text; save the file as UTF-8", row.line()),
        }
    }
    Ok(words)
}
