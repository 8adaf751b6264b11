//! What an audit keeps of one password.

use mope::{Estimate, Refusal, Warning};
use mope_screen::PolicyFile;

use crate::policies::Verdicts;

/// The scores below this, under 10⁶ guesses, are the paper's weak level.
pub const WEAK_BELOW: u8 = 2;

/// The one scale of strength in a report. Unlike a score, it takes the lists into account.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strength {
    /// Under 10⁶ guesses, which takes in a blank password, or on a list.
    Weak,
    Fair,
    Good,
    /// 10¹⁰ guesses or more, and on no list.
    Strong,
}

/// An estimate in twelve bytes.
#[derive(Clone, Copy)]
pub struct Rating {
    /// `guesses_log10` in hundredths, as the meter gives it. Output has only tenths.
    hundredths: u32,
    score: u8,
    pub warning: Option<Warning>,
    /// Whether the login has no password at all.
    pub blank: bool,
    pub breached: bool,
    pub blocklisted: bool,
    pub verdicts: Verdicts,
}

impl Rating {
    /// The rating of an estimate that was made under a NIST policy and screened, for a password of
    /// this many code points.
    pub fn new(estimate: &Estimate, length: usize, policy: Option<&PolicyFile>) -> Self {
        let refusals = estimate.verdict.as_ref().map_or(&[][..], |verdict| &verdict.refusals);
        Self {
            hundredths: (estimate.guesses_log10 * 100.0).round() as u32,
            score: estimate.score,
            warning: estimate.feedback.warning,
            blank: length == 0,
            breached: refusals.contains(&Refusal::Breached),
            blocklisted: refusals.contains(&Refusal::Blocklisted),
            verdicts: Verdicts::new(length, estimate.score, refusals, policy),
        }
    }

    /// The meter's figure, which is too precise to show.
    pub fn guesses_log10(self) -> f64 {
        f64::from(self.hundredths) / 100.0
    }

    /// The figure in tenths.
    pub fn tenths(self) -> u32 {
        (self.hundredths + 5) / 10
    }

    pub fn score(self) -> u8 {
        self.score
    }

    pub fn is_listed(self) -> bool {
        self.breached || self.blocklisted
    }

    pub fn strength(self) -> Strength {
        match self.score {
            score if score < WEAK_BELOW || self.is_listed() => Strength::Weak,
            2 => Strength::Fair,
            3 => Strength::Good,
            _ => Strength::Strong,
        }
    }

    pub fn is_weak(self) -> bool {
        self.strength() == Strength::Weak
    }
}
