//! Choosing the meter, or the offline model, that a command rates with.

use std::path::Path;

use anyhow::Result;
use mope::Meter;
use mope_lab::model::Model;
use mope_nn::Device;

/// The meter in this file, or else the built-in one.
pub fn open(path: Option<&Path>) -> Result<Meter> {
    path.map_or_else(
        || Ok(Meter::builtin().clone()),
        |path| crate::model::open(path, Meter::from_file),
    )
}

/// What `--model` can name.
pub enum Scorer {
    Meter(Meter),
    /// With its id.
    Model(Box<Model>, String),
}

impl Scorer {
    /// The meter or offline model in this file, or else the built-in meter.
    pub fn open(path: Option<&Path>, device: &'static dyn Device) -> Result<Self> {
        let Some(path) = path else { return open(None).map(Self::Meter) };
        crate::model::open(path, |file| match file.kind() {
            Meter::KIND => Meter::from_file(file).map(Self::Meter),
            _ => Ok(Self::Model(Model::read(file, device)?.into(), file.id())),
        })
    }
}
