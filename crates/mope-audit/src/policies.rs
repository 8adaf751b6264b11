//! The rules that an audit tries out.

use mope::Standard;

use crate::rating::Rating;

#[derive(Clone, Copy)]
pub enum Rule {
    MinLength(usize),
    Nist(Standard),
    MinScore(u8),
}

pub const RULES: [Rule; 9] = [
    Rule::MinLength(8),
    Rule::MinLength(10),
    Rule::MinLength(12),
    Rule::MinLength(15),
    Rule::Nist(Standard::NistMfa),
    Rule::Nist(Standard::Nist),
    Rule::MinScore(2),
    Rule::MinScore(3),
    Rule::MinScore(4),
];

impl Rule {
    /// Whether it refuses a password of this many code points.
    pub fn refuses(self, length: usize, rating: Rating) -> bool {
        match self {
            Self::MinLength(least) => length < least,
            Self::Nist(standard) => length < standard.min_length() || rating.on_nist_blocklist,
            Self::MinScore(least) => rating.score() < least,
        }
    }

    /// A stable name for JSON.
    pub fn code(self) -> String {
        match self {
            Self::MinLength(least) => format!("min-length-{least}"),
            Self::Nist(Standard::Nist) => "nist".into(),
            Self::Nist(Standard::NistMfa) => "nist-mfa".into(),
            Self::MinScore(least) => format!("min-score-{least}"),
        }
    }

    pub fn text(self) -> String {
        match self {
            Self::MinLength(least) => format!("At least {least} characters"),
            Self::Nist(Standard::Nist) => "NIST, as the only factor".into(),
            Self::Nist(Standard::NistMfa) => "NIST, with a second factor".into(),
            Self::MinScore(least) => format!("A score of at least {least}"),
        }
    }
}
