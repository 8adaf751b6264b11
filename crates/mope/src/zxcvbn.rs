//! The meter's rating in the shape of zxcvbn 4.4.2's result, for code written against that.
//!
//! As zxcvbn's does, this result holds the password. Its types have no `Debug` for that reason.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::explain::spans_only;
use crate::matchers::dates;
use crate::segment::Segmenter;
use crate::{
    CrackTime, CrackTimes, Keyboard, MAX_USER_INPUTS, Meter, Options, Pattern, Span, WordList,
};
use mope_core::fold::{leet_letters, plain};
use mope_core::text::Text;

/// A word in leet is read back by this many first characters, which bounds the work.
const LONGEST_READ: usize = 32;

/// What a match's `i` and `j` count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indices {
    /// UTF-16 units, as in JavaScript.
    Utf16,
    /// Code points, as in Python.
    CodePoints,
}

/// It serialises as zxcvbn's result, less `calc_time`, which needs the caller's clock.
#[derive(Serialize)]
pub struct Rating<'a> {
    password: &'a str,
    guesses: f64,
    guesses_log10: f64,
    sequence: Vec<Match<'a>>,
    crack_times_seconds: CrackTimes<f64>,
    crack_times_display: CrackTimes<CrackTime>,
    score: u8,
    feedback: Feedback,
}

#[derive(Serialize)]
struct Feedback {
    warning: &'static str,
    suggestions: Vec<&'static str>,
}

#[derive(Serialize)]
struct Match<'a> {
    #[serde(flatten)]
    details: Details<'a>,
    i: usize,
    j: usize,
    token: &'a str,
    guesses: f64,
    guesses_log10: f64,
    /// Where it starts, in code points.
    #[serde(skip)]
    start: usize,
}

#[derive(Serialize)]
#[serde(tag = "pattern", rename_all = "lowercase")]
enum Details<'a> {
    Dictionary {
        matched_word: String,
        rank: u32,
        dictionary_name: &'static str,
        reversed: bool,
        l33t: bool,
        base_guesses: u32,
        uppercase_variations: f64,
        l33t_variations: f64,
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        sub: BTreeMap<char, char>,
        #[serde(skip_serializing_if = "String::is_empty")]
        sub_display: String,
    },
    Spatial {
        graph: Keyboard,
        turns: u32,
        shifted_count: usize,
    },
    Repeat {
        base_token: &'a str,
        base_guesses: f64,
        base_matches: Vec<Match<'a>>,
        repeat_count: usize,
    },
    Sequence {
        sequence_name: &'static str,
        sequence_space: u32,
        ascending: bool,
    },
    Regex {
        regex_name: &'static str,
        regex_match: Vec<&'a str>,
    },
    Date {
        separator: &'a str,
        year: Option<u32>,
        month: u32,
        day: u32,
    },
    Bruteforce,
}

/// Rates a password as `zxcvbn(password, user_inputs)` does.
pub fn rate<'a>(
    meter: &Meter,
    password: &'a str,
    user_inputs: &[impl AsRef<str>],
    indices: Indices,
) -> Rating<'a> {
    // zxcvbn's callers pass whole word lists here, so what is over the limit is kept as words.
    let (details, words) = user_inputs.split_at(user_inputs.len().min(MAX_USER_INPUTS));
    let extended = (!words.is_empty()).then(|| meter.with_words(words));
    let meter = extended.as_ref().unwrap_or(meter);
    let user_inputs = &details.iter().map(AsRef::as_ref).collect::<Vec<_>>();
    let options = Options { explain: true, ..Options::default() };

    let details = &meter.details(user_inputs);
    let estimate = meter.estimate_with(password, &options, details, spans_only);
    let spans = estimate.explanation.map(|explanation| explanation.spans).unwrap_or_default();
    let rated = spans.last().map_or(0, |span| span.end);
    let starts = password.char_indices().map(|(at, _)| at).chain([password.len()]);
    let bytes = starts.take(rated + 1).collect();
    Rating {
        password,
        guesses: guesses(estimate.guesses_log10),
        guesses_log10: estimate.guesses_log10,
        sequence: Translator { segmenter: meter.segmenter(details), password, bytes, indices }
            .sequence(&spans),
        crack_times_seconds: estimate.crack_times_seconds,
        crack_times_display: estimate.crack_times_display,
        score: estimate.score,
        feedback: Feedback {
            warning: estimate.feedback.warning.map_or("", |warning| warning.text()),
            suggestions: estimate.feedback.suggestions.iter().map(|s| s.text()).collect(),
        },
    }
}

