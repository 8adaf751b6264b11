//! Additive and Kneser-Ney smoothing: from the counts in a trie of n-grams to discounted
//! probabilities.

use mope_core::alphabet::TOKENS;
use rustc_hash::FxHashMap;

use crate::offline::trie::{ROOT, Trie};

/// The grid of additive constants, which runs down from 1.
const CONSTANT_DECADES: i32 = 3;
const CONSTANTS_PER_DECADE: i32 = 8;
/// The bounds of a discount, as shares of its count. The estimates are poor on a tiny corpus.
const MIN_DISCOUNT: f64 = 0.3;
const MAX_DISCOUNT: f64 = 0.99;

/// For each n-gram, the number of different tokens seen before it. That is zero for the longest
/// n-grams and for those that start a password.
fn continuation_counts(backoff: &[u32]) -> Vec<u8> {
    let mut seen = vec![0; backoff.len()];
    for &node in backoff.iter().filter(|&&node| node as usize != ROOT) {
        seen[node as usize] += 1;
    }
    seen
}

/// Adds a constant to the count of every token after each full context.
pub fn additive(grams: &mut Trie, backoff: &[u32]) {
    for (value, continuation_counts) in grams.values.iter_mut().zip(continuation_counts(backoff)) {
        if continuation_counts > 0 {
            *value = 0.0;
        }
    }
    let added = TOKENS as f64 * best_constant(grams);
    for node in 0..grams.len() {
        let total = grams.total(node) + added;
        for child in grams.children(node) {
            grams.values[child] = (f64::from(grams.values[child]) / total) as f32;
        }
    }
}

/// The constant, from 1 down to 0.001, with the best leave-one-out likelihood.
fn best_constant(grams: &Trie) -> f64 {
    // The likelihood needs only how often each count, and each context's total, occurs.
    let mut counts = FxHashMap::<u64, f64>::default();
    let mut totals = FxHashMap::<u64, f64>::default();
    for node in 0..grams.len() {
        *counts.entry(grams.values[node] as u64).or_default() += 1.0;
        *totals.entry(grams.total(node) as u64).or_default() += 1.0;
    }
    let sum = |occurrences: &FxHashMap<u64, f64>, added: f64| -> f64 {
        let seen = occurrences.iter().filter(|(count, _)| **count > 0);
        seen.map(|(&count, times)| times * count as f64 * (count as f64 - 1.0 + added).ln()).sum()
    };
    let likelihood = |constant| sum(&counts, constant) - sum(&totals, TOKENS as f64 * constant);
    (0..=CONSTANT_DECADES * CONSTANTS_PER_DECADE)
        .map(|step| 10_f64.powf(-f64::from(step) / f64::from(CONSTANTS_PER_DECADE)))
        .max_by(|&a, &b| likelihood(a).total_cmp(&likelihood(b)))
        .expect("there are constants to try")
}

/// Modified Kneser-Ney: absolute discounting, with continuation counts for the lower orders.
pub fn kneser_ney(grams: &mut Trie, backoff: &[u32]) {
    for (value, continuation_counts) in grams.values.iter_mut().zip(continuation_counts(backoff)) {
        if continuation_counts > 0 {
            *value = continuation_counts.into();
        }
    }
    let levels: Vec<_> = grams.levels().collect();
    for pair in levels.windows(2) {
        let discounts = discounts(&grams.values[pair[1].clone()]);
        for node in pair[0].clone() {
            let total = grams.total(node);
            for child in grams.children(node) {
                let count = grams.values[child];
                let discount = discounts[(count.round() as usize).clamp(1, 3) - 1];
                grams.values[child] = ((f64::from(count) - discount).max(0.0) / total) as f32;
            }
        }
    }
}

/// Chen and Goodman's discounts for counts of one, two, and three or more.
fn discounts(counts: &[f32]) -> [f64; 3] {
    // The counts of counts start at one, so that a tiny corpus divides by no zero.
    let mut occurrences = [1.0_f64; 5];
    for count in counts {
        if let Some(times) = occurrences.get_mut(count.round() as usize) {
            *times += 1.0;
        }
    }
    let ratio = occurrences[1] / (occurrences[1] + 2.0 * occurrences[2]);
    [1, 2, 3].map(|index| {
        let count = index as f64;
        let estimate = count - (count + 1.0) * ratio * occurrences[index + 1] / occurrences[index];
        estimate.clamp(MIN_DISCOUNT * count, MAX_DISCOUNT * count)
    })
}
