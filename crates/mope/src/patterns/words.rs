//! Words and names, through leet and reversal, and words in a known order.

use super::{Joint, Part, steady_stretches};
use crate::fold::leet_letters;
use crate::model::{Dictionary, Node, WordKind};
use crate::{Pattern, WordList};

/// The least that a word of each length costs, and the last figure any longer one. Short words turn
/// up in random text by chance.
const FLOORS: [f32; 5] = [0.0, 4.5, 5.5, 6.0, 3.0];
const SHORTEST_REVERSED: usize = 4;
/// Steps through the trie from one start. Real text takes a handful; leet takes a few dozen.
const BUDGET: u32 = 200;

/// A word of some ordered list.
#[derive(Clone, Copy)]
struct Listed {
    node: Node,
    end: usize,
    /// How many words of the list lead up to it.
    depth: u32,
}

struct Search<'a> {
    dictionary: &'a Dictionary,
    plain: &'a [char],
    parts: &'a mut Vec<Part>,
    listed: Vec<Listed>,
    /// Where reading began: the first character, or one past the last when reading backwards.
    origin: usize,
    budget: u32,
}

pub fn find(dictionary: &Dictionary, plain: &[char], parts: &mut Vec<Part>) {
    let mut search = Search { dictionary, plain, parts, listed: Vec::new(), origin: 0, budget: 0 };
    for origin in 0..=plain.len() {
        (search.origin, search.budget) = (origin, BUDGET);
        search.descend::<false>(Node::ROOT, 0, 0);
        if origin >= SHORTEST_REVERSED {
            search.descend::<true>(Node::ROOT, 0, 0);
        }
    }
    unlisted(plain, parts);
}

/// The dictionary has no Chinese or Korean script, so a few such characters on their own are taken
/// for one everyday word.
fn unlisted(plain: &[char], parts: &mut Vec<Part>) {
    let syllabic = |at: usize| {
        matches!(plain[at], '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}').then_some(())
    };
    steady_stretches(0..plain.len(), syllabic, |word, ()| {
        if word.len() <= 4 {
            parts.push(Part::new(word, 10.0, Pattern::Predicted, Joint::Word));
        }
    });
}

impl Search<'_> {
    /// Goes on from a prefix of `length` letters, `swaps` of them in leet.
    fn descend<const BACKWARDS: bool>(&mut self, mut node: Node, mut length: usize, swaps: usize) {
        while self.budget > 0 {
            self.budget -= 1;
            if length > 0 {
                self.report::<BACKWARDS>(node, length, swaps);
            }
            let at =
                if BACKWARDS { self.origin.wrapping_sub(length + 1) } else { self.origin + length };
            let Some(&character) = self.plain.get(at) else { return };
            if !character.is_ascii_lowercase() {
                // Four swaps with no letter yet are a number, not a word.
                for &letter in
                    leet_letters(character).iter().filter(|_| swaps < 3 || swaps < length)
                {
                    if let Some(child) = self.dictionary.child(node, letter) {
                        self.descend::<BACKWARDS>(child, length + 1, swaps + 1);
                    }
                }
                return;
            }
            let Some(child) = self.dictionary.child(node, character as u8) else { return };
            (node, length) = (child, length + 1);
        }
    }

    fn report<const BACKWARDS: bool>(&mut self, node: Node, length: usize, swaps: usize) {
        if (BACKWARDS && length < SHORTEST_REVERSED)
            || (swaps > 0 && (length < 3 || swaps == length))
        {
            return;
        }
        let Some((cost, kind, ordered)) = self.dictionary.word(node) else { return };
        let rank = 1 << cost;
        let pattern = match kind {
            WordKind::Word => Pattern::Word { list: WordList::Words, rank },
            WordKind::Name => Pattern::Word { list: WordList::Names, rank },
            WordKind::Password => Pattern::Common { rank },
        };
        let leet_bits = swaps.min(2) as f32;
        let bits = f32::from(cost).max(FLOORS[length.min(FLOORS.len() - 1)]) + leet_bits;
        let start = if BACKWARDS { self.origin - length } else { self.origin };
        let part = Part {
            leet: swaps > 0,
            ..Part::new(start..start + length, bits, pattern, Joint::Word)
        };
        self.parts.push(if BACKWARDS { part.backwards() } else { part });
        if ordered && !BACKWARDS {
            self.continue_list(node, part);
        }
    }

    fn continue_list(&mut self, node: Node, word: Part) {
        let recent = self.listed.iter().rev().take(16);
        let before = recent.filter(|before| {
            before.end == word.start && self.dictionary.are_neighbours(before.node, node)
        });
        let depth = before.map(|before| before.depth + 1).max().unwrap_or(0);
        self.listed.push(Listed { node, end: word.end, depth });
        if depth > 0 {
            // The longer a list has gone on, the likelier it is to go on.
            let bits = 2.5 / depth as f32;
            self.parts.push(Part {
                bits,
                pattern: Pattern::OrderedList,
                joint: Joint::Next,
                ..word
            });
        }
    }
}
