//! Whether a password may be used, which is a question apart from how strong it is.

use serde::{Deserialize, Serialize};

use crate::feedback::messages;
use crate::segment::Guess;
use crate::{Options, bits, score};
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
        MinLength "minLength" "This password is shorter than the least length allowed.",
        Common "common" "This is a common password, or among the first that attackers try.",
        UserInputs "userInputs" "This is made of details of your account or of this site.",
        Previous "similarToPrevious" "This is too close to your previous password.",
        LowScore "lowScore" "This password is too easy to guess.",
        Breached "pwned" "This password has appeared in a data breach.",
        Blocklisted "blocklisted" "This password is on your organisation's blocklist.",
        BannedWord "bannedWord" "This password contains a word that your organisation has banned.",
    }
}

/// What a policy asks about a password. Whatever refuses one still does when the meter knows more.
pub(crate) struct Facts {
    length: usize,
    /// The whole password is in a table of common ones, is one word or known phrase, or is among the
    /// first million guesses, which takes in the common passwords that the tables leave out.
    common: bool,
    /// The whole password derives from account details or the application's context words.
    personal: bool,
    /// It is among the first million tweaks of the previous password.
    pub(crate) tweaked: bool,
}

/// In a password among the first million guesses, a detail of this length is the likely cause.
const TELLING_DETAIL: usize = 4;

impl Facts {
    pub(crate) fn new(text: &Text, guess: &Guess) -> Self {
        let score = score(bits::log10(guess.bits));
        let personal = guess.coverage.mostly && score < 4
            || guess.coverage.covered >= TELLING_DETAIL && score < 2;
        let listed = guess.rank.is_some() || guess.whole_entry.is_some();
        let common = listed || score < 2 && !personal && text.given > 0;
        Self { length: text.length, common, personal, tweaked: false }
    }

    /// The verdict, unless nothing is asked of the password.
    pub(crate) fn judge(&self, options: &Options<'_>, score: u8) -> Option<Verdict> {
        let Options { policy, min_length, .. } = *options;
        if policy == Policy::default() && min_length.is_none() {
            return None;
        }
        let shorter = |least: Option<usize>| least.is_some_and(|least| self.length < least);
        let short_for =
            |standard| policy.standard == Some(standard) && shorter(Some(standard.min_length()));
        let standard = policy.standard.is_some();
        let mut verdict = Verdict::default();
        for (applies, refusal) in [
            (short_for(Standard::Nist), Refusal::TooShort),
            (short_for(Standard::NistMfa), Refusal::TooShortForMfa),
            (shorter(min_length), Refusal::MinLength),
            (standard && self.common, Refusal::Common),
            (standard && self.personal, Refusal::UserInputs),
            (standard && self.tweaked, Refusal::Previous),
            (policy.min_score.is_some_and(|least| score < least), Refusal::LowScore),
        ] {
            if applies {
                verdict.refuse(refusal);
            }
        }
        Some(verdict)
    }
}
