//! Dates and years. Nothing here depends on today's date.

use std::ops::Range;

use super::{CUT_SHORT, Match, Transition};
use mope_core::pack::{Dictionary, Node};

use crate::{Pack, Pattern};

/// log₂ 366.
const DAY_BITS: f32 = 8.5;
/// log₂ 100.
const CENTURY_BITS: f32 = 6.6;
/// People who must change a password put in the current year, so attackers try these 16 first.
const RECENT_YEARS: Range<u32> = 2018..2034;
const RECENT_YEAR_BITS: f32 = 4.5;
/// What a year before 1950 or from 2050 costs more.
const DISTANT_YEAR: f32 = 2.0;
/// The choice of the fields' order, and of leaving out their leading zeros.
const ORDER: f32 = 1.0;
const UNPADDED: f32 = 1.0;
/// The same for a day and a month with no year.
const DAY_FORMAT: f32 = 1.5;
/// log₂ 3, for `.`, `/` or `-`; and log₂ 8, for those and the rarer ones.
const USUAL_SEPARATOR: f32 = 1.6;
const OTHER_SEPARATOR: f32 = 3.0;
/// The choice of a format with a month's name: without spaces or punctuation, and with them.
const SPELLED: f32 = 3.0;
const SPELLED_APART: f32 = 6.0;

/// What follows the year, the month and the day in Chinese and Japanese, and in Korean.
const UNITS: [[char; 3]; 2] = [['年', '月', '日'], ['년', '월', '일']];
/// What makes a day an ordinal, and what joins it to its month, in the major languages.
const ORDINALS: [&str; 8] = ["st", "nd", "rd", "th", "er", "e", "o", "º"];
const PARTICLES: [&str; 3] = ["of", "del", "de"];

/// The widths of the three fields that a date without separators can have.
const WIDTHS: [[usize; 3]; 12] = [
    [2, 2, 2],
    [2, 2, 4],
    [4, 2, 2],
    [1, 1, 4],
    [1, 2, 4],
    [2, 1, 4],
    [4, 1, 1],
    [4, 1, 2],
    [4, 2, 1],
    [1, 2, 2],
    [2, 1, 2],
    [2, 2, 0],
];

/// A number and how many digits it was written with.
#[derive(Clone, Copy)]
struct Field {
    value: u32,
    width: usize,
}

impl Field {
    /// Reads characters that are all digits.
    fn read(digits: &[char]) -> Self {
        let value = digits.iter().fold(0, |value, &digit| 10 * value + (digit as u32 - '0' as u32));
        Self { value, width: digits.len() }
    }

    fn year_bits(self) -> Option<f32> {
        match (self.width, self.value) {
            (4, year) if RECENT_YEARS.contains(&year) => Some(RECENT_YEAR_BITS),
            (2, _) | (4, 1950..2050) => Some(CENTURY_BITS),
            (4, 1900..2100) => Some(CENTURY_BITS + DISTANT_YEAR),
            _ => None,
        }
    }
}

fn is_day(a: Field, b: Field) -> bool {
    let valid =
        |day: Field, month: Field| (1..=31).contains(&day.value) && (1..=12).contains(&month.value);
    a.width.max(b.width) <= 2 && (valid(a, b) || valid(b, a))
}

/// The cost of a day and a year in either order, with a little for the choice of format.
fn date_bits([a, b, c]: [Field; 3]) -> Option<f32> {
    let year_last = || c.year_bits().filter(|_| is_day(a, b));
    let year_first = || a.year_bits().filter(|_| is_day(b, c));
    let unpadded = if a.width.min(b.width).min(c.width) == 1 { UNPADDED } else { 0.0 };
    Some(year_last().or_else(year_first)? + DAY_BITS + ORDER + unpadded)
}

pub fn find(packs: &[Pack], plain: &[char], matches: &mut Vec<Match>) {
    // Every date has four digits, or three beside the name of a month.
    if plain.iter().filter(|character| character.is_ascii_digit()).count() < 3 {
        return;
    }
    for start in 0..plain.len() {
        let rest = &plain[start..];
        let digits = leading_digits(rest, 8);
        let mut add =
            |length: usize, bits: Option<f32>, pattern| {
                matches.extend(bits.map(|bits| {
                    Match::new(start..start + length, bits, pattern, Transition::Number)
                }));
            };
        if let Some((length, bits)) = separated(rest, digits).or_else(|| with_units(rest, digits)) {
            add(length, Some(bits), Pattern::Date);
        }
        if start == 0 || !plain[start - 1].is_ascii_digit() {
            for months in packs.iter().filter_map(|pack| pack.contents.months.as_ref()) {
                spelled(months, rest, |length, bits| add(length, Some(bits), Pattern::Date));
            }
        }
        if let ['1', '9', '5'..='9'] | ['2', '0', '0'..='4'] = rest {
            let decade = Field { value: 10 * Field::read(rest).value, width: 4 };
            add(3, decade.year_bits().map(|bits| bits + CUT_SHORT), Pattern::Year);
        }
        if digits < 4 {
            continue;
        }
        add(4, Field::read(&rest[..4]).year_bits(), Pattern::Year);
        for [a, b, c] in WIDTHS.into_iter().filter(|widths| widths.iter().sum::<usize>() <= digits)
        {
            let fields = [0..a, a..a + b, a + b..a + b + c].map(|range| Field::read(&rest[range]));
            let day_alone = || is_day(fields[0], fields[1]).then_some(DAY_BITS + DAY_FORMAT);
            add(a + b + c, if c == 0 { day_alone() } else { date_bits(fields) }, Pattern::Date);
        }
    }
}

