//! Choosing the feedback for a weak or refused password from what is really in it.

use mope_core::text::Text;

use crate::estimate::SHORT_LENGTH;
use crate::matchers::Match;
use crate::segment::Guess;
use crate::{Estimate, Feedback, Pattern, Refusal, Suggestion, Warning, WordList, score};

/// The lowest score that needs no advice.
const GOOD: u8 = 3;

/// The feedback for an estimate that has its verdict.
pub fn advise(text: &Text, guess: &Guess, estimate: &Estimate) -> Feedback {
    let refusals = estimate.verdict.as_ref().map_or(&[][..], |verdict| &verdict.refusals);
    let guessable = |refusal: &Refusal| matches!(refusal, Refusal::Common | Refusal::LowScore);
    let mut feedback = if text.glyphs.is_empty() {
        Feedback { warning: None, suggestions: vec![Suggestion::UseWords, Suggestion::NoNeed] }
    } else if estimate.score < score(estimate.guesses_log10) {
        Feedback { warning: Some(Warning::Short), suggestions: vec![Suggestion::AnotherWord] }
    } else if estimate.score < GOOD || refusals.iter().any(guessable) {
        weaknesses(text, guess)
    } else {
        Feedback::default()
    };
    refusals.iter().for_each(|&refusal| add_remedy(&mut feedback, refusal));
    feedback
}

/// Sees that the feedback says what to do about a refusal.
pub fn add_remedy(feedback: &mut Feedback, refusal: Refusal) {
    let remedy = match refusal {
        Refusal::UserInputs => {
            feedback.warning.get_or_insert(Warning::UserInputs);
            Suggestion::AvoidUserInputs
        }
        Refusal::BannedWord => Suggestion::AvoidBannedWords,
        Refusal::Previous => Suggestion::StartAfresh,
        _ if !feedback.suggestions.is_empty() => return,
        Refusal::Breached | Refusal::Blocklisted | Refusal::Common => Suggestion::UseWords,
        Refusal::TooShort | Refusal::TooShortForMfa | Refusal::MinLength | Refusal::LowScore => {
            Suggestion::AnotherWord
        }
    };
    if !feedback.suggestions.contains(&remedy) {
        feedback.suggestions.push(remedy);
    }
}

fn weaknesses(text: &Text, guess: &Guess) -> Feedback {
    let named = || guess.matches.iter().filter(|found| is_telling(found, text));
    // The longest match is the main weakness, unless the attacker had to be told something.
    let told = |found: &Match| matches!(found.pattern, Pattern::Tweak | Pattern::UserInput);
    let noticed = named().chain(&guess.whole_entry).chain(&guess.hint);
    let main = noticed.rev().max_by_key(|found| (told(found), reach(found)));
    let brute_force = guess.matches.iter().all(|found| found.pattern == Pattern::Random);
    let warning = match (main, guess.rank) {
        (Some(found), _) if told(found) => warning(found, text, guess),
        (_, Some(..=10)) => Warning::TopTen,
        (_, Some(..=100)) => Warning::TopHundred,
        (_, Some(_)) => Warning::Common,
        (Some(found), None) if 3 * reach(found) >= text.given => warning(found, text, guess),
        _ if text.glyphs.len() < SHORT_LENGTH || brute_force => Warning::Short,
        _ => Warning::Predictable,
    };

    let mut suggestions = Vec::with_capacity(4);
    suggestions.push(match warning {
        Warning::SimilarToPrevious => Suggestion::StartAfresh,
        Warning::Phrase => Suggestion::UseWords,
        _ => Suggestion::AnotherWord,
    });
    let specific = named().chain(main).flat_map(|found| {
        let reversed = found.reversed && !matches!(found.pattern, Pattern::Repeat { .. });
        [
            suggestion(found.pattern),
            shows_leet(found, text).then_some(Suggestion::Leet),
            reversed.then_some(Suggestion::ReverseWords),
        ]
    });
    for suggestion in specific.chain([case_suggestion(text)]).flatten() {
        if !suggestions.contains(&suggestion) {
            suggestions.push(suggestion);
        }
    }
    Feedback { warning: Some(warning), suggestions }
}

