//! `mope eval`: compares guessers on a test set.

mod guess_file;
mod pairs;
pub mod view;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use mope::Meter;
use mope_lab::corpus::Corpus;
use mope_lab::evaluation::{self, Guess, OFFLINE_DECADES, Report, Scores};
use mope_lists::Layout;
use mope_report::text::count;
use rayon::prelude::*;

use crate::input::{ListArgs, file_name, name};
use crate::meter::Scorer;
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
    let report = if pairs::wanted(&args)? { pairs::report(&args) } else { offline_report(&args) }?;
    let test = file_name(&args.test);
    if let Some(path) = &args.output {
        output::write(path, view::page(&report, &test).as_bytes())?;
    }
    let text =
        if args.json { serde_json::to_string(&report)? + "\n" } else { view::text(&report, &test) };
    std::io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn offline_report(args: &Args) -> Result<Report> {
    let mut entries = Vec::new();
    args.list
        .for_each(&args.test, |entry| entries.push((entry.password.to_owned(), entry.count)))?;
    ensure!(!entries.is_empty(), "{}: the file has no passwords", name(&args.test));
    let in_order: Vec<_> = entries.iter().map(|(password, _)| &**password).collect();
    let whole: Corpus = entries.iter().map(|(password, count)| (&**password, *count)).collect();
    let test = untrained(args, &whole)?;
    let (passwords, counts): (Vec<_>, Vec<_>) = test.iter().unzip();

    let mut guessers = Vec::new();
    if args.models.is_empty() && args.guesses.is_empty() {
        let guesses = meter_guesses(Meter::builtin(), &passwords);
        guessers.push(Scores { name: "built-in meter".into(), guesses });
    }
    for path in &args.models {
        let guesses = model_guesses(path, &passwords)?;
        guessers.push(Scores { name: args.label(path), guesses });
    }
    for path in &args.guesses {
        let numbers = guess_file::read(path, args.list.encoding, &in_order);
        let guesses = numbers.and_then(|numbers| listed_guesses(path, &numbers, &test));
        guessers
            .push(Scores { name: args.label(path), guesses: guesses.with_context(|| name(path))? });
    }
    let excluded = (!args.exclude_train.is_empty()).then(|| whole.accounts() - test.accounts());
    Ok(Report { excluded, ..Report::new(&guessers, &counts, OFFLINE_DECADES) })
}

/// The test set less the passwords of `--exclude-train`, which is streamed since it may be huge.
fn untrained(args: &Args, test: &Corpus) -> Result<Corpus> {
    let mut unseen: rustc_hash::FxHashSet<_> = test.iter().map(|(password, _)| password).collect();
    let list = ListArgs { layout: args.train_layout, column: None, encoding: args.list.encoding };
    for path in &args.exclude_train {
        list.for_each(path, |entry| {
            unseen.remove(entry.password);
        })
        .context("--exclude-train (whose layout option is --train-layout)")?;
    }
    ensure!(!unseen.is_empty(), "--exclude-train leaves no test password; test on another list");
    Ok(test.filter(|password| unseen.contains(password)))
}

fn model_guesses(path: &Path, passwords: &[&str]) -> Result<Vec<Option<Guess>>> {
    Ok(match Scorer::open(Some(path), &mope_nn::Cpu)? {
        Scorer::Meter(meter) => meter_guesses(&meter, passwords),
        Scorer::Model(model, _) => evaluation::guesses(model.guesser(), &model.curve, passwords),
    })
}

fn meter_guesses(meter: &Meter, passwords: &[&str]) -> Vec<Option<Guess>> {
    passwords.par_iter().map(|password| Some(Guess::exact(meter.guesses_log10(password)))).collect()
}

fn listed_guesses(
    path: &Path,
    numbers: &guess_file::Numbers,
    test: &Corpus,
) -> Result<Vec<Option<Guess>>> {
    let absent = test.filter(|password| !numbers.contains_key(password)).accounts();
    ensure!(absent < test.accounts(), "the file has none of the test passwords");
    if absent > 0 {
        let absent = count(absent);
        eprintln!(
            "mope: {}: {absent} test accounts are not listed, so count as never guessed",
            name(path)
        );
    }
    let log10 = |password| numbers.get(password).copied().filter(|log10| log10.is_finite());
    Ok(test.iter().map(|(password, _)| log10(password).map(Guess::exact)).collect())
}

impl Args {
    /// What the report calls a guesser: its file's name, or its path if another has that name.
    fn label(&self, path: &Path) -> String {
        let mut all = self.models.iter().chain(&self.guesses);
        let shared = all.any(|other| other != path && other.file_name() == path.file_name());
        if shared { name(path) } else { file_name(path) }
    }
}
