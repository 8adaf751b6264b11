//! The words after the module's name in a PAM configuration.

use std::ffi::{CStr, OsStr};
use std::num::NonZeroU8;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

const DEFAULT_POLICY_FILE: &str = "/etc/mope/policy.toml";
const DEFAULT_TRIES: u8 = 3;

pub struct Arguments<'a> {
    pub policy_file: &'a Path,
    /// How many passwords to ask for, in all. This is what `retry=` means to `pam_pwquality` too.
    pub tries: u8,
    /// Judge only a password that an earlier module asked for.
    pub use_authtok: bool,
}

/// A misspelt argument is an error, so that no other policy is enforced than the one meant.
#[derive(Debug, thiserror::Error)]
pub enum ArgumentError {
    #[error(
        "the argument {0} is unknown; there are policy_file=, retry=, use_authtok and authtok_type="
    )]
    Unknown(String),
    /// `passwd` runs in a folder of the user's choosing.
    #[error("policy_file= needs an absolute path")]
    RelativePath,
    #[error("retry= needs a whole number from 1 to 255")]
    Retry,
}

impl<'a> Arguments<'a> {
    pub fn parse(words: &[&'a CStr]) -> Result<Self, ArgumentError> {
        let policy_file = Path::new(DEFAULT_POLICY_FILE);
        let mut arguments = Self { policy_file, tries: DEFAULT_TRIES, use_authtok: false };
        for word in words {
            let mut parts = word.to_bytes().splitn(2, |&byte| byte == b'=');
            let name = parts.next().unwrap_or_default();
            match (name, parts.next().map(OsStr::from_bytes)) {
                (b"policy_file", Some(path)) => arguments.policy_file = Path::new(path),
                (b"retry", Some(number)) => {
                    let tries = number.to_str().and_then(|it| it.parse::<NonZeroU8>().ok());
                    arguments.tries = tries.ok_or(ArgumentError::Retry)?.get();
                }
                (b"use_authtok" | b"use_first_pass", None) => arguments.use_authtok = true,
                // libpam reads this one itself, for its prompts.
                (b"authtok_type", Some(_)) => {}
                // Lines that are copied from pam_pwquality's ask for what this module always does.
                (b"try_first_pass" | b"enforce_for_root", None) => {}
                _ => return Err(ArgumentError::Unknown(String::from_utf8_lossy(name).into())),
            }
        }
        if arguments.policy_file.is_relative() {
            return Err(ArgumentError::RelativePath);
        }
        Ok(arguments)
    }
}
