//! A trigram model of a language's words, with constant back-off (Brants et al., 2007).

use super::Node;
use super::fingerprints::{Fingerprints, Row, Width};
use crate::hash::PrefixHash;

/// What it costs to fall back from a trigram to a bigram, and from that to a single word. The
/// n-grams are pruned against these, in `scripts/packs`.
const BACK_OFF_BITS: [f32; 2] = [1.0, 1.5];
/// The most that a table can store.
const MOST_BITS: f32 = 31.0;

/// Fingerprints of n-grams, whose words are nodes of the pack's dictionary. [`Node::ROOT`] stands
/// for the start of a sentence.
#[derive(Clone)]
pub struct WordModel(pub(super) Fingerprints);

impl WordModel {
    /// Builds a model from n-grams, each with the surprise of its last word, in bits.
    pub fn new<'a>(ngrams: impl Iterator<Item = (&'a [Node], f32)>) -> Self {
        // Half bits are as fine as the estimates are, and compress well.
        let row = |(words, bits): (&[Node], f32)| Row {
            hash: hash(words),
            bits: libm::roundf(2.0 * bits.min(MOST_BITS)) / 2.0,
            language: 0,
        };
        Self(Fingerprints::new(&ngrams.map(row).collect::<Vec<_>>(), Width::TwoBytes))
    }

    #[inline]
    fn bits(&self, words: &[Node]) -> Option<f32> {
        self.0.find(hash(words)).next().map(|(bits, _)| bits)
    }

    /// A word's surprise on its own, if the model has the word.
    pub fn unigram_bits(&self, word: Node) -> Option<f32> {
        self.bits(&[word])
    }

    /// The surprise of a word, which has `unigram_bits` on its own, after two others; and whether
    /// the model knows it after the last of them.
    pub fn surprise(
        &self,
        [first, second]: [Node; 2],
        word: Node,
        unigram_bits: f32,
    ) -> (f32, bool) {
        let [to_bigram, to_unigram] = BACK_OFF_BITS;
        match self.bits(&[second, word]) {
            None => (unigram_bits + to_unigram, false),
            Some(bits) if second == Node::ROOT => (bits, false),
            Some(bits) => (self.bits(&[first, second, word]).unwrap_or(bits + to_bigram), true),
        }
    }

    /// The number of n-grams.
    pub fn ngrams(&self) -> usize {
        self.0.count()
    }
}

fn hash(words: &[Node]) -> u64 {
    PrefixHash::of(words.iter().map(|word| word.0)).finish()
}
