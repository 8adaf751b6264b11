//! `mope experiments`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use mope_experiments::{Cache, Data, Experiment, Part, Scale};

use crate::compute;
use crate::input::ListArgs;
use crate::output::OutputArgs;
use crate::progress::Bar;

/// Rerun the paper's experiments, and compare its recipe with ours
///
/// Each part writes its tables to FOLDER/PART.md and its figures beside them. Models and scores
/// stay in FOLDER and are reused, so a stopped run goes on where it was.
#[derive(clap::Args)]
pub struct Args {
    /// The folder of lists, laid out as docs/experiments.md says
    data: PathBuf,
    /// Where the models, scores, tables and figures go
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    replace: OutputArgs,
    /// The parts to run [default: all]
    #[arg(long, value_delimiter = ',', value_name = "PARTS", value_parser = parts())]
    only: Vec<Part>,
    /// The headline comparison uses seeds 1 to N; every other part uses seed 1
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=100))]
    seeds: u64,
    /// Leave out the default recipe
    #[arg(long)]
    paper_only: bool,
    /// Use tiny models and samples, to try the command in seconds; the results mean nothing
    #[arg(long)]
    tiny: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn parts() -> impl TypedValueParser<Value = Part> {
    PossibleValuesParser::new(
        Part::ALL.map(|part| PossibleValue::new(part.name).help(part.summary)),
    )
    .try_map(|name| Part::named(&name).ok_or("no such part"))
}

pub fn run(args: Args) -> Result<ExitCode> {
    ensure!(
        args.replace.force || !Cache::is_foreign(&args.output),
        "{}: the results could replace files in this folder; choose an empty one, or pass --force",
        args.output.display()
    );
    compute::start_threads(args.threads)?;
    let progress = Bar::default();
    let experiment = Experiment {
        data: Data::open(&args.data, ListArgs::default().input())?,
        cache: Cache::open(&args.output)?,
        scale: if args.tiny { Scale::TINY } else { Scale::FULL },
        seeds: args.seeds,
        paper_only: args.paper_only,
        progress: &progress,
    };
    for part in if args.only.is_empty() { &Part::ALL[..] } else { &args.only } {
        let text = part.run(&experiment)?;
        progress.finish();
        writeln!(std::io::stdout(), "{text}")?;
    }
    Ok(ExitCode::SUCCESS)
}
