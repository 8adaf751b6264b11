//! Experts for clusters of old passwords, under the centre-distance gate (Algorithm 3).

use super::baselines::pass2path;
use super::cursor;
use super::search::{BEAM_GUESSES, BEAM_PER_GUESS, Guesser, Search};
use crate::cluster::{Clusters, Structure};

/// The base model, and then an expert for each cluster.
pub(super) enum Experts {
    /// Output layers over one cursor network.
    Heads(Box<cursor::Network>, Vec<cursor::Head>),
    /// Whole networks, each searched with a beam of this width.
    Networks(Vec<pass2path::Network>, usize),
}

/// The online mixture of experts.
pub struct Mixture {
    pub(super) clusters: Clusters,
    pub(super) beta: f32,
    pub(super) experts: Experts,
}

impl Mixture {
    /// The clusters of old passwords, each of which has an expert.
    pub fn clusters(&self) -> &Clusters {
        &self.clusters
    }

    /// The gate's β.
    pub fn beta(&self) -> f32 {
        self.beta
    }

    /// One cluster's expert on its own, or for `None` the base model.
    pub fn single_expert(&self, cluster: Option<usize>) -> impl Guesser + '_ {
        SingleExpert(&self.experts, cluster.map_or(0, |cluster| cluster + 1))
    }

    /// The experts that the gate keeps for a password, with their weights.
    pub(super) fn gate(&self, old: &[u8]) -> Vec<(usize, f32)> {
        let mut weights = vec![0.0; self.clusters.count()];
        self.clusters.gate(&[Structure::of(old)], self.beta, &mut weights);
        (1..).zip(weights).filter(|&(_, weight)| weight > 0.0).collect()
    }
}

impl Experts {
    fn propose(&self, weighted: &[(usize, f32)], search: &mut Search) {
        match self {
            Self::Heads(network, heads) => {
                network.propose(weighted.iter().map(|&(at, weight)| (&heads[at], weight)), search);
            }
            Self::Networks(networks, beam) => {
                // `beam` is for the paper's budget, and grows in proportion beyond it.
                let width = beam.saturating_mul(search.width) / (BEAM_PER_GUESS * BEAM_GUESSES);
                for &(at, weight) in weighted {
                    // The beam alone bounds this search, as in the paper.
                    let mut own = Search::new(search.old, 0.0, width);
                    networks[at].propose(&mut own);
                    for (text, probability) in own.found {
                        search.add(text, f64::from(weight) * probability);
                    }
                }
            }
        }
    }
}

impl Guesser for Mixture {
    fn propose(&self, search: &mut Search) {
        self.experts.propose(&self.gate(search.old), search);
    }
}

struct SingleExpert<'a>(&'a Experts, usize);

impl Guesser for SingleExpert<'_> {
    fn propose(&self, search: &mut Search) {
        self.0.propose(&[(self.1, 1.0)], search);
    }
}
