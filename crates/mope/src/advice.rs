//! Choosing the feedback for a weak password from what is really in it.

use crate::matchers::Match;
use crate::segment::Guess;
use crate::{Feedback, Pattern, Suggestion, Warning, WordList};
use mope_core::text::Text;

/// The feedback for a password that scores below 3. `listed` is its rank, if it is a common one.
pub fn advise(text: &Text, guess: &Guess, listed: Option<u32>) -> Feedback {
    if text.glyphs.is_empty() {
        return Feedback {
            warning: None,
            suggestions: vec![Suggestion::UseWords, Suggestion::NoNeed],
        };
    }
    let named = || guess.parts.iter().filter(|part| is_telling(part, text));
    // The longest part is the main weakness, unless the attacker had to be told something.
    let told = |part: &Match| matches!(part.pattern, Pattern::Tweak | Pattern::UserInput);
    let main = named().chain(&guess.hint).rev().max_by_key(|part| (told(part), reach(part)));
    let warning = match (main, listed) {
        (Some(part), _) if told(part) => warning(part, text, guess),
        (_, Some(..=10)) => Warning::TopTen,
        (_, Some(..=100)) => Warning::TopHundred,
        (_, Some(_)) => Warning::Common,
        (Some(part), None) if 3 * reach(part) >= text.given => warning(part, text, guess),
        _ if text.length < 8 => Warning::Short,
        _ => Warning::Predictable,
    };

    let mut suggestions = Vec::with_capacity(4);
    suggestions.push(if warning == Warning::SimilarToPrevious {
        Suggestion::StartAfresh
    } else {
        Suggestion::AnotherWord
    });
    let specific = named().chain(main).flat_map(|part| {
        let reversed = part.reversed && !matches!(part.pattern, Pattern::Repeat { .. });
        [
            suggestion(part.pattern),
            part.leet.then_some(Suggestion::Leet),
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

/// Whether a part is a pattern that a person would recognise, and not a chance match.
fn is_telling(part: &Match, text: &Text) -> bool {
    let least = match part.pattern {
        Pattern::Predicted | Pattern::Random | Pattern::Separator => return false,
        Pattern::Tweak => 0,
        Pattern::Repeat { .. } => 2,
        Pattern::UserInput | Pattern::Run { .. } => 3,
        Pattern::Date => 6,
        _ => 4,
    };
    part.len() >= least || (part.len() == text.given && part.len() > 2)
}

/// How much of the password a part accounts for. A repeat accounts for its unit too.
fn reach(part: &Match) -> usize {
    match part.pattern {
        Pattern::Repeat { unit } if part.len() >= unit as usize => part.len() + unit as usize,
        _ => part.len(),
    }
}

fn warning(part: &Match, text: &Text, guess: &Guess) -> Warning {
    let alone = part.len() == text.given;
    let disguised = || {
        part.leet
            || part.reversed
            || guess.parts.len() > 1
            || text.glyphs.iter().any(|glyph| glyph.upper || glyph.accented || !glyph.alphanumeric)
    };
    match part.pattern {
        Pattern::Common { .. } if alone && !disguised() => Warning::Common,
        Pattern::Common { .. } => Warning::SimilarToCommon,
        Pattern::Word { list: WordList::Names, .. } if alone => Warning::NamesByThemselves,
        Pattern::Word { list: WordList::Names, .. } => Warning::CommonNames,
        Pattern::Word { .. } if alone => Warning::WordByItself,
        Pattern::Word { .. } => Warning::CommonWords,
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
