//! The dictionary: an exact trie over `a` to `z`, stored level by level so that it needs no
//! pointers and is searched where it lies.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hint::select_unpredictable;

use super::Stored;
use super::groups::Groups;
use crate::file::{Error, ModelFile, Writer};

/// A node's tag is 0, or a word's cost in whole bits plus one, its kind, and whether it stands in
/// an ordered list.
const COST: u8 = 0b1_1111;
const KIND_SHIFT: u8 = 5;
const ORDERED: u8 = 1 << 7;
/// The rank of a word that only an ordered list brings.
const LISTED_RANK: u32 = 2048;
/// The nodes that have a [`Shortcut`]: about those of up to three letters, where most steps start.
const SHORTCUTS: usize = 8192;

/// Where a word comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WordKind {
    /// A language or a passphrase list.
    Word,
    /// A list of names.
    Name,
    /// A published list of common passwords.
    Password,
}

/// What the dictionary knows of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// How many words an attacker tries to reach it. It is stored as the nearest power of two.
    pub rank: u32,
    /// Where it comes from.
    pub kind: WordKind,
}

/// A prefix of some word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node(u32);

impl Node {
    /// The empty prefix.
    pub const ROOT: Self = Self(0);
}

/// Words and names with their ranks, and which words follow which in ordered lists.
#[derive(Clone)]
pub struct Dictionary {
    children: Groups,
    /// The letter that leads to each node but the root.
    letters: Stored,
    tags: Stored,
    /// Pairs of neighbours in ordered lists, the lesser node first, sorted.
    neighbours: Vec<[u32; 2]>,
    shortcuts: Vec<Shortcut>,
}

/// A node's children, in one read.
#[derive(Clone, Copy)]
struct Shortcut {
    /// The [`letter_bit`] of each.
    letters: u32,
    first: u32,
}

/// Bit 1 for `a`, and so on. Bit 0 is for the byte 0, which no node has.
fn letter_bit(letter: u8) -> u32 {
    1 << (letter % 32)
}

impl Dictionary {
    /// Builds a dictionary. Every word is in its [`dictionary_form`](super::dictionary_form).
    pub fn new(words: &BTreeMap<String, Entry>, ordered_lists: &[Vec<String>]) -> Self {
        let tag = |Entry { rank, kind }| {
            let bits = libm::roundf(libm::log2f(rank.max(1) as f32)) as u8;
            (bits + 1).min(COST) | (kind as u8) << KIND_SHIFT
        };
        let mut tagged: BTreeMap<&[u8], u8> =
            words.iter().map(|(word, entry)| (word.as_bytes(), tag(*entry))).collect();
        for word in ordered_lists.iter().flatten() {
            let listed = tag(Entry { rank: LISTED_RANK, kind: WordKind::Word });
            *tagged.entry(word.as_bytes()).or_insert(listed) |= ORDERED;
        }
        let tagged: Vec<_> = tagged.into_iter().collect();

        let (mut sizes, mut letters, mut tags) = (Vec::new(), Vec::new(), Vec::new());
        let mut queue = VecDeque::from([(&tagged[..], 0)]);
        while let Some((below, depth)) = queue.pop_front() {
            let ending = below.first().filter(|(word, _)| word.len() == depth);
            tags.push(ending.map_or(0, |(_, tag)| *tag));
            let before = letters.len();
            let longer = &below[usize::from(ending.is_some())..];
            for branch in longer.chunk_by(|(a, _), (b, _)| a[depth] == b[depth]) {
                assert!(branch[0].0[depth].is_ascii_lowercase(), "words are in dictionary form");
                letters.push(branch[0].0[depth]);
                queue.push_back((branch, depth + 1));
            }
            sizes.push((letters.len() - before) as u8);
        }

        let dictionary = Self::join(sizes.into(), letters.into(), tags.into(), Vec::new());
        let node = |word: &String| dictionary.find(word).expect("listed words were added");
        let pairs = ordered_lists.iter().flat_map(|list| list.windows(2));
        let neighbours: BTreeSet<_> = pairs.map(|two| pair(node(&two[0]), node(&two[1]))).collect();
        Self { neighbours: neighbours.into_iter().collect(), ..dictionary }
    }

    fn join(sizes: Stored, letters: Stored, tags: Stored, neighbours: Vec<[u32; 2]>) -> Self {
        let children = Groups::new(sizes);
        let shortcut = |node: usize| {
            let range = children.range(node);
            let letters = letters.get(range.clone()).unwrap_or_default();
            let letters = letters.iter().fold(0, |bits, &letter| bits | letter_bit(letter));
            Shortcut {
                letters: letters & !letter_bit(0),
                first: (range.start as u32).wrapping_add(1),
            }
        };
        let shortcuts = (0..children.sizes().len().min(SHORTCUTS)).map(shortcut).collect();
        Self { children, letters, tags, neighbours, shortcuts }
    }

