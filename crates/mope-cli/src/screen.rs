//! `--breached` and `--blocklist`, which `check`, `audit` and `serve` share.

use std::path::PathBuf;

use anyhow::{Context, Result};
use mope::Meter;
use mope_screen::{Blocklist, Breached, Screen};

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

    /// The meter with the lists that are named.
    pub fn open(&self, meter: Meter) -> Result<Screen> {
        let mut screen = Screen::new(meter);
        if let Some(path) = &self.breached {
            screen = screen.with_breached(Breached::open(path)?);
        }
        if let Some(path) = &self.blocklist {
            screen = screen.with_blocklist(Blocklist::open(path).with_context(|| name(path))?);
        }
        Ok(screen)
    }
}
