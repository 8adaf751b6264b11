//! Whether a password may be used, which is a question apart from how strong it is.

use serde::{Deserialize, Serialize};

use crate::feedback::messages;
use crate::segment::Guess;
use crate::{Pattern, bits, score};
use mope_core::text::Text;

/// What a password must meet. The default asks for nothing, and gives no verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    /// A published standard.
    pub standard: Option<Standard>,
    /// The lowest score to accept, from 0 to 4.
    pub min_score: Option<u8>,
}

/// The password rules of NIST SP 800-63B-4, section 3.1.1.2: a least length, a check of the whole
/// password against a blocklist, and no composition rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standard {
    /// The password is the only factor.
    Nist,
    /// The password is used only with a second factor.
    NistMfa,
}

impl Standard {
    /// The fewest code points allowed, counted after NFC normalisation.
    pub fn min_length(self) -> usize {
        match self {
            Self::Nist => 15,
            Self::NistMfa => 8,
        }
    }
}

impl std::str::FromStr for Standard {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "nist" => Ok(Self::Nist),
            "nist-mfa" => Ok(Self::NistMfa),
            _ => Err("the policy must be nist or nist-mfa"),
        }
    }
}

/// A policy's answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether there is no refusal.
    pub accepted: bool,
    /// Every reason to refuse the password.
    pub refusals: Vec<Refusal>,
}

impl Default for Verdict {
    fn default() -> Self {
        Self { accepted: true, refusals: Vec::new() }
    }
}

impl Verdict {
    pub(crate) fn refuse(&mut self, refusal: Refusal) {
        self.accepted = false;
        if !self.refusals.contains(&refusal) {
            self.refusals.push(refusal);
        }
    }
}

messages! {
    /// A reason to refuse a password.
    Refusal {
        TooShort "tooShort" "A password needs at least 15 characters.",
        TooShortForMfa "tooShortForMfa" "A password needs at least 8 characters.",
        Common "common" "This is a common password, or among the first that attackers try.",
        UserInputs "userInputs" "This is made of details of your account or of this site.",
        Previous "similarToPrevious" "This is too close to your previous password.",
        LowScore "lowScore" "This password is too easy to guess.",
        Breached "pwned" "This password has appeared in a data breach.",
        Blocklisted "blocklisted" "This password is on your organisation's blocklist.",
    }
}

/// What a standard asks about a password.
pub(crate) struct Facts {
    length: usize,
    /// The whole password is in the table of common ones, or among the first million guesses, which
    /// takes in the common passwords that the table leaves to the other attackers.
    common: bool,
    /// The whole password derives from account details or the application's words.
    personal: bool,
    /// It is among the first million tweaks of the previous password.
    pub(crate) tweaked: bool,
}

impl Facts {
    pub(crate) fn new(text: &Text, guess: &Guess, listed: bool) -> Self {
        let (mut told, mut other) = (0, 0);
        for part in &guess.parts {
            match part.pattern {
                Pattern::UserInput => told += part.len(),
                Pattern::Separator | Pattern::Repeat { .. } => {}
                _ => other += part.len(),
            }
        }
        let score = score(bits::log10(guess.bits));
        let personal = told > 0
            && (other == 0 || (told >= other.max(3) && score < 4) || (told > 3 && score < 2));
        Self {
            length: text.length,
            common: listed || (score < 2 && !personal && text.given > 0),
            personal,
            tweaked: false,
        }
    }
}

impl Policy {
    /// The verdict, unless the policy asks for nothing.
    pub(crate) fn judge(self, facts: &Facts, score: u8) -> Option<Verdict> {
        if self == Self::default() {
            return None;
        }
        let mut verdict = Verdict::default();
        if let Some(standard) = self.standard {
            if facts.length < standard.min_length() {
                verdict.refuse(match standard {
                    Standard::Nist => Refusal::TooShort,
                    Standard::NistMfa => Refusal::TooShortForMfa,
                });
            }
            if facts.common {
                verdict.refuse(Refusal::Common);
            }
            if facts.personal {
                verdict.refuse(Refusal::UserInputs);
            }
            if facts.tweaked {
                verdict.refuse(Refusal::Previous);
            }
        }
        if self.min_score.is_some_and(|least| score < least) {
            verdict.refuse(Refusal::LowScore);
        }
        Some(verdict)
    }
}
