//! A trained offline model of any kind, and its file.

use mope_core::file::{Error, ModelFile, Writer};
use mope_nn::Device;
use serde::{Deserialize, Serialize};

use super::Kind;
use crate::offline::baselines::{Markov, Pcfg};
use crate::offline::guesser::Guesser;
use crate::offline::mixture::{Mixture, MixtureSettings};
use crate::offline::network::{Network, Sizes};
use crate::offline::search::{self, GuessCurve, LENGTH_LIMIT};

/// The part of a model that gives probabilities.
pub enum Body {
    /// One network.
    Network(Box<Network>),
    /// A mixture.
    Mixture(Box<Mixture>),
    /// A Markov model.
    Markov(Box<Markov>),
    /// A grammar.
    Pcfg(Box<Pcfg>),
}

impl Body {
    /// The model as a [`Guesser`].
    pub fn guesser(&self) -> &dyn Guesser {
        match self {
            Self::Network(network) => &**network,
            Self::Mixture(mixture) => &**mixture,
            Self::Markov(markov) => &**markov,
            Self::Pcfg(pcfg) => &**pcfg,
        }
    }

    /// How close two of its log-probabilities must be to count as equal.
    pub(super) fn tie(&self) -> f64 {
        match self {
            Self::Markov(_) | Self::Pcfg(_) => search::EXACT_TIE,
            Self::Network(_) | Self::Mixture(_) => search::TIE,
        }
    }
}

/// How a model was made. Nothing depends on it, so its recipe may change shape between releases.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    /// The accounts that it learned from.
    pub accounts: u64,
    /// The distinct passwords among them.
    pub distinct: usize,
    /// The seed.
    pub seed: u64,
    /// Every setting.
    pub recipe: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
struct Settings {
    max_length: usize,
    sizes: Option<Sizes>,
    mixture: Option<MixtureSettings>,
    origin: Origin,
}

/// What a model says about a password that it can guess.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The natural logarithm of its probability.
    pub log_probability: f64,
    /// The base-ten logarithm of its Monte Carlo guess number.
    pub guesses_log10: f64,
}

/// A guesser with its guess numbers.
pub struct Model {
    /// Which kind it is.
    pub kind: Kind,
    /// What gives the probabilities.
    pub body: Body,
    /// What turns them into guess numbers.
    pub curve: GuessCurve,
    /// How it was made.
    pub origin: Origin,
}

impl Model {
    /// What an error calls this kind of file.
    pub(crate) const WANTED: &str = "a model from `mope train offline`";

    /// The model as a [`Guesser`].
    pub fn guesser(&self) -> &dyn Guesser {
        self.body.guesser()
    }

    /// Its one network, or a mixture's base model.
    pub fn network(&self) -> Option<&Network> {
        match &self.body {
            Body::Network(network) => Some(network),
            Body::Mixture(mixture) => Some(mixture.base()),
            Body::Markov(_) | Body::Pcfg(_) => None,
        }
    }

    /// Its mixture, if it is one.
    pub fn mixture(&self) -> Option<&Mixture> {
        match &self.body {
            Body::Mixture(mixture) => Some(mixture),
            _ => None,
        }
    }

    /// Scores passwords on every thread; `None` where the model can never guess one. Larger batches
    /// share more prefixes, and so are faster.
    pub fn score(&self, passwords: &[&str]) -> Vec<Option<Score>> {
        let score = |log_probability: f64| Score {
            log_probability,
            guesses_log10: self.curve.guesses_log10(log_probability),
        };
        let all = search::log_probabilities(self.guesser(), passwords);
        all.into_iter()
            .map(|log_probability| log_probability.is_finite().then(|| score(log_probability)))
            .collect()
    }

    /// The model's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let settings = Settings {
            max_length: self.guesser().max_length(),
            sizes: self.network().map(Network::sizes),
            mixture: self.mixture().map(Mixture::settings),
            origin: self.origin.clone(),
        };
        let mut writer = Writer::new(self.kind.name(), &settings);
        match &self.body {
            Body::Network(network) => network.write(&mut writer, "network"),
            Body::Mixture(mixture) => mixture.write(&mut writer),
            Body::Markov(markov) => markov.write(&mut writer, "markov"),
            Body::Pcfg(pcfg) => pcfg.write(&mut writer, "pcfg"),
        }
        self.curve.write(&mut writer);
        writer.finish()
    }

    /// Opens a model file's bytes, on the CPU.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(&ModelFile::parse(bytes)?, &mope_nn::Cpu)
    }

    /// Reads a model file, and puts its networks on a device.
    pub fn read(file: &ModelFile, device: &'static dyn Device) -> Result<Self, Error> {
        let kind = Kind::of(file).ok_or_else(|| file.wrong_kind(Self::WANTED))?;
        let Settings { max_length, sizes, mixture, origin } = file.settings()?;
        let body = match (kind, sizes, mixture) {
            (Kind::Mope, Some(sizes), Some(settings)) => {
                Body::Mixture(Mixture::read(file, settings, device, sizes, max_length)?.into())
            }
            (Kind::Fla | Kind::Student, Some(sizes), None) => {
                Body::Network(Network::read(file, "network", device, sizes, max_length)?.into())
            }
            (Kind::Markov3 | Kind::Markov4, None, None) => {
                Body::Markov(Markov::read(file, "markov")?.into())
            }
            (Kind::Pcfg, None, None) => Body::Pcfg(Pcfg::read(file, "pcfg")?.into()),
            _ => return Err(Error::malformed("settings")),
        };
        if !(1..=LENGTH_LIMIT).contains(&body.guesser().max_length()) {
            return Err(Error::malformed("length limit"));
        }
        let curve = GuessCurve::read(file)?.with_tie(body.tie());
        Ok(Self { kind, body, curve, origin })
    }
}
