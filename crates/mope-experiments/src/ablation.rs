//! The mixture against its base model and each expert alone (the paper's Figure 4).

use mope_lab::eval::{self, Guess, Scores, Summary, view};
use mope_lab::offline::mixture::Gate;
use mope_lab::offline::search::GuessCurve;
use mope_lab::offline::{Body, Guesser};
use mope_lab::train::Silent;
use mope_report::lines::{Series, chart};
use mope_report::text::{count, power};

use crate::curves::{BUDGETS, curve_without_interval, leads, percentages};
use crate::data::{LINKEDIN, TRAINING};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, SEED, Test, Trained};
use crate::model_spec::ModelSpec;
use crate::report::{Report, row, table};

const EXPERTS_COLOUR: usize = 6;
const POSTERIOR_COLOUR: usize = 0;

fn guesses(guesser: &dyn Guesser, draws: u32, test: &Test) -> Vec<Option<Guess>> {
    eval::guesses(guesser, &GuessCurve::estimate(guesser, draws, SEED, &Silent), &test.passwords())
}

fn each_expert(experiment: &Experiment, paper: &Trained, test: &Test) -> Result<Vec<Summary>> {
    let (label, draws) = (format!("experts-of-{}", paper.label), experiment.scale.expert_draws);
    let all: Vec<_> =
        experiment.cache.measurement(&label, (&paper.file.id, &test.sample, draws), || {
            let model = paper.load()?;
            let mixture = model.mixture().ok_or(Error::ModelLacks("mixture"))?;
            experiment
                .progress
                .begin("Scoring each expert alone", mixture.clusters().count() as u64);
            let score = |cluster| {
                let guesses = guesses(&mixture.expert(cluster), draws, test);
                experiment.progress.advance(1, None);
                guesses
            };
            Ok((0..mixture.clusters().count()).map(score).collect())
        })?;
    Ok(all
        .into_iter()
        .map(|guesses| test.summary(&Scores { name: String::new(), guesses }))
        .collect())
}

/// The same experts under the gate of the paper's Appendix A, which separates the gate's effect
/// from theirs.
fn under_posterior_gate(experiment: &Experiment, paper: &Trained, test: &Test) -> Result<Scores> {
    let (label, draws) = (format!("posterior-of-{}", paper.label), experiment.scale.slow_draws);
    let guesses =
        experiment.cache.measurement(&label, (&paper.file.id, &test.sample, draws), || {
            experiment.progress.note(&format!("scoring {label}"));
            let Body::Mixture(mixture) = paper.load()?.body else {
                return Err(Error::ModelLacks("mixture"));
            };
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

pub fn run(experiment: &Experiment) -> Result<Report> {
    let test = experiment.test(LINKEDIN, SEED);
    let headings = ["%", "Lead"].map(|what| BUDGETS.map(|at| format!("{what} at {}", power(at))));
    let (mut panels, mut shares) =
        (Vec::new(), table(&["Trained on", "Model"], headings.as_flattened()));
    for list in TRAINING {
        let paper = experiment.trained(ModelSpec::Paper, list, SEED)?;
        let base = experiment.scores(&experiment.trained(ModelSpec::Fla, list, SEED)?, &test)?;
        let experts = each_expert(experiment, &paper, &test)?;
        let mut series = vec![experts_band(&experts)];

        let no_leads = || BUDGETS.map(|_| String::new());
        let best = BUDGETS.map(|decades| {
            let shares = experts.iter().map(|expert| expert.guessed[&10_u64.pow(decades)]);
            format!("{:.1}", shares.fold(0.0, f64::max) * 100.0)
        });
        let name = format!("Best of {} experts at that budget", experts.len());
        shares.row(row(&[list.title, &name], best.into_iter().chain(no_leads())));
        for (scores, colour) in [
            (&base, ModelSpec::Fla.colour()),
            (&experiment.scores(&paper, &test)?, ModelSpec::Paper.colour()),
            (&under_posterior_gate(experiment, &paper, &test)?, POSTERIOR_COLOUR),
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
            series.push(curve_without_interval(&summary, colour));
        }
        panels.push(view::panel(&format!("{} → {}", list.title, test.list.title), series));
    }
    let mut report = Report::new("Experts and gate (Figure 4)");
    report.paragraph(&format!(
        "Seed {SEED}, {} accounts of {}, and {} Monte Carlo draws for each expert alone. The base \
         model, before any tuning, is the paper's FLA.",
        count(test.sample.accounts()),
        test.list.title,
        count(experiment.scale.expert_draws.into()),
    ));
    report.figure("ablation", chart("The mixture against its base model and its experts", &panels));
    report.table("Percent guessed, and points ahead of the base model with 95% margins:", &shares);
    Ok(report)
}
