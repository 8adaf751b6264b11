//! Monte Carlo guess numbers against the positions that enumeration gives.

use mope_lab::eval::rank_errors;
use mope_report::text::{count, power};

use crate::data::PHPBB;
use crate::error::Result;
use crate::experiment::{Experiment, SEED};
use crate::model_spec::ModelSpec::{
    self, Fla, Markov3, Markov4, Paper, Pcfg, Recommended, Student,
};
use crate::report::{Report, row, table};

const MODELS: [ModelSpec; 7] = [Recommended, Paper, Fla, Student, Markov3, Markov4, Pcfg];
const FIRST_DECADE: u32 = 3;
const POINTS_PER_DECADE: u32 = 10;

pub fn run(experiment: &Experiment) -> Result<Report> {
    let decades = FIRST_DECADE..=experiment.scale.rank_decades;
    let headings = ["Draws".to_owned()].into_iter().chain(decades.clone().map(power));
    let mut errors = table(&["Model"], headings.chain(["Worst".to_owned()]));
    for trained in experiment.each_trained(&MODELS, PHPBB, SEED)? {
        // Listing from the paper's mixture costs some fifty times as much as from one LSTM.
        let last = decades.end() - u32::from(trained.spec == Paper);
        let positions: Vec<_> = (FIRST_DECADE * POINTS_PER_DECADE..=last * POINTS_PER_DECADE)
            .map(|step| {
                10_f64.powf(f64::from(step) / f64::from(POINTS_PER_DECADE)).round() as usize
            })
            .collect();
        let label = format!("ranks-of-{}", trained.label);
        let (draws, found) =
            experiment.cache.measurement(&label, (&trained.file.id, &positions), || {
                experiment.progress.note(&format!("listing from {}", trained.label));
                let model = trained.load()?;
                Ok((model.curve.draws(), rank_errors(model.guesser(), &model.curve, &positions)))
            })?;
        let at = |decade| found.get(((decade - FIRST_DECADE) * POINTS_PER_DECADE) as usize);
        let worst = found.iter().max_by(|a, b| a.abs().total_cmp(&b.abs()));
        let text =
            |error: Option<&f64>| error.map_or("–".into(), |e| format!("{:+.1}%", e * 100.0));
        let cells = decades.clone().map(at).chain([worst]).map(text);
        errors.row(row(&[trained.spec.title()], [count(draws.into())].into_iter().chain(cells)));
    }
    let mut report = Report::new("Monte Carlo guess numbers");
    report.table(
        &format!(
            "How far the estimate is from the position that `mope generate` gives, or from the \
             nearest position among passwords that tie. The worst is of {POINTS_PER_DECADE} positions \
             a decade:"
        ),
        &errors,
    );
    Ok(report)
}
