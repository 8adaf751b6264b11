//! Building a [`Dictionary`] from words, or from some languages of another.

use super::dictionary::{Dictionary, Entry, Node, Trie, WordKind, pair, spell};
use super::groups::Groups;
use crate::text::Text;

/// The most characters in a word. Longer ones are left out.
pub const LONGEST_WORD: usize = 64;
/// The rank of a word that only an ordered list brings.
const LISTED_RANK: u32 = 2048;

/// Gathers words in any order. They may be in any script; case, accents and spaces are dropped.
#[derive(Default)]
pub struct DictionaryBuilder {
    words: Vec<(Vec<u8>, Entry)>,
    neighbours: Vec<[Vec<u8>; 2]>,
}

/// A word's bytes in the trie.
fn key(word: &str) -> Option<Vec<u8>> {
    let text = Text::new(word, LONGEST_WORD);
    let (mut key, mut previous) = (Vec::with_capacity(word.len()), ' ');
    for plain in text.glyphs.iter().map(|glyph| glyph.plain).filter(|&plain| plain > ' ') {
        key.extend(spell(std::mem::replace(&mut previous, plain), plain));
    }
    (!key.is_empty() && !text.truncated).then_some(key)
}

impl DictionaryBuilder {
    /// Adds a word. Of two entries for one language, the cheaper is kept.
    pub fn word(&mut self, word: &str, entry: Entry) {
        self.words.extend(key(word).map(|key| (key, entry)));
    }

    /// Adds words that are known in this order, such as weekdays.
    pub fn ordered_list(&mut self, words: &[impl AsRef<str>], language: u8) {
        let keys: Vec<_> = words.iter().filter_map(|word| key(word.as_ref())).collect();
        self.neighbours.extend(keys.windows(2).map(|two| [two[0].clone(), two[1].clone()]));
        let entry = Entry { ordered: true, ..Entry::new(LISTED_RANK, WordKind::Word, language) };
        self.words.extend(keys.into_iter().map(|key| (key, entry)));
    }

    /// The dictionary.
    pub fn finish(self) -> Dictionary {
        let Self { mut words, neighbours } = self;
        let is_suffix = |entry: &Entry| entry.kind == WordKind::Suffix;
        let slot = |entry: &Entry| (entry.language, is_suffix(entry));
        words.sort_unstable_by(|a, b| (&a.0, slot(&a.1), a.1).cmp(&(&b.0, slot(&b.1), b.1)));
        words.dedup_by(|later, kept| {
            let same = later.0 == kept.0 && slot(&later.1) == slot(&kept.1);
            kept.1.ordered |= same && later.1.ordered;
            same
        });

        // Breadth first, so that a node's children are numbered one after another.
        let [mut children, mut letters, mut entries, mut tags, mut languages] =
            [const { Vec::new() }; 5];
        let (mut level, mut depth) = (vec![&words[..]], 0);
        while !level.is_empty() {
            let mut next = Vec::new();
            for below in level {
                let (ending, longer) =
                    below.split_at(below.partition_point(|word| word.0.len() == depth));
                entries.push(ending.len() as u8);
                tags.extend(ending.iter().map(|word| word.1.tag()));
                languages.extend(ending.iter().map(|word| word.1.language));
                let before = letters.len();
                for branch in longer.chunk_by(|a, b| a.0[depth] == b.0[depth]) {
                    letters.push(branch[0].0[depth]);
                    next.push(branch);
                }
                children.push((letters.len() - before) as u8);
            }
            (level, depth) = (next, depth + 1);
        }
        if languages.iter().all(|&language| language == 0) {
            languages.clear();
        }

        let mut dictionary = Dictionary::from_trie(Trie {
            children: Groups::new(children.into()),
            letters: letters.into(),
            entries: Groups::new(entries.into()),
            tags: tags.into(),
            languages: languages.into(),
            neighbours: Vec::new(),
        });
        let node =
            |key: &[u8]| key.iter().fold(Node::ROOT, |node, &byte| dictionary.child(node, byte));
        let mut pairs: Vec<_> = neighbours.iter().map(|[a, b]| pair(node(a), node(b))).collect();
        pairs.sort_unstable();
        pairs.dedup();
        dictionary.trie.neighbours = pairs;
        dictionary
    }
}