fn leading_digits(text: &[char], most: usize) -> usize {
    text.iter().take(most).take_while(|character| character.is_ascii_digit()).count()
}

/// The length and cost of a date such as `14.07.2029` at the start of a text.
fn separated(text: &[char], first: usize) -> Option<(usize, f32)> {
    let separator = *text.get(first).filter(|_| (1..=4).contains(&first))?;
    let choice = match separator {
        '.' | '/' | '-' => USUAL_SEPARATOR,
        ' ' | '_' | ',' | '\\' | ':' | '*' => OTHER_SEPARATOR,
        _ => return None,
    };
    let second = first + 1 + leading_digits(&text[first + 1..], 2);
    text.get(second).filter(|&&again| again == separator)?;
    let most = if first == 4 { 2 } else { 4 };
    let third = second + 1 + leading_digits(&text[second + 1..], most);
    let fields =
        [0..first, first + 1..second, second + 1..third].map(|range| Field::read(&text[range]));
    Some((third, date_bits(fields)? + choice))
}

/// The length and cost of a date such as `1989年7月14日` at the start of a text.
fn with_units(text: &[char], first: usize) -> Option<(usize, f32)> {
    let units = UNITS.iter().find(|units| first <= 4 && text.get(first) == Some(&units[0]))?;
    let mut at = 0;
    let [year, month, day] = units.map(|unit| {
        let start = at + usize::from(text.get(at) == Some(&' '));
        at = start + leading_digits(&text[start..], 4);
        let field = Field::read(&text[start..at]);
        at += usize::from(text.get(at) == Some(&unit));
        field
    });
    Some((at, date_bits([year, month, day])? + USUAL_SEPARATOR))
}

/// The year, month and day of a text that [`find`] takes for a date. Where there are several
/// readings, it is the first that `find` tries, with the day before the month unless the year leads.
pub fn read(date: &[char]) -> Option<(Option<u32>, u32, u32)> {
    let day_first = |day: Field, month: Field| match month.value {
        ..=12 => (month.value, day.value),
        _ => (day.value, month.value),
    };
    let reading = |[a, b, c]: [Field; 3]| {
        let (year, (month, day)) = if (c.width == 0 || c.year_bits().is_some()) && is_day(a, b) {
            (c, day_first(a, b))
        } else {
            (a.year_bits().is_some() && is_day(b, c)).then(|| (a, day_first(c, b)))?
        };
        let century = if year.width == 4 {
            0
        } else if year.value < 50 {
            2000
        } else {
            1900
        };
        Some(((year.width > 0).then_some(century + year.value), month, day))
    };
    let fields = date.split(|character| !character.is_ascii_digit());
    let fields: Vec<_> = fields.filter(|field| !field.is_empty()).collect();
    match fields[..] {
        [a, b, c] => reading([a, b, c].map(Field::read)),
        [digits] => WIDTHS
            .into_iter()
            .filter(|widths| widths.iter().sum::<usize>() == digits.len())
            .find_map(|[a, b, c]| {
                reading([0..a, a..a + b, a + b..a + b + c].map(|at| Field::read(&digits[at])))
            }),
        _ => None,
    }
}

/// Visits the length and cost of each date such as `14jul89`, `july 14th, 1989` or
/// `14 de julio de 1989` at the start of a text.
fn spelled(months: &Dictionary, text: &[char], mut visit: impl FnMut(usize, f32)) {
    let word = |at: usize, words: &[&str]| {
        let fits =
            |word: &&&str| word.chars().eq(text[at..].iter().copied().take(word.chars().count()));
        words.iter().find(fits).map(|word| at + word.chars().count())
    };
    let punctuation =
        |at: usize| at + text[at..].iter().take(2).take_while(|c| " ,.-/_".contains(**c)).count();
    // A particle or an ordinal's ending may also be the start of a month, so both are tried.
    let gaps = |at: usize| {
        [Some(punctuation(at)), word(punctuation(at), &PARTICLES).map(punctuation)]
            .into_iter()
            .flatten()
    };
    let days = |at: usize| {
        let ends = at + 1..=at + leading_digits(&text[at..], 2);
        let ends = ends.filter(move |&end| (1..=31).contains(&Field::read(&text[at..end]).value));
        ends.flat_map(|end| [Some(end), word(end, &ORDINALS)]).flatten()
    };
    let month_ends = |start: usize| {
        let walk = (start..text.len()).scan(Node::ROOT, move |node, at| {
            *node = months.step(*node, if at > start { text[at - 1] } else { ' ' }, text[at]);
            (*node != Node::ROOT).then_some((*node, at + 1))
        });
        walk.filter_map(|(node, end)| months.is_word(node).then_some(end))
    };
    let year = |start: usize| {
        let end = start + leading_digits(&text[start..], 4);
        if let Some(year_bits) = Field::read(&text[start..end]).year_bits() {
            let joined = text[..end].iter().all(|character| character.is_alphanumeric());
            visit(end, DAY_BITS + year_bits + if joined { SPELLED } else { SPELLED_APART });
        }
    };
    if text[0].is_ascii_digit() {
        days(0).flat_map(gaps).flat_map(month_ends).flat_map(gaps).for_each(year);
    } else {
        month_ends(0).flat_map(gaps).flat_map(days).flat_map(gaps).for_each(year);
    }
}
