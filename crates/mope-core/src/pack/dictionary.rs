//! The word automaton: an exact trie, stored level by level so that it needs no pointers and is
//! searched where it lies. `dictionary_builder` makes one.

use std::hint::select_unpredictable;

use super::groups::Groups;
use super::{Source, Stored};
use crate::file::{Error, Writer};

/// An entry's tag holds its cost in whole bits plus one, its kind, and whether it stands in an
/// ordered list.
const COST: u8 = 0b1_1111;
const KIND_SHIFT: u8 = 5;
const ORDERED: u8 = 1 << 7;
/// The nodes that have a [`Shortcut`]: about those of up to three letters, where most steps start.
const SHORTCUTS: usize = 8192;
/// A small dictionary saves a node's two counts in one byte, as this times its entries plus its
/// children. They depend on each other, so that takes a third off their gzipped size.
const SHAPE_CHILDREN: u8 = 64;
/// Characters outside ASCII come in pages of 2⁷ code points, which hold most alphabets whole.
const PAGE_SHIFT: u32 = 7;

/// Where a word comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WordKind {
    /// A language or a passphrase list.
    Word,
    /// A list of names.
    Name,
    /// A published list of common passwords.
    Password,
    /// It is no word, but an ending that words take, such as `ing`.
    Suffix,
}

/// What the dictionary knows of a word in one language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// Its language, or 0 in a pack that does not tell languages apart.
    pub language: u8,
    /// The logarithm of how many words an attacker tries to reach it.
    pub bits: u8,
    /// Where it comes from.
    pub kind: WordKind,
    /// Whether an ordered list has it.
    pub ordered: bool,
}

impl Entry {
    /// A word with this rank, which is rounded to a power of two.
    pub fn new(rank: u32, kind: WordKind, language: u8) -> Self {
        let bits = libm::roundf(libm::log2f(rank.max(1) as f32)) as u8;
        Self { language, bits: bits.min(COST - 1), kind, ordered: false }
    }

    pub(super) fn tag(self) -> u8 {
        (self.bits + 1) | (self.kind as u8) << KIND_SHIFT | (ORDERED * u8::from(self.ordered))
    }

    #[inline]
    fn from_tag(tag: u8, language: u8) -> Self {
        use WordKind::*;
        let kind = [Word, Name, Password, Suffix][usize::from((tag & !ORDERED) >> KIND_SHIFT)];
        Self { language, bits: (tag & COST).saturating_sub(1), kind, ordered: tag & ORDERED != 0 }
    }
}

/// A prefix of some word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node(pub(super) u32);

impl Node {
    /// The empty prefix.
    pub const ROOT: Self = Self(0);
}

/// Words and names with their ranks, and which words follow which in ordered lists.
#[derive(Clone)]
pub struct Dictionary {
    pub(super) trie: Trie,
    shortcuts: Vec<Shortcut>,
}

/// A dictionary as it is saved.
#[derive(Clone)]
pub(super) struct Trie {
    pub children: Groups,
    /// The byte that leads to each node but the root.
    pub letters: Stored,
    /// A node has an entry for each language in which it is a word.
    pub entries: Groups,
    pub tags: Stored,
    /// Each entry's language; empty if none has one.
    pub languages: Stored,
    /// Pairs of neighbours in ordered lists, the lesser node first, sorted.
    pub neighbours: Vec<[u32; 2]>,
}

/// A node's children from `a` to `z`, in one read.
#[derive(Clone, Copy)]
struct Shortcut {
    /// Bit 0 for `a`, and so on. The bits past `z` are never read.
    letters: u32,
    first: u32,
}