/// Whether a match has leet that was surely meant. The `5` of `Tiger5` may be read as an `s`, but
/// is far more likely a suffix.
fn shows_leet(found: &Match, text: &Text) -> bool {
    let glyphs = || {
        text.glyphs
            .iter()
            .filter(|glyph| (found.start..found.end).contains(&(glyph.start as usize)))
    };
    found.leet
        && (glyphs().all(|glyph| glyph.alphabetic)
            || glyphs().skip_while(|glyph| glyph.alphabetic).any(|glyph| glyph.alphabetic))
}

/// Whether a match is a pattern that a person would recognise, and not chance.
fn is_telling(found: &Match, text: &Text) -> bool {
    let least = match found.pattern {
        Pattern::Predicted | Pattern::Random | Pattern::Separator => return false,
        Pattern::Tweak => 0,
        Pattern::Repeat { .. } => 2,
        Pattern::UserInput | Pattern::Run { .. } => 3,
        Pattern::Keyboard { turns: 2.., .. } => 5,
        Pattern::Date => 6,
        _ => 4,
    };
    // A character of Chinese, Japanese or Korean says as much as two letters.
    let wide = text
        .glyphs
        .iter()
        .any(|glyph| glyph.start as usize == found.start && glyph.plain >= '\u{3040}');
    found.len() << u8::from(wide) >= least || (found.len() == text.given && found.len() > 2)
}

/// How much of the password a match accounts for. A repeat accounts for its unit too.
fn reach(found: &Match) -> usize {
    match found.pattern {
        Pattern::Repeat { unit } if found.len() >= unit as usize => found.len() + unit as usize,
        _ => found.len(),
    }
}

fn warning(found: &Match, text: &Text, guess: &Guess) -> Warning {
    let alone = found.len() == text.given;
    let disguised = || {
        found.leet
            || found.reversed
            || guess.matches.len() > 1
            || text.glyphs.iter().any(|glyph| glyph.upper || glyph.accented || !glyph.alphanumeric)
    };
    match found.pattern {
        Pattern::Common { .. } if alone && !disguised() => Warning::Common,
        Pattern::Common { .. } => Warning::SimilarToCommon,
        Pattern::Word { list: WordList::Names, .. } if alone => Warning::NamesByThemselves,
        Pattern::Word { list: WordList::Names, .. } => Warning::CommonNames,
        Pattern::Word { .. } if alone => Warning::WordByItself,
        Pattern::Word { .. } => Warning::CommonWords,
        Pattern::Phrase => Warning::Phrase,
        Pattern::UserInput => Warning::UserInputs,
        Pattern::Repeat { unit: 1 } => Warning::SimpleRepeat,
        Pattern::Repeat { .. } => Warning::ExtendedRepeat,
        Pattern::Run { .. } | Pattern::OrderedList => Warning::Sequences,
        Pattern::Keyboard { turns: 0, .. } => Warning::StraightRow,
        Pattern::Keyboard { .. } => Warning::KeyPattern,
        Pattern::Date => Warning::Dates,
        Pattern::Year => Warning::Years,
        Pattern::Tweak => Warning::SimilarToPrevious,
        Pattern::Separator | Pattern::Predicted | Pattern::Random => Warning::Predictable,
    }
}

fn suggestion(pattern: Pattern) -> Option<Suggestion> {
    Some(match pattern {
        Pattern::UserInput => Suggestion::AvoidUserInputs,
        Pattern::Repeat { .. } => Suggestion::Repeated,
        Pattern::Run { .. } | Pattern::OrderedList => Suggestion::Sequences,
        Pattern::Keyboard { .. } => Suggestion::LongerKeyboardPattern,
        Pattern::Date => Suggestion::Dates,
        Pattern::Year => Suggestion::AssociatedYears,
        _ => return None,
    })
}

fn case_suggestion(text: &Text) -> Option<Suggestion> {
    let letters = || text.glyphs.iter().filter(|glyph| glyph.has_case());
    match (letters().count(), letters().filter(|glyph| glyph.upper).count()) {
        (3.., 1) if text.glyphs[0].upper => Some(Suggestion::Capitalization),
        (all @ 3.., uppers) if uppers == all => Some(Suggestion::AllUppercase),
        _ => None,
    }
}
