//! Packing a student and a list into a meter file.
//!
//! Room is short, so past a core of each, a word or a common password gets in only if the meter
//! would rate it too highly without.

mod guesser;
mod quantise;
mod student;
mod words;

use std::cmp::Reverse;

use mope::Meter;
use mope_core::pack::{CommonTable, Model};
use rayon::prelude::*;

pub use self::student::{is_student, student, student_recipe};
pub use self::words::{MalformedLine, Words};
use crate::offline::Corpus;
use crate::offline::network::Network;
use crate::offline::search::GuessCurve;

/// A password that fewer accounts have stays out of the table, since it points to its owner.
pub const MIN_COUNT: u64 = 3;
/// This many of the commonest passwords always get their own rank.
const CORE_PASSWORDS: usize = 8_000;
/// Later passwords are not considered: their rank would no longer make them weak.
const MAX_PASSWORDS: usize = 700_000;
/// A later password gets in if its estimate would reach this, where the score leaves 1.
const WEAK_LOG10: f64 = 6.0;

/// Builds a meter file. Without `words`, it inherits the built-in meter's words and common
/// passwords, so that it knows what every attacker knows as well as what the list shows.
pub fn build(
    student: &Network,
    curve: &GuessCurve,
    corpus: &Corpus,
    words: Option<&Words>,
) -> Vec<u8> {
    let network = quantise::quantise(student, curve, corpus);
    let mut model = match words {
        Some(words) => Model { common: Vec::new(), network, dictionary: words.core() },
        None => Model { network, ..Meter::builtin().model().clone() },
    };

    let mut ranked = rank(corpus);
    let mut tail = ranked.split_off(ranked.len().min(CORE_PASSWORDS));
    model.common.push(CommonTable::new(ranked.iter().copied()));
    if let Some(words) = words {
        model.dictionary = words.completed(&open(&model));
    }
    // A false match in one table can hide a password that the next table no longer matches.
    loop {
        let meter = open(&model);
        let overrated: Vec<_>;
        (overrated, tail) = tail
            .into_par_iter()
            .partition(|(password, _)| meter.guesses_log10(password) >= WEAK_LOG10);
        if overrated.is_empty() {
            return model.to_bytes();
        }
        ranked.extend(overrated);
        model.common.pop();
        model.common.push(CommonTable::new(ranked.iter().copied()));
    }
}

fn open(model: &Model) -> Meter {
    Meter::from_bytes(&model.to_bytes()).expect("a meter opens what it has just written")
}

/// The passwords that may enter the table, commonest first. Equal counts share their middle rank.
fn rank(corpus: &Corpus) -> Vec<(&str, u32)> {
    let mut counted: Vec<_> = corpus.iter().filter(|&(_, count)| count >= MIN_COUNT).collect();
    counted.sort_by_key(|&(_, count)| Reverse(count));
    counted.truncate(MAX_PASSWORDS);
    let mut ranked = Vec::with_capacity(counted.len());
    for tied in counted.chunk_by(|a, b| a.1 == b.1) {
        let rank = (ranked.len() + tied.len().div_ceil(2)) as u32;
        ranked.extend(tied.iter().map(|&(password, _)| (password, rank)));
    }
    ranked
}
