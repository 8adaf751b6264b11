//! Guess numbers from an online model.

use super::{Guess, ONLINE_DECADES};
use crate::online::{Guesser, ranks};

/// When a model reaches each pair's new password, given the old, if it does so within the budget.
pub fn online_guesses(model: &dyn Guesser, pairs: &[(String, String)]) -> Vec<Option<Guess>> {
    let ranks = ranks(model, pairs, 10_usize.pow(ONLINE_DECADES)).into_iter();
    ranks.map(|rank| rank.map(|rank| Guess::exact((rank as f64).log10()))).collect()
}
