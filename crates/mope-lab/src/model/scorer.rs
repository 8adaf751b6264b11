//! What meters and offline models can both do: rate passwords, and list the likeliest.

use std::borrow::Cow;

use mope::{Meter, Options};
use rayon::prelude::*;

use crate::offline::{self, GuessCurve, Guesser};
use crate::train::Silent;

/// Monte Carlo draws from a meter's network. They only plan the passes of an enumeration.
const PLANNING_DRAWS: u32 = 10_000;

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

    /// What [`enumerate`](offline::search::enumerate) needs. For a meter this is its network.
    pub fn guesser(&self) -> (&dyn Guesser, Cow<'_, GuessCurve>) {
        match self {
            Self::Offline(model, _) => (model.guesser(), Cow::Borrowed(&model.curve)),
            Self::Meter(meter) => {
                let network = &meter.model().network;
                (network, Cow::Owned(GuessCurve::estimate(network, PLANNING_DRAWS, 0, &Silent)))
            }
        }
    }
}

fn rate(meter: &Meter, password: &str, user_inputs: &[&str]) -> Rating {
    let guesses_log10 = if user_inputs.iter().all(|input| input.is_empty()) {
        meter.guesses_log10(password)
    } else {
        meter.estimate(password, &Options { user_inputs, ..Options::default() }).guesses_log10
    };
    Rating { guesses_log10, score: mope::score(guesses_log10), log_probability: None }
}
