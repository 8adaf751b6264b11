//! Mixtures over an alphabet small enough to list every string.

use mope_core::alphabet::{END, token};
use mope_nn::Cpu;

use super::*;
use crate::cluster::{Clustering, Structure};
use crate::offline::corpus::Corpus;
use crate::offline::search::{Distributions, GuessCurve, log_probabilities};
use crate::train::Silent;

const ALPHABET: &str = "!1Ba";
const MAX_LENGTH: usize = 5;

/// Sorted.
fn every_string() -> Vec<String> {
    let longer = |level: &Vec<String>| {
        Some(
            level
                .iter()
                .flat_map(|stem| ALPHABET.chars().map(move |last| format!("{stem}{last}")))
                .collect(),
        )
    };
    let mut all: Vec<_> = std::iter::successors(Some(vec![String::new()]), longer)
        .take(MAX_LENGTH + 1)
        .flatten()
        .collect();
    all.sort();
    all
}

/// Random experts with peaked distributions, and no probability outside the alphabet.
fn mixture(shared_lstm: bool) -> Mixture {
    let strings = every_string();
    let clustering = Clustering { candidates: vec![6], threshold: 0.0 };
    let clusters = Clusters::fit(strings.iter().map(|text| (text.as_str(), 1)), &clustering, 1);
    let network = |seed| {
        let network =
            Network::untrained(&Cpu, Sizes { embedding: 4, lstm: 16, dense: 8 }, MAX_LENGTH, seed);
        let mut head: Vec<_> = network.head().iter().map(|weight| 4.0 * weight).collect();
        for (other, bias) in (0..).zip(&mut head[8 * TOKENS..]) {
            if other != END && !ALPHABET.bytes().any(|character| token(character) == other) {
                *bias = -1e4;
            }
        }
        network.with_head(&head)
    };
    let gate = Gate::posterior(&clusters);
    Mixture::new(network(0), clusters, (1..=6).map(network).collect(), shared_lstm, gate)
}

fn probabilities(guesser: &dyn Guesser, strings: &[String]) -> Vec<f64> {
    let scores =
        log_probabilities(guesser, &strings.iter().map(String::as_str).collect::<Vec<_>>());
    scores.into_iter().map(f64::exp).collect()
}

fn distributions(guesser: &dyn Guesser, strings: &[String]) -> Distributions {
    Distributions::new(guesser, &strings.iter().map(String::as_bytes).collect::<Vec<_>>())
}

fn under_each_gate(check: impl Fn(&Mixture)) {
    for shared_lstm in [false, true] {
        let posterior = mixture(shared_lstm);
        check(&posterior);
        let prior = gate::sqrt_prior(posterior.clusters());
        let switching = posterior.with_gate(Gate::Posterior { prior, switch: 0.1 });
        check(&switching);
        check(&switching.with_gate(Gate::Distance { beta: 2.0 }));
    }
}

#[test]
fn probabilities_sum_to_one_with_the_mass_past_the_limit() {
    let strings = every_string();
    under_each_gate(|mixture| {
        let (whole, next) = (probabilities(mixture, &strings), distributions(mixture, &strings));
        let mut past = 0.0;
        for (index, text) in strings.iter().enumerate().filter(|(_, text)| text.len() == MAX_LENGTH)
        {
            let prefix: f32 = text
                .bytes()
                .enumerate()
                .map(|(at, c)| next.at(index, at)[usize::from(token(c))])
                .product();
            past += f64::from(prefix * next.at(index, MAX_LENGTH)[1..].iter().sum::<f32>());
        }
        assert!(past > 0.01);
        assert!((whole.iter().sum::<f64>() + past - 1.0).abs() < 1e-5);
    });
}

#[test]
fn monte_carlo_ranks_agree_with_exact_ranks() {
    let strings = every_string();
    under_each_gate(|mixture| {
        let curve = GuessCurve::estimate(mixture, 200_000, 1, &Silent);
        let mut whole = probabilities(mixture, &strings);
        whole.sort_by(|a, b| b.total_cmp(a));
        for rank in [1, 2, 10, 100, 500, 1_000] {
            let score = whole[rank - 1].ln();
            let (estimate, error) = (curve.guesses(score), curve.standard_error(score));
            assert!(
                (estimate - rank as f64).abs() <= 0.01 * rank as f64 + 4.0 * error,
                "{estimate} is not {rank}"
            );
            assert!(error < 0.03 * rank as f64);
        }
    });
}

#[test]
fn the_posterior_gate_mixes_whole_passwords() {
    let strings = every_string();
    for mixture in [false, true].map(mixture) {
        let each: Vec<_> =
            (0..6).map(|cluster| probabilities(&mixture.expert(cluster), &strings)).collect();
        let roots: Vec<_> = mixture.clusters().shares().iter().map(|share| share.sqrt()).collect();
        for (index, got) in probabilities(&mixture, &strings).into_iter().enumerate() {
            let sum: f64 = each.iter().zip(&roots).map(|(expert, root)| root * expert[index]).sum();
            assert!((got * roots.iter().sum::<f64>() / sum - 1.0).abs() < 1e-4);
        }
    }
}

#[test]
fn the_distance_gate_mixes_each_next_token() {
    let (mixture, text) =
        (mixture(false).with_gate(Gate::Distance { beta: 2.0 }), ["aB11".to_owned()]);
    for depth in 0..=4 {
        let mut weights = [0.0; 6];
        mixture.clusters().gate(&[Structure::of(&text[0].as_bytes()[..depth])], 2.0, &mut weights);
        let end =
            |guesser: &dyn Guesser| distributions(guesser, &text).at(0, depth)[usize::from(END)];
        let expected: f32 =
            (0..6).map(|cluster| weights[cluster] * end(&mixture.expert(cluster))).sum();
        assert!((end(&mixture) - expected).abs() < 1e-6);
    }
}

#[test]
fn counting_experts_keep_distributions_normalised_and_raise_common_passwords() {
    let corpus: Corpus = [("aB11", 50), ("a!", 30), ("111", 20), ("Baa1", 3)].into_iter().collect();
    let count = || {
        CountingExperts::fit(
            &corpus,
            MAX_LENGTH,
            CountingSettings { discount: 0.5, order: 4, exponent: 1.0 },
        )
    };
    let (mixture, strings) =
        (mixture(true).with_counting_experts(count(), &corpus, count), every_string());
    assert!(probabilities(&mixture, &["aB11".to_owned()])[0] > 0.3);
    let next = distributions(&mixture, &strings);
    for (index, text) in strings.iter().enumerate() {
        assert!((next.at(index, text.len()).iter().sum::<f32>() - 1.0).abs() < 1e-4);
    }
}
