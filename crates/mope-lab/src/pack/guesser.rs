//! A meter's network as a guesser, so that it can list its likeliest passwords.

use std::iter::repeat_n;
use std::sync::LazyLock;

use mope_core::alphabet::TOKENS;
use mope_core::integer::ONE;
use mope_core::pack::{Cursor, Network};

use crate::offline::search::LENGTH_LIMIT;
use crate::offline::{Guesser, Prefixes, Step};

/// The probability of each cost below one bit.
static FRACTIONS: LazyLock<[f32; ONE as usize]> =
    LazyLock::new(|| std::array::from_fn(|cost| (-(cost as f32) / ONE as f32).exp2()));

/// The probability of a cost. Calling `exp2` would take longer than the network does.
fn probability(cost: u32, fractions: &[f32; ONE as usize]) -> f32 {
    let halvings = f32::from_bits(127_u32.saturating_sub(cost / ONE as u32) << 23);
    halvings * fractions[(cost % ONE as u32) as usize]
}

struct Batch<'model> {
    network: &'model Network,
    cursors: Vec<Cursor>,
    next: Vec<f32>,
}

impl<'model> Batch<'model> {
    fn boxed(network: &'model Network, cursors: Vec<Cursor>) -> Box<dyn Prefixes<'model> + 'model> {
        let mut next = Vec::with_capacity(cursors.len() * TOKENS);
        let fractions = &*FRACTIONS;
        for cursor in &cursors {
            // The integer normaliser is a little off, and a guesser's rows must sum to one.
            let row: [f32; TOKENS] =
                std::array::from_fn(|token| probability(cursor.cost(token), fractions));
            let total: f32 = row.iter().sum();
            next.extend(row.map(|probability| probability / total));
        }
        Box::new(Self { network, cursors, next })
    }
}

impl Guesser for Network {
    fn max_length(&self) -> usize {
        LENGTH_LIMIT
    }

    fn root(&self) -> Box<dyn Prefixes<'_> + '_> {
        Batch::boxed(self, vec![self.start()])
    }
}

impl<'model> Prefixes<'model> for Batch<'model> {
    fn next(&self) -> &[f32] {
        &self.next
    }

    fn extend(&self, steps: &[Step]) -> Box<dyn Prefixes<'model> + 'model> {
        let mut cursors = Vec::with_capacity(steps.len());
        for siblings in steps.chunk_by(|a, b| a.parent == b.parent) {
            let mut parent = self.cursors[siblings[0].parent as usize].clone();
            self.network.prepare(&mut parent);
            for (step, mut cursor) in siblings.iter().zip(repeat_n(parent, siblings.len())) {
                self.network.read(step.token.into(), &mut cursor);
                cursors.push(cursor);
            }
        }
        Self::boxed(self.network, cursors)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_agrees_with_the_exponential() {
        for cost in (0..120 * ONE as u32).step_by(7) {
            let exact = (-f64::from(cost) / f64::from(ONE)).exp2();
            assert!(
                (f64::from(probability(cost, &FRACTIONS)) / exact - 1.0).abs() < 1e-6,
                "{cost}"
            );
        }
        assert_eq!(probability(u32::MAX, &FRACTIONS), 0.0);
    }
}
