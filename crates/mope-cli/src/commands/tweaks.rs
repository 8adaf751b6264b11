//! `mope tweaks`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use mope_lab::model;
use mope_lab::online::{MAX_GUESSES, guesses};

use crate::prompt;

/// List what a password is likeliest to be changed to, starting with itself
///
/// The password is typed at a prompt or given on standard input. The list gives it away.
#[derive(clap::Args)]
pub struct Args {
    /// How many to list, up to 10,000
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_GUESSES as i64))]
    count: u16,
    /// An online model or a tweak model [default: the built-in tweak model]
    #[arg(long, value_name = "M")]
    model: Option<PathBuf>,
    #[command(flatten)]
    stray: prompt::Stray,
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.stray.refuse()?;
    let model = model::online_guesser(args.model.as_deref())?;
    let [old] = prompt::passwords(["Password: "])?;
    ensure!(
        !old.is_empty(),
        "there is no password; type it at the prompt or pipe it to standard input"
    );
    ensure!(
        old.chars().count() <= mope::MAX_LENGTH,
        "the password is longer than {} characters; give one password on one line",
        mope::MAX_LENGTH
    );
    let listed = guesses(&*model, &old, args.count.into());
    std::io::stdout().write_all((listed.join("\n") + "\n").as_bytes())?;
    if listed.len() < args.count.into() {
        eprintln!("mope: the model has only {} tweaks of this password", listed.len());
    }
    Ok(ExitCode::SUCCESS)
}
