//! What the meter says about a password.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::{CrackTime, CrackTimes, Feedback, Refusal, Span, Verdict, advice, bits};

/// A password of fewer code points scores at most [`SHORT_SCORE`], since trying every one so short
/// is within reach whatever its characters. It is the least length that NIST allows.
pub(crate) const SHORT_LENGTH: usize = 8;
const SHORT_SCORE: u8 = 2;

/// A password's guess number and score, as [`Meter::rate`](crate::Meter::rate) gives them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// As [`Estimate::guesses_log10`].
    pub guesses_log10: f64,
    /// As [`Estimate::score`].
    pub score: u8,
}

impl Rating {
    pub(crate) fn new(bits: f32, length: usize) -> Self {
        let guesses_log10 = round(bits::log10(bits));
        let most = if length < SHORT_LENGTH { SHORT_SCORE } else { u8::MAX };
        Self { guesses_log10, score: score(guesses_log10).min(most) }
    }
}

/// A password's rating. It serialises as the object of `mope check --json`, and holds no part of
/// the password.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The base-10 logarithm of the guesses needed: finite, not negative, and rounded to two
    /// decimals, since a precise number would give the password away.
    pub guesses_log10: f64,
    /// zxcvbn's [`score`], from 0 to 4. It is at most 2 for fewer than 8 code points.
    pub score: u8,
    /// The paper's level.
    pub level: Level,
    /// How long the guesses take, in seconds.
    pub crack_times_seconds: CrackTimes<f64>,
    /// The same in English.
    pub crack_times_display: CrackTimes<CrackTime>,
    /// What is wrong and what to do. Empty at scores 3 and 4, unless the password is refused.
    pub feedback: Feedback,
    /// The id of the packs that gave this rating.
    pub model: ModelId,
    /// Whether the password was longer than [`MAX_LENGTH`](crate::MAX_LENGTH), so that only that
    /// much of it was rated.
    pub truncated: bool,
    /// The policy's verdict, if a policy was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The reasons in detail, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
}

impl Estimate {
    /// A rating with no feedback yet.
    pub(crate) fn new(Rating { guesses_log10, score }: Rating, model: ModelId) -> Self {
        let seconds = CrackTimes::of(guesses_log10);
        Self {
            guesses_log10,
            score,
            level: Level::of(guesses_log10),
            crack_times_seconds: seconds,
            crack_times_display: seconds.display(),
            feedback: Feedback::default(),
            model,
            truncated: false,
            verdict: None,
            explanation: None,
        }
    }

    /// Whether nothing refuses the password. Without a policy, nothing does.
    pub fn accepted(&self) -> bool {
        self.verdict.as_ref().is_none_or(|verdict| verdict.accepted)
    }

    /// Adds a refusal that the caller found, such as [`Refusal::Breached`], with advice.
    pub fn refuse(&mut self, refusal: Refusal) {
        self.verdict.get_or_insert_default().refuse(refusal);
        advice::add_remedy(&mut self.feedback, refusal);
    }
}

/// Rounds a figure to the two decimals that results carry.
pub(crate) fn round(value: f64) -> f64 {
    libm::round(value.max(0.0) * 100.0) / 100.0
}

/// zxcvbn's score for a guess number: it steps up at 10³, 10⁶, 10⁸ and 10¹⁰.
pub fn score(guesses_log10: f64) -> u8 {
    [3.0, 6.0, 8.0, 10.0].iter().filter(|&&step| guesses_log10 >= step).count() as u8
}

/// The paper's three levels (section V).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Fewer than 10⁶ guesses.
    Weak,
    /// From 10⁶ guesses to fewer than 10¹⁴.
    Medium,
    /// 10¹⁴ guesses or more.
    Strong,
}

impl Level {
    /// The level of a guess number.
    pub fn of(guesses_log10: f64) -> Self {
        match guesses_log10 {
            ..6.0 => Self::Weak,
            ..14.0 => Self::Medium,
            _ => Self::Strong,
        }
    }

    /// The level's name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Weak => "weak",
            Self::Medium => "medium",
            Self::Strong => "strong",
        }
    }
}

/// How the estimate came about. The model is public, so this gives the password away: treat it as
/// you treat the password. Its `Debug` output is empty for that reason.
#[derive(Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The parts that the cheapest attacker guesses, in order. They cover what was rated.
    pub spans: Vec<Span>,
    /// How surprising each code point is, in bits, for as many as were rated.
    pub surprise_bits: Vec<f64>,
}

impl fmt::Debug for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Explanation").finish_non_exhaustive()
    }
}

/// The id of a meter, a pack or a tweak model: twelve hexadecimal digits. Scores can change when it does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ModelId([u8; 12]);

impl ModelId {
    /// The id of different things together, whatever their order. That of one thing is its own.
    pub(crate) fn of(ids: impl IntoIterator<Item = u64>) -> Self {
        let id = ids.into_iter().fold(0, |all, id| all ^ id);
        Self(std::array::from_fn(|digit| {
            b"0123456789abcdef"[(id >> (44 - 4 * digit)) as usize % 16]
        }))
    }

    /// The digits.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("an id is ASCII")
    }
}

impl fmt::Display for ModelId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

impl fmt::Debug for ModelId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(out)
    }
}

impl Serialize for ModelId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}
