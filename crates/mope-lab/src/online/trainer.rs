//! Training any of the online networks, given its backward pass.

use mope_nn::{Device, Dropout, Loss, Matrix, Optimizer, OptimizerSettings};
use rand::Rng;

use super::{Pair, Pairs};
use crate::train::{Batches, Error, Objective, Run, Schedule, Task, fit, rng};

/// A [`Shard`] has at least this many pairs. A smaller one would be bound by reading the weights.
const MIN_SHARD: usize = 32;
const VALIDATION_SHARD: usize = 256;

/// A source of dropout masks.
#[derive(Clone)]
pub(super) struct DropoutMasks {
    rate: f32,
    pub rng: rand_pcg::Pcg64Mcg,
}

impl DropoutMasks {
    /// Masks that drop nothing.
    pub fn none() -> Self {
        Self { rate: 0.0, rng: rng(0, "none", 0) }
    }

    pub fn mask(&mut self) -> Dropout {
        Dropout::new(self.rate, self.rng.random())
    }
}

/// One thread's share of a batch.
#[derive(Clone)]
pub(super) struct Shard<'a> {
    pub device: &'a dyn Device,
    pub weights: &'a Matrix,
    /// Pairs in order of their old passwords, each with its share of the whole batch.
    pub pairs: &'a [(&'a Pair, f32)],
    pub masks: DropoutMasks,
}

/// Adds a shard's gradient, and returns its share of the cross-entropy.
pub(super) type Backward<'a> = dyn Fn(Shard, &mut Matrix) -> Loss + Sync + 'a;

/// How to train a network, and on what.
#[derive(Clone, Copy)]
pub(super) struct Trainer<'a> {
    pub run: &'a Run<'a>,
    /// Tells this network from the run's others.
    pub name: &'a str,
    pub schedule: Schedule,
    pub dropout: f32,
    /// The most threads that share one batch.
    pub workers: usize,
    pub pairs: &'a Pairs,
    /// Pairs whose loss is reported after each epoch. There may be none.
    pub held_out: &'a Pairs,
}

impl Trainer<'_> {
    /// The number of batches in all.
    pub fn steps(&self) -> u64 {
        self.schedule.steps(self.pairs.total() as f64)
    }

    /// Trains from `start`, and returns the weights.
    pub fn train(&self, start: &[f32], backward: &Backward) -> Result<Vec<f32>, Error> {
        fit(self.run, self.task(start, backward))
    }

    pub fn task<'a>(&'a self, start: &'a [f32], backward: &'a Backward) -> Task<'a> {
        let objective = Box::new(self.objective(backward));
        Task { name: self.name.to_owned(), schedule: self.schedule, start, objective }
    }

    pub fn objective<'a>(&'a self, backward: &'a Backward) -> impl Objective + 'a {
        let counts: Vec<_> = self.pairs.distinct().iter().map(|it| f64::from(it.count)).collect();
        let seed = rng(self.run.seed, self.name, 0).random();
        let batches = Batches::new(&counts, &self.schedule, seed);
        PairObjective { trainer: self, backward, batches, seed }
    }
}

struct PairObjective<'a> {
    trainer: &'a Trainer<'a>,
    backward: &'a Backward<'a>,
    batches: Batches,
    seed: u64,
}

impl Objective for PairObjective<'_> {
    fn steps_per_epoch(&self) -> u64 {
        self.batches.steps_per_epoch()
    }

    fn step(
        &mut self,
        step: u64,
        optimizer: &mut Optimizer,
        optimizer_settings: OptimizerSettings,
    ) -> Loss {
        let (batch, &Trainer { run, dropout, workers, pairs, .. }) =
            (self.batches.get(step), self.trainer);
        let total: f32 = batch.iter().map(|(_, weight)| weight).sum();
        let shares = batch.iter().map(|&(at, weight)| (&pairs.distinct()[at], weight / total));
        let shares: Vec<_> = shares.collect();
        let seed = rng(self.seed, "dropout", step).random();
        let shards: Vec<_> =
            shares.chunks(shares.len().div_ceil(workers).max(MIN_SHARD)).zip(0..).collect();
        let (device, backward) = (run.device, self.backward);
        optimizer.step(optimizer_settings, &shards, |&(pairs, worker), weights, gradient| {
            let masks = DropoutMasks { rate: dropout, rng: rng(seed, "lane", worker) };
            backward(Shard { device, weights, pairs, masks }, gradient)
        })
    }

    fn validate(&self, optimizer: &Optimizer) -> Option<f64> {
        let &Trainer { run, held_out, .. } = self.trainer;
        let total = Some(held_out.total()).filter(|&total| total > 0)? as f32;
        let shares: Vec<_> =
            held_out.distinct().iter().map(|pair| (pair, pair.count as f32 / total)).collect();
        let (device, weights) = (run.device, optimizer.weights());
        let mut unused = device.zeros(1, weights.cols());
        let shard = |pairs| Shard { device, weights, pairs, masks: DropoutMasks::none() };
        let shards = shares.chunks(VALIDATION_SHARD).map(shard);
        let bits = shards.map(|shard| (self.backward)(shard, &mut unused)).sum::<Loss>().bits();
        let epoch = optimizer.steps() / self.steps_per_epoch();
        run.progress.note(&format!("Epoch {epoch}: {bits:.3} bits on held-out pairs"));
        // No early stopping: under linear decay the loss is noisy, and falls most at the end.
        None
    }
}
