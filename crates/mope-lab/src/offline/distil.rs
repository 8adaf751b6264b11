//! Distillation of any offline model into one network (the paper's section III-D).

use serde::Serialize;

use super::Kind;
use super::recipe::scaled_epochs;
use super::train::finish;
use crate::offline::corpus::Corpus;
use crate::offline::model::{Body, Model};
use crate::offline::network::{
    DistillationLoss, DropoutRates, Examples, Network, Sizes, TrainSettings,
};
use crate::offline::search::DEFAULT_DRAWS;
use crate::train::{Decay, Error, Run, Schedule};

/// A small student's [`scaled_epochs`].
const EPOCH_SCALE: f64 = 12_000.0;
const MAX_EPOCHS: u32 = 60;
/// A fresh student's epochs of pre-training for each epoch of distillation.
const PRETRAINING_RATIO: u32 = 8;

/// Where a student starts.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    /// From the teacher's base model.
    Base,
    /// From a new network, first trained on the list alone, which is far cheaper than the teacher.
    Fresh(Sizes, Schedule),
}

/// How to distil.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Distillation {
    /// The student's initial weights.
    pub start: Start,
    /// It weighs a password by its count to this power.
    pub exponent: f64,
    /// Regularisation.
    pub dropouts: DropoutRates,
    /// The schedule of distillation.
    pub schedule: Schedule,
    /// The share of the soft loss.
    pub alpha: f32,
    /// What both models' log-probabilities are divided by.
    pub temperature: f32,
    /// Monte Carlo draws.
    pub draws: u32,
}

impl Distillation {
    /// The accounts that the paper distils on.
    pub const PAPER_SAMPLE: u64 = 20_000;

    /// The paper's bare student (section IV-A).
    pub fn paper() -> Self {
        Self {
            start: Start::Base,
            exponent: 1.0,
            dropouts: DropoutRates { output: 0.15, recurrent: 0.0 },
            schedule: Schedule::constant(1, 16, 1e-5),
            alpha: 0.7,
            temperature: 2.0,
            draws: DEFAULT_DRAWS,
        }
    }

    /// A student of these sizes for the meter, from a list of this many distinct passwords.
    pub fn small(sizes: Sizes, distinct: usize) -> Self {
        let epochs = scaled_epochs(EPOCH_SCALE, MAX_EPOCHS, distinct);
        let linear_decay = |epochs, rate| Schedule {
            run: 8,
            decay: Decay::Linear,
            ..Schedule::constant(epochs, 256, rate)
        };
        Self {
            start: Start::Fresh(
                sizes,
                Schedule { weight_decay: 0.02, ..linear_decay(epochs, 1e-2) },
            ),
            exponent: 0.5,
            dropouts: DropoutRates::default(),
            schedule: linear_decay(epochs, 2e-3),
            temperature: 1.0,
            ..Self::paper()
        }
        .with_epochs(epochs)
    }

    /// The same with this many epochs. A fresh student is pre-trained for that many, and then
    /// distilled for an eighth as many.
    #[must_use]
    pub fn with_epochs(mut self, epochs: u32) -> Self {
        self.schedule.epochs = match &mut self.start {
            Start::Base => epochs,
            Start::Fresh(_, pretraining) => {
                pretraining.epochs = epochs;
                epochs.div_ceil(PRETRAINING_RATIO)
            }
        };
        self
    }
}

/// Trains a student of `teacher` on the passwords of `corpus` that the teacher could guess.
pub fn distil(
    run: &Run,
    recipe: &Distillation,
    teacher: &Model,
    corpus: &Corpus,
) -> Result<Model, Error> {
    let max_length = teacher.guesser().max_length();
    let corpus = corpus.usable(max_length)?;
    let examples = Examples::new(&corpus, recipe.exponent);
    let start = match recipe.start {
        Start::Base => teacher.network().ok_or(Error::NoNetwork)?.clone(),
        Start::Fresh(sizes, schedule) => {
            run.progress.begin("Training the student", schedule.steps(examples.total()));
            let training = TrainSettings::new(run, schedule, recipe.dropouts);
            Network::untrained(run.device, sizes, max_length, run.seed)
                .train(run, "student", training, &examples)?
        }
    };
    run.progress.begin("Distilling", recipe.schedule.steps(examples.total()));
    let distilling = DistillationLoss {
        teacher: teacher.guesser(),
        alpha: recipe.alpha,
        temperature: recipe.temperature,
    };
    let training = TrainSettings {
        distilling: Some(distilling),
        ..TrainSettings::new(run, recipe.schedule, recipe.dropouts)
    };
    let student = start.train(run, "distilled", training, &examples)?;
    finish(run, Kind::Student, Body::Network(student.into()), recipe.draws, &corpus, recipe)
}
