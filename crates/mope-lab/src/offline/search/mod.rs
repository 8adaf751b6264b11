//! Batched depth-first searches of the prefix tree, for any [`Guesser`]: scoring, sampling and
//! enumeration.

mod curve;
mod enumerate;
mod sample;
mod score;

use std::ops::Range;

use mope_core::alphabet::{self, END, TOKENS};
use rayon::prelude::*;

pub use self::curve::{DEFAULT_DRAWS, GuessCurve};
pub(crate) use self::curve::{EXACT_TIE, TIE};
pub use self::enumerate::{Candidate, Limits, enumerate};
pub use self::sample::{Sample, sample};
pub use self::score::{Distributions, bits, log_probabilities};
use crate::offline::guesser::{Guesser, Prefixes, Step};

/// The longest password that a model may be trained for.
pub const LENGTH_LIMIT: usize = 32;

/// What to do at each prefix.
trait Visitor: Sync {
    /// What the search keeps for a prefix.
    type Node: Send + Sync;
    /// What it collects.
    type Found;

    /// Sees a prefix of `depth` characters and the probabilities of its next token, and adds the
    /// children to visit.
    fn visit(
        &self,
        node: &Self::Node,
        depth: usize,
        next: &[f32],
        out: &mut Expansion<Self::Node, Self::Found>,
    );

    /// Takes what one batch found. Batches arrive in no fixed order.
    fn keep(&self, found: Vec<Self::Found>);
}

/// The results of visiting a batch.
struct Expansion<Node, Found> {
    parent: u32,
    steps: Vec<Step>,
    children: Vec<Node>,
    found: Vec<Found>,
}

impl<Node, Found> Expansion<Node, Found> {
    fn descend(&mut self, token: u8, child: Node) {
        self.steps.push(Step { parent: self.parent, token });
        self.children.push(child);
    }
}

/// Goes depth first, a batch at a time, so that memory is bounded and matrix products are large.
fn traverse<W: Visitor>(guesser: &dyn Guesser, visitor: &W, root: W::Node) {
    descend(guesser, visitor, &*guesser.root(), &[root], 0);
}

fn descend<W: Visitor>(
    guesser: &dyn Guesser,
    visitor: &W,
    prefixes: &dyn Prefixes,
    nodes: &[W::Node],
    depth: usize,
) {
    let mut out =
        Expansion { parent: 0, steps: Vec::new(), children: Vec::new(), found: Vec::new() };
    for (node, next) in nodes.iter().zip(prefixes.next().chunks_exact(TOKENS)) {
        visitor.visit(node, depth, next, &mut out);
        out.parent += 1;
    }
    let Expansion { steps, children, found, .. } = out;
    visitor.keep(found);
    if depth < guesser.max_length().min(LENGTH_LIMIT) && !steps.is_empty() {
        let rows = steps.len().div_ceil(steps.len().div_ceil(guesser.batch_rows()));
        steps.par_chunks(rows).zip(children.par_chunks(rows)).for_each(|(steps, children)| {
            descend(guesser, visitor, &*prefixes.extend(steps), children, depth + 1);
        });
    }
}

/// A token's log-probability, capped at 0 so that rounding cannot make a child likelier than its
/// parent.
fn ln(probability: f32) -> f64 {
    f64::from(probability).min(1.0).ln()
}

/// The password in a buffer that is padded with zeros.
fn unpadded(text: &[u8; LENGTH_LIMIT]) -> &str {
    std::str::from_utf8(text).expect("the alphabet is ASCII").trim_end_matches('\0')
}

/// Splits sorted passwords that share their first `depth` characters by the token that follows.
pub(crate) fn branches<'a>(
    sorted: &'a [&[u8]],
    mut shared: Range<usize>,
    depth: usize,
) -> impl Iterator<Item = (u8, Range<usize>)> + 'a {
    let token = move |password: &[u8]| {
        password.get(depth).map_or(END, |&character| alphabet::token(character))
    };
    std::iter::from_fn(move || {
        let first = token(sorted[shared.clone()].first()?);
        let start = shared.start;
        shared.start += sorted[shared.clone()].partition_point(|password| token(password) == first);
        Some((first, start..shared.start))
    })
}
