//! Choosing the meter that a command rates with.

use std::path::Path;

use anyhow::Result;
use mope::Meter;
use mope_lab::model;

/// The meter in this file, or else the built-in one.
pub fn open(path: Option<&Path>) -> Result<Meter> {
    let Some(path) = path else { return Ok(Meter::builtin().clone()) };
    Ok(model::open(path, &mope_nn::Cpu)?.into_meter()?)
}
