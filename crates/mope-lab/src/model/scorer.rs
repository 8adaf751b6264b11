//! What meters and offline models can both do: rate passwords.

use mope::{Meter, Options};
use rayon::prelude::*;

use crate::offline;

/// A model that gives guess numbers.
pub enum Scorer {
    /// A strength meter.
    Meter(Meter),
    /// An offline model, with its id.
    Offline(Box<offline::Model>, String),
}

/// What a [`Scorer`] says of a password that it can guess.
#[derive(Clone, Copy)]
pub struct Rating {
    /// The base-ten logarithm of the guess number.
    pub guesses_log10: f64,
    /// The score, from 0 to 4.
    pub score: u8,
    /// The natural logarithm of the probability. A meter has none.
    pub log_probability: Option<f64>,
}

impl Scorer {
    /// Whether its ratings have a `log_probability`.
    pub fn has_probabilities(&self) -> bool {
        matches!(self, Self::Offline(..))
    }

    /// Rates passwords on every thread; `None` where an offline model can never guess one. A meter
    /// also takes the account details that `user_inputs` gives for each index.
    pub fn rate<'a, Details: AsRef<[&'a str]>>(
        &self,
        passwords: &[&str],
        user_inputs: impl Fn(usize) -> Details + Sync,
    ) -> Vec<Option<Rating>> {
        match self {
            Self::Meter(meter) => (passwords.par_iter().enumerate())
                .map(|(index, password)| Some(rate(meter, password, user_inputs(index).as_ref())))
                .collect(),
            Self::Offline(model, _) => {
                let rating = |score: offline::Score| Rating {
                    guesses_log10: score.guesses_log10,
                    score: mope::score(score.guesses_log10),
                    log_probability: Some(score.log_probability),
                };
                model.score(passwords).into_iter().map(|score| score.map(rating)).collect()
            }
        }
    }
}

fn rate(meter: &Meter, password: &str, user_inputs: &[&str]) -> Rating {
    let (guesses_log10, score) = if user_inputs.iter().all(|input| input.is_empty()) {
        let rating = meter.rate(password);
        (rating.guesses_log10, rating.score)
    } else {
        let estimate = meter.estimate(password, &Options { user_inputs, ..Options::default() });
        (estimate.guesses_log10, estimate.score)
    };
    Rating { guesses_log10, score, log_probability: None }
}