impl Dictionary {
    /// The dictionary with only the languages that `keep` accepts.
    pub(super) fn select(&self, keep: impl Fn(u8) -> bool) -> Self {
        // A node comes after its parent, so its key can be read upwards.
        let mut parents = vec![0_u32];
        for (node, &children) in (0..).zip(self.trie.children.sizes()) {
            let room = (self.trie.letters.len() + 1).saturating_sub(parents.len());
            if (node as usize) < parents.len() {
                parents.extend(std::iter::repeat_n(node, room.min(children.into())));
            }
        }
        let kept = |node: u32| self.entries(Node(node)).filter(|entry| keep(entry.language));
        let key = |node: u32| {
            let path =
                std::iter::successors(Some(node as usize), |&at| Some(*parents.get(at)? as usize));
            let path = path.take_while(|&at| at != 0).take(3 * LONGEST_WORD);
            let mut key: Vec<_> =
                path.filter_map(|at| self.trie.letters.get(at - 1).copied()).collect();
            key.reverse();
            key
        };
        let words =
            (1..parents.len() as u32).flat_map(|node| kept(node).map(move |entry| (node, entry)));
        let neighbours = self
            .trie
            .neighbours
            .iter()
            .filter(|two| two.iter().all(|&node| kept(node).next().is_some()));
        DictionaryBuilder {
            words: words.map(|(node, entry)| (key(node), entry)).collect(),
            neighbours: neighbours.map(|two| two.map(key)).collect(),
        }
        .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(dictionary: &Dictionary, word: &str) -> Vec<Entry> {
        dictionary
            .find(word.chars())
            .into_iter()
            .flat_map(|node| dictionary.entries(node))
            .collect()
    }

    #[test]
    fn holds_exactly_its_words_in_any_script() {
        let alphabet: Vec<_> = "aq7;жю猫犬한𐐨".chars().collect();
        let spell = |number: u32| -> String {
            number.to_string().bytes().map(|digit| alphabet[usize::from(digit - b'0')]).collect()
        };
        let entry =
            |number: u32| Entry::new(1 << (number % 20), WordKind::Name, (number % 2) as u8 + 1);
        let mut builder = DictionaryBuilder::default();
        (0..3000).step_by(3).for_each(|number| builder.word(&spell(number), entry(number)));
        builder.ordered_list(&["North", "south", "east"], 1);
        let whole = builder.finish();
        let first = whole.select(|language| language == 1);

        assert_eq!((whole.words(), first.words()), (1003, 503));
        for number in 0..4000 {
            for (dictionary, step) in [(&whole, 3), (&first, 6)] {
                let member = (number < 3000 && number % step == 0).then(|| entry(number));
                assert_eq!(entries(dictionary, &spell(number)), Vec::from_iter(member));
            }
        }
        let [north, south, east] =
            ["north", "south", "east"].map(|word| first.find(word.chars()).unwrap());
        assert!(first.are_neighbours(south, north) && !first.are_neighbours(north, east));
    }

    #[test]
    fn a_prefix_has_its_completions() {
        let mut builder = DictionaryBuilder::default();
        for (word, rank) in
            [("ele", 1), ("elect", 2), ("elephant", 4), ("elephants", 8), ("elf", 16)]
        {
            builder.word(word, Entry::new(rank, WordKind::Word, 0));
        }
        let (dictionary, mut found) = (builder.finish(), Vec::new());
        dictionary.completions(dictionary.find("ele".chars()).unwrap(), 8, |entry| {
            found.push(entry.bits)
        });
        assert_eq!(found, [1, 2, 3]);
    }
}
