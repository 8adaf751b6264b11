//! Words and names, through leet and reversal, and words in a known order.

use super::{Match, Transition, stretches};
use crate::{Pattern, WordList};
use mope_core::fold::leet_letters;
use mope_core::pack::{Dictionary, Node, WordKind};
use mope_core::text::Few;

/// The least that a word of each length costs, and the last figure any longer one. Short words turn
/// up in random text by chance.
const FLOORS: [f32; 5] = [0.0, 4.5, 5.5, 6.0, 3.0];
const SHORTEST_REVERSED: usize = 4;
const SHORTEST_LEET: usize = 3;
/// No dictionary has longer words.
const LONGEST: usize = 256;
/// The most prefixes of one length, for each character. Letters give two, one for each direction;
/// leet such as `1`, which has two readings, gives more.
const WIDTH: usize = 16;

/// A stretch of the text that some word starts with.
#[derive(Clone, Copy)]
struct Prefix {
    node: Node,
    /// The place to read next, in the text followed by a gap and by the text backwards.
    next: u16,
    /// How many of its letters are in leet.
    swaps: u16,
}

/// A word of some ordered list.
#[derive(Clone, Copy)]
struct Listed {
    node: Node,
    word: Match,
    /// How many words of the list lead up to it.
    depth: u32,
}

pub fn find(dictionary: &Dictionary, plain: &[char], matches: &mut Vec<Match>) {
    let mut listed = Vec::new();
    words(dictionary, plain, |prefix, length| {
        let Some((cost, kind, ordered)) = dictionary.word(prefix.node) else { return };
        let word = prefix.part(length, plain.len(), cost, kind);
        matches.push(word);
        if ordered && !word.reversed {
            let place = listed.partition_point(|other: &Listed| other.word.start <= word.start);
            listed.insert(place, Listed { node: prefix.node, word, depth: 0 });
        }
    });
    continue_lists(dictionary, &mut listed, matches);
    unlisted(plain, matches);
}

/// Visits the words in the text with their lengths, shortest first.
///
/// The trie is too large for the nearest caches. Going breadth first, with no branch on what a step
/// finds, lets the processor wait for many nodes at once.
fn words(dictionary: &Dictionary, plain: &[char], mut visit: impl FnMut(Prefix, usize)) {
    let size = plain.len();
    let readings = &mut Few::from_elem(Reading::default(), 2 * size + 2)[..];
    for (at, &character) in plain.iter().enumerate() {
        readings[at] = Reading::of(character);
        readings[2 * size - at] = readings[at];
    }

    let root = Prefix { node: Node::ROOT, next: 0, swaps: 0 };
    let (mut level, mut longer) = (vec![root; 4 * size], vec![root; 4 * size]);
    let mut count = (2 * size + 2).saturating_sub(SHORTEST_REVERSED).max(size);
    level[..count].iter_mut().zip(0..).for_each(|(prefix, next)| prefix.next = next);
    for length in 1..=LONGEST {
        let room = (2 * count).min(WIDTH * size);
        if longer.len() < room {
            level.resize(room, root);
            longer.resize(room, root);
        }
        count = lengthen(dictionary, readings, &level[..count], length, &mut longer);
        std::mem::swap(&mut level, &mut longer);
        if count == 0 {
            break;
        }
        let farthest = if length < SHORTEST_REVERSED { size } else { usize::MAX };
        let most_swaps = if length < SHORTEST_LEET { 0 } else { length - 1 };
        let mut words = 0;
        for &prefix in &level[..count] {
            longer[words] = prefix;
            let counts =
                (usize::from(prefix.next) <= farthest) & (usize::from(prefix.swaps) <= most_swaps);
            words += usize::from(dictionary.word(prefix.node).is_some() & counts);
        }
        longer[..words].iter().for_each(|&word| visit(word, length));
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
    // Four swaps with no letter yet are a number, not a word.
    let number = length.max(4) as u16;
    let mut count = 0;
    for &Prefix { node, next, swaps } in level {
        let Reading { letters: [mut letter, mut second], leet } = readings[usize::from(next)];
        let swaps = swaps + leet;
        while let Some(place) = longer.get_mut(count) {
            *place = Prefix { node: dictionary.child(node, letter), next: next + 1, swaps };
            count += usize::from((place.node != Node::ROOT) & (swaps != number));
            letter = std::mem::take(&mut second);
            if letter == 0 {
                break;
            }
        }
    }
    count
}

/// What a character can be read as.
#[derive(Clone, Copy, Default)]
struct Reading {
    /// 0 stands for none.
    letters: [u8; 2],
    /// 1 if they are leet.
    leet: u16,
}

impl Reading {
    fn of(character: char) -> Self {
        if character.is_ascii_lowercase() {
            return Self { letters: [character as u8, 0], leet: 0 };
        }
        let letter = |at: usize| leet_letters(character).get(at).copied().unwrap_or(0);
        Self { letters: [letter(0), letter(1)], leet: 1 }
    }
}

impl Prefix {
    /// The part that this is, in a text of this size, as a word of this length, cost and kind.
    fn part(self, length: usize, size: usize, cost: u8, kind: WordKind) -> Match {
        let (rank, next) = (1 << cost, usize::from(self.next));
        let pattern = match kind {
            WordKind::Word => Pattern::Word { list: WordList::Words, rank },
            WordKind::Name => Pattern::Word { list: WordList::Names, rank },
            WordKind::Password => Pattern::Common { rank },
        };
        let leet_bits = f32::from(self.swaps.min(2));
        let bits = f32::from(cost).max(FLOORS[length.min(FLOORS.len() - 1)]) + leet_bits;
        let word = |start| Match {
            leet: self.swaps > 0,
            ..Match::new(start..start + length, bits, pattern, Transition::Word)
        };
        if next > size { word(2 * size + 1 - next).backwards() } else { word(next - length) }
    }
}

/// Adds the words that follow their neighbours in an ordered list. They come sorted by start.
fn continue_lists(dictionary: &Dictionary, listed: &mut [Listed], matches: &mut Vec<Match>) {
    for index in 1..listed.len() {
        let Listed { node, word, .. } = listed[index];
        let before = listed[..index].iter().rev().take(16).filter(|before| {
            before.word.end == word.start && dictionary.are_neighbours(before.node, node)
        });
        if let Some(depth) = before.map(|before| before.depth + 1).max() {
            listed[index].depth = depth;
            // The longer a list has gone on, the likelier it is to go on.
            let bits = 2.5 / depth as f32;
            matches.push(Match {
                bits,
                pattern: Pattern::OrderedList,
                transition: Transition::Next,
                ..word
            });
        }
    }
}

/// The dictionary has no Chinese or Korean script, so a few such characters on their own are taken
/// for one everyday word.
fn unlisted(plain: &[char], matches: &mut Vec<Match>) {
    let syllabic =
        |at: usize| matches!(plain[at], '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}');
    stretches(0..plain.len(), 1, syllabic, |word| {
        if word.len() <= 4 {
            matches.push(Match::new(word, 10.0, Pattern::Predicted, Transition::Word));
        }
    });
}
