//! `mope train offline`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mope_lab::offline::search::LENGTH_LIMIT;
use mope_lab::offline::{self, DEFAULT_DRAWS, Gating, Kind, Recipe};
use mope_report::text::count;

use crate::input::ListArgs;
use crate::output;
use crate::training::{Preset, TrainingArgs, describe, read_lists, refuse};

#[derive(Clone, Copy, clap::ValueEnum)]
enum GateChoice {
    /// The paper's: by the distance to each cluster's centre
    Distance,
    /// By the probability that each expert gave the prefix
    Posterior,
    /// The same, with a frequency table, a Markov model and a PCFG as further experts
    Counting,
}

/// Train a guesser on lists of passwords
#[derive(clap::Args)]
pub struct Args {
    /// Lists of passwords, plain or with counts
    #[arg(required = true, value_name = "LIST")]
    lists: Vec<PathBuf>,
    /// The kind of model: the mixture, one LSTM, or a baseline that counts
    #[arg(long, default_value = "mope", value_parser = kinds())]
    kind: Kind,
    #[command(flatten)]
    training: TrainingArgs,
    /// The mixture's gate [default: counting, or distance with --preset paper]
    #[arg(long, value_enum)]
    gate: Option<GateChoice>,
    /// The longest password to learn and to guess
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u8).range(1..=LENGTH_LIMIT as i64))]
    max_length: u8,
    /// Monte Carlo samples for the guess numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_DRAWS, value_parser = crate::training::draws())]
    draws: u32,
    #[command(flatten)]
    list: ListArgs,
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::TRAINED.map(Kind::name))
        .try_map(|name| Kind::named(&name).ok_or("no such kind"))
}

impl Args {
    fn refuse_ignored_options(&self) -> Result<()> {
        let kind = self.kind;
        if !kind.has_network() {
            self.training
                .refuse_network_options(&format!("--kind {kind}, which has no network"))?;
        }
        let gate = ("--gate", self.gate.is_some() && kind != Kind::Mope);
        refuse(&format!("--kind {kind}, which is no mixture"), &[gate])
    }

    fn recipe(&self, distinct: usize) -> Recipe {
        let mut recipe = match self.training.preset {
            Some(Preset::Paper) => Recipe::paper(),
            None => Recipe::best(distinct),
        };
        recipe.pretraining.epochs = self.training.epochs.unwrap_or(recipe.pretraining.epochs);
        recipe.gating = match self.gate {
            Some(GateChoice::Distance) => Recipe::paper().gating,
            Some(GateChoice::Posterior) => Gating::Posterior,
            Some(GateChoice::Counting) => Recipe::best(distinct).gating,
            None => recipe.gating,
        };
        Recipe { max_length: self.max_length.into(), draws: self.draws, ..recipe }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.refuse_ignored_options()?;
    let device = match args.kind.has_network() {
        true => args.training.start(output::Kind::OfflineModel, &args.lists)?,
        false => args.training.start_on_cpu(output::Kind::OfflineModel, &args.lists)?,
    };
    let max_length = args.max_length.into();
    let (whole, left_out) = read_lists(&args.list, &args.lists, max_length)?;
    let (corpus, rest) = args.training.draw(&whole, &left_out, args.training.sample, max_length)?;
    drop(whole);
    eprintln!("Training on {}; {left_out}", describe(&corpus));

    let (recipe, mut holdout) = (args.recipe(corpus.len()), None);
    args.training.run(device, &recipe, (&corpus, args.kind), |run| {
        let model = offline::train(run, args.kind, &recipe, &corpus)?;
        holdout = offline::holdout_bits(&model, &rest, run.seed);
        Ok(model.to_bytes())
    })?;
    if let Some((bits, accounts)) = holdout {
        eprintln!(
            "The base model takes {bits:.2} bits a password on {} accounts outside the sample",
            count(accounts)
        );
    }
    Ok(ExitCode::SUCCESS)
}