    /// The number of words.
    pub fn words(&self) -> usize {
        self.tags.iter().filter(|&&tag| tag != 0).count()
    }

    fn find(&self, word: &str) -> Option<Node> {
        let step = |node, letter| Some(self.child(node, letter)).filter(|&node| node != Node::ROOT);
        word.bytes().try_fold(Node::ROOT, step)
    }

    /// The prefix that is longer by a small letter, or the root if no word has it or the letter
    /// is 0. Which it is cannot be predicted, so this does not branch on it.
    #[inline(always)]
    pub fn child(&self, node: Node, letter: u8) -> Node {
        if let Some(&Shortcut { letters, first }) = self.shortcuts.get(node.0 as usize) {
            let bit = letter_bit(letter);
            let child = first.wrapping_add((letters & (bit - 1)).count_ones());
            return Node(select_unpredictable(letters & bit != 0, child, 0));
        }
        let range = self.children.range(node.0 as usize);
        let place = match self.letters.get(range.start..).and_then(<[u8]>::first_chunk) {
            // Most nodes have few children. This finds the lowest zero byte of a word.
            Some(&eight) if range.len() <= 8 => {
                const ONES: u64 = u64::MAX / 255;
                let differences = u64::from_le_bytes(eight) ^ (ONES * u64::from(letter));
                let zeros = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
                zeros.trailing_zeros() as usize / 8
            }
            _ => {
                let letters = self.letters.get(range.clone()).unwrap_or_default();
                letters.iter().position(|&other| other == letter).unwrap_or(range.len())
            }
        };
        Node(select_unpredictable(
            (place < range.len()) & (letter != 0),
            (range.start + place + 1) as u32,
            0,
        ))
    }

    /// The word that ends here: its cost in bits, its kind, and whether an ordered list has it.
    #[inline]
    pub fn word(&self, node: Node) -> Option<(u8, WordKind, bool)> {
        let tag = *self.tags.get(node.0 as usize)?;
        let kind = match (tag & !ORDERED) >> KIND_SHIFT {
            1 => WordKind::Name,
            2 => WordKind::Password,
            _ => WordKind::Word,
        };
        Some(((tag & COST).checked_sub(1)?, kind, tag & ORDERED != 0))
    }

    /// Whether two words stand next to each other in an ordered list, in either order.
    pub fn are_neighbours(&self, a: Node, b: Node) -> bool {
        self.neighbours.binary_search(&pair(a, b)).is_ok()
    }

    pub(super) fn put(&self, writer: &mut Writer) {
        writer.put_list("words.children", self.children.sizes());
        writer.put_list("words.letters", &self.letters);
        writer.put_list("words.tags", &self.tags);
        writer.put("words.neighbours", &[self.neighbours.len(), 2], self.neighbours.as_flattened());
    }

    pub(super) fn get<'a>(
        file: &ModelFile<'a>,
        keep: fn(&'a [u8]) -> Stored,
    ) -> Result<Self, Error> {
        let part = |name| file.raw::<u8>(name).map(keep);
        let neighbours = file.list::<u32>("words.neighbours")?.as_chunks().0.to_vec();
        Ok(Self::join(
            part("words.children")?,
            part("words.letters")?,
            part("words.tags")?,
            neighbours,
        ))
    }
}

fn pair(a: Node, b: Node) -> [u32; 2] {
    [a.min(b).0, a.max(b).0]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_exactly_its_words() {
        let spell = |number: u32| -> String {
            number.to_string().bytes().map(|digit| char::from(b'a' + 2 * (digit - b'0'))).collect()
        };
        let entry = |number: u32| Entry { rank: 1 << (number % 20), kind: WordKind::Name };
        let words = (0..3000).step_by(3).map(|number| (spell(number), entry(number))).collect();
        let list = ["north", "south", "east"].map(String::from).to_vec();
        let dictionary = Dictionary::new(&words, &[list]);

        assert_eq!(dictionary.words(), 1003);
        for number in 0..4000 {
            let found = dictionary.find(&spell(number)).and_then(|node| dictionary.word(node));
            let member = number < 3000 && number % 3 == 0;
            assert_eq!(found, member.then_some(((number % 20) as u8, WordKind::Name, false)));
        }
        let [north, south, east] = ["north", "south", "east"].map(|w| dictionary.find(w).unwrap());
        assert!(dictionary.are_neighbours(south, north));
        assert!(!dictionary.are_neighbours(north, east));
    }
}
