//! `mope generate`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use mope_lab::curve::Curve;
use mope_lab::guesser::Guesser;
use mope_lab::training::Silent;
use mope_lab::walk::{Wanted, enumerate};

use crate::compute::ComputeArgs;
use crate::meter::Scorer;

/// Monte Carlo draws from a meter's network. They only plan the passes.
const PLANNING_DRAWS: u32 = 10_000;

/// List a model's likeliest passwords, in order, for example as a blocklist
#[derive(clap::Args)]
pub struct Args {
    /// How many to list
    #[arg(long, value_name = "N")]
    count: u64,
    /// List only passwords of at least this many characters
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_length: usize,
    /// An offline model, or a meter for its network [default: the built-in meter]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    compute: ComputeArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let device = args.compute.start()?;
    let scorer = Scorer::open(args.model.as_deref(), device)?;
    let (guesser, curve): (&dyn Guesser, _) = match &scorer {
        Scorer::Model(model, _) => (model.guesser(), &model.curve),
        Scorer::Meter(meter) => {
            let network = &meter.model().network;
            (network, &Curve::estimate(network, PLANNING_DRAWS, 0, &Silent))
        }
    };
    let longest = guesser.max_length();
    ensure!(
        args.min_length <= longest,
        "the model guesses nothing longer than {longest} characters; lower --min-length"
    );

    let (mut out, mut listed) = (BufWriter::new(io::stdout().lock()), 0);
    let wanted = Wanted { count: args.count, min_length: args.min_length };
    enumerate(guesser, curve, wanted, |band| -> Result<()> {
        device.status()?;
        for password in band {
            writeln!(out, "{}", password.text())?;
        }
        listed += band.len() as u64;
        Ok(out.flush()?)
    })?;
    if listed < args.count {
        eprintln!("mope: the model has only {listed} such passwords");
    }
    Ok(ExitCode::SUCCESS)
}
