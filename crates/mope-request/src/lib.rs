//! A call to the meter from another language or over the network.
//!
//! Every interface checks its arguments here, so that all accept and refuse the same things.

mod json;
mod meter;

use std::borrow::Cow;

use mope::{Estimate, MAX_LENGTH, MAX_USER_INPUTS, Meter, Options, Policy};

pub use meter::MeterOptions;

/// A password with what is known beside it. It has no `Debug`, since it holds the password.
#[derive(Clone, Default)]
pub struct Request<'a> {
    /// The password.
    pub password: Cow<'a, str>,
    /// Account details that an attacker knows.
    pub user_inputs: Vec<Cow<'a, str>>,
    /// The password that this one replaces.
    pub previous: Option<Cow<'a, str>>,
    /// What the password must meet.
    pub policy: Policy,
    /// The fewest code points to accept.
    pub min_length: Option<usize>,
    /// Whether to give an explanation.
    pub explain: bool,
}

/// What is wrong with a request. It cannot quote the request, as serde's own errors would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum Error {
    #[error("the request is not valid JSON (line {line}, column {column})")]
    Syntax { line: usize, column: usize },
    #[error("a request must be an object with a password")]
    Shape,
    #[error(
        "a field is unknown; there are password, user_inputs, previous, policy, min_score, \
         min_length and explain, and a batch is an array of such objects"
    )]
    UnknownField,
    #[error("a field is given twice")]
    RepeatedField,
    #[error("password must be a string")]
    Password,
    #[error("user_inputs must be a list of at most {MAX_USER_INPUTS} strings")]
    UserInputs,
    #[error("previous must be a string")]
    Previous,
    #[error("policy must be nist or nist-mfa")]
    Policy,
    #[error("min_score must be a whole number from 0 to 4")]
    MinScore,
    #[error("min_length must be a whole number from 0 to {MAX_LENGTH}")]
    MinLength,
    #[error("explain must be true or false")]
    Explain,
    #[error("a batch holds at most {0} requests; send several")]
    BatchTooLong(usize),
}

impl Request<'_> {
    /// Rates the password, unless the request passes the meter's limits.
    pub fn estimate(&self, meter: &Meter) -> Result<Estimate, Error> {
        self.with_options(|options| meter.estimate(&self.password, options))
    }

    /// Calls `rate` with the request's options, unless it passes the meter's limits.
    pub fn with_options<T>(&self, rate: impl FnOnce(&Options<'_>) -> T) -> Result<T, Error> {
        if self.user_inputs.len() > MAX_USER_INPUTS {
            return Err(Error::UserInputs);
        }
        if self.policy.min_score.is_some_and(|score| score > 4) {
            return Err(Error::MinScore);
        }
        // No more is read of a password, so a higher limit would refuse every one.
        if self.min_length.is_some_and(|length| length > MAX_LENGTH) {
            return Err(Error::MinLength);
        }
        let options = Options {
            user_inputs: &self.user_inputs.iter().map(AsRef::as_ref).collect::<Vec<_>>(),
            previous: self.previous.as_deref(),
            explain: self.explain,
            policy: self.policy,
            min_length: self.min_length,
        };
        Ok(rate(&options))
    }
}

/// Reads UTF-8 in which surrogates are encoded like characters, and gives one U+FFFD for each, as
/// a browser does. `String::from_utf8_lossy` would give three, and so another rating.
pub fn replace_surrogates(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        let chunks = bytes.utf8_chunks();
        chunks
            .flat_map(|c| [c.valid(), if c.invalid() == [0xED] { "\u{FFFD}" } else { "" }])
            .collect()
    })
}