/// A whole number, which stays finite so that JSON can hold it.
fn guesses(log10: f64) -> f64 {
    libm::round(libm::exp10(log10.min(300.0)))
}

/// Turns spans into zxcvbn's matches.
struct Translator<'a, 'm> {
    segmenter: Segmenter<'m>,
    password: &'a str,
    /// The byte offset of each code point, and of the end.
    bytes: Vec<usize>,
    indices: Indices,
}

impl<'a> Translator<'a, '_> {
    fn sequence(&self, spans: &[Span]) -> Vec<Match<'a>> {
        let mut sequence: Vec<Match<'a>> = Vec::with_capacity(spans.len());
        for span in spans {
            let (mut start, mut guesses_log10) = (span.start, span.guesses_log10);
            let mut details = self.details(span);
            match (&mut details, span.pattern) {
                // zxcvbn's repeat takes in the first occurrence, which has spans of its own here.
                (
                    Details::Repeat { base_guesses, base_matches, repeat_count, .. },
                    Pattern::Repeat { unit },
                ) => {
                    let base = start.saturating_sub(unit as usize);
                    if let Some(first) = sequence.iter().rposition(|m| m.start == base) {
                        *base_matches = sequence.split_off(first);
                        let base_log10: f64 = base_matches.iter().map(|m| m.guesses_log10).sum();
                        (*base_guesses, *repeat_count) = (guesses(base_log10), *repeat_count + 1);
                        (start, guesses_log10) = (base, guesses_log10 + base_log10);
                    }
                }
                // It never gives two of these in a row.
                (Details::Bruteforce, _) => {
                    if let Some(last) =
                        sequence.pop_if(|m| matches!(m.details, Details::Bruteforce))
                    {
                        (start, guesses_log10) = (last.start, guesses_log10 + last.guesses_log10);
                    }
                }
                _ => {}
            }
            sequence.push(Match {
                details,
                i: self.index(start),
                j: self.index(span.end).saturating_sub(1),
                token: self.text(start, span.end),
                guesses: guesses(guesses_log10),
                guesses_log10: crate::estimate::round(guesses_log10),
                start,
            });
        }
        sequence
    }

    fn text(&self, start: usize, end: usize) -> &'a str {
        &self.password[self.bytes[start]..self.bytes[end]]
    }

    fn index(&self, at: usize) -> usize {
        match self.indices {
            Indices::Utf16 if self.bytes[at] != at => self.text(0, at).encode_utf16().count(),
            _ => at,
        }
    }

    fn details(&self, span: &Span) -> Details<'a> {
        let token = self.text(span.start, span.end);
        match span.pattern {
            Pattern::Common { rank } => self.dictionary(span, "passwords", rank),
            Pattern::Word { list: WordList::Names, rank } => self.dictionary(span, "names", rank),
            Pattern::Word { rank, .. } => self.dictionary(span, "words", rank),
            Pattern::Phrase => self.dictionary(span, "phrases", guesses(span.guesses_log10) as u32),
            Pattern::UserInput => self.dictionary(span, "user_inputs", 1),
            Pattern::Repeat { unit } => Details::Repeat {
                base_token: self.text(span.start.saturating_sub(unit as usize), span.start),
                base_guesses: 1.0,
                base_matches: Vec::new(),
                repeat_count: (span.end - span.start).div_ceil(unit.max(1) as usize),
            },
            Pattern::Run { ascending } => {
                let (sequence_name, sequence_space) = match token.chars().next() {
                    Some('a'..='z') => ("lower", 26),
                    Some('A'..='Z') => ("upper", 26),
                    Some('0'..='9') => ("digits", 10),
                    _ => ("unicode", 26),
                };
                Details::Sequence { sequence_name, sequence_space, ascending }
            }
            Pattern::OrderedList => Details::Sequence {
                sequence_name: "words",
                sequence_space: 26,
                ascending: !span.reversed,
            },
            Pattern::Keyboard { layout, turns } => {
                let shifted = |c: &char| c.is_uppercase() || "~!@#$%^&*()_+{}|:\"<>?".contains(*c);
                let shifted_count = token.chars().filter(shifted).count();
                Details::Spatial { graph: layout, turns, shifted_count }
            }
            Pattern::Year => Details::Regex { regex_name: "recent_year", regex_match: vec![token] },
            Pattern::Date => {
                let separator = token.matches(|c: char| !c.is_alphanumeric()).next().unwrap_or("");
                match dates::read(&token.chars().map(plain).collect::<Vec<_>>()) {
                    Some((year, month, day)) => Details::Date { separator, year, month, day },
                    None => Details::Bruteforce,
                }
            }
            Pattern::Separator | Pattern::Predicted | Pattern::Random | Pattern::Tweak => {
                Details::Bruteforce
            }
        }
    }

    fn dictionary(&self, span: &Span, dictionary_name: &'static str, rank: u32) -> Details<'a> {
        let token = self.text(span.start, span.end);
        let letters = token.chars().flat_map(char::to_lowercase);
        let word: String = if span.reversed { letters.rev().collect() } else { letters.collect() };
        let sub = if span.leet { self.substitutions(&word) } else { BTreeMap::new() };
        // The meter prices a span as a whole. What it adds to the rank is put down to the disguise.
        let variations = libm::round(guesses(span.guesses_log10) / f64::from(rank.max(1))).max(1.0);
        let capitals = !span.leet && token.chars().any(char::is_uppercase);
        let pairs: Vec<_> = sub.iter().map(|(from, to)| format!("{from} -> {to}")).collect();
        Details::Dictionary {
            matched_word: if sub.is_empty() { word } else { substitute(&word, &sub) },
            rank,
            dictionary_name,
            reversed: span.reversed,
            l33t: span.leet,
            base_guesses: rank,
            uppercase_variations: if capitals { variations } else { 1.0 },
            l33t_variations: if span.leet { variations } else { 1.0 },
            sub_display: pairs.join(", "),
            sub,
        }
    }

    /// A span does not say which letters its symbols stand for (`1` is `i`, `l` or itself), so this
    /// takes, symbol by symbol, the reading that is easiest to guess.
    fn substitutions(&self, word: &str) -> BTreeMap<char, char> {
        let readings = |symbol| leet_letters(plain(symbol)).iter().map(|&b| char::from(b));
        let mut sub = BTreeMap::new();
        sub.extend(word.chars().filter_map(|symbol| Some((symbol, readings(symbol).next()?))));
        let symbols: Vec<_> = sub.keys().copied().collect();
        for &symbol in &symbols {
            // Where there is one symbol, it must be the one that stands for a letter.
            let choices = readings(symbol).chain((symbols.len() > 1).then_some(symbol));
            if choices.clone().count() > 1 {
                let costs = choices.map(|letter| {
                    sub.insert(symbol, letter);
                    (
                        self.segmenter
                            .guess(&Text::new(&substitute(word, &sub), LONGEST_READ))
                            .bits,
                        letter,
                    )
                });
                let best = costs.min_by(|a, b| a.0.total_cmp(&b.0));
                sub.insert(symbol, best.map_or(symbol, |(_, letter)| letter));
            }
        }
        sub.retain(|symbol, letter| symbol != letter);
        sub
    }
}

fn substitute(word: &str, sub: &BTreeMap<char, char>) -> String {
    word.chars().map(|c| sub.get(&c).copied().unwrap_or(c)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_into_their_fields() {
        for (text, expected) in [
            ("23.11.1987", (Some(1987), 11, 23)),
            ("1987-02-03", (Some(1987), 2, 3)),
            ("112387", (Some(1987), 11, 23)),
            ("3/2/07", (Some(2007), 2, 3)),
            ("2311", (None, 11, 23)),
        ] {
            assert_eq!(dates::read(&text.chars().collect::<Vec<_>>()), Some(expected), "{text}");
        }
    }

    #[test]
    fn indices_count_the_callers_units() {
        let last = |indices| {
            let rating = rate(Meter::builtin(), "😀Sunflower", &[""; 0], indices);
            rating.sequence.last().map(|last| last.j)
        };
        assert_eq!((last(Indices::CodePoints), last(Indices::Utf16)), (Some(9), Some(10)));
    }
}
