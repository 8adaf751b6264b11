//! `mope eval`: compares guessers on a test set.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use mope::Meter;
use mope_lab::eval::{Evaluation, reference, view};
use mope_lab::input::file_name;
use mope_lists::Layout;
use serde::Serialize;

use crate::input::ListArgs;
use crate::output::{self, Kind, OutputArgs};

/// Compare models on a test set: the share guessed at each budget, and how sure that is
///
/// Every pair of models is compared. With --reference, meters are judged by their
/// correlation with reference strengths and by their mistakes. No password is shown.
#[derive(clap::Args)]
pub struct Args {
    /// The passwords to guess, or old<TAB>new pairs for online models
    #[arg(required_unless_present = "reference")]
    test: Option<PathBuf>,
    /// Judge meters against the strengths in this table, beside any other meter that it has
    #[arg(long, value_name = "FILE", conflicts_with_all = ["test", "pairs", "guesses", "exclude_train", "train_layout", "layout", "column"])]
    reference: Option<PathBuf>,
    /// With --reference, a meter of built-in packs, such as core or all; repeatable
    #[arg(long, value_name = "NAME,...", requires = "reference", conflicts_with = "test", value_parser = named)]
    packs: Vec<(String, Meter)>,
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
    #[command(flatten)]
    replace: OutputArgs,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    list: ListArgs,
}

fn named(names: &str) -> Result<(String, Meter), mope::Error> {
    Ok((names.to_owned(), Meter::named(names)?))
}

pub fn run(args: Args) -> Result<ExitCode> {
    let source = args.reference.as_ref().or(args.test.as_ref()).expect("clap requires one");
    if let Some(path) = &args.output {
        let lists = [source].into_iter().chain(&args.exclude_train);
        args.replace.check(path, &[Kind::Page], lists.chain(&args.models).chain(&args.guesses))?;
    }
    if args.reference.is_some() {
        let report = reference::evaluate(source, &args.list.input(), &args.packs, &args.models)?;
        return args.print(&report, source, reference::view::text, reference::view::page);
    }
    let evaluation = Evaluation {
        test: source,
        input: args.list.input(),
        pairs: args.pairs,
        models: &args.models,
        guess_files: &args.guesses,
        exclude_train: &args.exclude_train,
        train_layout: args.train_layout,
    };
    args.print(&evaluation.run()?, source, view::text, view::page)
}

impl Args {
    fn print<Report: Serialize>(
        &self,
        report: &Report,
        source: &Path,
        text: fn(&Report, &str) -> String,
        page: fn(&Report, &str) -> String,
    ) -> Result<ExitCode> {
        let name = file_name(source);
        if let Some(path) = &self.output {
            output::write(path, page(report, &name).as_bytes())?;
        }
        let text =
            if self.json { serde_json::to_string(report)? + "\n" } else { text(report, &name) };
        std::io::stdout().write_all(text.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}
