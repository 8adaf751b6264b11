//! `--policy-file`, `--breached` and `--blocklist`, which `check`, `audit` and `serve` share.

use std::path::PathBuf;

use anyhow::{Context, Result};
use mope::Meter;
use mope_screen::{Blocklist, Breached, PolicyFile, Screen};

use crate::input::name;

/// `--policy-file` alone, for a command that takes no other list.
#[derive(clap::Args, Default, PartialEq)]
pub struct PolicyArgs {
    /// Apply the policy in this TOML file: standard, min_length, min_score, banned_words, blocklist
    /// and breached; other options can only add to it
    #[arg(long, value_name = "FILE")]
    policy_file: Option<PathBuf>,
}

impl PolicyArgs {
    pub fn is_given(&self) -> bool {
        self.policy_file.is_some()
    }

    /// The meter under the policy, if one is named. [`Screen::policy`] gives the policy back.
    pub fn open(&self, meter: Meter) -> Result<Screen> {
        Ok(match &self.policy_file {
            Some(path) => Screen::with_policy(meter, PolicyFile::open(path)?)?,
            None => Screen::new(meter),
        })
    }
}

/// What to refuse, beside what the meter does.
#[derive(clap::Args, Default, PartialEq)]
pub struct ScreenArgs {
    #[command(flatten)]
    policy_file: PolicyArgs,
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
        self.breached.iter().chain(&self.blocklist).chain(&self.policy_file.policy_file)
    }

    /// The blocklist and the copy of Pwned Passwords that the screen was opened with, as paths that
    /// hold in any folder.
    pub fn lists(&self, screen: &Screen) -> [Option<PathBuf>; 2] {
        let policy = screen.policy().cloned().unwrap_or_default();
        [self.blocklist.clone().or(policy.blocklist), self.breached.clone().or(policy.breached)]
            .map(|path| std::path::absolute(path?).ok())
    }

    /// The meter with the policy and the lists that are named.
    pub fn open(&self, meter: Meter) -> Result<Screen> {
        let mut screen = self.policy_file.open(meter)?;
        if let Some(path) = &self.breached {
            screen = screen.with_breached(Breached::open(path)?);
        }
        if let Some(path) = &self.blocklist {
            screen = screen.with_blocklist(Blocklist::open(path).with_context(|| name(path))?);
        }
        Ok(screen)
    }
}
