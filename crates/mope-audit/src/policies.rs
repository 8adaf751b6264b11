//! The policies that an audit tries out, and their verdicts on one password.

use mope::{Refusal, Standard};
use mope_screen::PolicyFile;

/// A policy, but for its lists. One with a standard also refuses what is on the audit's lists.
#[derive(Clone, Copy)]
pub struct Rule {
    pub standard: Option<Standard>,
    pub min_length: Option<usize>,
    pub min_score: Option<u8>,
}

const NONE: Rule = Rule { standard: None, min_length: None, min_score: None };

/// The single rules that JSON lists, and then the candidates for a recommendation, mildest first.
pub const RULES: [Rule; 12] = [
    Rule { min_length: Some(8), ..NONE },
    Rule { min_length: Some(10), ..NONE },
    Rule { min_length: Some(12), ..NONE },
    Rule { min_length: Some(15), ..NONE },
    Rule { standard: Some(Standard::NistMfa), ..NONE },
    Rule { standard: Some(Standard::Nist), ..NONE },
    Rule { min_score: Some(2), ..NONE },
    Rule { min_score: Some(3), ..NONE },
    Rule { min_score: Some(4), ..NONE },
    Rule { standard: Some(Standard::NistMfa), min_length: Some(8), min_score: Some(3) },
    Rule { standard: Some(Standard::NistMfa), min_length: Some(12), min_score: Some(3) },
    Rule { standard: Some(Standard::Nist), min_length: Some(15), min_score: Some(3) },
];
pub const SINGLE_RULES: usize = 9;

/// Why a policy may refuse a password, with the words for it.
pub const REASONS: [(Refusal, &str); 7] = [
    (Refusal::MinLength, "too short"),
    (Refusal::Common, "common"),
    (Refusal::UserInputs, "made of account details"),
    (Refusal::LowScore, "score too low"),
    (Refusal::Breached, "breached"),
    (Refusal::Blocklisted, "on the blocklist"),
    (Refusal::BannedWord, "has a banned word"),
];

/// What every policy makes of one password.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Verdicts {
    /// A bit for each of [`RULES`] that refuses it.
    rules: u16,
    /// A bit for each of [`REASONS`] that the policy file has.
    file: u8,
}

impl Verdicts {
    /// `refusals` are a NIST policy's and the lists'. Every other policy follows from them, so the
    /// meter runs once.
    pub fn new(length: usize, score: u8, refusals: &[Refusal], file: Option<&PolicyFile>) -> Self {
        let reasons = |rule: Rule, is_file: bool| {
            bits(REASONS.map(|(reason, _)| match reason {
                Refusal::MinLength => length < rule.least_length(),
                Refusal::LowScore => Some(score) < rule.min_score,
                _ if !refusals.contains(&reason) => false,
                Refusal::Common | Refusal::UserInputs => rule.standard.is_some(),
                Refusal::BannedWord => is_file,
                _ => is_file || rule.standard.is_some(),
            }))
        };
        Self {
            rules: bits(RULES.map(|rule| reasons(rule, false) != 0)),
            file: file.map_or(0, |file| reasons(file.into(), true) as u8),
        }
    }

    /// Whether the rule at this place in [`RULES`] refuses it.
    pub fn refused_by(self, rule: usize) -> bool {
        self.rules >> rule & 1 == 1
    }

    pub fn refused_by_file(self) -> bool {
        self.file != 0
    }

    /// The policy file's reasons, by their places in [`REASONS`].
    pub fn file_reasons(self) -> impl Iterator<Item = usize> {
        (0..REASONS.len()).filter(move |reason| self.file >> reason & 1 == 1)
    }
}

fn bits<const N: usize>(flags: [bool; N]) -> u16 {
    flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u16::from(flag))
}

impl From<&PolicyFile> for Rule {
    fn from(&PolicyFile { standard, min_length, min_score, .. }: &PolicyFile) -> Self {
        Self { standard, min_length, min_score }
    }
}

impl Rule {
    pub fn least_length(self) -> usize {
        self.min_length.max(self.standard.map(Standard::min_length)).unwrap_or(0)
    }

    /// A stable name for JSON.
    pub fn code(self) -> String {
        let standard = self.standard.map(|standard| match standard {
            Standard::Nist => "nist".to_owned(),
            Standard::NistMfa => "nist-mfa".to_owned(),
        });
        let length = self.min_length.map(|least| format!("min-length-{least}"));
        let score = self.min_score.map(|least| format!("min-score-{least}"));
        Vec::from_iter([standard, length, score].into_iter().flatten()).join("+")
    }

    pub fn text(self) -> String {
        match (self.standard, self.min_score, self.least_length()) {
            (None, None, least) => format!("At least {least} characters"),
            (None, Some(score), _) => format!("A score of at least {score}"),
            (Some(Standard::Nist), None, _) => "NIST, as the only factor".into(),
            (Some(Standard::NistMfa), None, _) => "NIST, with a second factor".into(),
            (Some(_), Some(score), least) => {
                format!("At least {least} characters, nothing common, and a score of {score}")
            }
        }
    }
}
