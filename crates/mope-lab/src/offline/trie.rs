//! A trie of byte strings in breadth-first order. Every count-based model is stored as one.

use std::collections::VecDeque;
use std::ops::Range;

use mope_core::file::{Error, ModelFile, Writer};

/// The node of the empty string.
pub const ROOT: usize = 0;
/// The most that the probabilities under a node of a file may sum to, allowing for rounding.
const MAX_TOTAL: f64 = 1.001;

/// Weighted strings, waiting to be counted. No byte is 255, so a node's children fit in a byte.
#[derive(Default)]
pub struct TrieBuilder {
    text: Vec<u8>,
    spans: Vec<Span>,
}

#[derive(Clone, Copy)]
struct Span {
    start: usize,
    length: u32,
    weight: f32,
}

impl TrieBuilder {
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub fn add(&mut self, key: impl IntoIterator<Item = u8>, weight: f32) {
        let start = self.text.len();
        self.text.extend(key);
        self.spans.push(Span { start, length: (self.text.len() - start) as u32, weight });
    }

    /// Adds the first `width` bytes of each suffix of `key` but the shortest.
    pub fn add_windows(&mut self, key: impl IntoIterator<Item = u8>, width: usize, weight: f32) {
        let first = self.text.len();
        self.text.extend(key);
        let end = self.text.len();
        let window = |start| Span { start, length: width.min(end - start) as u32, weight };
        self.spans.extend((first..end - 1).map(window));
    }

    /// The tree whose value at each node is the weight of the keys that pass through it.
    pub fn count(mut self) -> Trie {
        let mut trie = Trie { labels: vec![0], values: vec![0.0], first_child: Vec::new() };
        let mut queue = VecDeque::from([(0..self.spans.len(), 0)]);
        while let Some((range, depth)) = queue.pop_front() {
            trie.first_child.push(trie.labels.len() as u32);
            let label =
                |span: &Span| (depth < span.length).then(|| self.text[span.start + depth as usize]);
            let mut start = range.start;
            let spans = &mut self.spans[range];
            spans.sort_unstable_by_key(label);
            for group in spans.chunk_by(|a, b| label(a) == label(b)) {
                if let Some(label) = label(&group[0]) {
                    let weight: f64 = group.iter().map(|span| f64::from(span.weight)).sum();
                    trie.labels.push(label);
                    trie.values.push(weight as f32);
                    queue.push_back((start..start + group.len(), depth + 1));
                }
                start += group.len();
            }
        }
        trie.first_child.push(trie.labels.len() as u32);
        trie
    }

    /// The tree whose value at each node is its probability given its parent.
    pub fn frequencies(self) -> Trie {
        let mut trie = self.count();
        for node in 0..trie.len() {
            let total = trie.total(node);
            for child in trie.children(node) {
                trie.values[child] = (f64::from(trie.values[child]) / total) as f32;
            }
        }
        trie
    }
}

/// A node's children are neighbours, sorted by label, and come after it.
pub struct Trie {
    pub labels: Vec<u8>,
    pub values: Vec<f32>,
    /// One entry more than there are nodes.
    first_child: Vec<u32>,
}

impl Trie {
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn children(&self, node: usize) -> Range<usize> {
        self.first_child[node] as usize..self.first_child[node + 1] as usize
    }

    pub fn child(&self, node: usize, label: u8) -> Option<usize> {
        let children = self.children(node);
        let found = self.labels[children.clone()].binary_search(&label);
        found.ok().map(|offset| children.start + offset)
    }

    /// The label and value of each child.
    pub fn edges(&self, node: usize) -> impl Iterator<Item = (u8, f32)> {
        let children = self.children(node);
        self.labels[children.clone()].iter().copied().zip(self.values[children].iter().copied())
    }

    /// The sum of the children's values.
    pub fn total(&self, node: usize) -> f64 {
        self.edges(node).map(|(_, value)| f64::from(value)).sum()
    }

    /// The nodes at each depth, from the root's.
    pub fn levels(&self) -> impl Iterator<Item = Range<usize>> {
        std::iter::successors(Some(ROOT..ROOT + 1), |level| {
            Some(level.end..self.first_child[level.end] as usize).filter(|next| !next.is_empty())
        })
    }

    pub fn write(&self, writer: &mut Writer, prefix: &str) {
        let children: Vec<u8> = (0..self.len()).map(|n| self.children(n).len() as u8).collect();
        writer.put_list(&format!("{prefix}.labels"), &self.labels);
        writer.put_list(&format!("{prefix}.children"), &children);
        writer.put_list(&format!("{prefix}.probabilities"), &self.values);
    }

    /// Reads a tree of probabilities whose labels pass `allowed(depth, label)`.
    pub fn read(
        file: &ModelFile,
        prefix: &str,
        allowed: impl Fn(usize, u8) -> bool,
    ) -> Result<Self, Error> {
        let labels = file.list::<u8>(&format!("{prefix}.labels"))?;
        let children = file.get::<u8>(&format!("{prefix}.children"), &[labels.len()])?;
        let values = file.get::<f32>(&format!("{prefix}.probabilities"), &[labels.len()])?;
        let mut first_child = vec![1_u32];
        for (node, count) in children.into_iter().enumerate() {
            let end = first_child[node].checked_add(count.into());
            let has_parent = node < first_child[node] as usize;
            first_child.push(end.filter(|_| has_parent).ok_or_else(|| Error::malformed(prefix))?);
        }
        let trie = Self { labels, values, first_child };
        let valid = |depth: usize, node: usize| {
            trie.labels[trie.children(node)].is_sorted_by(|a, b| a < b)
                && trie.edges(node).all(|(label, value)| allowed(depth + 1, label) && value >= 0.0)
                && trie.total(node) <= MAX_TOTAL
        };
        let whole = trie.first_child[trie.len()] as usize == trie.len()
            && trie.levels().enumerate().all(|(depth, mut level)| level.all(|n| valid(depth, n)));
        if whole { Ok(trie) } else { Err(Error::malformed(prefix)) }
    }
}
