//! The mixture against its base model and each expert alone (the paper's Figure 4).

use anyhow::{Context, Result, bail};
use mope_lab::curve::Curve;
use mope_lab::evaluation::{self, Guess, Scores, Summary};
use mope_lab::guesser::Guesser;
use mope_lab::mixture::Gate;
use mope_lab::model::Body;
use mope_lab::training::Silent;
use mope_report::lines::{Series, chart};
use mope_report::text::{count, power};

use super::contender::Contender;
use super::curves::{BUDGETS, bare_curve, leads, percentages};
use super::data::{LINKEDIN, TRAINING};
use super::study::{SEED, Study, Test, Trained};
use super::write_up::{WriteUp, row, table};
use crate::commands::eval::view;

const EXPERTS_COLOUR: usize = 6;
const POSTERIOR_COLOUR: usize = 0;

fn guesses(guesser: &dyn Guesser, draws: u32, test: &Test) -> Vec<Option<Guess>> {
    evaluation::guesses(guesser, &Curve::estimate(guesser, draws, SEED, &Silent), &test.passwords())
}

fn each_expert(study: &Study, paper: &Trained, test: &Test) -> Result<Vec<Summary>> {
    let (label, draws) = (format!("experts-of-{}", paper.label), study.scale.expert_draws);
    let all: Vec<_> = study.folder.measurement(&label, (&paper.id, &test.sample, draws), || {
        let model = paper.load()?;
        let mixture = model.mixture().context("the model is no mixture")?;
        study.progress.begin("Scoring each expert alone", mixture.clusters().count() as u64);
        let score = |cluster| {
            let guesses = guesses(&mixture.expert(cluster), draws, test);
            study.progress.advance(1, None);
            guesses
        };
        Ok((0..mixture.clusters().count()).map(score).collect())
    })?;
    Ok(all
        .into_iter()
        .map(|guesses| test.summary(&Scores { name: String::new(), guesses }))
        .collect())
}

/// The same experts under the gate of the paper's Appendix A, which tells the gate's part from theirs.
fn under_posterior_gate(study: &Study, paper: &Trained, test: &Test) -> Result<Scores> {
    let (label, draws) = (format!("posterior-of-{}", paper.label), study.scale.slow_draws);
    let guesses = study.folder.measurement(&label, (&paper.id, &test.sample, draws), || {
        study.progress.note(&format!("scoring {label}"));
        let Body::Mixture(mixture) = paper.load()?.body else { bail!("the model is no mixture") };
        let gate = Gate::posterior(mixture.clusters());
        Ok(guesses(&mixture.with_gate(gate), draws, test))
    })?;
    Ok(Scores { name: "Paper experts, posterior gate".into(), guesses })
}

/// The range between the worst and the best expert at each budget.
pub fn experts_band(experts: &[Summary]) -> Series {
    let range = |point: usize| {
        let shares = || experts.iter().map(|expert| expert.curve[point].share);
        let budget = experts[0].curve[point].budget_log10;
        [budget, shares().fold(1.0, f64::min), shares().fold(0.0, f64::max)]
    };
    let band = (0..experts[0].curve.len()).map(range).collect();
    let name = "Each expert alone".to_owned();
    Series { name, colour: EXPERTS_COLOUR, band, ..Series::default() }
}

pub fn run(study: &Study) -> Result<WriteUp> {
    let test = study.test(LINKEDIN, SEED);
    let headings = ["%", "Lead"].map(|what| BUDGETS.map(|at| format!("{what} at {}", power(at))));
    let (mut panels, mut shares) =
        (Vec::new(), table(&["Trained on", "Model"], headings.as_flattened()));
    for list in TRAINING {
        let paper = study.trained(Contender::Paper, list, SEED)?;
        let base = study.scores(&study.trained(Contender::Fla, list, SEED)?, &test)?;
        let experts = each_expert(study, &paper, &test)?;
        let mut series = vec![experts_band(&experts)];

        let no_leads = || BUDGETS.map(|_| String::new());
        let best = BUDGETS.map(|decades| {
            let shares = experts.iter().map(|expert| expert.guessed[&10_u64.pow(decades)]);
            format!("{:.1}", shares.fold(0.0, f64::max) * 100.0)
        });
        let name = format!("Best of {} experts at that budget", experts.len());
        shares.row(row(&[list.title, &name], best.into_iter().chain(no_leads())));
        for (scores, colour) in [
            (&base, Contender::Fla.colour()),
            (&study.scores(&paper, &test)?, Contender::Paper.colour()),
            (&under_posterior_gate(study, &paper, &test)?, POSTERIOR_COLOUR),
        ] {
            let summary = test.summary(scores);
            let leads = if scores.name == base.name {
                no_leads()
            } else {
                leads(scores, &base, &test.counts())
            };
            shares.row(row(
                &[list.title, &scores.name],
                percentages(&summary).into_iter().chain(leads),
            ));
            series.push(bare_curve(&summary, colour));
        }
        panels.push(view::panel(&format!("{} → {}", list.title, test.list.title), series));
    }
    let mut write_up = WriteUp::new("Experts and gate (Figure 4)");
    write_up.paragraph(&format!(
        "Seed {SEED}, {} accounts of {}, and {} Monte Carlo draws for each expert alone. The base \
         model, before any tuning, is the paper's FLA.",
        count(test.sample.accounts()),
        test.list.title,
        count(study.scale.expert_draws.into()),
    ));
    write_up
        .figure("ablation", chart("The mixture against its base model and its experts", &panels));
    write_up
        .table("Percent guessed, and points ahead of the base model with 95% margins:", &shares);
    Ok(write_up)
}
