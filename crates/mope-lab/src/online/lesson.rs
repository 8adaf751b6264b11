//! Training any of the online networks, given its backward pass.

use std::f64::consts::LN_2;

use mope_nn::{Device, Dropout, Learner, Matrix, Pace};
use rand::Rng;

use super::{Pair, Pairs};
use crate::training::{Batches, Error, Lesson, Run, Schedule, fit, rng};

/// A part of a batch has at least this many pairs; a smaller one would mostly move weights.
const LEAST_PART: usize = 32;
const VALIDATION_PART: usize = 256;

/// A source of dropout masks.
#[derive(Clone)]
pub(super) struct Noise {
    rate: f32,
    pub rng: rand_pcg::Pcg64Mcg,
}

impl Noise {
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
pub(super) struct Part<'a> {
    pub device: &'a dyn Device,
    pub weights: &'a Matrix,
    /// Pairs in order of their old passwords, each with its share of the whole batch.
    pub pairs: &'a [(&'a Pair, f32)],
    pub noise: Noise,
}

/// Adds a part's gradient, and returns its share of the cross-entropy in nats.
pub(super) type Backward<'a> = dyn Fn(Part, &mut Matrix) -> f64 + Sync + 'a;

/// How to train a network, and on what.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub run: &'a Run<'a>,
    /// Tells this network from the run's others.
    pub name: &'a str,
    pub schedule: Schedule,
    pub dropout: f32,
    /// The most threads that share one batch.
    pub lanes: usize,
    pub pairs: &'a Pairs,
    /// Pairs whose loss is reported after each epoch. There may be none.
    pub held_out: &'a Pairs,
}

impl Course<'_> {
    /// The number of batches in all.
    pub fn steps(&self) -> u64 {
        self.schedule.steps(self.pairs.total() as f64)
    }

    /// Trains from `start`, and returns the weights.
    pub fn teach(&self, start: &[f32], backward: &Backward) -> Result<Vec<f32>, Error> {
        fit(self.run, self.name, &self.schedule, start, &mut self.lesson(backward))
    }

    pub fn lesson<'a>(&'a self, backward: &'a Backward) -> impl Lesson + 'a {
        let counts: Vec<_> = self.pairs.distinct().iter().map(|it| f64::from(it.count)).collect();
        let seed = rng(self.run.seed, self.name, 0).random();
        let batches = Batches::new(&counts, &self.schedule, seed);
        Changes { course: self, backward, batches, seed }
    }
}

struct Changes<'a> {
    course: &'a Course<'a>,
    backward: &'a Backward<'a>,
    batches: Batches,
    seed: u64,
}

impl Lesson for Changes<'_> {
    fn steps_an_epoch(&self) -> u64 {
        self.batches.steps_an_epoch()
    }

    fn learn(&mut self, step: u64, learner: &mut Learner, pace: Pace) -> f64 {
        let (batch, &Course { run, dropout, lanes, pairs, .. }) =
            (self.batches.get(step), self.course);
        let total: f32 = batch.iter().map(|(_, weight)| weight).sum();
        let shares = batch.iter().map(|&(at, weight)| (&pairs.distinct()[at], weight / total));
        let shares: Vec<_> = shares.collect();
        let seed = rng(self.seed, "dropout", step).random();
        let parts: Vec<_> =
            shares.chunks(shares.len().div_ceil(lanes).max(LEAST_PART)).zip(0..).collect();
        let (device, backward) = (run.device, self.backward);
        let nats = learner.step(pace, &parts, |&(pairs, lane), weights, gradient| {
            let noise = Noise { rate: dropout, rng: rng(seed, "lane", lane) };
            backward(Part { device, weights, pairs, noise }, gradient)
        });
        nats / LN_2
    }

    fn validate(&self, learner: &Learner) -> Option<f64> {
        let &Course { run, held_out, .. } = self.course;
        let total = Some(held_out.total()).filter(|&total| total > 0)? as f32;
        let shares: Vec<_> =
            held_out.distinct().iter().map(|pair| (pair, pair.count as f32 / total)).collect();
        let (device, weights) = (run.device, learner.weights());
        let mut unused = device.zeros(1, weights.cols());
        let part = |pairs| Part { device, weights, pairs, noise: Noise::none() };
        let parts = shares.chunks(VALIDATION_PART).map(part);
        let bits = parts.map(|part| (self.backward)(part, &mut unused)).sum::<f64>() / LN_2;
        let epoch = learner.steps() / self.steps_an_epoch();
        run.progress.note(&format!("Epoch {epoch}: {bits:.3} bits on held-out pairs"));
        // Never a reason to stop: under a falling rate the loss wanders, and drops most at the end.
        None
    }
}
