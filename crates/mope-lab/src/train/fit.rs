//! The training loop: a learning-rate schedule, early stopping and checkpoints.

use mope_nn::{Optimizer, OptimizerSettings};
use serde::Serialize;

use super::checkpoint::Stage;
use super::{Error, Run};

/// The share of a decaying schedule over which the rate first rises.
const WARM_UP: f32 = 0.02;
/// With validation, training stops after this many epochs without a new best.
const PATIENCE: f32 = 3.0;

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

    fn optimizer_settings(&self, step: u64, steps: u64) -> OptimizerSettings {
        let done = (step as f32 + 0.5) / steps as f32;
        let factor = match self.decay {
            Decay::Constant => 1.0,
            Decay::Linear => (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP)),
        };
        OptimizerSettings { rate: self.rate * factor, weight_decay: self.weight_decay }
    }
}

/// A loss to minimise: a model with its data.
pub trait Objective {
    /// The number of batches in an epoch.
    fn steps_per_epoch(&self) -> u64;

    /// Takes one optimiser step on the batch with this number, counted over all epochs, and returns
    /// its loss in bits per example. It must depend on nothing but its arguments, so that a run can
    /// resume.
    fn step(
        &mut self,
        step: u64,
        optimizer: &mut Optimizer,
        optimizer_settings: OptimizerSettings,
    ) -> f64;

    /// The loss on data that is held out, if training should stop early and keep its best epoch.
    fn validate(&self, _learner: &Optimizer) -> Option<f64> {
        None
    }
}

/// Trains from `start` and returns the weights. `name` tells this network from the run's others in
/// the checkpoint. The caller begins the progress stage, whose units are steps.
pub fn fit(
    run: &Run,
    name: &str,
    schedule: &Schedule,
    start: &[f32],
    objective: &mut dyn Objective,
) -> Result<Vec<f32>, Error> {
    let epoch = objective.steps_per_epoch();
    let steps = epoch * u64::from(schedule.epochs);
    // The best weights so far, and their validation loss and epoch.
    let (mut best, mut best_score) = (Vec::new(), vec![f32::MAX, 0.0]);
    let mut optimizer = Optimizer::new(run.device, start);
    if let Some(stage) = run.checkpoint.and_then(|checkpoint| checkpoint.stage(name)) {
        run.progress.skip(stage.steps);
        match &stage.vectors[..] {
            [weights, first, second, kept, score] => {
                optimizer = Optimizer::resume(run.device, weights, [first, second], stage.steps);
                (best, best_score) = (kept.clone(), score.clone());
            }
            finished => return Ok(finished.concat()),
        }
    }
    let download = |matrix: &mope_nn::Matrix| run.device.download(matrix.view());
    for step in optimizer.steps()..steps {
        let loss = objective.step(step, &mut optimizer, schedule.optimizer_settings(step, steps));
        run.device.status()?;
        if !loss.is_finite() {
            return Err(Error::Diverged);
        }
        run.progress.advance(1, Some(loss));
        if (step + 1) % epoch == 0
            && let Some(loss) = objective.validate(&optimizer)
        {
            let epochs = ((step + 1) / epoch) as f32;
            if (loss as f32) < best_score[0] {
                (best, best_score) = (download(optimizer.weights()), vec![loss as f32, epochs]);
            } else if epochs >= best_score[1] + PATIENCE {
                run.progress.note(&format!("Stopped early, keeping epoch {}", best_score[1]));
                break;
            }
        }
        if let Some(checkpoint) = run.checkpoint.filter(|checkpoint| checkpoint.is_due()) {
            let [first, second] = optimizer.moments();
            let mut vectors = [optimizer.weights(), first, second].map(download).to_vec();
            vectors.extend([best.clone(), best_score.clone()]);
            run.device.status()?;
            checkpoint.record(name, Stage { steps: step + 1, vectors })?;
        }
    }
    let weights = if best.is_empty() { download(optimizer.weights()) } else { best };
    run.device.status()?;
    if let Some(checkpoint) = run.checkpoint {
        checkpoint.record(name, Stage { steps, vectors: vec![weights.clone()] })?;
    }
    Ok(weights)
}
