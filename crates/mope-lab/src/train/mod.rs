//! The training loop that every network shares, with its progress reports and checkpoints.

mod batches;
mod checkpoint;
mod fit;
mod schedule;
mod weights;

use mope_nn::{Cpu, Device, DeviceError};
use rand::SeedableRng;

pub use self::batches::{Batches, Draw};
pub use self::checkpoint::{Checkpoint, Opened, fingerprint};
pub use self::fit::{Objective, Task, fit, fit_all};
pub use self::schedule::{Decay, Schedule};
pub(crate) use self::weights::{read_weights, write_weights};

/// Why training stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is too little to learn from.
    #[error("too few usable {what} to train on: {found}, where at least {needed} are needed")]
    TooFew {
        /// What was counted, in the plural.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// The least that will do.
        needed: usize,
    },
    /// The device failed.
    #[error(transparent)]
    Device(#[from] DeviceError),
    /// A checkpoint could not be written.
    #[error("cannot save the checkpoint")]
    Checkpoint(#[source] std::io::Error),
    /// The loss stopped being a number.
    #[error("training diverged; try another --seed")]
    Diverged,
    /// The paper's student starts from a network, and the teacher has none.
    #[error("the paper's student starts from the teacher's network, and this model has none")]
    NoNetwork,
}

/// Where a long job says how far it is.
pub trait Progress: Sync {
    /// A stage of `total` units starts, and the one before it has ended.
    fn begin(&self, stage: &str, total: u64);

    /// More units are done, with the loss on them in bits per example if there is one.
    fn advance(&self, units: u64, loss: Option<f64>);

    /// Units were done by an earlier run, so they say nothing about the speed.
    fn skip(&self, units: u64) {
        self.advance(units, None);
    }

    /// Something that the user should know.
    fn note(&self, text: &str);
}

/// Reports nothing.
pub struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: u64) {}
    fn advance(&self, _: u64, _: Option<f64>) {}
    fn note(&self, _: &str) {}
}

/// What one training run works with.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// Where the networks run.
    pub device: &'static dyn Device,
    /// Every random choice follows from it.
    pub seed: u64,
    /// Takes the reports.
    pub progress: &'a dyn Progress,
    /// Keeps the work done, if the run should survive being killed.
    pub checkpoint: Option<&'a Checkpoint>,
}

impl Run<'_> {
    /// A run on the CPU with no reports and no checkpoint.
    pub fn quiet(seed: u64) -> Self {
        Self { device: &Cpu, seed, progress: &Silent, checkpoint: None }
    }
}

/// A stream of random numbers for one purpose. No stream depends on how far another was read, which
/// is what lets a resumed run end in the same file.
pub fn rng(seed: u64, purpose: &str, index: u64) -> rand_pcg::Pcg64Mcg {
    rand_pcg::Pcg64Mcg::seed_from_u64(fingerprint((seed, purpose, index)))
}

/// A recipe as a model file records it.
pub fn record(recipe: &impl serde::Serialize) -> serde_json::Value {
    // Through text, so that an `f32` keeps its short form.
    let recipe = serde_json::to_string(recipe).and_then(|text| serde_json::from_str(&text));
    recipe.expect("a recipe is plain data")
}
