//! Guess numbers from an offline model, and a check on them.

use std::convert::Infallible;
use std::f64::consts::{LN_2, LN_10};

use super::Guess;
use crate::offline::Guesser;
use crate::offline::search::{self, EXACT_TIE, GuessCurve, Limits};

/// When a model reaches each password, by its Monte Carlo curve.
pub fn guesses(
    guesser: &dyn Guesser,
    curve: &GuessCurve,
    passwords: &[&str],
) -> Vec<Option<Guess>> {
    let guess = |log_probability: f64| Guess {
        log10: curve.guesses_log10(log_probability),
        error: curve.standard_error(log_probability) / curve.guesses(log_probability) / LN_10,
        bits: Some(-log_probability / LN_2),
    };
    let all = search::log_probabilities(guesser, passwords).into_iter();
    all.map(|log_probability| log_probability.is_finite().then(|| guess(log_probability))).collect()
}

/// Lists a model's guesses, and gives the relative error of the curve at each of these rising
/// positions (from 1) that the list reaches. Any position among passwords that tie is right.
pub fn rank_errors(guesser: &dyn Guesser, curve: &GuessCurve, positions: &[usize]) -> Vec<f64> {
    let limits = Limits { count: positions.last().map_or(0, |&last| last as u64), min_length: 0 };
    let mut listed = Vec::new();
    let Ok(()) = search::enumerate::<Infallible>(guesser, curve, limits, |band| {
        listed.extend(band.iter().map(|candidate| candidate.log_probability));
        Ok(())
    });
    let error = |&log_probability: &f64| {
        let first = listed.partition_point(|&other| other > log_probability + EXACT_TIE) + 1;
        let last = listed.partition_point(|&other| other >= log_probability - EXACT_TIE);
        let estimate = curve.guesses(log_probability);
        estimate / estimate.clamp(first as f64, last as f64) - 1.0
    };
    positions.iter().map_while(|position| listed.get(position - 1)).map(error).collect()
}
