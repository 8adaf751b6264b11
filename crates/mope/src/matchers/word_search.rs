//! Searching a dictionary's trie from every place in a text, through leet and reversal.

use std::ops::Range;

use mope_core::fold::leet_letters;
use mope_core::pack::{Dictionary, LONGEST_WORD, Node};
use mope_core::text::Few;

const SHORTEST_REVERSED: usize = 4;
const SHORTEST_LEET: usize = 3;
/// This many characters in leet with no letter yet are a number, not a word.
const NUMBER_LENGTH: usize = 4;
/// The most prefixes of one length, for each character. Letters give two, one for each direction;
/// leet such as `1`, which has several readings, gives more.
const BEAM: usize = 16;

/// A stretch of the text that spells a word, or that starts one and reaches the text's end.
#[derive(Clone)]
pub struct Hit {
    pub node: Node,
    pub range: Range<usize>,
    pub reversed: bool,
    /// How many of its letters are in leet.
    pub swaps: usize,
}

/// A stretch of the text that some word starts with.
#[derive(Clone, Copy)]
struct Prefix {
    node: Node,
    /// The place to read next, in the text followed by a gap and by the text backwards.
    next: u16,
    swaps: u16,
}

/// What a character can be read as: itself, then the letters that it stands for in leet.
#[derive(Clone, Copy)]
struct Reading {
    character: char,
    leet: &'static [u8],
}

/// Visits the hits in a text, shortest first. Words are sought backwards from each place that
/// `reversible` accepts.
///
/// The trie is too large for the nearest caches. Going breadth first, with no branch on what a step
/// finds, lets the processor wait for many nodes at once.
pub fn search(
    dictionary: &Dictionary,
    plain: &[char],
    reversible: impl Fn(usize) -> bool,
    mut visit: impl FnMut(Hit),
) {
    let size = plain.len();
    let readings = &mut Few::from_elem(Reading { character: ' ', leet: &[] }, 2 * size + 2)[..];
    for (at, &character) in plain.iter().enumerate() {
        readings[at] = Reading { character, leet: leet_letters(character) };
        readings[2 * size - at] = readings[at];
    }

    let root = |next: usize| Prefix { node: Node::ROOT, next: next as u16, swaps: 0 };
    let backwards =
        (SHORTEST_REVERSED - 1..size).rev().filter(|&at| reversible(at)).map(|at| 2 * size - at);
    let mut level = Vec::with_capacity(4 * size);
    level.extend((0..size).chain(backwards).map(root));
    let (mut count, mut longer) = (level.len(), Vec::with_capacity(4 * size));
    for length in 1..=LONGEST_WORD {
        // A prefix has up to three readings, and one more place is written and then dropped.
        let room = (3 * count + 1).min(BEAM * size);
        if longer.len() < room {
            longer.resize(room, root(0));
        }
        count = lengthen(dictionary, readings, &level[..count], length, &mut longer[..room]);
        std::mem::swap(&mut level, &mut longer);
        if count == 0 {
            break;
        }
        let farthest = if length < SHORTEST_REVERSED { size } else { usize::MAX };
        let most_swaps = if length < SHORTEST_LEET { 0 } else { length - 1 };
        for &Prefix { node, next, swaps } in &level[..count] {
            let (next, swaps) = (usize::from(next), usize::from(swaps));
            if (dictionary.is_word(node) | (next == size))
                & (next <= farthest)
                & (swaps <= most_swaps)
            {
                let reversed = next > size;
                let start = if reversed { 2 * size + 1 - next } else { next - length };
                visit(Hit { node, range: start..start + length, reversed, swaps });
            }
        }
    }
}

/// Writes the prefixes of this length that go on from those of `level`, and says how many.
#[inline(never)]
fn lengthen(
    dictionary: &Dictionary,
    readings: &[Reading],
    level: &[Prefix],
    length: usize,
    longer: &mut [Prefix],
) -> usize {
    let (number, mut count) = (length.max(NUMBER_LENGTH) as u16, 0);
    for &Prefix { node, next, swaps } in level {
        let mut keep = |node: Node, swaps: u16| {
            if let Some(place) = longer.get_mut(count) {
                *place = Prefix { node, next: next + 1, swaps };
                count += usize::from((node != Node::ROOT) & (swaps != number));
            }
        };
        let Reading { character, leet } = readings[usize::from(next)];
        if character.is_ascii_lowercase() {
            keep(dictionary.child(node, character as u8), swaps);
            continue;
        }
        let previous = if length > 1 { readings[usize::from(next) - 1].character } else { ' ' };
        keep(dictionary.step(node, previous, character), swaps);
        leet.iter().for_each(|&letter| keep(dictionary.child(node, letter), swaps + 1));
    }
    count
}
