//! The offline mixture of experts (the paper's section III-C1).

mod batch;
mod counting;
mod gate;
#[cfg(test)]
mod tests;
mod tuning;

use mope_core::alphabet::TOKENS;
use mope_core::file::{Error, ModelFile, Writer};
use mope_nn::Device;
use serde::{Deserialize, Serialize};

use self::batch::MixtureBatch;
pub use self::counting::{CountingExperts, CountingSettings};
pub use self::gate::Gate;
use crate::cluster::Clusters;
use crate::offline::guesser::{Guesser, Prefixes};
use crate::offline::network::{FrozenNetwork, Network, Sizes};

/// A GPU runs all the experts in one batched product, so a batch of prefixes has about this many LSTM
/// states among them. A search holds a batch for each depth and thread.
const MAX_STATES: usize = 8192;
const MIN_BATCH_ROWS: usize = 128;

/// One expert for each cluster.
enum Experts {
    /// Networks of their own.
    Whole(Vec<Network>),
    /// Output layers over the base model's other layers, and all of them side by side on the
    /// device.
    Heads(Vec<Vec<f32>>, FrozenNetwork),
}

impl Experts {
    fn heads(base: &Network, heads: Vec<Vec<f32>>) -> Self {
        let weights = base
            .inference_weights()
            .with_heads(&heads.iter().map(Vec::as_slice).collect::<Vec<_>>());
        Self::Heads(heads, FrozenNetwork::new(base.frozen().device(), &weights, base.max_length()))
    }
}

/// What a model file says about a mixture besides its tensors.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MixtureSettings {
    /// Whether the experts share all but their output layers.
    pub shared_lstm: bool,
    /// Whether a frequency table, a Markov model and a PCFG are further experts.
    #[serde(rename = "counters")]
    pub counting_experts: bool,
    /// How the experts are weighed.
    pub gate: Gate,
}

/// A base model, its experts, and the gate that weighs them at each prefix.
pub struct Mixture {
    base: Network,
    clusters: Clusters,
    experts: Experts,
    counting_experts: Option<CountingExperts>,
    gate: Gate,
}

impl Mixture {
    /// Mixes one tuned copy of `base` for each cluster. With `shared_lstm`, only the copies' output
    /// layers are kept.
    pub fn new(
        base: Network,
        clusters: Clusters,
        tuned: Vec<Network>,
        shared_lstm: bool,
        gate: Gate,
    ) -> Self {
        let experts = match shared_lstm {
            true => {
                Experts::heads(&base, tuned.iter().map(|expert| expert.head().to_vec()).collect())
            }
            false => Experts::Whole(tuned),
        };
        Self { base, clusters, experts, counting_experts: None, gate }
    }

    /// The same experts under another gate, which must have a weight for each.
    #[must_use]
    pub fn with_gate(self, gate: Gate) -> Self {
        assert!(gate.fits(self.clusters.count(), self.expert_count()));
        Self { gate, ..self }
    }

    /// The network before any expert was tuned.
    pub fn base(&self) -> &Network {
        &self.base
    }

    /// The clusters.
    pub fn clusters(&self) -> &Clusters {
        &self.clusters
    }

    /// A cluster's expert as a network of its own.
    pub fn expert(&self, cluster: usize) -> Network {
        match &self.experts {
            Experts::Whole(networks) => networks[cluster].clone(),
            Experts::Heads(heads, _) => self.base.with_head(&heads[cluster]),
        }
    }

    /// The number of experts, the counting ones included.
    pub fn expert_count(&self) -> usize {
        self.clusters.count() + self.counting_experts().count()
    }

    fn counting_experts(&self) -> impl Iterator<Item = &dyn Guesser> {
        self.counting_experts.iter().flat_map(CountingExperts::each)
    }

    /// What [`read`](Self::read) needs besides the tensors.
    pub fn settings(&self) -> MixtureSettings {
        MixtureSettings {
            shared_lstm: matches!(self.experts, Experts::Heads(..)),
            counting_experts: self.counting_experts.is_some(),
            gate: self.gate.clone(),
        }
    }

    /// Adds the tensors to a file.
    pub fn write(&self, writer: &mut Writer) {
        self.base.write(writer, "network");
        self.clusters.write(writer);
        match &self.experts {
            Experts::Whole(networks) => {
                for (cluster, network) in networks.iter().enumerate() {
                    network.write(writer, &format!("expert{cluster}"));
                }
            }
            Experts::Heads(heads, _) => {
                writer.put(
                    "heads",
                    &[heads.len(), self.base.sizes().dense + 1, TOKENS],
                    &heads.concat(),
                );
            }
        }
        if let Some(counting_experts) = &self.counting_experts {
            counting_experts.write(writer);
        }
    }

    /// Reads what [`write`](Self::write) added.
    pub fn read(
        file: &ModelFile,
        settings: MixtureSettings,
        device: &'static dyn Device,
        sizes: Sizes,
        max_length: usize,
    ) -> Result<Self, Error> {
        let network = |prefix: &str| Network::read(file, prefix, device, sizes, max_length);
        let (base, clusters) = (network("network")?, Clusters::read(file)?);
        let experts = if settings.shared_lstm {
            let heads = file.get("heads", &[clusters.count(), sizes.dense + 1, TOKENS])?;
            Experts::heads(&base, heads.chunks(base.head().len()).map(<[f32]>::to_vec).collect())
        } else {
            let each = (0..clusters.count()).map(|cluster| network(&format!("expert{cluster}")));
            Experts::Whole(each.collect::<Result<_, _>>()?)
        };
        let counting_experts =
            settings.counting_experts.then(|| CountingExperts::read(file)).transpose()?;
        let mixture = Self { base, clusters, experts, counting_experts, gate: settings.gate };
        match mixture.gate.fits(mixture.clusters.count(), mixture.expert_count()) {
            true => Ok(mixture),
            false => Err(Error::malformed("gate")),
        }
    }
}

impl Guesser for Mixture {
    fn max_length(&self) -> usize {
        self.base.max_length()
    }

    fn batch_rows(&self) -> usize {
        // A prefix takes a distribution, and perhaps a state, for each expert.
        let networks = match &self.experts {
            Experts::Whole(networks) => networks.len(),
            Experts::Heads(..) => 1,
        };
        (self.base.batch_rows() / 2).min((MAX_STATES / networks.max(1)).max(MIN_BATCH_ROWS))
    }

    fn root(&self) -> Box<dyn Prefixes<'_> + '_> {
        Box::new(MixtureBatch::start(self))
    }
}
