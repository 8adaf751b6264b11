//! What every offline model offers: the distribution of the next token after a prefix.
//!
//! Scoring, sampling and enumeration are searches of the prefix tree, written once against
//! these two traits.

/// One edge in the tree of prefixes.
#[derive(Clone, Copy)]
pub struct Step {
    /// The row of the shorter prefix.
    pub parent: u32,
    /// The token that extends it; never [`END`](mope_core::alphabet::END).
    pub token: u8,
}

/// An autoregressive model of passwords, with one token for each character.
pub trait Guesser: Send + Sync {
    /// The longest password that it guesses. The probability of longer ones is lost.
    fn max_length(&self) -> usize;

    /// Its preferred batch size.
    fn batch_rows(&self) -> usize {
        256
    }

    /// The batch that holds only the empty prefix.
    fn root(&self) -> Box<dyn Prefixes<'_> + '_>;
}

/// A batch of prefixes of one length, with the model's state for each.
pub trait Prefixes<'model>: Send + Sync {
    /// For each prefix, the probabilities of the [`TOKENS`](mope_core::alphabet::TOKENS) next
    /// tokens, which sum to one, or are all zero where the model cannot reach the prefix.
    fn next(&self) -> &[f32];

    /// The batch with a row for each step. Steps come in the order of their parents.
    fn extend(&self, steps: &[Step]) -> Box<dyn Prefixes<'model> + 'model>;
}
