//! Adds the counting experts, and fits the gate's prior to held-out accounts by coordinate descent.

use mope_core::alphabet::{self, END};
use rayon::prelude::*;

use super::batch::MixtureBatch;
use super::{CountingExperts, Gate, Mixture, gate};
use crate::offline::corpus::Corpus;
use crate::offline::guesser::{Guesser, Step};

/// The log-odds of each counting expert against the networks, then of switching.
type LogOdds = [f32; 4];

/// Where the search starts, and where it stays if nothing is held out.
const START: LogOdds = [-1.5, -1.5, -2.0, -3.5];
/// The step size of each sweep. Their sum bounds how far a handful of accounts can move it.
const STEP_SIZES: [f32; 6] = [1.0, 1.0, 0.5, 0.5, 0.25, 0.125];

impl Mixture {
    /// The mixture under the posterior gate with counting experts added. `fitted_without` must not
    /// have seen the `held_out` accounts, and sets the weights; `fit_on_all`, fitted on everything,
    /// takes its place.
    #[must_use]
    pub fn with_counting_experts(
        mut self,
        fitted_without: CountingExperts,
        held_out: &Corpus,
        fit_on_all: impl FnOnce() -> CountingExperts,
    ) -> Self {
        let networks = gate::sqrt_prior(&self.clusters);
        let gate = |log_odds: LogOdds| {
            let [table, markov, pcfg, switch] = log_odds.map(f32::exp);
            let weights = networks.iter().copied().chain([table, markov, pcfg]);
            (
                weights.map(|weight| weight / (1.0 + table + markov + pcfg)).collect::<Vec<_>>(),
                switch / (1.0 + switch),
            )
        };
        let set = |mixture: &mut Self, log_odds, counting_experts| {
            let (prior, switch) = gate(log_odds);
            (mixture.gate, mixture.counting_experts) =
                (Gate::Posterior { prior, switch }, Some(counting_experts));
        };
        set(&mut self, START, fitted_without);
        let accounts: Vec<_> = held_out.iter().collect();
        let probabilities: Vec<_> = accounts
            .par_chunks(self.batch_rows())
            .flat_map_iter(|some| self.token_probabilities(some))
            .collect();
        let loss = |log_odds| {
            let (prior, switch) = gate(log_odds);
            let each: Vec<_> = probabilities
                .par_iter()
                .map(|token_probabilities| {
                    negative_log_likelihood(token_probabilities, &prior, switch)
                })
                .collect();
            each.iter().zip(&accounts).map(|(nats, (_, count))| nats * *count as f64).sum::<f64>()
        };
        let mut best = (START, loss(START));
        for step_size in STEP_SIZES {
            for (at, sign) in (0..START.len()).flat_map(|at| [(at, 1.0), (at, -1.0)]) {
                let mut log_odds = best.0;
                log_odds[at] += sign * step_size;
                best = Some((log_odds, loss(log_odds)))
                    .filter(|tried| tried.1 < best.1)
                    .unwrap_or(best);
            }
        }
        self.counting_experts = None;
        set(&mut self, best.0, fit_on_all());
        self
    }

    /// For each password, the probability that each expert gives each of its tokens in turn.
    fn token_probabilities(&self, passwords: &[(&str, u64)]) -> Vec<Vec<f32>> {
        let mut probabilities = vec![Vec::new(); passwords.len()];
        let mut unfinished: Vec<_> = (0..passwords.len()).map(|password| (password, 0)).collect();
        let mut batch = MixtureBatch::start(self);
        for depth in 0.. {
            let (outputs, mut steps) = (batch.outputs(), Vec::new());
            unfinished.retain_mut(|(password, row)| {
                let token = passwords[*password]
                    .0
                    .as_bytes()
                    .get(depth)
                    .map_or(END, |&next| alphabet::token(next));
                let each = (0..self.expert_count())
                    .map(|expert| outputs.at(expert, *row)[usize::from(token)]);
                probabilities[*password].extend(each);
                if token != END {
                    steps.push(Step { parent: std::mem::replace(row, steps.len()) as u32, token });
                }
                token != END
            });
            if steps.is_empty() {
                break;
            }
            batch = batch.advance(&steps);
        }
        probabilities
    }
}

/// One password's loss in nats, from what `token_probabilities` gave for it.
fn negative_log_likelihood(token_probabilities: &[f32], prior: &[f32], switch: f32) -> f64 {
    let mut weights = prior.to_vec();
    let token = |outputs: &[f32]| {
        weights.iter_mut().zip(outputs).for_each(|(weight, probability)| *weight *= probability);
        let probability: f32 = weights.iter().sum();
        gate::update(&mut weights, prior, switch);
        -f64::from(probability).ln()
    };
    token_probabilities.chunks(prior.len()).map(token).sum()
}
