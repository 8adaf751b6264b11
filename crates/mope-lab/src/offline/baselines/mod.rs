//! Count-based guessers: the paper's baselines, and experts for a mixture.
//!
//! Each `fit` skips passwords that are too long or outside the alphabet. Each `write` puts tensors
//! whose names start with the given prefix. A prefix that a model cannot reach has a row of zeros.

mod automaton;
mod markov;
mod pcfg;
mod smoothing;
mod table;
#[cfg(test)]
mod tests;

use mope_core::file::{Error, ModelFile, Writer};

pub use self::markov::Markov;
pub use self::pcfg::Pcfg;
pub use self::table::Table;
use crate::offline::corpus::{Corpus, is_usable};

/// The passwords that a model of this length limit can learn from, with their counts.
fn learnable(corpus: &Corpus, max_length: usize) -> impl Iterator<Item = (&[u8], u64)> {
    corpus
        .iter()
        .filter(move |(password, _)| is_usable(password, max_length))
        .map(|(password, count)| (password.as_bytes(), count))
}

fn write_max_length(writer: &mut Writer, prefix: &str, max_length: usize) {
    let stored = u16::try_from(max_length).unwrap_or(u16::MAX);
    writer.put_list(&format!("{prefix}.max_length"), &[stored]);
}

fn read_max_length(file: &ModelFile, prefix: &str) -> Result<usize, Error> {
    Ok(file.get::<u16>(&format!("{prefix}.max_length"), &[1])?[0].into())
}
