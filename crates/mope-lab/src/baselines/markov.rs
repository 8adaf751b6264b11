//! Character n-gram models.
//!
//! The tree holds every n-gram up to the model's order, with one [`END`] before each password and
//! one after. A node's value is the probability that its context gives its last token outright.
//! What a context does not give out goes to the context one token shorter, and in the end to all
//! tokens alike. Additive and Kneser-Ney smoothing differ only in those values.

use mope_core::file::{Error, ModelFile, Writer};

use super::automaton::{Automaton, Row, batch};
use super::trie::{Keys, ROOT, Trie};
use super::{learnable, read_max_length, smoothing, write_max_length};
use crate::corpus::Corpus;
use crate::guesser::{Guesser, Prefixes};
use mope_core::alphabet::{END, TOKENS, token};

/// A context with this many continuations has its whole row worked out once.
const CROWDED: usize = 12;

/// Predicts a character from the few before it. It gives every password some probability.
pub struct Markov {
    max_length: usize,
    grams: Trie,
    contexts: Vec<Context>,
    whole_rows: Vec<Row>,
}

#[derive(Clone, Copy)]
struct Context {
    /// The node without the first token.
    shorter: u32,
    /// The probability passed on to that node.
    rest: f32,
    whole_row: Option<u32>,
}

impl Markov {
    /// The paper's baseline: n-grams of `order` tokens, so a context of `order - 1`, with additive
    /// smoothing. The constant is the one under which left-out n-grams are likeliest.
    pub fn fit(corpus: &Corpus, max_length: usize, order: usize) -> Self {
        let mut grams = count(corpus, max_length, order, 1.0);
        let shorter = shorter_nodes(&grams);
        smoothing::additive(&mut grams, &shorter);
        Self::new(max_length, grams, &shorter)
    }

    /// Interpolated modified Kneser-Ney (Chen and Goodman 1998) over n-grams of up to `order`
    /// tokens. A password weighs its count to the power `exponent`: 0 counts each distinct password
    /// once, and 1 counts accounts.
    pub fn kneser_ney(corpus: &Corpus, max_length: usize, order: usize, exponent: f32) -> Self {
        let mut grams = count(corpus, max_length, order, exponent);
        let shorter = shorter_nodes(&grams);
        smoothing::kneser_ney(&mut grams, &shorter);
        Self::new(max_length, grams, &shorter)
    }

    /// Adds the model to a file.
    pub fn write(&self, writer: &mut Writer, prefix: &str) {
        write_max_length(writer, prefix, self.max_length);
        self.grams.write(writer, prefix);
    }

    /// Reads what [`write`](Self::write) added.
    pub fn read(file: &ModelFile, prefix: &str) -> Result<Self, Error> {
        let grams = Trie::read(file, prefix, |_, label| usize::from(label) < TOKENS)?;
        let shorter = shorter_nodes(&grams);
        Ok(Self::new(read_max_length(file, prefix)?, grams, &shorter))
    }

    fn new(max_length: usize, grams: Trie, shorter: &[u32]) -> Self {
        let context = |(node, &shorter)| {
            // Rounding must not take away the chance of an unseen token.
            let rest = (1.0 - grams.total(node)).max(1e-9) as f32;
            Context { shorter, rest, whole_row: None }
        };
        let contexts = shorter.iter().enumerate().map(context).collect();
        let mut model = Self { max_length, grams, contexts, whole_rows: Vec::new() };
        for node in 0..model.grams.len() {
            if model.grams.children(node).len() >= CROWDED {
                model.whole_rows.push(model.row(node));
                model.contexts[node].whole_row = Some(model.whole_rows.len() as u32 - 1);
            }
        }
        model
    }
}

fn count(corpus: &Corpus, max_length: usize, order: usize, exponent: f32) -> Trie {
    let mut keys = Keys::default();
    for (password, count) in learnable(corpus, max_length) {
        let padded = [END].into_iter().chain(password.iter().copied().map(token)).chain([END]);
        keys.add_windows(padded, order.max(1), (count as f32).powf(exponent));
    }
    keys.count()
}

/// For each n-gram, the node of the same without its first token. It always comes earlier.
fn shorter_nodes(grams: &Trie) -> Vec<u32> {
    let mut shorter = vec![ROOT as u32; grams.len()];
    for node in ROOT + 1..grams.len() {
        for child in grams.children(node) {
            let found = grams.child(shorter[node] as usize, grams.labels[child]);
            shorter[child] = found.unwrap_or(ROOT) as u32;
        }
    }
    shorter
}

impl Automaton for Markov {
    /// The longest context that ends the prefix and was seen in training.
    type State = usize;

    fn advance(&self, mut node: usize, token: u8) -> usize {
        loop {
            match self.grams.child(node, token) {
                Some(child) if self.grams.children(child).is_empty() => {
                    return self.contexts[child].shorter as usize;
                }
                Some(child) => return child,
                None if node == ROOT => return ROOT,
                None => node = self.contexts[node].shorter as usize,
            }
        }
    }

    fn row(&self, mut node: usize) -> Row {
        const UNIFORM: Row = [1.0 / TOKENS as f32; TOKENS];
        let (mut row, mut share) = ([0.0; TOKENS], 1.0);
        let last = loop {
            let context = self.contexts[node];
            if let Some(index) = context.whole_row {
                break &self.whole_rows[index as usize];
            }
            for (token, probability) in self.grams.edges(node) {
                row[usize::from(token)] += share * probability;
            }
            share *= context.rest;
            if node == ROOT {
                break &UNIFORM;
            }
            node = context.shorter as usize;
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
