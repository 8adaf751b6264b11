//! The training set, and its batches as prefix trees.

use mope_core::alphabet::{self, END, TOKENS};
use mope_nn::{PrefixBatch, Targets};

use crate::offline::corpus::Corpus;
use crate::offline::search::branches;
use crate::offline::trie::{ROOT, Trie, TrieBuilder};

/// An epoch covers every account up to this many, or [`ACCOUNTS_PER_PASSWORD`] for each distinct
/// password if that is more. Beyond, the weights shrink, so that training time follows the length
/// of a list.
const FULL_EPOCH: f64 = 250_000.0;
const ACCOUNTS_PER_PASSWORD: f64 = 2.0;

/// Sorted, distinct passwords within the alphabet, each with its weight in an epoch.
#[derive(Clone, Default)]
pub struct Examples<'a> {
    pub(super) passwords: Vec<&'a [u8]>,
    pub(super) weights: Vec<f64>,
}

impl<'a> Examples<'a> {
    /// Weighs each password by its count to the power `exponent`: 1 counts accounts, and 0 counts
    /// each distinct password once.
    pub fn new(corpus: &'a Corpus, exponent: f64) -> Self {
        let weigh = |(password, count): (&'a str, u64)| {
            (password.as_bytes(), (count as f64).powf(exponent))
        };
        let (passwords, weights) = corpus.iter().map(weigh).unzip();
        let mut examples = Self { passwords, weights };
        let scale = (FULL_EPOCH.max(ACCOUNTS_PER_PASSWORD * corpus.len() as f64)
            / examples.total())
        .min(1.0);
        examples.weights.iter_mut().for_each(|weight| *weight *= scale);
        examples
    }

    /// The sum of the weights.
    pub fn total(&self) -> f64 {
        self.weights.iter().sum()
    }

    /// Divides the examples into `groups` groups, given each one's group.
    pub fn group(&self, groups: usize, labels: &[usize]) -> Vec<Self> {
        let mut all = vec![Self::default(); groups];
        for ((&password, &weight), &label) in self.passwords.iter().zip(&self.weights).zip(labels) {
            all[label].passwords.push(password);
            all[label].weights.push(weight);
        }
        all
    }

    /// How often each token follows each prefix, by weight.
    pub(super) fn frequencies(&self) -> Trie {
        let mut keys = TrieBuilder::default();
        for (password, &weight) in self.passwords.iter().zip(&self.weights) {
            keys.add(password.iter().copied().map(alphabet::token).chain([END]), weight as f32);
        }
        keys.frequencies()
    }

    /// Splits a batch into at most `workers` parts of neighbours, with about as many nodes each.
    pub(super) fn split<'b>(
        &self,
        batch: &'b [(usize, f32)],
        workers: usize,
    ) -> Vec<&'b [(usize, f32)]> {
        let (mut nodes, mut before) = (0, &[][..]);
        let reached = batch.iter().map(|&(example, _)| {
            let password = self.passwords[example];
            nodes +=
                password.len() - password.iter().zip(before).take_while(|(a, b)| a == b).count();
            before = password;
            nodes
        });
        let reached: Vec<_> = reached.collect();
        let cut = |worker: usize| {
            if worker == 0 {
                0
            } else {
                reached.partition_point(|&at| at * workers <= nodes * worker)
            }
        };
        (0..workers)
            .map(|worker| &batch[cut(worker)..cut(worker + 1)])
            .filter(|shard| !shard.is_empty())
            .collect()
    }
}

/// One thread's share of a batch, with a node for each distinct prefix.
///
/// A node's target is what follows its prefix in all the examples, not just in this batch. That
/// leaves the expected gradient as it is, and removes the variance that block shuffling would add
/// to the short prefixes.
pub(super) struct PrefixTree {
    pub prefix_batch: PrefixBatch,
    /// The distinct input tokens.
    pub tokens: Vec<u32>,
    /// For each node, its token's place in `tokens`.
    pub token_rows: Vec<u32>,
    pub targets: Targets,
    /// For each node, an example that has its prefix, and the prefix's length.
    pub prefixes: Vec<(usize, usize)>,
}

impl PrefixTree {
    /// Weights are multiplied by `scale`.
    pub fn new(
        examples: &Examples,
        frequencies: &Trie,
        shard: &[(usize, f32)],
        scale: f32,
    ) -> Self {
        let sorted: Vec<_> =
            shard.iter().map(|&(example, _)| examples.passwords[example]).collect();
        let (mut prefix_batch, mut targets) = (PrefixBatch::default(), Targets::default());
        let (mut tokens, mut token_rows, mut prefixes) = (Vec::new(), Vec::new(), Vec::new());
        let mut row_of = [None; TOKENS];
        let mut level = vec![(0, END, ROOT, 0..shard.len())];
        for depth in 0.. {
            let nodes = prefix_batch.push_level(level.iter().map(|(parent, ..)| *parent));
            for (node, (_, token, counted, shared)) in nodes.zip(std::mem::take(&mut level)) {
                token_rows.push(*row_of[usize::from(token)].get_or_insert_with(|| {
                    tokens.push(token.into());
                    tokens.len() as u32 - 1
                }));
                prefixes.push((shard[shared.start].0, depth));
                let weight =
                    scale * shard[shared.clone()].iter().map(|(_, weight)| weight).sum::<f32>();
                targets.push_row(
                    frequencies.edges(counted).map(|(token, share)| (token.into(), share * weight)),
                );
                for (token, shared) in
                    branches(&sorted, shared, depth).filter(|(token, _)| *token != END)
                {
                    let counted =
                        frequencies.child(counted, token).expect("every example was counted");
                    level.push((node as u32, token, counted, shared));
                }
            }
            if level.is_empty() {
                break;
            }
        }
        Self { prefix_batch, tokens, token_rows, targets, prefixes }
    }
}
