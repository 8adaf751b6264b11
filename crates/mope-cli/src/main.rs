//! The `mope` command.

mod commands;
mod compute;
mod input;
mod meter;
mod output;
mod progress;
mod prompt;
mod screen;
mod stream;
mod training;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// Tells how many guesses a password would take.
#[derive(Parser)]
#[command(name = "mope", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("mope: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<std::io::Error>())
        .any(|cause| cause.kind() == ErrorKind::BrokenPipe)
}
