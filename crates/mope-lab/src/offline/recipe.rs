//! Every setting of offline training.

use serde::Serialize;

use crate::cluster::Clustering;
use crate::offline::mixture::CountingSettings;
use crate::offline::network::{DropoutRates, Sizes, TrainedLayers};
use crate::offline::search::DEFAULT_DRAWS;
use crate::train::{Decay, Schedule};

/// Which gate a mixture gets.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gating {
    /// The paper's centre-distance gate, with this β.
    Distance(f32),
    /// The posterior gate.
    Posterior,
    /// The posterior gate over the networks and the counting experts.
    Counting(CountingSettings),
}

/// How to train an offline model. Each kind uses the settings that concern it.
#[derive(Clone, Debug, Serialize)]
pub struct Recipe {
    /// The longest password that is learned or guessed.
    pub max_length: usize,
    /// The network.
    pub sizes: Sizes,
    /// Networks weigh a password by its count to this power.
    pub exponent: f64,
    /// Regularisation.
    pub dropouts: DropoutRates,
    /// The base model's schedule.
    pub pretraining: Schedule,
    /// Whether the base model stops when held-out accounts stop getting likelier.
    pub stop_early: bool,
    /// The choice of the number of experts.
    pub clustering: Clustering,
    /// Which of an expert's weights are its own.
    pub experts: TrainedLayers,
    /// Each expert's schedule.
    pub tuning: Schedule,
    /// The gate.
    pub gating: Gating,
    /// Monte Carlo draws.
    pub draws: u32,
}

impl Recipe {
    /// The paper's (section IV-A).
    pub fn paper() -> Self {
        Self {
            max_length: 16,
            sizes: Sizes::PAPER,
            exponent: 1.0,
            dropouts: DropoutRates { output: 0.15, recurrent: 0.0 },
            pretraining: Schedule { run: 4, ..Schedule::constant(30, 128, 1e-3) },
            stop_early: false,
            clustering: Clustering::paper(0.7),
            experts: TrainedLayers::Whole,
            // The paper's batch is 128 prefixes, which about 16 whole passwords have.
            tuning: Schedule::constant(1, 16, 1e-3),
            gating: Gating::Distance(10.0),
            draws: DEFAULT_DRAWS,
        }
    }

    /// The best that we have measured, for a list of this many distinct passwords.
    pub fn best(distinct: usize) -> Self {
        let epochs = (4_500.0 / (distinct as f64).sqrt()).round().clamp(2.0, 30.0) as u32;
        let linear_decay = |schedule| Schedule { decay: Decay::Linear, ..schedule };
        Self {
            exponent: 0.5,
            dropouts: DropoutRates { output: 0.2, recurrent: 0.0 },
            pretraining: Schedule {
                run: 4,
                weight_decay: 0.05,
                ..linear_decay(Schedule::constant(epochs, 256, 1e-2))
            },
            clustering: Clustering { candidates: vec![16], threshold: 0.0 },
            experts: TrainedLayers::Head,
            tuning: Schedule { run: 4, ..linear_decay(Schedule::constant(2, 64, 5e-3)) },
            gating: Gating::Counting(CountingSettings { discount: 0.8, order: 7, exponent: 0.5 }),
            ..Self::paper()
        }
    }
}
