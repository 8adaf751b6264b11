//! A meter's network as a guesser, so that it can list its likeliest passwords.

use mope::model::{Cursor, Network};

use crate::alphabet::TOKENS;
use crate::guesser::{Guesser, Prefixes, Step};
use crate::walk::LENGTH_LIMIT;

struct Batch<'model> {
    network: &'model Network,
    cursors: Vec<Cursor>,
    next: Vec<f32>,
}

impl<'model> Batch<'model> {
    fn boxed(network: &'model Network, cursors: Vec<Cursor>) -> Box<dyn Prefixes<'model> + 'model> {
        let mut next = Vec::with_capacity(cursors.len() * TOKENS);
        for cursor in &cursors {
            // The integer normaliser is a little off, and a guesser's rows must sum to one.
            let row: [f32; TOKENS] = std::array::from_fn(|token| (-cursor.bits(token)).exp2());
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
        let extended = steps.iter().map(|step| {
            let mut cursor = self.cursors[step.parent as usize].clone();
            self.network.read(step.token.into(), &mut cursor);
            cursor
        });
        Self::boxed(self.network, extended.collect())
    }
}
