//! Minibatches of weighted examples, by block shuffling.
//!
//! Neighbours in a sorted list share prefixes, and a shared prefix is computed once. So the sorted
//! accounts are cut into short blocks, called runs, and the runs are shuffled. A popular password
//! spans many runs, so it does not dominate one batch.

use std::sync::Arc;

use rand::Rng;
use rand::seq::SliceRandom;

use super::{Schedule, rng};

/// The batches of every epoch.
pub struct Batches {
    /// The cumulative weight after each example.
    ends: Arc<[f64]>,
    run: f64,
    steps: u64,
    seed: u64,
    /// The epoch that `offset` and `order` belong to.
    epoch: Option<u64>,
    offset: f64,
    order: Vec<u32>,
}

impl Batches {
    /// Batches over examples of these positive weights.
    pub fn new(weights: &[f64], schedule: &Schedule, seed: u64) -> Self {
        let mut total = 0.0;
        let ends = weights.iter().map(|weight| {
            total += weight;
            total
        });
        let (ends, run) = (ends.collect(), f64::from(schedule.run));
        let steps = schedule.steps_per_epoch(total);
        // One more than fits, because the cuts move from epoch to epoch.
        let order = vec![0; (total / run).ceil() as usize + 1];
        Self { ends, run, steps, seed, epoch: None, offset: 0.0, order }
    }

    /// The number of batches in an epoch.
    pub fn steps_per_epoch(&self) -> u64 {
        self.steps
    }

    /// The [examples](Draw::examples) of a step, counted over all epochs.
    pub fn get(&mut self, step: u64) -> Vec<(usize, f32)> {
        self.draw(step).examples()
    }

    /// The runs of that step.
    pub fn draw(&mut self, step: u64) -> Draw {
        let (epoch, step) = (step / self.steps, step % self.steps);
        if self.epoch.replace(epoch) != Some(epoch) {
            let mut rng = rng(self.seed, "batches", epoch);
            self.offset = (rng.random::<f64>() * self.run).floor();
            (0..).zip(&mut self.order).for_each(|(run, place)| *place = run);
            self.order.shuffle(&mut rng);
        }
        let cut = |step: u64| (self.order.len() as u64 * step / self.steps) as usize;
        let runs = self.order[cut(step)..cut(step + 1)].to_vec();
        Draw { ends: self.ends.clone(), run: self.run, offset: self.offset, runs }
    }
}

/// The runs of one batch. Looking up their examples is most of the work, which any thread can do.
pub struct Draw {
    ends: Arc<[f64]>,
    run: f64,
    offset: f64,
    runs: Vec<u32>,
}

impl Draw {
    /// The examples' indices, rising, with the part of their weight that falls in this batch.
    pub fn examples(&self) -> Vec<(usize, f32)> {
        let mut runs = self.runs.clone();
        runs.sort_unstable();

        let mut batch = Vec::<(usize, f32)>::new();
        for run in runs {
            let stop = f64::from(run + 1) * self.run - self.offset;
            let mut start = (stop - self.run).max(0.0);
            let first = self.ends.partition_point(|&end| end <= start);
            for (example, &end) in (first..).zip(&self.ends[first..]) {
                let weight = (end.min(stop) - start) as f32;
                match batch.last_mut() {
                    Some((last, total)) if *last == example => *total += weight,
                    _ => batch.push((example, weight)),
                }
                start = end;
                if end >= stop {
                    break;
                }
            }
        }
        batch
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_epoch_sees_each_weight_once() {
        let weights: Vec<_> =
            (0..200).map(|at| if at == 7 { 300.0 } else { 0.25 + f64::from(at % 3) }).collect();
        let mut batches =
            Batches::new(&weights, &Schedule { run: 4, ..Schedule::constant(2, 32, 0.1) }, 1);
        let steps = batches.steps_per_epoch();
        for epoch in 0..2 {
            let mut seen = vec![0.0; weights.len()];
            for step in 0..steps {
                let batch = batches.get(epoch * steps + step);
                assert!(batch.is_sorted_by(|a, b| a.0 < b.0));
                assert!(batch.iter().map(|(_, weight)| weight).sum::<f32>() <= 36.0);
                batch.into_iter().for_each(|(example, weight)| seen[example] += f64::from(weight));
            }
            assert_eq!(seen, weights);
        }
        assert_ne!(batches.get(0), batches.get(steps));
    }
}