/// The bytes that spell a character after `previous`. ASCII stands for itself. Any other character
/// is its place in its page, after two bytes that name the page if that has changed.
#[inline]
pub(super) fn spell(previous: char, character: char) -> impl Iterator<Item = u8> {
    let page = u32::from(character) >> PAGE_SHIFT;
    let turned = page != 0 && page != u32::from(previous) >> PAGE_SHIFT;
    let plane = (1 + (page >> PAGE_SHIFT)).min(u32::from(b' ') - 1) as u8;
    let last = character as u8 | if page == 0 { 0 } else { 0x80 };
    [plane, page as u8 | 0x80, last].into_iter().skip(if turned { 0 } else { 2 })
}

impl Dictionary {
    pub(super) fn from_trie(trie: Trie) -> Self {
        // This runs at start-up, so it reads the letters in one pass, with no branch on them.
        let mut start = 0;
        let shortcut = |&children: &u8| {
            let end = start + usize::from(children);
            let mut shortcut = Shortcut { letters: 0, first: start as u32 + 1 };
            for &byte in trie.letters.get(start..end).unwrap_or_default() {
                shortcut.letters |= 1_u32.unbounded_shl(byte.wrapping_sub(b'a').into());
                shortcut.first += u32::from(byte < b'a');
            }
            start = end;
            shortcut
        };
        let shortcuts = trie.children.sizes().iter().take(SHORTCUTS).map(shortcut).collect();
        Self { trie, shortcuts }
    }

    /// The number of entries.
    pub fn words(&self) -> usize {
        self.trie.tags.len()
    }

    /// The node of a prefix, whose characters are [`plain`](crate::fold::plain).
    pub fn find(&self, prefix: impl IntoIterator<Item = char>) -> Option<Node> {
        let step = |(node, previous), character| {
            Some((self.step(node, previous, character), character)).filter(|it| it.0 != Node::ROOT)
        };
        prefix.into_iter().try_fold((Node::ROOT, ' '), step).map(|(node, _)| node)
    }

    /// The prefix that is longer by any character, or the root if no word has it. `previous` is the
    /// prefix's last character, or a space.
    #[inline]
    pub fn step(&self, node: Node, previous: char, character: char) -> Node {
        match character {
            ..=' ' => Node::ROOT,
            '!'..='\x7f' => self.child(node, character as u8),
            _ => self.step_beyond_ascii(node, previous, character),
        }
    }

    fn step_beyond_ascii(&self, node: Node, previous: char, character: char) -> Node {
        let child = |node, byte| Some(self.child(node, byte)).filter(|&child| child != Node::ROOT);
        spell(previous, character).try_fold(node, child).unwrap_or(Node::ROOT)
    }

    /// The prefix that is longer by a byte, or the root if no word has it. Which it is cannot be
    /// predicted, so this does not branch on it.
    #[inline(always)]
    pub fn child(&self, node: Node, byte: u8) -> Node {
        if let Some(&Shortcut { letters, first }) = self.shortcuts.get(node.0 as usize)
            && byte.is_ascii_lowercase()
        {
            let bit = 1 << (byte - b'a');
            let child = first.wrapping_add((letters & (bit - 1)).count_ones());
            return Node(select_unpredictable(letters & bit != 0, child, 0));
        }
        let range = self.trie.children.range(node.0 as usize);
        let place = match self.trie.letters.get(range.start..).and_then(<[u8]>::first_chunk) {
            // Most nodes have few children. This finds the lowest zero byte of a word.
            Some(&eight) if range.len() <= 8 => {
                const ONES: u64 = u64::MAX / 255;
                let differences = u64::from_le_bytes(eight) ^ (ONES * u64::from(byte));
                let zeros = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
                zeros.trailing_zeros() as usize / 8
            }
            _ => {
                let letters = self.trie.letters.get(range.clone()).unwrap_or_default();
                letters.binary_search(&byte).unwrap_or(range.len())
            }
        };
        let child = (range.start as u32).wrapping_add(place as u32 + 1);
        Node(select_unpredictable(place < range.len(), child, 0))
    }

    /// Whether a word ends here.
    #[inline]
    pub fn is_word(&self, node: Node) -> bool {
        self.trie.entries.sizes().get(node.0 as usize).is_some_and(|&entries| entries != 0)
    }

