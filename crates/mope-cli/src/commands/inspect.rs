//! `mope inspect`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use mope_lab::input::file_name;
use mope_lab::inspect;
use mope_lab::model::{self, Loaded};

use crate::output::{self, Kind, OutputArgs};

/// Describe a model file, or the built-in meter
#[derive(clap::Args)]
pub struct Args {
    /// A model file [default: the built-in meter]
    #[arg(value_name = "MODEL")]
    model: Option<PathBuf>,
    /// Also write an HTML page, with each cluster's typical masks and a map of the LSTM's states
    #[arg(short, long, value_name = "PAGE.html")]
    output: Option<PathBuf>,
    #[command(flatten)]
    replace: OutputArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (loaded, name) = match &args.model {
        Some(path) => (model::open(path, &mope_nn::Cpu)?, file_name(path)),
        None => (Loaded::of_meter(mope::Meter::builtin()), "The built-in meter".to_owned()),
    };
    if let Some(path) = &args.output {
        args.replace.check(path, &[Kind::Page], &args.model)?;
        output::write(path, inspect::page(&loaded, &name).as_bytes())?;
    }
    writeln!(std::io::stdout(), "{}", inspect::describe(&loaded))?;
    Ok(ExitCode::SUCCESS)
}
