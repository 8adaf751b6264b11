//! How closely meters follow reference strengths, after Golla and Dürmuth (CCS 2018).

mod file;
mod spearman;
pub mod view;

use std::path::{Path, PathBuf};

use mope::{Meter, Options};
use rayon::prelude::*;
use serde::Serialize;

use self::file::Reference;
use self::spearman::weighted_spearman;
use super::evaluation::{BUILTIN_METER, label};
use crate::error::FileError;
use crate::input::Input;
use crate::model;

/// A password passes a meter that gives it at least this score.
const PASSING_SCORE: u8 = 3;
/// The reference guess numbers that divide the classes: where zxcvbn's scores 2, 3 and 4 start.
const WEAK_BELOW: f64 = 1e6;
const GUESSABLE_BELOW: f64 = 1e8;
const STRONG_FROM: f64 = 1e10;

/// What `mope eval --reference` reports. Its JSON is this, and holds no password.
#[derive(Serialize)]
pub struct Report {
    /// The rows of the file.
    pub passwords: usize,
    /// The rows in each class, unless the reference only puts passwords in order.
    pub weak: Option<usize>,
    /// These include the weak.
    pub guessable: Option<usize>,
    /// As `weak`.
    pub strong: Option<usize>,
    /// mope's meters in the order given, and then those of the file.
    pub meters: Vec<Accuracy>,
}

/// One meter's figures. The counts are of rows, and need guess numbers and the meter's scores.
#[derive(Serialize)]
pub struct Accuracy {
    /// The meter's name.
    pub name: String,
    /// The weighted Spearman correlation of its guess numbers with the reference, if both vary.
    pub spearman: Option<f64>,
    /// Rated 3 or 4, though guessed in under 10⁶.
    pub weak_passed: Option<usize>,
    /// Rated 3 or 4, though guessed in under 10⁸.
    pub guessable_passed: Option<usize>,
    /// Rated below 3, though they took 10¹⁰ guesses or more.
    pub strong_refused: Option<usize>,
}

/// What one meter says of each password.
struct Ratings {
    name: String,
    /// Guess numbers or their logarithms. Only their order matters.
    guesses: Vec<f64>,
    /// The meter's own. They cannot be derived from `guesses`: zxcvbn scores 10⁸ + 1 guesses as 2.
    scores: Option<Vec<u8>>,
}

/// Judges named meters and those in these files, or else the built-in one, beside those in the
/// reference file.
pub fn evaluate(
    path: &Path,
    input: &Input,
    named: &[(String, Meter)],
    models: &[PathBuf],
) -> Result<Report, FileError> {
    let reference = file::read(path, input)?;
    let built_in =
        |(name, meter): &(String, Meter)| rate(name.clone(), meter, &reference.passwords);
    let mut ours: Vec<_> = named.iter().map(built_in).collect();
    if ours.is_empty() && models.is_empty() {
        ours.push(rate(BUILTIN_METER.to_owned(), Meter::builtin(), &reference.passwords));
    }
    for model in models {
        let meter = model::meter(None, Some(model), &[])?;
        ours.push(rate(label(model, models.iter()), &meter, &reference.passwords));
    }
    let class_size = |class| Some(reference.members(class)?.count());
    Ok(Report {
        passwords: reference.passwords.len(),
        weak: class_size(Class::Weak),
        guessable: class_size(Class::Guessable),
        strong: class_size(Class::Strong),
        meters: ours.iter().chain(&reference.others).map(|it| reference.judge(it)).collect(),
    })
}

fn rate(name: String, meter: &Meter, passwords: &[String]) -> Ratings {
    let estimates =
        passwords.par_iter().map(|password| meter.estimate(password, &Options::default()));
    let (guesses, scores) =
        estimates.map(|estimate| (estimate.guesses_log10, estimate.score)).unzip();
    Ratings { name, guesses, scores: Some(scores) }
}

#[derive(Clone, Copy)]
enum Class {
    Weak,
    Guessable,
    Strong,
}

impl Reference {
    /// The rows of a class, if the strengths are guess numbers.
    fn members(&self, class: Class) -> Option<impl Iterator<Item = usize>> {
        let belongs = move |&row: &usize| match class {
            Class::Weak => self.strengths[row] < WEAK_BELOW,
            Class::Guessable => self.strengths[row] < GUESSABLE_BELOW,
            Class::Strong => self.strengths[row] >= STRONG_FROM,
        };
        (self.strengths[0] >= 0.0).then(|| (0..self.strengths.len()).filter(belongs))
    }

    fn judge(&self, ratings: &Ratings) -> Accuracy {
        let count = |class, passed: bool| {
            let scores = ratings.scores.as_ref()?;
            Some(
                self.members(class)?
                    .filter(|&row| (scores[row] >= PASSING_SCORE) == passed)
                    .count(),
            )
        };
        Accuracy {
            name: ratings.name.clone(),
            spearman: weighted_spearman(&self.strengths, &ratings.guesses, &self.weights),
            weak_passed: count(Class::Weak, true),
            guessable_passed: count(Class::Guessable, true),
            strong_refused: count(Class::Strong, false),
        }
    }
}
