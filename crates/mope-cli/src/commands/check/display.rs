//! An estimate, for people to read.

use std::fmt::{self, Display, Formatter};

use mope::{Estimate, Explanation, MAX_LENGTH, Pattern, Span, WordList};

/// Each score's word and terminal colour.
const SCORES: [(&str, u8); 5] =
    [("Very weak", 31), ("Weak", 31), ("Fair", 33), ("Good", 32), ("Strong", 32)];

/// A bar, a word, the crack times and the advice.
pub struct Report<'a> {
    pub estimate: &'a Estimate,
    /// Its refusals, in words.
    pub reasons: &'a [String],
    pub colour: bool,
}

impl Display for Report<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Estimate { score, guesses_log10, crack_times_display: times, feedback, .. } =
            self.estimate;
        let (word, colour) = SCORES[usize::from(*score)];
        let filled = 4 * (usize::from(*score) + 1);
        let mut bar = format!("{}{}  {word}", "█".repeat(filled), "░".repeat(20 - filled));
        if self.colour {
            bar = format!("\x1b[1;{colour}m{bar}\x1b[0m");
        }
        writeln!(out, "{bar} (score {score} of 4), about 10^{guesses_log10:.1} guesses")?;
        if self.estimate.truncated {
            writeln!(out, "Only the first {MAX_LENGTH} characters were rated.")?;
        }

        writeln!(out, "\nTime to guess")?;
        for (scenario, time) in [
            ("online, 100 an hour", times.online_throttling_100_per_hour),
            ("online, 10 a second", times.online_no_throttling_10_per_second),
            ("stolen slow hash", times.offline_slow_hashing_1e4_per_second),
            ("stolen fast hash", times.offline_fast_hashing_1e10_per_second),
        ] {
            writeln!(out, "  {scenario:22}{time}")?;
        }

        if feedback.warning.is_some() || !feedback.suggestions.is_empty() {
            writeln!(out)?;
            feedback.warning.iter().try_for_each(|warning| writeln!(out, "{warning}"))?;
            feedback.suggestions.iter().try_for_each(|advice| writeln!(out, "  - {advice}"))?;
        }
        if let Some(explanation) = &self.estimate.explanation {
            explain(out, explanation)?;
        }
        if let Some(verdict) = &self.estimate.verdict {
            writeln!(out, "\n{}", if verdict.accepted { "Accepted" } else { "Refused" })?;
            self.reasons.iter().try_for_each(|reason| writeln!(out, "  - {reason}"))?;
        }
        Ok(())
    }
}

fn explain(out: &mut Formatter<'_>, explanation: &Explanation) -> fmt::Result {
    writeln!(out, "\nCharacters  Guesses   {:34}Surprise of each, in bits", "Guessed as")?;
    for span in &explanation.spans {
        let place = match (span.start + 1, span.end) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        };
        write!(out, "{place:12}10^{:<7.1}{:33}", span.guesses_log10, describe(span))?;
        let bits = &explanation.surprise_bits[span.start..span.end];
        bits.iter().try_for_each(|bits| write!(out, " {bits:.0}"))?;
        writeln!(out)?;
    }
    Ok(())
}

fn describe(span: &Span) -> String {
    let what = match span.pattern {
        Pattern::Common { .. } => "common password",
        Pattern::Word { list: WordList::Names, .. } => "name",
        Pattern::UserInput => "account detail",
        Pattern::Run { .. } => "sequence",
        Pattern::OrderedList => "words in a known order",
        Pattern::Keyboard { .. } => "keyboard walk",
        Pattern::Predicted => "like other passwords",
        Pattern::Tweak => "change to the old password",
        other => other.name(),
    };
    let note = |present, text| if present { text } else { "" };
    format!("{what}{}{}", note(span.leet, ", leet"), note(span.reversed, ", backwards"))
}
