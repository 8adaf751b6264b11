//! `mope train`.

mod offline;
mod online;

use std::process::ExitCode;

/// Train a model on your own data
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    scenario: Scenario,
}

#[derive(clap::Subcommand)]
enum Scenario {
    Offline(offline::Args),
    Online(online::Args),
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match args.scenario {
        Scenario::Offline(args) => offline::run(args),
        Scenario::Online(args) => online::run(args),
    }
}
