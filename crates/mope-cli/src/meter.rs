//! Choosing the meter that a command rates with.

use std::path::Path;

use anyhow::{Context, Result};
use mope::Meter;

use crate::input::name;

/// The meter in this file, or else the built-in one.
pub fn open(path: Option<&Path>) -> Result<Meter> {
    let Some(path) = path else { return Ok(Meter::builtin().clone()) };
    let bytes = std::fs::read(path).with_context(|| name(path))?;
    Meter::from_bytes(&bytes).with_context(|| name(path))
}
