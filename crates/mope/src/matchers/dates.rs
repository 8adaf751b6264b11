//! Dates and years. Nothing here depends on today's date.

use super::{Match, Transition};
use crate::Pattern;

/// log₂ 366.
const DAY_BITS: f32 = 8.5;
/// log₂ 100.
const CENTURY_BITS: f32 = 6.6;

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

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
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
            (2, _) | (4, 1950..2050) => Some(CENTURY_BITS),
            (4, 1900..2100) => Some(CENTURY_BITS + 2.0),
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
    let unpadded = if a.width.min(b.width).min(c.width) == 1 { 1.0 } else { 0.0 };
    Some(year_last().or_else(year_first)? + DAY_BITS + 1.0 + unpadded)
}

pub fn find(plain: &[char], matches: &mut Vec<Match>) {
    // Every date has four digits, or three beside the name of a month.
    if plain.iter().filter(|character| character.is_ascii_digit()).count() < 3 {
        return;
    }
    for start in 0..plain.len() {
        let rest = &plain[start..];
        let digits = leading_digits(rest, 8);
        let mut add = |length: usize, bits: Option<f32>, pattern| {
            let transition =
                if pattern == Pattern::Year { Transition::Suffix } else { Transition::Fresh };
            matches.extend(
                bits.map(|bits| Match::new(start..start + length, bits, pattern, transition)),
            );
        };
        if let Some((length, bits)) = separated(rest, digits) {
            add(length, Some(bits), Pattern::Date);
        }
        if let Some((length, bits)) =
            spelled(rest).filter(|_| start == 0 || !plain[start - 1].is_ascii_digit())
        {
            add(length, Some(bits), Pattern::Date);
        }
        if digits < 4 {
            continue;
        }
        add(4, Field::read(&rest[..4]).year_bits(), Pattern::Year);
        for [a, b, c] in WIDTHS.into_iter().filter(|widths| widths.iter().sum::<usize>() <= digits)
        {
            let fields = [0..a, a..a + b, a + b..a + b + c].map(|range| Field::read(&rest[range]));
            let day_alone = || is_day(fields[0], fields[1]).then_some(DAY_BITS + 1.5);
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
        '.' | '/' | '-' => 1.6,
        ' ' | '_' | ',' | '\\' | ':' | '*' => 3.0,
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
    let fields: Vec<_> = date.split(|character| !character.is_ascii_digit()).collect();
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

/// The length and cost of a date such as `14jul89` or `july 14th, 1989` at the start of a text.
fn spelled(text: &[char]) -> Option<(usize, f32)> {
    let shared = |at: usize, word: &str| {
        text[at..].iter().zip(word.chars()).take_while(|(a, b)| **a == *b).count()
    };
    let skip =
        |at: usize| at + text[at..].iter().take(2).take_while(|c| " ,.-/_".contains(**c)).count();
    let month = |at: usize| {
        let initial = text
            .get(at)
            .is_some_and(|letter| matches!(letter, 'a' | 'd' | 'f' | 'j' | 'm' | 'n' | 'o' | 's'));
        let length = MONTHS
            .iter()
            .filter(|_| initial)
            .map(|name| shared(at, name))
            .find(|&length| length >= 3)?;
        Some(at + length)
    };
    let day = |at: usize| {
        let end = at + leading_digits(&text[at..], 2);
        let ordinal = || ["st", "nd", "rd", "th"].iter().any(|ending| shared(end, ending) == 2);
        (1..=31)
            .contains(&Field::read(&text[at..end]).value)
            .then(|| end + 2 * usize::from(ordinal()))
    };
    let day_end =
        if text[0].is_ascii_digit() { month(skip(day(0)?))? } else { day(skip(month(0)?))? };
    let year = skip(day_end);
    let end = year + leading_digits(&text[year..], 4);
    let format_bits =
        if text[..end].iter().all(|character| character.is_alphanumeric()) { 3.0 } else { 6.0 };
    Some((end, DAY_BITS + Field::read(&text[year..end]).year_bits()? + format_bits))
}
