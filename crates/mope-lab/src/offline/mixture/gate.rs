//! How much each expert counts at a prefix.

use serde::{Deserialize, Serialize};

use crate::cluster::Clusters;

/// Keeps an unlikely expert from underflowing to zero, which would drop it for good.
const MIN_WEIGHT: f32 = 1e-12;

/// A rule that gives the experts weights which sum to one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "rule", rename_all = "snake_case")]
pub enum Gate {
    /// The paper's: by the distance from the prefix's features to each cluster's centre.
    Distance {
        /// Weights below `1 / (k · beta)` are cut to zero.
        beta: f32,
    },
    /// By the probability that each expert gave the prefix: the mixture of the paper's Appendix A.
    Posterior {
        /// The weights at the empty prefix.
        prior: Vec<f32>,
        /// The share that returns to the prior after each character (Herbster and Warmuth, 1998),
        /// so that one expert can explain a password's stem and another its ending.
        switch: f32,
    },
}

impl Gate {
    /// The posterior gate with each cluster's prior in proportion to the root of its share, which
    /// helps rare structures where the training data is skewed.
    pub fn posterior(clusters: &Clusters) -> Self {
        Self::Posterior { prior: sqrt_prior(clusters), switch: 0.0 }
    }

    pub(super) fn fits(&self, clusters: usize, experts: usize) -> bool {
        match self {
            Self::Distance { beta } => *beta >= 1.0 && experts == clusters,
            Self::Posterior { prior, switch } => {
                prior.len() == experts
                    && prior.iter().chain([switch]).all(|share| (0.0..=1.0).contains(share))
            }
        }
    }
}

/// The roots of the clusters' shares, scaled to sum to one.
pub(super) fn sqrt_prior(clusters: &Clusters) -> Vec<f32> {
    let total: f64 = clusters.shares().iter().map(|share| share.sqrt()).sum();
    clusters.shares().iter().map(|share| (share.sqrt() / total) as f32).collect()
}

/// The fixed-share update (Herbster and Warmuth, 1998). `joint` holds each expert's weight times
/// the probability that it gave the last character, and receives its new weight. An expert that
/// gave the prefix no probability stays at zero, since it has no distribution from there on.
#[inline(always)]
pub(super) fn update(joint: &mut [f32], prior: &[f32], switch: f32) {
    let (mut total, mut active_prior) = (f32::MIN_POSITIVE, f32::MIN_POSITIVE);
    for (&joint, &prior) in joint.iter().zip(prior) {
        total += joint;
        active_prior += if joint > 0.0 { prior } else { 0.0 };
    }
    let (keep, reset) = ((1.0 - switch) / total, switch / active_prior);
    for (joint, prior) in joint.iter_mut().zip(prior) {
        *joint = if *joint > 0.0 { (keep * *joint + reset * prior).max(MIN_WEIGHT) } else { 0.0 };
    }
}
