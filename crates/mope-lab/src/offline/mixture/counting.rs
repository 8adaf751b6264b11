//! The count-based experts. They memorise the frequent passwords and runs that a small network
//! underrates.

use mope_core::file::{Error, ModelFile, Writer};
use serde::Serialize;

use crate::offline::baselines::{Markov, Pcfg, Table};
use crate::offline::corpus::Corpus;
use crate::offline::guesser::Guesser;

/// How the counting experts are fitted.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct CountingSettings {
    /// The frequency table's absolute discount.
    pub discount: f32,
    /// The tokens in the Markov model's longest n-gram.
    pub order: usize,
    /// The Markov model weighs a password by its count to this power.
    pub exponent: f32,
}

/// A frequency table, a Kneser-Ney Markov model and a PCFG. The table holds the training passwords.
pub struct CountingExperts {
    table: Table,
    markov: Markov,
    pcfg: Pcfg,
}

impl CountingExperts {
    /// What each is, in the order of their weights.
    pub const NAMES: [&str; 3] = ["frequency table", "Markov model", "PCFG"];

    /// Counts a corpus.
    pub fn fit(corpus: &Corpus, max_length: usize, counting: CountingSettings) -> Self {
        let (markov, (table, pcfg)) = rayon::join(
            || Markov::kneser_ney(corpus, max_length, counting.order, counting.exponent),
            || (Table::fit(corpus, max_length, counting.discount), Pcfg::fit(corpus, max_length)),
        );
        Self { table, markov, pcfg }
    }

    pub(super) fn each(&self) -> [&dyn Guesser; 3] {
        [&self.table, &self.markov, &self.pcfg]
    }

    pub(super) fn write(&self, writer: &mut Writer) {
        self.table.write(writer, "table");
        self.markov.write(writer, "markov");
        self.pcfg.write(writer, "pcfg");
    }

    pub(super) fn read(file: &ModelFile) -> Result<Self, Error> {
        Ok(Self {
            table: Table::read(file, "table")?,
            markov: Markov::read(file, "markov")?,
            pcfg: Pcfg::read(file, "pcfg")?,
        })
    }
}
