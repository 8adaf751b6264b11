//! Each mixture against its base model and each of its experts alone (the paper's Figure 6).

use anyhow::Result;
use mope_lab::evaluation::Scores;
use mope_lab::online::{Model, Tweaker};
use mope_report::lines::{Series, chart};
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
    let (pairs, test) = (super::training(study)?, super::test(study)?);
    let few: Vec<_> = test.iter().step_by(STRIDE).cloned().collect();
    let (mut panels, mut shares) = (Vec::new(), table(&["Mixture", "Variant"], HEADINGS));
    for contender in Contender::wanted(study, &[Contender::Ours, Contender::Paper]) {
        let trained = Trained::new(study, contender, &pairs)?;
        let whole = trained.scores(study, &test)?;
        let base = trained.ranks(study, "base", &test, |model| members(model, false))?.remove(0);
        let [of_base, of_whole] = [&base, &whole].map(summary);
        let no_leads = vec![String::new(); 3];
        shares.row(row(&[contender.title(), "Base model"], percentages(&of_base).chain(no_leads)));
        let cells = percentages(&of_whole).chain(leads(&whole, &base));
        shares.row(row(&[contender.title(), "Experts and gate"], cells));

        let experts = trained.ranks(study, "experts", &few, |model| members(model, true))?;
        let on_few = |name: &str, scores: &Scores, colour| -> Series {
            let guesses = scores.guesses.iter().copied().step_by(STRIDE).collect();
            bare_curve(&summary(&Scores { name: name.to_owned(), guesses }), colour)
        };
        let series = vec![
            experts_band(&Vec::from_iter(experts.iter().map(summary))),
            on_few("Base model", &base, BASE_COLOUR),
            on_few("Experts and gate", &whole, 0),
        ];
        panels.push(view::panel(
            &format!("{}, {} experts", contender.title(), experts.len()),
            series,
        ));
    }
    let mut write_up = WriteUp::new("Online experts and gate (Figure 6)");
    write_up.paragraph(&format!(
        "Seed {SEED}. The figure is of {} test pairs, and the table of all {}.",
        count(few.len() as u64),
        count(test.len() as u64),
    ));
    write_up.figure("online-ablation", chart("The mixtures against their parts", &panels));
    write_up
        .table("Percent guessed, and points ahead of the base model with 95% margins:", &shares);
    Ok(write_up)
}
