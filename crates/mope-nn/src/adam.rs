//! Adam (Kingma and Ba, 2015) with decoupled weight decay, over batches split among threads.

use rayon::prelude::*;

use crate::device::AdamStep;
use crate::{Device, Loss, Matrix};

/// Kingma and Ba's defaults.
const BETAS: (f64, f64) = (0.9, 0.999);
const EPSILON: f64 = 1e-8;

/// The settings of one update.
#[derive(Clone, Copy, Debug)]
pub struct OptimizerSettings {
    /// The learning rate.
    pub rate: f32,
    /// Each update shrinks the weights by this times the rate.
    pub weight_decay: f32,
}

/// AdamW's state: the weights that are being trained, and their moment estimates.
pub struct Optimizer<'d> {
    device: &'d dyn Device,
    weights: Matrix,
    moments: [Matrix; 2],
    gradients: Vec<Matrix>,
    steps: u64,
}

impl<'d> Optimizer<'d> {
    /// Starts from these weights.
    pub fn new(device: &'d dyn Device, weights: &[f32]) -> Self {
        let zeros = vec![0.0; weights.len()];
        Self::resume(device, weights, [&zeros, &zeros], 0)
    }

    /// Continues from what [`weights`](Self::weights), [`moments`](Self::moments) and
    /// [`steps`](Self::steps) gave.
    pub fn resume(
        device: &'d dyn Device,
        weights: &[f32],
        moments: [&[f32]; 2],
        steps: u64,
    ) -> Self {
        let upload = |values| device.upload(values, weights.len());
        Self {
            device,
            weights: upload(weights),
            moments: moments.map(upload),
            gradients: Vec::new(),
            steps,
        }
    }

    /// The current weights.
    pub fn weights(&self) -> &Matrix {
        &self.weights
    }

    /// The running means of the gradient and of its square.
    pub fn moments(&self) -> &[Matrix; 2] {
        &self.moments
    }

    /// The number of updates so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// One update. `backward(part, weights, gradient)` adds a part's gradient and returns its loss.
    ///
    /// Parts run in parallel, each with a gradient of its own, and are summed in order, so the
    /// result does not depend on scheduling. Returns the sum of the losses.
    pub fn step<P: Sync>(
        &mut self,
        settings: OptimizerSettings,
        parts: &[P],
        backward: impl Fn(&P, &Matrix, &mut Matrix) -> Loss + Sync,
    ) -> Loss {
        // A batch with no parts still counts as a step.
        let workers = parts.len().max(1);
        while self.gradients.len() < workers {
            self.gradients.push(self.device.zeros(1, self.weights.cols()));
        }
        let gradients = &mut self.gradients[..workers];
        let work = parts.par_iter().zip(gradients.par_iter_mut());
        let losses: Vec<Loss> =
            work.map(|(part, gradient)| backward(part, &self.weights, gradient)).collect();

        self.steps += 1;
        let corrected = |beta: f64| 1.0 - beta.powf(self.steps as f64);
        let root = corrected(BETAS.1).sqrt();
        let step = AdamStep {
            betas: (BETAS.0 as f32, BETAS.1 as f32),
            rate: (f64::from(settings.rate) * root / corrected(BETAS.0)) as f32,
            epsilon: (EPSILON * root) as f32,
            shrink: 1.0 - settings.rate * settings.weight_decay,
        };
        self.device.adam(&mut self.weights, &mut self.moments, gradients, step);
        losses.into_iter().sum()
    }
}
