//! The mixture against its base model and each of its experts alone (the paper's Figure 6).

use anyhow::Result;
use mope_lab::evaluation::Scores;
use mope_lab::online::{Model, Tweaker};
use mope_report::lines::chart;
use mope_report::text::count;

use super::{Contender, HEADINGS, Trained, leads, percentages, summary};
use crate::commands::eval::view;
use crate::commands::experiments::ablation::experts_band;
use crate::commands::experiments::curves::bare_curve;
use crate::commands::experiments::study::{SEED, Study};
use crate::commands::experiments::write_up::{WriteUp, row, table};

/// Experts are tried alone on one test pair in this many, since there are dozens of them.
const STRIDE: usize = 16;
const BASE_COLOUR: usize = 2;

/// The base model, or each expert.
fn members(model: &Model, experts: bool) -> Vec<Box<dyn Tweaker + '_>> {
    let Some(mixture) = model.mixture() else { return Vec::new() };
    let all = (0..mixture.clusters().count()).map(Some);
    let chosen = if experts { all.collect() } else { vec![None] };
    chosen.into_iter().map(|cluster| Box::new(mixture.alone(cluster)) as _).collect()
}

pub fn run(study: &Study) -> Result<WriteUp> {
    let (contender, test) = (Contender::mixture(study), super::test(study)?);
    let trained = Trained::new(study, contender, &super::training(study)?)?;
    let whole = trained.scores(study, &test)?;
    let base = trained.ranks(study, "base", &test, |model| members(model, false))?.remove(0);
    let few: Vec<_> = test.iter().step_by(STRIDE).cloned().collect();
    let experts = trained.ranks(study, "experts", &few, |model| members(model, true))?;

    let mut shares = table(&[contender.title()], HEADINGS);
    let mut series = vec![experts_band(&Vec::from_iter(experts.iter().map(summary)))];
    for (name, scores, colour, leads) in [
        ("Base model", &base, BASE_COLOUR, vec![String::new(); 3]),
        ("Experts and gate", &whole, 0, leads(&whole, &base).collect()),
    ] {
        shares.row(row(&[name], percentages(&summary(scores)).chain(leads)));
        let guesses = scores.guesses.iter().copied().step_by(STRIDE).collect();
        series.push(bare_curve(&summary(&Scores { name: name.to_owned(), guesses }), colour));
    }
    let mut write_up = WriteUp::new("Online experts and gate (Figure 6)");
    write_up.paragraph(&format!(
        "Seed {SEED} and {} experts. The figure is of {} test pairs, and the table of all {}.",
        experts.len(),
        count(few.len() as u64),
        count(test.len() as u64),
    ));
    let figure = chart("The mixture against its parts", &[view::panel("", series)]);
    write_up.figure("online-ablation", figure);
    write_up
        .table("Percent guessed, and points ahead of the base model with 95% margins:", &shares);
    Ok(write_up)
}
