//! `mope generate`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use mope_lab::model::{self, Loaded};
use mope_lab::offline::search::{Limits, enumerate};

use crate::compute::ComputeArgs;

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
    // A meter's integer network runs only on the CPU.
    let device = match args.model.is_some() || args.compute.demands_gpu() {
        true => args.compute.start()?,
        false => args.compute.start_on_cpu()?,
    };
    let loaded = match &args.model {
        Some(path) => model::open(path, device)?,
        // No other built-in pack has a network.
        None => Loaded::of_meter(&mope::Meter::named("core")?),
    };
    let (guesser, curve) = loaded.guesser()?;
    let longest = guesser.max_length();
    ensure!(
        args.min_length <= longest,
        "the model guesses nothing longer than {longest} characters; lower --min-length"
    );

    let (mut out, mut listed) = (BufWriter::new(io::stdout().lock()), 0);
    let limits = Limits { count: args.count, min_length: args.min_length };
    enumerate(guesser, &curve, limits, |band| -> Result<()> {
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