    /// The word that ends here, in each of its languages.
    #[inline]
    pub fn entries(&self, node: Node) -> impl Iterator<Item = Entry> {
        self.trie.entries.range(node.0 as usize).map_while(|at| self.entry(at))
    }

    #[inline]
    fn entry(&self, at: usize) -> Option<Entry> {
        let language = self.trie.languages.get(at).copied().unwrap_or(0);
        Some(Entry::from_tag(*self.trie.tags.get(at)?, language))
    }

    /// Visits the words that are up to `bytes` longer than a prefix, shortest first. At each level a
    /// node's descendants lie side by side, so this scans and does not walk.
    pub fn completions(&self, node: Node, bytes: usize, mut visit: impl FnMut(Entry)) {
        let mut level = node.0 as usize..(node.0 as usize).saturating_add(1);
        for _ in 0..bytes {
            let children = self.trie.children.span(level);
            if children.is_empty() {
                return;
            }
            level = children.start.saturating_add(1)..children.end.saturating_add(1);
            self.trie
                .entries
                .span(level.clone())
                .map_while(|at| self.entry(at))
                .for_each(&mut visit);
        }
    }

    /// Whether two words stand next to each other in an ordered list, in either order.
    pub fn are_neighbours(&self, a: Node, b: Node) -> bool {
        self.trie.neighbours.binary_search(&pair(a, b)).is_ok()
    }

    pub(super) fn put(&self, writer: &mut Writer, name: &str) {
        let Trie { children, letters, entries, tags, languages, neighbours } = &self.trie;
        let shape = |(&children, &entries): (&u8, &u8)| {
            (children < SHAPE_CHILDREN)
                .then_some(entries.checked_mul(SHAPE_CHILDREN)?.checked_add(children)?)
        };
        let shapes = children.sizes().iter().zip(entries.sizes()).map(shape);
        match shapes.collect::<Option<Vec<_>>>().filter(|_| children.is_small()) {
            Some(shapes) => writer.put_list(&format!("{name}.shapes"), &shapes),
            None => {
                children.put(writer, &format!("{name}.children"));
                entries.put(writer, &format!("{name}.entries"));
            }
        }
        for (part, bytes) in [("letters", letters), ("tags", tags), ("languages", languages)] {
            writer.put_list(&format!("{name}.{part}"), bytes);
        }
        writer.put(
            &format!("{name}.neighbours"),
            &[neighbours.len(), 2],
            neighbours.as_flattened(),
        );
    }

    pub(super) fn get(source: &Source<'_, '_>, name: &str) -> Result<Self, Error> {
        let part = |part| format!("{name}.{part}");
        let mut tags = source.bytes(&part("tags"))?;
        let groups = |name| Groups::get(source, &part(name));
        let (children, entries) = if source.file.format() == 1 {
            // Format 1 has a tag for every node, which is 0 where no word ends.
            let entries = tags.iter().map(|&tag| u8::from(tag != 0)).collect();
            tags.to_mut().retain(|&tag| tag != 0);
            (groups("children")?, Groups::new(entries))
        } else if let Ok(shapes) = source.file.raw::<u8>(&part("shapes")) {
            let children = shapes.iter().map(|shape| shape % SHAPE_CHILDREN).collect();
            (
                Groups::new(children),
                Groups::new(shapes.iter().map(|shape| shape / SHAPE_CHILDREN).collect()),
            )
        } else {
            (groups("children")?, groups("entries")?)
        };
        Ok(Self::from_trie(Trie {
            children,
            letters: source.bytes(&part("letters"))?,
            entries,
            tags,
            languages: source.bytes(&part("languages")).unwrap_or_default(),
            neighbours: source.file.list::<u32>(&part("neighbours"))?.as_chunks().0.to_vec(),
        }))
    }
}

pub(super) fn pair(a: Node, b: Node) -> [u32; 2] {
    [a.min(b).0, a.max(b).0]
}
