//! A trained online model of any kind, and its file.

use std::sync::Arc;

use mope_core::file::{Error, ModelFile, Writer};
use mope_core::tweak::moves::MOVES;
use mope_nn::Device;
use serde::{Deserialize, Serialize};

use super::baselines::pass2path::{self, Units, Vocabulary};
use super::baselines::passbert;
use super::baselines::targuess::TarGuess;
use super::mixture::{Experts, Mixture};
use super::search::{Guesser, Search};
use super::{Architecture, Kind, Pairs, cursor};
use crate::cluster::Clusters;
use crate::train::{Run, read_weights, write_weights};

const NETWORK: &str = "network";

/// How a model was made. Nothing depends on it, so its recipe may change shape between releases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    /// The pairs that it learned from.
    pub pairs: u64,
    /// The seed.
    pub seed: u64,
    /// Every setting.
    pub recipe: serde_json::Value,
}

impl Origin {
    pub(super) fn new(run: &Run, pairs: &Pairs, recipe: &impl Serialize) -> Self {
        Self { pairs: pairs.total(), seed: run.seed, recipe: crate::train::record(recipe) }
    }
}

#[derive(Serialize, Deserialize)]
struct Settings {
    architecture: Architecture,
    beta: Option<f32>,
    origin: Origin,
}

pub(super) enum Body {
    Mixture(Box<Mixture>),
    Pass2path(Box<pass2path::Network>),
    Passbert(Box<passbert::Network>),
    Targuess(TarGuess),
}

/// A guesser of new passwords.
pub struct Model {
    pub(super) body: Body,
    /// How it was made.
    pub origin: Origin,
}

impl Guesser for Model {
    fn propose(&self, search: &mut Search) {
        match &self.body {
            Body::Mixture(mixture) => mixture.propose(search),
            Body::Pass2path(network) => network.propose(search),
            Body::Passbert(network) => network.propose(search),
            Body::Targuess(counts) => counts.propose(search),
        }
    }
}

/// The tensors of a mixture's base model, and then those of each expert.
fn member(index: usize) -> String {
    index.checked_sub(1).map_or(NETWORK.to_owned(), |cluster| format!("expert{cluster}"))
}

impl Model {
    /// What an error calls this kind of file.
    pub(crate) const WANTED: &str = "a model from `mope train online`";

    /// Its mixture, if it is one.
    pub fn mixture(&self) -> Option<&Mixture> {
        if let Body::Mixture(mixture) = &self.body { Some(mixture) } else { None }
    }

    /// Its network and sizes.
    pub fn architecture(&self) -> Architecture {
        match &self.body {
            Body::Mixture(mixture) => match mixture.experts {
                Experts::Heads(ref network, _) => Architecture::Cursor(network.sizes),
                Experts::Networks(ref all, beam) => {
                    Architecture::Edits { sizes: all[0].layers.sizes, beam }
                }
            },
            Body::Pass2path(network) => Architecture::Pass2path(network.layers.sizes),
            Body::Passbert(network) => Architecture::Passbert(network.layers.sizes),
            Body::Targuess(_) => Architecture::Targuess,
        }
    }

    /// The model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (architecture, beta) = (self.architecture(), self.mixture().map(Mixture::beta));
        let settings = Settings { architecture, beta, origin: self.origin.clone() };
        let mut writer = Writer::new(&architecture.kind().in_file(), &settings);
        let write_flat = |writer: &mut Writer, networks: &[pass2path::Network]| {
            networks[0].layers.vocabulary.write(writer);
            for (index, network) in networks.iter().enumerate() {
                write_weights(writer, &member(index), &network.layers.layout, &network.weights);
            }
        };
        match &self.body {
            Body::Mixture(mixture) => {
                mixture.clusters.write(&mut writer);
                match &mixture.experts {
                    Experts::Heads(network, heads) => {
                        write_weights(
                            &mut writer,
                            NETWORK,
                            &network.layers.layout,
                            &network.weights,
                        );
                        for (index, head) in heads.iter().enumerate().skip(1) {
                            writer.put(
                                &member(index),
                                &[network.sizes.dense + 1, MOVES],
                                &head.weights,
                            );
                        }
                    }
                    Experts::Networks(networks, _) => write_flat(&mut writer, networks),
                }
            }
            Body::Pass2path(network) => write_flat(&mut writer, std::slice::from_ref(network)),
            Body::Passbert(network) => {
                network.layers.write(&mut writer);
                write_weights(&mut writer, NETWORK, &network.layers.layout, &network.weights);
            }
            Body::Targuess(counts) => counts.write(&mut writer),
        }
        writer.finish()
    }

    /// Reads a model file, and puts its networks on a device.
    pub fn read(file: &ModelFile, device: &'static dyn Device) -> Result<Self, Error> {
        let kind = Kind::of(file).ok_or_else(|| file.wrong_kind(Self::WANTED))?;
        let Settings { architecture, beta, origin } = file.settings()?;
        if !architecture.is_valid() || architecture.kind() != kind {
            return Err(Error::malformed("architecture"));
        }
        let mixture = |read_experts: &dyn Fn(usize) -> Result<Experts, Error>| {
            let beta = beta.filter(|&beta| beta >= 1.0).ok_or_else(|| Error::malformed("gate"))?;
            let clusters = Clusters::read(file)?;
            let experts = read_experts(clusters.count())?;
            Ok(Body::Mixture(Box::new(Mixture { clusters, beta, experts })))
        };
        let read_flat = |sizes, units, experts: usize| {
            let layers = Arc::new(pass2path::Layers::new(sizes, Vocabulary::read(file, units)?));
            let network = |index| {
                let weights = read_weights(file, &member(index), &layers.layout)?;
                Ok(pass2path::Network::new(device, layers.clone(), weights))
            };
            (0..=experts).map(network).collect::<Result<Vec<_>, Error>>()
        };
        let body = match architecture {
            Architecture::Cursor(sizes) => mixture(&|experts| {
                let weights = read_weights(file, NETWORK, &cursor::Layers::new(sizes).layout)?;
                let network = cursor::Network::new(device, sizes, weights);
                let mut heads = vec![network.head(network.layers.head(&network.weights))];
                for index in 1..=experts {
                    heads.push(network.head(&file.get(&member(index), &[sizes.dense + 1, MOVES])?));
                }
                Ok(Experts::Heads(network.into(), heads))
            })?,
            Architecture::Edits { sizes, beam } => mixture(&|experts| {
                Ok(Experts::Networks(read_flat(sizes, Units::Characters, experts)?, beam))
            })?,
            Architecture::Pass2path(sizes) => {
                Body::Pass2path(read_flat(sizes, Units::KeyPresses, 0)?.remove(0).into())
            }
            Architecture::Passbert(sizes) => {
                let layers = passbert::Layers::read(file, sizes)?;
                let weights = read_weights(file, NETWORK, &layers.layout)?;
                Body::Passbert(passbert::Network::new(device, layers, weights).into())
            }
            Architecture::Targuess => Body::Targuess(TarGuess::read(file)?),
        };
        Ok(Self { body, origin })
    }
}
