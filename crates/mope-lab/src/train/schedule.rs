//! Epochs, batch size and the learning rate over time.

use mope_nn::OptimizerSettings;
use serde::Serialize;

/// The share of a decaying schedule over which the rate first rises.
const WARM_UP: f32 = 0.02;

/// How the learning rate changes.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decay {
    /// It does not.
    Constant,
    /// A short warm-up, and then linear decay to zero.
    Linear,
}

/// Epochs, batch size and learning rate.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Schedule {
    /// Passes over the data.
    pub epochs: u32,
    /// Accounts in a batch.
    pub batch: u32,
    /// Consecutive accounts that are shuffled as one block; see [`Batches`](super::Batches).
    pub run: u32,
    /// The highest learning rate.
    pub rate: f32,
    /// How it changes.
    pub decay: Decay,
    /// Adam's decoupled weight decay.
    pub weight_decay: f32,
}

impl Schedule {
    /// Plain Adam on fully shuffled batches.
    pub const fn constant(epochs: u32, batch: u32, rate: f32) -> Self {
        Self { epochs, batch, run: 1, rate, decay: Decay::Constant, weight_decay: 0.0 }
    }

    /// The number of batches in one pass over this many accounts.
    pub fn steps_per_epoch(&self, accounts: f64) -> u64 {
        ((accounts / f64::from(self.batch)).ceil() as u64).max(1)
    }

    /// The number of batches in all passes.
    pub fn steps(&self, accounts: f64) -> u64 {
        self.steps_per_epoch(accounts) * u64::from(self.epochs)
    }

    pub(super) fn optimizer_settings(&self, step: u64, steps: u64) -> OptimizerSettings {
        let done = (step as f32 + 0.5) / steps as f32;
        let factor = match self.decay {
            Decay::Constant => 1.0,
            Decay::Linear => (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP)),
        };
        OptimizerSettings { rate: self.rate * factor, weight_decay: self.weight_decay }
    }
}
