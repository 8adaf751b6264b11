//! Cross-site and cross-language guessing curves (the paper's Figure 3).

use mope_lab::eval::{Comparison, CurvePoint, OFFLINE_DECADES, Scores, Summary, view};
use mope_report::lines::{Axis, Panel, Series, chart};
use mope_report::text::{count, power};

use crate::data::{TESTS, TRAINING};
use crate::error::Result;
use crate::experiment::{Experiment, SEED, Trained};
use crate::model_spec::ModelSpec::{
    self, Fla, Markov3, Markov4, Paper, Pcfg, Recommended, Student,
};
use crate::report::{Report, row, table};

/// Later ones are drawn on top.
const MODELS: [ModelSpec; 7] = [Pcfg, Markov3, Markov4, Student, Fla, Paper, Recommended];
/// The paper's largest budget, as a power of ten.
const LAST_BUDGET: u32 = 12;
/// The budgets in tables.
pub const BUDGETS: [u32; 3] = [6, 9, LAST_BUDGET];

/// A curve without its interval, for a figure that has many.
pub fn curve_without_interval(summary: &Summary, colour: usize) -> Series {
    Series { band: Vec::new(), ..view::curve(summary, colour) }
}

/// The percentages guessed at the [`BUDGETS`].
pub fn percentages(summary: &Summary) -> [String; 3] {
    BUDGETS.map(|decades| format!("{:.1}", summary.guessed[&10_u64.pow(decades)] * 100.0))
}

/// By how many points one guesser leads another at the [`BUDGETS`], with 95% margins.
pub fn leads(first: &Scores, second: &Scores, counts: &[u64]) -> [String; 3] {
    let [one, other] = [first, second].map(|scores| Summary::new(scores, counts, OFFLINE_DECADES));
    let comparison = Comparison::new((first, &one), (second, &other), counts);
    let leads = BUDGETS.map(|decades| comparison.lead[&10_u64.pow(decades)]);
    leads.map(|lead| format!("{:+.1} ± {:.1}", lead.share * 100.0, lead.margin * 100.0))
}

/// Each neural model's lead over FLA, as a mean over the test lists, which the curves are too close
/// together to show. `by_list` has each test list's summaries, in the order of `trained`.
fn mean_leads(title: &str, trained: &[Trained], by_list: &[Vec<Summary>]) -> Panel {
    let place = |who: ModelSpec| trained.iter().position(|model| model.spec == who);
    let series = |who: ModelSpec| {
        let (model, fla) = (place(who)?, place(Fla)?);
        let lead = |(index, point): (usize, &CurvePoint)| {
            let each = by_list
                .iter()
                .map(|all| all[model].curve[index].share - all[fla].curve[index].share);
            [point.budget_log10, 100.0 * each.sum::<f64>() / by_list.len() as f64]
        };
        let shown =
            by_list[0][fla].curve.iter().filter(|point| point.budget_log10 <= LAST_BUDGET.into());
        let line = shown.enumerate().map(lead).collect();
        Some(Series { name: who.title().into(), colour: who.colour(), line, ..Series::default() })
    };
    let series: Vec<_> =
        [Fla, Student, Paper, Recommended].into_iter().filter_map(series).collect();
    let leads = || series.iter().flat_map(|series| &series.line).map(|point| point[1]);
    let y = Axis::linear(
        "Points ahead of FLA",
        leads().fold(0.0, f64::min),
        leads().fold(0.0, f64::max),
    );
    Panel {
        title: format!("Trained on {title}"),
        x: Axis::powers("Guesses", LAST_BUDGET),
        y,
        series,
    }
}

pub fn run(experiment: &Experiment) -> Result<Report> {
    let mut report = Report::new("Guessing curves (Figure 3)");
    report.paragraph(&format!(
        "Seed {SEED}, and up to {} accounts of each test list. Min-auto takes each password's least \
         guess number among the paper's models, so it leaves out the default.",
        count(experiment.scale.test_accounts),
    ));
    let headings = ["MoPE", "student"].map(|who| BUDGETS.map(|at| format!("{who}, {}", power(at))));
    let mut against_fla = table(&["Trained on", "Tested on"], headings.as_flattened());
    let mut lead_panels = Vec::new();
    for list in TRAINING {
        let trained = experiment.each_trained(&MODELS, list, SEED)?;
        let other_language = TRAINING.into_iter().filter(|&other| other != list);
        let (mut panels, mut summaries) = (Vec::new(), Vec::new());
        let tests: Vec<_> = TESTS.into_iter().chain(other_language).collect();
        for test in tests.iter().map(|&list| experiment.test(list, SEED)) {
            let mut scores: Vec<_> = trained
                .iter()
                .map(|model| experiment.scores(model, &test))
                .collect::<Result<_>>()?;
            let of = |spec: ModelSpec| {
                scores.iter().find(|scores| scores.name == spec.title()).expect("it was scored")
            };
            let both = [Paper, Student].map(|who| leads(of(who), of(Fla), &test.counts()));
            against_fla.row(row(&[list.title, test.list.title], both.into_iter().flatten()));

            let papers = trained.iter().take_while(|model| model.spec != Recommended).count();
            scores.push(Scores::min_auto(&scores[..papers]));
            let column: Vec<_> = scores.iter().map(|scores| test.summary(scores)).collect();
            let colours = trained.iter().map(|model| model.spec.colour()).chain([0]);
            let series = column
                .iter()
                .zip(colours)
                .map(|(model, colour)| curve_without_interval(model, colour));
            let title = format!("{} → {}", list.title, test.list.title);
            panels.push(view::panel(&title, series.collect()));
            summaries.push(column);
        }
        lead_panels.push(mean_leads(list.title, &trained, &summaries));
        let description = format!("Guessing curves of models trained on {}", list.title);
        report.figure(&format!("curves-{}", list.label()), chart(&description, &panels));
        let mut shares = table(&["Model"], tests.iter().map(|list| list.title));
        for (model, summary) in summaries[0].iter().enumerate() {
            let cells = summaries.iter().map(|column| percentages(&column[model]).join(" / "));
            shares.row(row(&[&summary.name], cells));
        }
        let budgets = BUDGETS.map(power).join(" / ");
        report.table(
            &format!("Trained on {}; percent guessed within {budgets}:", list.title),
            &shares,
        );
    }
    report.figure("leads", chart("Mean lead over FLA on the test lists", &lead_panels));
    report.table("Points ahead of the paper's FLA, with 95% margins:", &against_fla);
    Ok(report)
}
