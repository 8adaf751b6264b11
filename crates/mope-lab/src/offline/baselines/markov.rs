//! Interpolated character n-gram models.
//!
//! A trie holds every n-gram up to the model's order, with one [`END`] before each password and one
//! after. A node's value is the discounted probability of its last token given the others. The
//! remaining mass backs off to the context that is one token shorter, and finally to the uniform
//! distribution. Additive and Kneser-Ney smoothing differ only in those values.

use mope_core::alphabet::{END, TOKENS, token};
use mope_core::file::{Error, ModelFile, Writer};

use super::automaton::{Automaton, Row, batch};
use super::{learnable, read_max_length, smoothing, write_max_length};
use crate::offline::corpus::Corpus;
use crate::offline::guesser::{Guesser, Prefixes};
use crate::offline::trie::{ROOT, Trie, TrieBuilder};

/// A context with this many continuations has its distribution precomputed.
const DENSE_CONTEXT: usize = 12;
/// Keeps rounding from leaving an unseen token no probability.
const MIN_BACKOFF_MASS: f64 = 1e-9;

/// Predicts a character from the few before it. It gives every password some probability.
pub struct Markov {
    max_length: usize,
    grams: Trie,
    contexts: Vec<Context>,
    dense_rows: Vec<Row>,
}

#[derive(Clone, Copy)]
struct Context {
    /// The node without the first token.
    backoff: u32,
    /// The probability passed on to that node.
    backoff_mass: f32,
    dense_row: Option<u32>,
}

impl Markov {
    /// The paper's baseline: n-grams of `order` tokens, so a context of `order - 1`, with additive
    /// smoothing. The constant is the one with the best leave-one-out likelihood.
    pub fn fit(corpus: &Corpus, max_length: usize, order: usize) -> Self {
        let mut grams = count(corpus, max_length, order, 1.0);
        let backoff = suffix_links(&grams);
        smoothing::additive(&mut grams, &backoff);
        Self::new(max_length, grams, &backoff)
    }

    /// Interpolated modified Kneser-Ney (Chen and Goodman 1998) over n-grams of up to `order`
    /// tokens. A password weighs its count to the power `exponent`: 0 counts each distinct password
    /// once, and 1 counts accounts.
    pub fn kneser_ney(corpus: &Corpus, max_length: usize, order: usize, exponent: f32) -> Self {
        let mut grams = count(corpus, max_length, order, exponent);
        let backoff = suffix_links(&grams);
        smoothing::kneser_ney(&mut grams, &backoff);
        Self::new(max_length, grams, &backoff)
    }

    /// Adds the model to a file.
    pub fn write(&self, writer: &mut Writer, prefix: &str) {
        write_max_length(writer, prefix, self.max_length);
        self.grams.write(writer, prefix);
    }

    /// Reads what [`write`](Self::write) added.
    pub fn read(file: &ModelFile, prefix: &str) -> Result<Self, Error> {
        let grams = Trie::read(file, prefix, |_, label| usize::from(label) < TOKENS)?;
        let backoff = suffix_links(&grams);
        Ok(Self::new(read_max_length(file, prefix)?, grams, &backoff))
    }

    fn new(max_length: usize, grams: Trie, backoff: &[u32]) -> Self {
        let context = |(node, &backoff)| {
            let backoff_mass = (1.0 - grams.total(node)).max(MIN_BACKOFF_MASS) as f32;
            Context { backoff, backoff_mass, dense_row: None }
        };
        let contexts = backoff.iter().enumerate().map(context).collect();
        let mut model = Self { max_length, grams, contexts, dense_rows: Vec::new() };
        for node in 0..model.grams.len() {
            if model.grams.children(node).len() >= DENSE_CONTEXT {
                model.dense_rows.push(model.row(node));
                model.contexts[node].dense_row = Some(model.dense_rows.len() as u32 - 1);
            }
        }
        model
    }
}

fn count(corpus: &Corpus, max_length: usize, order: usize, exponent: f32) -> Trie {
    let mut keys = TrieBuilder::default();
    for (password, count) in learnable(corpus, max_length) {
        let padded = [END].into_iter().chain(password.iter().copied().map(token)).chain([END]);
        keys.add_windows(padded, order.max(1), (count as f32).powf(exponent));
    }
    keys.count()
}

/// For each n-gram, the node of the same without its first token. It always comes earlier.
fn suffix_links(grams: &Trie) -> Vec<u32> {
    let mut backoff = vec![ROOT as u32; grams.len()];
    for node in ROOT + 1..grams.len() {
        for child in grams.children(node) {
            let found = grams.child(backoff[node] as usize, grams.labels[child]);
            backoff[child] = found.unwrap_or(ROOT) as u32;
        }
    }
    backoff
}

impl Automaton for Markov {
    /// The longest context that ends the prefix and was seen in training.
    type State = usize;

    fn advance(&self, mut node: usize, token: u8) -> usize {
        loop {
            match self.grams.child(node, token) {
                Some(child) if self.grams.children(child).is_empty() => {
                    return self.contexts[child].backoff as usize;
                }
                Some(child) => return child,
                None if node == ROOT => return ROOT,
                None => node = self.contexts[node].backoff as usize,
            }
        }
    }

    fn row(&self, mut node: usize) -> Row {
        const UNIFORM: Row = [1.0 / TOKENS as f32; TOKENS];
        let (mut row, mut share) = ([0.0; TOKENS], 1.0);
        let last = loop {
            let context = self.contexts[node];
            if let Some(index) = context.dense_row {
                break &self.dense_rows[index as usize];
            }
            for (token, probability) in self.grams.edges(node) {
                row[usize::from(token)] += share * probability;
            }
            share *= context.backoff_mass;
            if node == ROOT {
                break &UNIFORM;
            }
            node = context.backoff as usize;
        };
        for (sum, probability) in row.iter_mut().zip(last) {
            *sum += share * probability;
        }
        row
    }
}

impl Guesser for Markov {
    fn max_length(&self) -> usize {
        self.max_length
    }

    fn root(&self) -> Box<dyn Prefixes<'_> + '_> {
        batch(self, vec![self.advance(ROOT, END)])
    }
}
