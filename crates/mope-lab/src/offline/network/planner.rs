//! Prepares each step's batch: its examples, their prefix trees and the dropout masks.
//!
//! One thread cannot build prefix trees as fast as a GPU takes them, so other threads can prefetch
//! the batches of the coming steps. A batch is the same whoever prepares it.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use mope_nn::Dropout;
use rand::Rng;

use super::examples::PrefixTree;
use super::{DropoutRates, Examples, TrainSettings};
use crate::offline::trie::Trie;
use crate::train::{Batches, Draw, rng};

/// A thread's shard of a batch has at least this many accounts. A smaller one would be bound by
/// reading the weights.
const MIN_SHARD: usize = 16;
/// The steps that are prefetched.
const PREFETCH: usize = 24;

/// What every batch is made from.
struct Source<'a> {
    examples: &'a Examples<'a>,
    frequencies: Trie,
    dropouts: DropoutRates,
    shards: usize,
    seed: u64,
}

/// One thread's share of a batch.
pub(super) struct Shard {
    examples: Vec<(usize, f32)>,
    /// One over the whole batch's weight.
    scale: f32,
    pub mask: Dropout,
    tree: OnceLock<PrefixTree>,
}

/// What one step learns from. Each part is made by the first thread that asks for it.
pub(super) struct Batch<'a> {
    source: Arc<Source<'a>>,
    step: u64,
    draw: Draw,
    contents: OnceLock<(Dropout, Vec<Shard>)>,
}

impl Batch<'_> {
    /// The mask of the recurrent weights, and the shards.
    pub fn contents(&self) -> &(Dropout, Vec<Shard>) {
        self.contents.get_or_init(|| {
            let Source { examples, dropouts, shards, seed, .. } = *self.source;
            let (batch, mut rng) = (self.draw.examples(), rng(seed, "dropout", self.step));
            let recurrent_mask = Dropout::new(dropouts.recurrent, rng.random());
            let scale = batch.iter().map(|(_, weight)| weight).sum::<f32>().recip();
            let shards = examples.split(&batch, shards).into_iter().map(|examples| Shard {
                examples: examples.to_vec(),
                scale,
                mask: Dropout::new(dropouts.output, rng.random()),
                tree: OnceLock::new(),
            });
            (recurrent_mask, shards.collect())
        })
    }

    pub fn tree<'s>(&self, shard: &'s Shard) -> &'s PrefixTree {
        let Source { examples, frequencies, .. } = &*self.source;
        shard
            .tree
            .get_or_init(|| PrefixTree::new(examples, frequencies, &shard.examples, shard.scale))
    }
}

/// The batches of a network's training.
pub(super) struct Planner<'s, 'a> {
    pub batches: Batches,
    source: Arc<Source<'a>>,
    prefetcher: Option<&'s rayon::Scope<'a>>,
    /// The batches of consecutive steps.
    coming: VecDeque<Arc<Batch<'a>>>,
}

impl<'s, 'a> Planner<'s, 'a> {
    /// With a `prefetcher`, its threads prepare batches before they are asked for.
    pub fn new(
        examples: &'a Examples<'a>,
        &TrainSettings { schedule, dropouts, workers, .. }: &TrainSettings,
        seed: u64,
        prefetcher: Option<&'s rayon::Scope<'a>>,
    ) -> Self {
        let shards = workers.min(schedule.batch as usize / MIN_SHARD).max(1);
        let frequencies = examples.frequencies();
        Self {
            batches: Batches::new(&examples.weights, &schedule, seed),
            source: Arc::new(Source { examples, frequencies, dropouts, shards, seed }),
            prefetcher,
            coming: VecDeque::new(),
        }
    }

    /// The batch of a step, counted over all epochs.
    pub fn batch(&mut self, step: u64) -> Arc<Batch<'a>> {
        let Some(prefetcher) = self.prefetcher else { return self.draw(step) };
        if self.coming.front().is_some_and(|batch| batch.step != step) {
            self.coming.clear();
        }
        while self.coming.len() <= PREFETCH {
            let batch = self.draw(step + self.coming.len() as u64);
            self.coming.push_back(batch.clone());
            prefetcher.spawn(move |_| batch.contents().1.iter().for_each(|it| _ = batch.tree(it)));
        }
        self.coming.pop_front().expect("it was just filled")
    }

    fn draw(&mut self, step: u64) -> Arc<Batch<'a>> {
        let (source, draw) = (self.source.clone(), self.batches.draw(step));
        Arc::new(Batch { source, step, draw, contents: OnceLock::new() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::offline::Corpus;
    use crate::train::{Run, Schedule};

    #[test]
    fn a_prefetched_batch_is_the_same() {
        let passwords: Vec<_> = (0..200).map(|at| format!("p{}", at * 37)).collect();
        let corpus: Corpus = passwords.iter().map(|password| (password.as_str(), 1)).collect();
        let (examples, schedule) = (Examples::new(&corpus, 1.0), Schedule::constant(9, 40, 0.1));
        let training = TrainSettings::new(&Run::quiet(1), schedule, DropoutRates::default());
        let describe = |batch: Arc<Batch>| {
            let shard = |shard: &Shard| (shard.mask.seed, batch.tree(shard).prefixes.clone());
            Vec::from_iter(batch.contents().1.iter().map(shard))
        };
        rayon::in_place_scope(|scope| {
            let mut plain = Planner::new(&examples, &training, 1, None);
            let mut prefetched = Planner::new(&examples, &training, 1, Some(scope));
            // It crosses epochs, and goes back once.
            for step in (3..40).chain([7, 8]) {
                assert_eq!(describe(prefetched.batch(step)), describe(plain.batch(step)));
            }
        });
    }
}
