//! The frequency table: the training passwords themselves, commonest first.

use mope_core::alphabet::{END, TOKENS, token};
use mope_core::file::{Error, ModelFile, Writer};

use super::automaton::{Automaton, Row, batch};
use super::{learnable, read_max_length, write_max_length};
use crate::offline::corpus::Corpus;
use crate::offline::guesser::{Guesser, Prefixes};
use crate::offline::trie::{ROOT, Trie, TrieBuilder};

/// Guesses only what it was trained on. Its part of a model file holds those passwords.
pub struct Table {
    max_length: usize,
    passwords: Trie,
}

impl Table {
    /// Gives each password a probability in proportion to its count less `discount`, and drops
    /// those with nothing left. If none is left, it guesses the empty password.
    pub fn fit(corpus: &Corpus, max_length: usize, discount: f32) -> Self {
        let mut keys = TrieBuilder::default();
        for (password, count) in learnable(corpus, max_length) {
            let weight = count as f32 - discount;
            if weight > 0.0 {
                keys.add(password.iter().copied().map(token).chain([END]), weight);
            }
        }
        if keys.is_empty() {
            keys.add([END], 1.0);
        }
        Self { max_length, passwords: keys.frequencies() }
    }

    /// Adds the model to a file.
    pub fn write(&self, writer: &mut Writer, prefix: &str) {
        write_max_length(writer, prefix, self.max_length);
        self.passwords.write(writer, prefix);
    }

    /// Reads what [`write`](Self::write) added.
    pub fn read(file: &ModelFile, prefix: &str) -> Result<Self, Error> {
        let passwords = Trie::read(file, prefix, |_, label| usize::from(label) < TOKENS)?;
        Ok(Self { max_length: read_max_length(file, prefix)?, passwords })
    }
}

impl Automaton for Table {
    /// `None` once the prefix has left the table.
    type State = Option<usize>;

    fn advance(&self, node: Self::State, token: u8) -> Self::State {
        self.passwords.child(node?, token)
    }

    fn row(&self, node: Self::State) -> Row {
        let mut row = [0.0; TOKENS];
        if let Some(node) = node {
            for (token, probability) in self.passwords.edges(node) {
                row[usize::from(token)] = probability;
            }
        }
        row
    }
}

impl Guesser for Table {
    fn max_length(&self) -> usize {
        self.max_length
    }

    fn root(&self) -> Box<dyn Prefixes<'_> + '_> {
        batch(self, vec![Some(ROOT)])
    }
}
