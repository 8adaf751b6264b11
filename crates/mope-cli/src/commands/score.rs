//! `mope score`: rates every line of a list.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use mope::{Options, Verdict};
use mope_lab::model::{Rating, Scorer};
use mope_lists::{Batch, Entry, Layout, Row};
use mope_screen::Screen;
use rayon::prelude::*;
use serde::Serialize;

use crate::input::ListArgs;
use crate::meter::MeterArgs;
use crate::screen::PolicyArgs;
use crate::stream::Stream;

/// How many rows one thread prints at a time.
const ROWS_A_TASK: usize = 256;

/// Rate every password in a list
///
/// Prints a row for each line, in order and without the password: the line's number,
/// guesses_log10 and the score, separated by tabs. A line that cannot be rated has null in both.
/// With --policy-file, a last column says whether the password is accepted.
#[derive(clap::Args)]
pub struct Args {
    /// A list or a CSV export [default: standard input, one literal password a line]
    file: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    meter: MeterArgs,
    #[command(flatten)]
    policy: PolicyArgs,
    #[command(flatten)]
    list: ListArgs,
}

/// A model alone, or a meter under a policy.
enum Rater {
    Model(Scorer),
    Policy(Box<Screen>),
}

/// A rating, unless an offline model can never guess the password, and a policy's verdict.
type Rated = (Option<Rating>, Option<Verdict>);

#[derive(Serialize)]
struct Scored {
    line: u64,
    guesses_log10: Option<f64>,
    score: Option<u8>,
    /// Left out for a meter, and null where a model can never guess the password.
    #[serde(skip_serializing_if = "Option::is_none")]
    log_probability: Option<Option<f64>>,
    /// Left out with no policy, and null for a skipped line.
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<Option<bool>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    refusals: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<&'static str>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rater = if args.policy.is_given() {
        Rater::Policy(Box::new(args.policy.open(args.meter.meter()?)?))
    } else {
        Rater::Model(args.meter.scorer()?)
    };
    let mut stream = match args.file.filter(|path| path != Path::new("-")) {
        Some(path) => Stream::file(&path, args.list.options())?,
        None => Stream::literal_stdin(&args.list)?,
    };
    // A bar would garble rows or typing on the same screen.
    if io::stderr().is_terminal() && !io::stdout().is_terminal() && stream.has_size() {
        stream.show_progress();
    }
    let layout = stream.layout();
    let mut out = io::stdout().lock();
    stream.for_each(|batches| {
        let rows: Vec<_> = batches.iter().flat_map(Batch::rows).collect();
        for text in print(&rater, &rows, layout, args.json)? {
            out.write_all(&text)?;
        }
        Ok(out.flush()?)
    })?;
    Ok(ExitCode::SUCCESS)
}

impl Rater {
    fn rate(&self, rows: &[Row]) -> Result<Vec<Rated>> {
        let entry = |index: usize| rows[index].entry().unwrap_or_default();
        match self {
            Self::Model(scorer) => {
                let passwords: Vec<_> = (0..rows.len()).map(|at| entry(at).password).collect();
                let ratings = scorer.rate(&passwords, |index| entry(index).account_details());
                Ok(ratings.into_iter().map(|rating| (rating, None)).collect())
            }
            Self::Policy(screen) => {
                (0..rows.len()).into_par_iter().map(|index| judge(screen, entry(index))).collect()
            }
        }
    }
}

fn judge(screen: &Screen, entry: Entry) -> Result<Rated> {
    let options = Options { user_inputs: &entry.account_details(), ..Options::default() };
    let estimate = screen.estimate(entry.password, &options)?;
    let (guesses_log10, score) = (estimate.guesses_log10, estimate.score);
    Ok((Some(Rating { guesses_log10, score, log_probability: None }), estimate.verdict))
}

/// The output for these rows, in pieces.
fn print(rater: &Rater, rows: &[Row], layout: Layout, json: bool) -> Result<Vec<Vec<u8>>> {
    let rated = rater.rate(rows)?;
    let has_probabilities = matches!(rater, Rater::Model(scorer) if scorer.has_probabilities());
    let print_task = |(task, rows): (usize, &[Row])| {
        let mut text = Vec::new();
        for (index, &row) in (task * ROWS_A_TASK..).zip(rows) {
            let (entry, skipped) = match row {
                Row::Entry(entry) => (Some(entry), None),
                // A blank line is the empty password only where lines are passwords.
                Row::Blank(_) if matches!(layout, Layout::Plain | Layout::Literal) => {
                    (Some(Entry::default()), None)
                }
                Row::Blank(_) => continue,
                Row::Skipped(_, cause) => (None, Some(cause.code())),
            };
            let (rating, verdict) = (entry.and(rated[index].0), rated[index].1.as_ref());
            let refusals = entry.and(verdict).into_iter().flat_map(|verdict| &verdict.refusals);
            let scored = Scored {
                line: row.line(),
                guesses_log10: rating.map(|rating| rating.guesses_log10),
                score: rating.map(|rating| rating.score),
                log_probability: has_probabilities
                    .then(|| rating.and_then(|rating| rating.log_probability)),
                accepted: verdict.map(|verdict| entry.map(|_| verdict.accepted)),
                refusals: refusals.map(|refusal| refusal.code()).collect(),
                count: entry.map(|entry| entry.count).filter(|&count| count > 1),
                skipped,
            };
            scored.write(&mut text, json).expect("writing to memory cannot fail");
        }
        text
    };
    Ok(rows.par_chunks(ROWS_A_TASK).enumerate().map(print_task).collect())
}

impl Scored {
    fn write(&self, out: &mut Vec<u8>, json: bool) -> serde_json::Result<()> {
        if json {
            serde_json::to_writer(&mut *out, self)?;
        } else {
            serde_json::to_writer(&mut *out, &self.line)?;
            write_column(out, self.guesses_log10)?;
            write_column(out, self.score)?;
            self.log_probability.map_or(Ok(()), |value| write_column(out, value))?;
            self.accepted.map_or(Ok(()), |value| write_column(out, value))?;
        }
        out.push(b'\n');
        Ok(())
    }
}

fn write_column(out: &mut Vec<u8>, value: impl Serialize) -> serde_json::Result<()> {
    out.push(b'\t');
    serde_json::to_writer(out, &value)
}
