//! The gate against an LSTM gate (the paper's Table VI), and the student's latency (Section V).

use std::hint::black_box;
use std::time::Instant;

use mope_lab::cluster::Structure;
use mope_lab::offline::mixture::Gate;
use mope_lab::offline::{Model, Recipe};
use mope_report::text::count;
use serde::{Deserialize, Serialize};

use crate::data::{LINKEDIN, PHPBB};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, SEED};
use crate::model_spec::ModelSpec::{Fla, Paper, Recommended, Student};
use crate::report::{Report, row, table};

/// A time is the least of this many, which is the one that other programs disturbed least.
const ROUNDS: usize = 3;
/// Latency is timed on one password in this many, since the paper's mixture takes milliseconds.
const LATENCY_STRIDE: usize = 50;

/// Seconds a password, one at a time and all at once.
type Times = [f64; 2];

#[derive(Serialize, Deserialize)]
struct Gates {
    distance: Times,
    lstm: Times,
    experts: usize,
    /// The mean number of experts with any weight at a prefix.
    active: f64,
}

/// Seconds a password on one thread, in batches of this size.
fn time(passwords: &[&str], batch: usize, work: impl Fn(&[&str]) + Sync) -> Result<f64> {
    let round = |_| {
        let start = Instant::now();
        passwords.chunks(batch).for_each(&work);
        start.elapsed().as_secs_f64() / passwords.len() as f64
    };
    let thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    Ok(thread.install(|| (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)))
}

fn time_gates(model: &Model, passwords: &[&str]) -> Result<Gates> {
    let mixture = model.mixture().ok_or(Error::ModelLacks("mixture"))?;
    let Gate::Distance { beta } = mixture.settings().gate else {
        return Err(Error::ModelLacks("distance gate"));
    };
    let experts = mixture.clusters().count();
    let weigh = |texts: &[&str]| {
        let structures: Vec<_> = texts.iter().map(|text| Structure::of(text.as_bytes())).collect();
        let mut weights = vec![0.0; texts.len() * experts];
        mixture.clusters().gate(&structures, beta, &mut weights);
        weights
    };
    let both = |work: &(dyn Fn(&[&str]) -> Vec<f32> + Sync)| -> Result<Times> {
        let work = |batch: &[&str]| drop(black_box(work(batch)));
        Ok([time(passwords, 1, work)?, time(passwords, passwords.len(), work)?])
    };
    let prefixes: Vec<_> =
        passwords.iter().flat_map(|text| (0..=text.len()).map(|end| &text[..end])).collect();
    let active = weigh(&prefixes).iter().filter(|&&weight| weight > 0.0).count();
    Ok(Gates {
        distance: both(&weigh)?,
        // The base model has the sizes of the paper's LSTM gate, and its weights do not affect
        // time.
        lstm: both(&|batch| mixture.base().frozen().last_states(batch))?,
        experts,
        active: active as f64 / prefixes.len() as f64,
    })
}

pub fn run(experiment: &Experiment) -> Result<Report> {
    let sample =
        experiment.test(LINKEDIN, SEED).sample.usable(Recipe::paper().max_length)?.into_owned();
    let passwords: Vec<_> = sample.iter().map(|(password, _)| password).collect();
    let paper = experiment.trained(Paper, PHPBB, SEED)?;
    let gates =
        experiment.cache.measurement("speed-of-gates", (&paper.file.id, &sample), || {
            time_gates(&paper.load()?, &passwords)
        })?;

    let mut report = Report::new("Speed (Table VI and Section V)");
    let mut rates = table(&["Gate"], ["One at a time", "In one batch"]);
    for (gate, times) in [("Centre distance", gates.distance), ("LSTM", gates.lstm)] {
        rates.row(row(&[gate], times.map(|seconds| count(seconds.recip() as u64))));
    }
    let ratio = |way: usize| format!("{:.0}×", gates.lstm[way] / gates.distance[way]);
    rates.row(row(&["Ratio"], [0, 1].map(ratio)));
    let timed = count(passwords.len() as u64);
    report.table(&format!("Passwords a second on one thread, over {timed} passwords:"), &rates);
    report.paragraph(&format!(
        "At the average prefix the distance gate keeps {:.1} of its {} experts.",
        gates.active, gates.experts,
    ));

    let few: Vec<_> = passwords.iter().copied().step_by(LATENCY_STRIDE).collect();
    let (mut latencies, mut students) = (table(&["Model"], ["µs", "Times the student's"]), None);
    for trained in experiment.each_trained(&[Student, Fla, Paper, Recommended], PHPBB, SEED)? {
        let label = format!("speed-of-{}", trained.label);
        let seconds = experiment.cache.measurement(&label, (&trained.file.id, &sample), || {
            let model = trained.load()?;
            time(&few, 1, |one| drop(black_box(model.score(one))))
        })?;
        let ratio = seconds / *students.get_or_insert(seconds);
        let cells = [count((seconds * 1e6) as u64), format!("{ratio:.1}")];
        latencies.row(row(&[trained.spec.title()], cells));
    }
    report.table("The time to rate one password on one thread:", &latencies);
    Ok(report)
}
