//! Opens a model file of any kind. This is the only place that looks at a file's kind to choose a
//! loader; a caller then asks for the role that it needs.

mod meter;
mod scorer;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use mope::Meter;
use mope_core::file::{Error, ModelFile};
use mope_core::tweak::TweakModel;
use mope_nn::Device;

pub use self::meter::{MeterFile, meter};
pub use self::scorer::{Rating, Scorer};
use crate::error::{FileError, InFile};
use crate::offline::GuessCurve;
use crate::train::Silent;
use crate::{offline, online};

/// Monte Carlo draws from a meter's network. They only plan the passes of an enumeration.
const PLANNING_DRAWS: u32 = 10_000;

/// What a model file holds.
pub enum AnyModel {
    /// A strength meter.
    Meter(MeterFile),
    /// A meter's model of password changes.
    Tweaks(Box<TweakModel>),
    /// A model from `mope train offline`, or a bare student.
    Offline(Box<offline::Model>),
    /// A model from `mope train online`.
    Online(Box<online::Model>),
    /// Something that cannot be run, such as a checkpoint.
    Other,
}

/// What every model file says about itself.
pub struct Header {
    /// The kind, such as `meter` or `online-mope`.
    pub kind: String,
    /// The start of its checksum.
    pub id: String,
    /// The format version.
    pub format: u32,
    /// Its length in bytes.
    pub size: usize,
    /// The settings, whose shape depends on the kind.
    pub settings: serde_json::Value,
}

impl Header {
    fn read(file: &ModelFile) -> Result<Self, Error> {
        Ok(Self {
            kind: file.kind().to_owned(),
            id: file.id(),
            format: file.format(),
            size: file.size(),
            settings: file.settings()?,
        })
    }

    /// The header of a file's bytes.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(&ModelFile::parse(bytes)?)
    }
}

/// A model with its file's header.
pub struct Loaded {
    /// The header.
    pub header: Header,
    /// The model.
    pub model: AnyModel,
    /// For errors. It is empty unless the model came from [`open`].
    path: PathBuf,
}

/// Reads a model file, and puts its networks on a device.
pub fn open(path: &Path, device: &'static dyn Device) -> Result<Loaded, FileError> {
    let loaded = Loaded::from_bytes(&std::fs::read(path).in_file(path)?, device).in_file(path)?;
    Ok(Loaded { path: path.to_owned(), ..loaded })
}

/// The meter or offline model in a file, or else the built-in meter.
pub fn scorer(path: Option<&Path>, device: &'static dyn Device) -> Result<Scorer, FileError> {
    match path {
        Some(path) => open(path, device)?.into_scorer(),
        None => Ok(Scorer::Meter(Meter::builtin().clone())),
    }
}

/// The online model or tweak model in a file, or else the built-in tweak model.
pub fn online_guesser(path: Option<&Path>) -> Result<Box<dyn online::Guesser>, FileError> {
    match path {
        Some(path) => open(path, &mope_nn::Cpu)?.into_online_guesser(),
        None => {
            let bytes = mope::tweak::TweakModel::builtin_file().expect("the feature is on");
            Ok(Box::new(TweakModel::from_bytes(bytes).expect("the built-in tweak model opens")))
        }
    }
}

/// The tweak model in a file, for [`Meter::with_tweaks`].
pub fn tweaks(path: &Path) -> Result<mope::tweak::TweakModel, FileError> {
    mope::tweak::TweakModel::from_bytes(&std::fs::read(path).in_file(path)?).in_file(path)
}

impl Loaded {
    /// As [`open`], from a file's bytes.
    pub fn from_bytes(bytes: &[u8], device: &'static dyn Device) -> Result<Self, Error> {
        let file = &ModelFile::parse(bytes)?;
        let model = match file.kind() {
            mope_core::pack::KIND => AnyModel::Meter(MeterFile::read(file)?),
            TweakModel::KIND => AnyModel::Tweaks(TweakModel::read(file)?.into()),
            _ if offline::Kind::of(file).is_some() => {
                AnyModel::Offline(offline::Model::read(file, device)?.into())
            }
            _ if online::Kind::of(file).is_some() => {
                AnyModel::Online(online::Model::read(file, device)?.into())
            }
            _ => AnyModel::Other,
        };
        Ok(Self { header: Header::read(file)?, model, path: PathBuf::new() })
    }

    /// A meter, as if it had been saved and opened. That copies its packs.
    pub fn of_meter(meter: &Meter) -> Self {
        let loaded = Self::from_bytes(&meter.to_bytes(), &mope_nn::Cpu);
        let mut loaded = loaded.expect("a saved meter opens");
        loaded.header.id = meter.id().to_string();
        loaded
    }

    /// Whether it guesses a new password from an old one.
    pub fn is_online(&self) -> bool {
        matches!(self.model, AnyModel::Online(_) | AnyModel::Tweaks(_))
    }

    /// It as an offline model.
    pub fn into_offline(self) -> Result<Box<offline::Model>, FileError> {
        match self.model {
            AnyModel::Offline(model) => Ok(model),
            _ => Err(self.wrong_kind(offline::Model::WANTED)),
        }
    }

    /// It as an online model.
    pub fn into_online(self) -> Result<Box<online::Model>, FileError> {
        match self.model {
            AnyModel::Online(model) => Ok(model),
            _ => Err(self.wrong_kind(online::Model::WANTED)),
        }
    }

    /// A meter or an offline model, to rate passwords with.
    pub fn into_scorer(self) -> Result<Scorer, FileError> {
        match self.model {
            AnyModel::Meter(file) => Ok(Scorer::Meter(file.meter)),
            AnyModel::Offline(model) => Ok(Scorer::Offline(model, self.header.id)),
            _ => Err(self.wrong_kind(offline::Model::WANTED)),
        }
    }

    /// What [`enumerate`](offline::search::enumerate) needs. For a meter this is its last network.
    pub fn guesser(&self) -> Result<(&dyn offline::Guesser, Cow<'_, GuessCurve>), FileError> {
        let network = match &self.model {
            AnyModel::Offline(model) => return Ok((model.guesser(), Cow::Borrowed(&model.curve))),
            AnyModel::Meter(file) => file.packs.iter().rev().find_map(|pack| pack.network.as_ref()),
            _ => None,
        };
        let network = network
            .ok_or_else(|| self.wrong_kind("an offline model, or a meter with a network"))?;
        Ok((network, Cow::Owned(GuessCurve::estimate(network, PLANNING_DRAWS, 0, &Silent))))
    }

    /// An online model or a tweak model, to guess new passwords with.
    pub fn into_online_guesser(self) -> Result<Box<dyn online::Guesser>, FileError> {
        match self.model {
            AnyModel::Tweaks(tweaks) => Ok(tweaks),
            _ => Ok(self.into_online()?),
        }
    }

    fn wrong_kind(&self, wanted: &'static str) -> FileError {
        FileError::new(&self.path, Error::WrongKind { found: self.header.kind.clone(), wanted })
    }
}
