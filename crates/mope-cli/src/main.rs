//! The `mope` command.

/// Takes the place of the standard macro throughout the command. That one panics when standard
/// error is a closed pipe, as after `2>&1 | head`, which would throw away hours of training.
macro_rules! eprintln {
    ($($argument:tt)*) => {{
        use std::io::Write;
        writeln!(std::io::stderr(), $($argument)*).unwrap_or(())
    }};
}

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
mod usage;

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
    let cli = Cli::try_parse().unwrap_or_else(|error| usage::redact(error).exit());
    match cli.command.run() {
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
