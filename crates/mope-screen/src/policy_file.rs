//! One policy in a TOML file, which every program that enforces it reads.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use mope::{MAX_LENGTH, Options, Policy, Standard};
use serde::{Serialize, Serializer};
use toml::{Spanned, Value};

use crate::banned::{self, BannedWords};
use crate::{BlocklistError, BreachedError};

/// A policy is a few lines. A larger file is some list that was named by mistake.
const MAX_BYTES: u64 = 1 << 20;

/// What an organisation asks of a password. [`Screen::with_policy`](crate::Screen::with_policy)
/// enforces it, and it displays as the TOML that [`Self::open`] reads.
///
/// ```
/// let policy = mope_screen::PolicyFile { min_length: Some(12), ..Default::default() };
/// assert_eq!(policy.to_string(), "min_length = 12\n");
/// ```
#[derive(Clone, Default, PartialEq, Eq, Serialize)]
pub struct PolicyFile {
    /// The published standard to apply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard: Option<Standard>,
    /// The fewest code points to accept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<usize>,
    /// The lowest score to accept, from 0 to 4.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_score: Option<u8>,
    /// Words that a password may not contain anywhere.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub banned_words: Vec<String>,
    /// A [`Blocklist`](crate::Blocklist) of words that a password may not be.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "lossy")]
    pub blocklist: Option<PathBuf>,
    /// A copy of [Pwned Passwords](crate::Breached).
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "lossy")]
    pub breached: Option<PathBuf>,
}

/// Why a policy cannot be enforced. It quotes nothing from the file but the paths of its lists,
/// since a banned word is often a default password.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PolicyError {
    /// The policy file did not open, or is not a valid policy.
    #[error("{}: {problem}", path.display())]
    File {
        /// The policy file.
        path: PathBuf,
        /// What is wrong with it.
        problem: PolicyProblem,
    },
    /// Its blocklist did not open.
    #[error("the policy's blocklist, {}: {problem}", path.display())]
    Blocklist {
        /// The blocklist.
        path: PathBuf,
        /// What is wrong with it.
        problem: BlocklistError,
    },
    /// Its copy of Pwned Passwords did not open.
    #[error("the policy's breach list, {0}")]
    Breached(BreachedError),
    /// A word of a policy that was built in code cannot be searched for.
    #[error(transparent)]
    BannedWord(#[from] banned::UnusableWord),
}

/// What is wrong with a policy file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum PolicyProblem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is over 1 MiB, too large for a policy; name a list under blocklist or breached")]
    TooLarge,
    #[error("this is not UTF-8 text; save the file as UTF-8")]
    Encoding,
    #[error("line {line} is not valid TOML: {cause}")]
    Syntax { line: usize, cause: String },
    #[error(
        "line {0} has an unknown key; there are standard, min_length, min_score, banned_words, \
         blocklist and breached, under no [heading]"
    )]
    UnknownKey(usize),
    #[error("line {line}: {remedy}")]
    Value { line: usize, remedy: String },
    #[error("the policy has no rule and would accept every password; add one, as min_score = 3")]
    NoRule,
}

impl PolicyFile {
    /// Reads a policy. A relative path in it is taken from the file's own folder.
    pub fn open(path: &Path) -> Result<Self, PolicyError> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
            let file = std::path::absolute(path)?;
            Self::from_bytes(&bytes, file.parent().unwrap_or(&file))
        };
        read().map_err(|problem| PolicyError::File { path: path.to_owned(), problem })
    }

    /// Reads the contents of a policy file that lies in this folder.
    pub fn from_bytes(bytes: &[u8], folder: &Path) -> Result<Self, PolicyProblem> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(PolicyProblem::TooLarge);
        }
        // This follows a byte-order mark, which Notepad and PowerShell write, to UTF-16 too.
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if malformed || text.contains('\0') {
            return Err(PolicyProblem::Encoding);
        }
        let line_at = |at| text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1;
        // Keys are read one at a time because a derived reader's errors quote the values.
        let table: BTreeMap<Spanned<String>, Value> =
            toml::from_str(&text).map_err(|error: toml::de::Error| PolicyProblem::Syntax {
                line: line_at(error.span().map_or(0, |span| span.start)),
                cause: error.message().to_owned(),
            })?;
        let mut policy = Self::default();
        for (key, value) in table {
            policy.set(key.get_ref(), value, line_at(key.span().start), folder)?;
        }
        if policy.has_rule() { Ok(policy) } else { Err(PolicyProblem::NoRule) }
    }

    fn set(
        &mut self,
        key: &str,
        value: Value,
        line: usize,
        folder: &Path,
    ) -> Result<(), PolicyProblem> {
        let fault = |remedy| PolicyProblem::Value { line, remedy };
        let must_be = |kind: &str| fault(format!("{key} must be {kind}"));
        let up_to = |most: usize| {
            let number = value.as_integer().and_then(|number| usize::try_from(number).ok());
            let kind = format!("a whole number from 0 to {most}, without quotes");
            number.filter(|&number| number <= most).ok_or_else(|| must_be(&kind))
        };
        let path = || {
            let path = value.as_str().filter(|path| !path.is_empty());
            path.map(|path| folder.join(path)).ok_or_else(|| must_be("one path, in quotes"))
        };
        match key {
            "standard" => {
                let standard = value.as_str().and_then(|name| name.parse().ok());
                self.standard = Some(standard.ok_or_else(|| must_be(r#""nist" or "nist-mfa""#))?);
            }
            // No more is read of a password, so a higher limit would refuse every one.
            "min_length" => self.min_length = Some(up_to(MAX_LENGTH)?),
            "min_score" => self.min_score = Some(up_to(4)? as u8),
            "banned_words" => {
                self.banned_words =
                    value.try_into().map_err(|_| must_be(r#"a list, as ["one", "another"]"#))?;
                BannedWords::new(&self.banned_words).map_err(|word| fault(word.to_string()))?;
            }
            "blocklist" => self.blocklist = Some(path()?),
            "breached" => self.breached = Some(path()?),
            _ => return Err(PolicyProblem::UnknownKey(line)),
        }
        Ok(())
    }

    fn has_rule(&self) -> bool {
        self.standard.is_some()
            || self.min_length > Some(0)
            || self.min_score > Some(0)
            || !self.banned_words.is_empty()
            || self.lists().next().is_some()
    }

    /// The files that it names.
    pub fn lists(&self) -> impl Iterator<Item = &PathBuf> {
        self.blocklist.iter().chain(&self.breached)
    }

    /// These options with the stricter of their rule and the policy's, for each rule.
    pub fn tighten<'a>(&self, options: &Options<'a>) -> Options<'a> {
        // The standards differ only in their least length.
        let standards = options.policy.standard.into_iter().chain(self.standard);
        Options {
            policy: Policy {
                standard: standards.max_by_key(|standard| standard.min_length()),
                min_score: options.policy.min_score.max(self.min_score),
            },
            min_length: options.min_length.max(self.min_length),
            ..*options
        }
    }
}

impl fmt::Display for PolicyFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&toml::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// Leaves out the banned words.
impl fmt::Debug for PolicyFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("PolicyFile")
            .field("standard", &self.standard)
            .field("min_length", &self.min_length)
            .field("min_score", &self.min_score)
            .field("blocklist", &self.blocklist)
            .field("breached", &self.breached)
            .finish_non_exhaustive()
    }
}

/// serde refuses a path that is not UTF-8, and printing must not fail.
fn lossy<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(serializer)
}
