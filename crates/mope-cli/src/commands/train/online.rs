//! `mope train online`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mope_lab::online::{self, Kind, Recipe};

use crate::input::ListArgs;
use crate::output;
use crate::training::{Preset, TrainingArgs, refuse};

/// Train a model of how people change a password
#[derive(clap::Args)]
pub struct Args {
    /// Files of old<TAB>new, with no other column
    #[arg(required = true, value_name = "PAIRS")]
    pairs: Vec<PathBuf>,
    /// The kind of model: the mixture, or a baseline
    #[arg(long, default_value = "mope", value_parser = kinds())]
    kind: Kind,
    #[command(flatten)]
    training: TrainingArgs,
    #[command(flatten)]
    list: ListArgs,
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.map(Kind::name))
        .try_map(|name| Kind::named(&name).ok_or("no such kind"))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (kind, training) = (args.kind.name(), &args.training);
    if !args.kind.has_network() {
        training.refuse_network_options(&format!("--kind {kind}, which has no network"))?;
        let seed = ("--seed", training.seed.is_some() && training.sample.is_none());
        refuse(&format!("--kind {kind} unless there is a --sample to draw"), &[seed])?;
    }
    let device = match args.kind.has_network() {
        true => training.start(output::Kind::OnlineModel, &args.pairs)?,
        false => training.start_on_cpu(output::Kind::OnlineModel, &args.pairs)?,
    };
    let pairs = args.training.pairs(&args.list, &args.pairs)?;
    let recipe = match args.training.preset {
        Some(Preset::Paper) => Recipe::paper(args.kind),
        None => Recipe::best(args.kind, pairs.total()),
    };
    let recipe = recipe.with_epochs(args.training.epochs);
    args.training
        .run(device, &recipe, &pairs, |run| Ok(online::train(run, &recipe, &pairs)?.to_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
