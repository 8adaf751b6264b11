//! TarGuess-II's ways to change a password: whole-string rules, segments, and their ends.

use mope_core::tweak::path::{self, MAX_EDITS};

const LEET: [[u8; 2]; 5] = [*b"a@", *b"s$", *b"o0", *b"i1", *b"e3"];
/// Case, leet, moving a segment, and reversal.
pub const LEVELS: usize = 4;

pub fn class(character: u8) -> char {
    match character {
        b'0'..=b'9' => 'D',
        _ if character.is_ascii_alphabetic() || !character.is_ascii() => 'L',
        _ => 'S',
    }
}

pub fn segments(text: &[u8]) -> Vec<&[u8]> {
    text.chunk_by(|&a, &b| class(a) == class(b)).collect()
}

/// A segment's class and length, such as `D3`.
pub fn tag(segment: &[u8]) -> String {
    format!("{}{}", class(segment[0]), segment.len())
}

/// The text, and then what each rule of a level makes of it.
pub fn variants(level: usize, text: &[u8]) -> Vec<Vec<u8>> {
    let (first, rest) = text.split_at(text.len().min(1));
    let swap = |from, to| text.iter().map(|&it| if it == from { to } else { it }).collect();
    let rotated = |at: usize| [&text[at..], &text[..at]].concat();
    let changed = match (level, &segments(text)[..]) {
        (0, _) => vec![
            [&first.to_ascii_uppercase(), rest].concat(),
            [&first.to_ascii_lowercase(), rest].concat(),
            text.to_ascii_uppercase(),
            text.to_ascii_lowercase(),
        ],
        (1, _) => LEET.iter().flat_map(|&[a, b]| [swap(a, b), swap(b, a)]).collect(),
        (2, [head, .., tail]) => vec![rotated(head.len()), rotated(text.len() - tail.len())],
        (2, _) => Vec::new(),
        _ => vec![text.iter().rev().copied().collect()],
    };
    [text.to_vec()].into_iter().chain(changed).collect()
}

/// The edit distance, where all that is more than four counts alike.
pub fn distance(old: &[u8], new: &[u8]) -> usize {
    path::shortest(old, new, MAX_EDITS).map_or(MAX_EDITS + 1, |path| path.len())
}

/// A stretch that two sequences have in common.
#[derive(Clone, Copy)]
pub struct Overlap {
    pub old: usize,
    pub new: usize,
    pub length: usize,
}

/// The stretch whose items are worth most, where `score` is `None` for items that do not match.
fn best_overlap<T>(
    old: &[T],
    new: &[T],
    score: impl Fn(&T, &T) -> Option<usize>,
) -> Option<Overlap> {
    let starts = (0..old.len()).flat_map(|a| (0..new.len()).map(move |b| (a, b)));
    let measure = |(a, b): (usize, usize)| {
        let matches = old[a..].iter().zip(&new[b..]).map_while(|(a, b)| score(a, b));
        let (length, total) = matches.fold((0, 0), |(n, total), score| (n + 1, total + score));
        (length > 0).then_some((std::cmp::Reverse(total), Overlap { old: a, new: b, length }))
    };
    starts.filter_map(measure).min_by_key(|found| found.0).map(|found| found.1)
}

/// What two segments share, if that is more than half of each: the similarity threshold of 0.5.
pub fn common_substring(old: &[u8], new: &[u8]) -> Option<Overlap> {
    best_overlap(old, new, |a, b| (a == b).then_some(1))
        .filter(|common_substring| 2 * common_substring.length > old.len().max(new.len()))
}

/// The segments that carry over. Those before and after them were removed or added.
pub fn align(old: &[&[u8]], new: &[&[u8]]) -> Option<Overlap> {
    best_overlap(old, new, |a, b| {
        common_substring(a, b).map(|common_substring| common_substring.length)
    })
}
