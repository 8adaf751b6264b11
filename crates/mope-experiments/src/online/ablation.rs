//! The mixture against its base model and each of its experts alone (the paper's Figure 6).

use mope_lab::eval::{Scores, view};
use mope_lab::online::{Guesser, Model};
use mope_report::lines::chart;
use mope_report::text::count;

use super::{HEADINGS, ModelSpec, Trained, leads, percentages, summary};
use crate::ablation::experts_band;
use crate::curves::curve_without_interval;
use crate::error::Result;
use crate::experiment::{Experiment, SEED};
use crate::report::{Report, row, table};

/// Experts are tried alone on one test pair in this many, since there are dozens of them.
const STRIDE: usize = 16;
const BASE_COLOUR: usize = 2;

/// The base model, or each expert.
fn components(model: &Model, experts: bool) -> Vec<Box<dyn Guesser + '_>> {
    let Some(mixture) = model.mixture() else { return Vec::new() };
    let all = (0..mixture.clusters().count()).map(Some);
    let chosen = if experts { all.collect() } else { vec![None] };
    chosen.into_iter().map(|cluster| Box::new(mixture.single_expert(cluster)) as _).collect()
}

pub fn run(experiment: &Experiment) -> Result<Report> {
    let (spec, test) = (ModelSpec::mixture(experiment), super::test(experiment)?);
    let trained = Trained::new(experiment, spec, &super::training(experiment)?)?;
    let whole = trained.scores(experiment, &test)?;
    let base =
        trained.ranks(experiment, "base", &test, |model| components(model, false))?.remove(0);
    let few: Vec<_> = test.iter().step_by(STRIDE).cloned().collect();
    let experts = trained.ranks(experiment, "experts", &few, |model| components(model, true))?;

    let mut shares = table(&[spec.title()], HEADINGS);
    let mut series = vec![experts_band(&Vec::from_iter(experts.iter().map(summary)))];
    for (name, scores, colour, leads) in [
        ("Base model", &base, BASE_COLOUR, vec![String::new(); 3]),
        ("Experts and gate", &whole, 0, leads(&whole, &base).collect()),
    ] {
        shares.row(row(&[name], percentages(&summary(scores)).chain(leads)));
        let guesses = scores.guesses.iter().copied().step_by(STRIDE).collect();
        series.push(curve_without_interval(
            &summary(&Scores { name: name.to_owned(), guesses }),
            colour,
        ));
    }
    let mut report = Report::new("Online experts and gate (Figure 6)");
    report.paragraph(&format!(
        "Seed {SEED} and {} experts. The figure is of {} test pairs, and the table of all {}.",
        experts.len(),
        count(few.len() as u64),
        count(test.len() as u64),
    ));
    let figure = chart("The mixture against its parts", &[view::panel("", series)]);
    report.figure("online-ablation", figure);
    report.table("Percent guessed, and points ahead of the base model with 95% margins:", &shares);
    Ok(report)
}
