//! `--packs`, `--pack` and `--model`, which choose the meter that a command rates with.

use std::path::PathBuf;

use anyhow::Result;
use mope::Meter;
use mope_lab::model::{self, Scorer};

const HEADING: &str = "The meter";

/// Flatten it into a command's arguments.
#[derive(clap::Args)]
pub struct MeterArgs {
    /// The built-in packs: all, core as in a browser, or names that `mope packs` lists, such as
    /// en,de; core is always among them [default: all]
    #[arg(long, help_heading = HEADING, value_name = "NAME,...", value_parser = Meter::named)]
    packs: Option<Meter>,
    /// Add a pack: a file from mope distill or mope packs, or a word list with the likeliest first;
    /// repeatable
    #[arg(long, help_heading = HEADING, value_name = "FILE")]
    pack: Vec<PathBuf>,
    /// A saved meter, which stands alone, or one from mope distill, which adds to the built-in
    /// packs; check and score also take an offline model, for its own guess numbers
    #[arg(long, help_heading = HEADING, value_name = "M")]
    model: Option<PathBuf>,
}

impl MeterArgs {
    /// The files that are named.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.pack.iter().chain(&self.model)
    }

    pub fn meter(&self) -> Result<Meter> {
        Ok(model::meter(self.packs.as_ref(), self.model.as_deref(), &self.pack)?)
    }

    /// The meter, or the offline model that `--model` names.
    pub fn scorer(&self) -> Result<Scorer> {
        let plain = self.packs.is_none() && self.pack.is_empty();
        match &self.model {
            Some(path) if plain => Ok(model::open(path, &mope_nn::Cpu)?.into_scorer()?),
            _ => self.meter().map(Scorer::Meter),
        }
    }
}
