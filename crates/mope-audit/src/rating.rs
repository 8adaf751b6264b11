//! What an audit keeps of one password.

use mope::{Estimate, Refusal, Warning};

/// The scores below this, under 10⁶ guesses, are the paper's weak level.
const WEAK_BELOW: u8 = 2;

/// An estimate in a few bytes.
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
    /// Whether NIST's blocklist check refuses it, whatever its length.
    pub on_nist_blocklist: bool,
}

impl Rating {
    /// The rating of an estimate that was made under a NIST policy and screened.
    pub fn new(estimate: &Estimate, blank: bool) -> Self {
        let refusals = estimate.verdict.as_ref().map_or(&[][..], |verdict| &verdict.refusals);
        let for_length = |refusal| matches!(refusal, &Refusal::TooShort | &Refusal::TooShortForMfa);
        Self {
            hundredths: (estimate.guesses_log10 * 100.0).round() as u32,
            score: estimate.score,
            warning: estimate.feedback.warning,
            blank,
            breached: refusals.contains(&Refusal::Breached),
            blocklisted: refusals.contains(&Refusal::Blocklisted),
            on_nist_blocklist: !refusals.iter().all(for_length),
        }
    }

    /// The meter's figure, which is too precise to show.
    pub fn guesses_log10(self) -> f64 {
        f64::from(self.hundredths) / 100.0
    }

    /// The figure to one decimal.
    pub fn rounded(self) -> f64 {
        f64::from((self.hundredths + 5) / 10) / 10.0
    }

    pub fn score(self) -> u8 {
        self.score
    }

    pub fn is_listed(self) -> bool {
        self.breached || self.blocklisted
    }

    /// Whether it takes under 10⁶ guesses or is on a list.
    pub fn is_weak(self) -> bool {
        self.score() < WEAK_BELOW || self.is_listed()
    }

    /// Whether it takes 10¹⁰ guesses or more and is on no list.
    pub fn is_strong(self) -> bool {
        self.score() == 4 && !self.is_listed()
    }
}
