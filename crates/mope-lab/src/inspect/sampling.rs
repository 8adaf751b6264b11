//! Samples from a model, summarised as masks and a t-SNE map so that no password is shown.

use bhtsne::tSNE;
use rand::Rng;
use rustc_hash::FxHashMap;

use crate::offline::network::Network;
use crate::offline::{Corpus, Guesser, search};
use crate::train::{Silent, rng};

const PERPLEXITY: f64 = 30.0;
const MIN_PERPLEXITY: f64 = 2.0;
/// The range of the starting coordinates.
const INITIAL_SPREAD: f64 = 1e-4;
const EPOCHS: usize = 600;
/// Barnes and Hut's trade of accuracy for speed, at its usual value.
const THETA: f64 = 0.5;

/// A password's classes of character: `a` and `A` for letters, `d` for digits, `s` for the rest.
pub fn mask(password: &str) -> String {
    let class = |character| match character {
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '0'..='9' => 'd',
        _ => 's',
    };
    password.chars().map(class).collect()
}

/// The masks of these passwords with their counts, commonest first.
pub fn masks<'a>(passwords: impl Iterator<Item = (&'a str, u64)>) -> Vec<(String, u64)> {
    let mut counts = FxHashMap::<String, u64>::default();
    for (password, count) in passwords {
        *counts.entry(mask(password)).or_default() += count;
    }
    let mut masks: Vec<_> = counts.into_iter().collect();
    masks.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    masks
}

/// Passwords drawn from a model. They stand in for its training list, which its file lacks.
pub fn draw(guesser: &dyn Guesser, draws: u32, seed: u64) -> Corpus {
    let samples = search::sample(guesser, draws, seed, &Silent);
    samples.iter().map(|sample| (sample.password(), sample.draws.into())).collect()
}

/// A t-SNE map of the LSTM's state after each of these distinct passwords (the paper's Figure 1),
/// unless they are too few for one.
pub fn state_map(network: &Network, passwords: &[&str], seed: u64) -> Option<Vec<[f64; 2]>> {
    // The method needs three times the perplexity in neighbours.
    let perplexity = PERPLEXITY.min((passwords.len() / 4) as f64);
    let states = network.frozen().last_states(passwords);
    if perplexity < MIN_PERPLEXITY || !states.iter().all(|value| value.is_finite()) {
        return None;
    }
    let rows: Vec<_> = states.chunks_exact(network.sizes().lstm).collect();
    let mut rng = rng(seed, "map", 0);
    let start: Vec<_> =
        (0..2 * rows.len()).map(|_| rng.random_range(-INITIAL_SPREAD..INITIAL_SPREAD)).collect();
    // In `f32` the affinities of a far-off state underflow, and its point drifts away.
    let places = tSNE::<f64, &[f32], 2>::new(&rows)
        .perplexity(perplexity)
        .epochs(EPOCHS)
        .initial_embedding(start)
        .barnes_hut(THETA, |a, b| distance(a, b).into())
        .embedding();
    Some(places.as_chunks().0.to_vec())
}

/// An LSTM's width is a multiple of 16, and that many accumulators let the compiler vectorise.
fn distance(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0_f32; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for (sum, (a, b)) in sums.iter_mut().zip(a.iter().zip(b)) {
            *sum += (a - b) * (a - b);
        }
    }
    sums.iter().sum::<f32>().sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::offline::baselines::Table;
    use crate::offline::network::Sizes;

    #[test]
    fn drawn_masks_follow_the_model() {
        let corpus = [("Ab1!", 1), ("xy", 2), ("zz", 1)].into_iter().collect();
        let found = masks(draw(&Table::fit(&corpus, 9, 0.0), 4000, 1).iter());
        assert_eq!([&*found[0].0, &*found[1].0], ["aa", "Aads"]);
        assert!((2900..3100).contains(&found[0].1));
    }

    #[test]
    fn the_map_keeps_like_passwords_together() {
        let network =
            Network::untrained(&mope_nn::Cpu, Sizes { embedding: 8, lstm: 16, dense: 16 }, 16, 1);
        let texts: Vec<_> = (10..90).map(|n| format!("{n}{}", ["aaaa", "7777"][n % 2])).collect();
        let passwords: Vec<_> = texts.iter().map(String::as_str).collect();
        let map = state_map(&network, &passwords, 1).unwrap();
        let apart = |a: usize, b: usize| (map[a][0] - map[b][0]).hypot(map[a][1] - map[b][1]);
        let with_its_like = |&point: &usize| {
            let others = (0..map.len()).filter(|&other| other != point);
            others.min_by(|&a, &b| apart(point, a).total_cmp(&apart(point, b))).unwrap() % 2
                == point % 2
        };
        assert!((0..map.len()).filter(with_its_like).count() > 75);
        assert!(state_map(&network, &passwords[..5], 1).is_none());
    }
}
