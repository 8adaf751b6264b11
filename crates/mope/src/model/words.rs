//! The dictionary: an exact trie over `a` to `z`, stored level by level so that it needs no
//! pointers and is searched where it lies.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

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
pub(crate) struct Node(u32);

impl Node {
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

        let (children, letters, tags) = (Groups::new(sizes.into()), letters.into(), tags.into());
        let dictionary = Self { children, letters, tags, neighbours: Vec::new() };
        let node = |word: &String| dictionary.find(word).expect("listed words were added");
        let pairs = ordered_lists.iter().flat_map(|list| list.windows(2));
        let neighbours: BTreeSet<_> = pairs.map(|two| pair(node(&two[0]), node(&two[1]))).collect();
        Self { neighbours: neighbours.into_iter().collect(), ..dictionary }
    }

    /// The number of words.
    pub fn words(&self) -> usize {
        self.tags.iter().filter(|&&tag| tag != 0).count()
    }

    fn find(&self, word: &str) -> Option<Node> {
        word.bytes().try_fold(Node::ROOT, |node, letter| self.child(node, letter))
    }

    /// The prefix that is one letter longer.
    #[inline(always)]
    pub(crate) fn child(&self, node: Node, letter: u8) -> Option<Node> {
        let range = self.children.range(node.0 as usize);
        let place = match self.letters.get(range.start..)?.first_chunk() {
            // Most nodes have few children. The lowest zero byte of a word is found without a branch.
            Some(&eight) if range.len() <= 8 => {
                const ONES: u64 = u64::MAX / 255;
                let differences = u64::from_le_bytes(eight) ^ (ONES * u64::from(letter));
                let zeros = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
                Some(zeros.trailing_zeros() as usize / 8).filter(|&place| place < range.len())?
            }
            // A full node, such as the root, has each letter in its own place.
            _ if range.len() == 26 => usize::from(letter.wrapping_sub(b'a')),
            _ => self.letters.get(range.clone())?.iter().position(|&other| other == letter)?,
        };
        Some(Node((range.start + place + 1) as u32))
    }

    /// The word that ends here: its cost in bits, its kind, and whether an ordered list has it.
    #[inline]
    pub(crate) fn word(&self, node: Node) -> Option<(u8, WordKind, bool)> {
        let tag = *self.tags.get(node.0 as usize)?;
        let kind = match (tag & !ORDERED) >> KIND_SHIFT {
            1 => WordKind::Name,
            2 => WordKind::Password,
            _ => WordKind::Word,
        };
        Some(((tag & COST).checked_sub(1)?, kind, tag & ORDERED != 0))
    }

    /// Whether two words stand next to each other in an ordered list, in either order.
    pub(crate) fn are_neighbours(&self, a: Node, b: Node) -> bool {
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
        Ok(Self {
            children: Groups::new(keep(file.raw::<u8>("words.children")?)),
            letters: keep(file.raw::<u8>("words.letters")?),
            tags: keep(file.raw::<u8>("words.tags")?),
            neighbours: file.list::<u32>("words.neighbours")?.as_chunks().0.to_vec(),
        })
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
