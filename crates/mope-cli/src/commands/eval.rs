//! `mope eval`: compares guessers on a test set.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use mope_lab::eval::{Evaluation, view};
use mope_lab::input::file_name;
use mope_lists::Layout;

use crate::input::ListArgs;
use crate::output;

/// Compare models on a test set: the share guessed at each budget, and how sure that is
///
/// The first model is compared with each of the others. No password is shown.
#[derive(clap::Args)]
pub struct Args {
    /// The passwords to guess, or old<TAB>new pairs for online models
    test: PathBuf,
    /// TEST has pairs; an online model implies this [default model: the built-in tweak model]
    #[arg(long)]
    pairs: bool,
    /// A model or meter file; repeat it to compare several [default: the built-in meter]
    #[arg(long = "model", value_name = "M")]
    models: Vec<PathBuf>,
    /// Another tool's guess numbers: password<TAB>number, or a number for each entry of TEST
    #[arg(long, value_name = "FILE")]
    guesses: Vec<PathBuf>,
    /// Leave out the test passwords that are in this list
    #[arg(long, value_name = "LIST")]
    exclude_train: Vec<PathBuf>,
    /// That list's layout, as --layout gives the test file's
    #[arg(long, value_name = "LAYOUT", requires = "exclude_train")]
    train_layout: Option<Layout>,
    /// Also write the report as one HTML page, with guessing curves
    #[arg(short, long, value_name = "REPORT.html")]
    output: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    list: ListArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if let Some(path) = &args.output {
        let lists = [&args.test].into_iter().chain(&args.exclude_train);
        output::check(path, lists.chain(&args.models).chain(&args.guesses))?;
    }
    let evaluation = Evaluation {
        test: &args.test,
        input: args.list.input(),
        pairs: args.pairs,
        models: &args.models,
        guess_files: &args.guesses,
        exclude_train: &args.exclude_train,
        train_layout: args.train_layout,
    };
    let report = evaluation.run()?;
    let test = file_name(&args.test);
    if let Some(path) = &args.output {
        output::write(path, view::page(&report, &test).as_bytes())?;
    }
    let text =
        if args.json { serde_json::to_string(&report)? + "\n" } else { view::text(&report, &test) };
    std::io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}
