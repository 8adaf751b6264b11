//! The probabilities of given passwords. They are sorted first, so a shared prefix is run once.

use std::ops::Range;
use std::sync::Mutex;

use mope_core::alphabet::{self, END, TOKENS};
use rayon::prelude::*;

use super::{Expansion, Visitor, branches, ln, traverse};
use crate::offline::corpus::Corpus;
use crate::offline::guesser::Guesser;

/// The natural logarithm of each password's probability: minus infinity where the model can never
/// guess it.
pub fn log_probabilities(guesser: &dyn Guesser, passwords: &[&str]) -> Vec<f64> {
    let possible =
        |(text, _): &(&[u8], _)| text.len() <= guesser.max_length() && alphabet::covers(text);
    let mut order: Vec<_> =
        passwords.iter().map(|password| password.as_bytes()).zip(0..).filter(possible).collect();
    order.par_sort_unstable();
    let (sorted, places): (Vec<_>, Vec<usize>) = order.into_iter().unzip();
    let scores = Mutex::new(vec![f64::NEG_INFINITY; passwords.len()]);
    traverse(
        guesser,
        &Scoring { sorted: &sorted, places: &places, scores: &scores },
        (0..sorted.len(), 0.0),
    );
    scores.into_inner().expect("no thread panicked")
}

/// The mean negative log-likelihood in bits, over the accounts whose password the model can guess.
pub fn bits(guesser: &dyn Guesser, corpus: &Corpus) -> f64 {
    let passwords: Vec<_> = corpus.iter().map(|(password, _)| password).collect();
    let scored = log_probabilities(guesser, &passwords).into_iter().zip(corpus.iter());
    let (nats, accounts) = scored.filter(|(score, _)| score.is_finite()).fold(
        (0.0, 0.0),
        |(nats, accounts), (score, (_, count))| {
            (nats - score * count as f64, accounts + count as f64)
        },
    );
    nats / accounts / std::f64::consts::LN_2
}

struct Scoring<'a> {
    sorted: &'a [&'a [u8]],
    places: &'a [usize],
    scores: &'a Mutex<Vec<f64>>,
}

impl Visitor for Scoring<'_> {
    /// The passwords with this prefix, and its log-probability.
    type Node = (Range<usize>, f64);
    type Found = Self::Node;

    fn visit(
        &self,
        (shared, score): &Self::Node,
        depth: usize,
        next: &[f32],
        out: &mut Expansion<Self::Node, Self::Found>,
    ) {
        for (token, shared) in branches(self.sorted, shared.clone(), depth) {
            let child = (shared, score + ln(next[usize::from(token)]));
            match token {
                _ if !child.1.is_finite() => {}
                END => out.found.push(child),
                _ => out.descend(token, child),
            }
        }
    }

    fn keep(&self, found: Vec<Self::Found>) {
        let mut scores = self.scores.lock().expect("no thread panicked");
        for (equal, score) in found {
            self.places[equal].iter().for_each(|&place| scores[place] = score);
        }
    }
}

/// A model's next-token distribution at every prefix of some passwords.
#[derive(Default)]
pub struct Distributions {
    /// Row 0 is all zeros, for prefixes that are too long for the model.
    rows: Vec<[f32; TOKENS]>,
    /// Where each password's prefixes start in `row_of`.
    starts: Vec<usize>,
    row_of: Vec<u32>,
}

impl Distributions {
    /// Runs the model on passwords that are sorted and within the alphabet.
    pub fn new(guesser: &dyn Guesser, sorted: &[&[u8]]) -> Self {
        let mut prefixes = 0;
        let starts = sorted.iter().map(|password| {
            prefixes += password.len() + 1;
            prefixes - password.len() - 1
        });
        let starts = starts.collect();
        let all = Mutex::new(Self { rows: vec![[0.0; TOKENS]], starts, row_of: vec![0; prefixes] });
        traverse(guesser, &Recording { sorted, all: &all }, 0..sorted.len());
        all.into_inner().expect("no thread panicked")
    }

    /// The distribution after the first `depth` characters of the password at this index.
    pub fn at(&self, password: usize, depth: usize) -> &[f32; TOKENS] {
        &self.rows[self.row_of[self.starts[password] + depth] as usize]
    }
}

struct Recording<'a> {
    sorted: &'a [&'a [u8]],
    all: &'a Mutex<Distributions>,
}

impl Visitor for Recording<'_> {
    type Node = Range<usize>;
    type Found = (Range<usize>, usize, [f32; TOKENS]);

    fn visit(
        &self,
        shared: &Self::Node,
        depth: usize,
        next: &[f32],
        out: &mut Expansion<Self::Node, Self::Found>,
    ) {
        out.found.push((shared.clone(), depth, next.try_into().expect("a row has every token")));
        for (token, shared) in
            branches(self.sorted, shared.clone(), depth).filter(|(token, _)| *token != END)
        {
            out.descend(token, shared);
        }
    }

    fn keep(&self, found: Vec<Self::Found>) {
        let Distributions { rows, starts, row_of } =
            &mut *self.all.lock().expect("no thread panicked");
        for (shared, depth, next) in found {
            starts[shared].iter().for_each(|start| row_of[start + depth] = rows.len() as u32);
            rows.push(next);
        }
    }
}
