//! Batches of prefixes for a finite-state model.

use mope_core::alphabet::TOKENS;

use crate::offline::guesser::{Prefixes, Step};

/// The probabilities of the next tokens.
pub type Row = [f32; TOKENS];

/// A weighted deterministic automaton: the next token depends on the prefix only through its state.
pub trait Automaton: Sync {
    type State: Copy + Send + Sync;

    fn advance(&self, state: Self::State, token: u8) -> Self::State;

    fn row(&self, state: Self::State) -> Row;
}

struct Batch<'model, A: Automaton> {
    model: &'model A,
    states: Vec<A::State>,
    rows: Vec<Row>,
}

/// The batch with a row for each state.
pub fn batch<A: Automaton>(model: &A, states: Vec<A::State>) -> Box<dyn Prefixes<'_> + '_> {
    let rows = states.iter().map(|&state| model.row(state)).collect();
    Box::new(Batch { model, states, rows })
}

impl<'model, A: Automaton> Prefixes<'model> for Batch<'model, A> {
    fn next(&self) -> &[f32] {
        self.rows.as_flattened()
    }

    fn extend(&self, steps: &[Step]) -> Box<dyn Prefixes<'model> + 'model> {
        let advance =
            |step: &Step| self.model.advance(self.states[step.parent as usize], step.token);
        batch(self.model, steps.iter().map(advance).collect())
    }
}
