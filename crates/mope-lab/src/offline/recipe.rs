//! Every setting of offline training.

use serde::Serialize;

use crate::cluster::Clustering;
use crate::offline::mixture::CountingSettings;
use crate::offline::network::{DropoutRates, Sizes, TrainedLayers};
use crate::offline::search::DEFAULT_DRAWS;
use crate::train::{Decay, Schedule};

/// The silhouette at which the paper stops adding clusters, and its gate's β (section IV-A).
const PAPER_SILHOUETTE: f64 = 0.7;
const PAPER_BETA: f32 = 10.0;
/// The default's [`scaled_epochs`].
const EPOCH_SCALE: f64 = 4_500.0;
const MAX_EPOCHS: u32 = 30;
const MIN_EPOCHS: u32 = 2;

/// `scale` over the root of the number of distinct passwords, within limits.
pub(super) fn scaled_epochs(scale: f64, max: u32, distinct: usize) -> u32 {
    ((scale / (distinct as f64).sqrt()).round() as u32).clamp(MIN_EPOCHS, max)
}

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
    /// Whether the base model stops early, by its loss on held-out accounts.
    pub stop_early: bool,
    /// The choice of the number of experts.
    pub clustering: Clustering,
    /// Which layers are fine-tuned for each expert.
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
            clustering: Clustering::paper(PAPER_SILHOUETTE),
            experts: TrainedLayers::Whole,
            // The paper's batch is 128 prefixes, which about 16 whole passwords have.
            tuning: Schedule::constant(1, 16, 1e-3),
            gating: Gating::Distance(PAPER_BETA),
            draws: DEFAULT_DRAWS,
        }
    }

    /// The best that we have measured, for a list of this many distinct passwords.
    pub fn best(distinct: usize) -> Self {
        let epochs = scaled_epochs(EPOCH_SCALE, MAX_EPOCHS, distinct);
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
