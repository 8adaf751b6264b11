//! Adds the counting experts, with the weights under which held-out accounts are likeliest.

use mope_core::alphabet::{self, END};
use rayon::prelude::*;

use super::batch::MixtureBatch;
use super::{CountingExperts, Gate, Mixture, gate};
use crate::offline::corpus::Corpus;
use crate::offline::guesser::{Guesser, Step};

/// The log-odds of each counter against the networks, then of switching.
type Odds = [f32; 4];

/// Where the search starts, and where it stays if nothing is held out.
const START: Odds = [-1.5, -1.5, -2.0, -3.5];
/// The search's strides. Their sum bounds how far a handful of accounts can move it.
const STRIDES: [f32; 6] = [1.0, 1.0, 0.5, 0.5, 0.25, 0.125];

impl Mixture {
    /// The mixture under the posterior gate with counters added. `without` must not have seen the
    /// `held_out` accounts, and sets the weights; `whole`, fitted on everything, takes its place.
    #[must_use]
    pub fn with_counting_experts(
        mut self,
        without: CountingExperts,
        held_out: &Corpus,
        whole: impl FnOnce() -> CountingExperts,
    ) -> Self {
        let networks = gate::flattened(&self.clusters);
        let gate = |odds: Odds| {
            let [table, markov, pcfg, switch] = odds.map(f32::exp);
            let weights = networks.iter().copied().chain([table, markov, pcfg]);
            (
                weights.map(|weight| weight / (1.0 + table + markov + pcfg)).collect::<Vec<_>>(),
                switch / (1.0 + switch),
            )
        };
        let set = |mixture: &mut Self, odds, counting_experts| {
            let (prior, switch) = gate(odds);
            (mixture.gate, mixture.counting_experts) =
                (Gate::Posterior { prior, switch }, Some(counting_experts));
        };
        set(&mut self, START, without);
        let accounts: Vec<_> = held_out.iter().collect();
        let records: Vec<_> = accounts
            .par_chunks(self.batch_rows())
            .flat_map_iter(|some| self.record(some))
            .collect();
        let loss = |odds| {
            let (prior, switch) = gate(odds);
            let each: Vec<_> = records
                .par_iter()
                .map(|record| negative_log_likelihood(record, &prior, switch))
                .collect();
            each.iter().zip(&accounts).map(|(nats, (_, count))| nats * *count as f64).sum::<f64>()
        };
        let mut best = (START, loss(START));
        for stride in STRIDES {
            for (at, sign) in (0..START.len()).flat_map(|at| [(at, 1.0), (at, -1.0)]) {
                let mut odds = best.0;
                odds[at] += sign * stride;
                best = Some((odds, loss(odds))).filter(|tried| tried.1 < best.1).unwrap_or(best);
            }
        }
        self.counting_experts = None;
        set(&mut self, best.0, whole());
        self
    }

    /// For each password, the probability that each expert gives each of its tokens in turn.
    fn record(&self, passwords: &[(&str, u64)]) -> Vec<Vec<f32>> {
        let mut records = vec![Vec::new(); passwords.len()];
        let mut reading: Vec<_> = (0..passwords.len()).map(|password| (password, 0)).collect();
        let mut batch = MixtureBatch::start(self);
        for depth in 0.. {
            let (outputs, mut steps) = (batch.outputs(), Vec::new());
            reading.retain_mut(|(password, row)| {
                let token = passwords[*password]
                    .0
                    .as_bytes()
                    .get(depth)
                    .map_or(END, |&next| alphabet::token(next));
                let each = (0..self.expert_count())
                    .map(|expert| outputs.at(expert, *row)[usize::from(token)]);
                records[*password].extend(each);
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
        records
    }
}

/// One password's surprise in nats, from its record.
fn negative_log_likelihood(record: &[f32], prior: &[f32], switch: f32) -> f64 {
    let mut weights = prior.to_vec();
    let token = |outputs: &[f32]| {
        weights.iter_mut().zip(outputs).for_each(|(weight, probability)| *weight *= probability);
        let probability: f32 = weights.iter().sum();
        gate::update(&mut weights, prior, switch);
        -f64::from(probability).ln()
    };
    record.chunks(prior.len()).map(token).sum()
}
