//! The mixture against the three baselines (the paper's Table IV).

use mope_lab::eval::view;
use mope_report::lines::chart;
use mope_report::text::count;

use super::ModelSpec::{self, Pass2path, Passbert, Targuess};
use super::{HEADINGS, Trained, leads, percentages, summary};
use crate::curves::curve_without_interval;
use crate::error::Result;
use crate::experiment::{Experiment, SEED};
use crate::report::{Report, row, table};

pub fn run(experiment: &Experiment) -> Result<Report> {
    let (pairs, test) = (super::training(experiment)?, super::test(experiment)?);
    let (mut shares, mut series, mut first) = (table(&["Model"], HEADINGS), Vec::new(), None);
    for spec in [ModelSpec::mixture(experiment), Pass2path, Passbert, Targuess] {
        let mut scores = Trained::new(experiment, spec, &pairs)?.scores(experiment, &test)?;
        scores.name = spec.title().to_owned();
        let leads = match &first {
            Some(first) => leads(first, &scores).collect(),
            None => vec![String::new(); 3],
        };
        shares.row(row(&[spec.title()], percentages(&summary(&scores)).chain(leads)));
        series.push(curve_without_interval(&summary(&scores), spec as usize));
        first.get_or_insert(scores);
    }
    let mut report = Report::new("Online guessing (Table IV)");
    report.paragraph(&format!(
        "Seed {SEED}, {} training pairs and {} test pairs. The networks are smaller than the \
         paper's and train for fewer epochs, each for about the same processor time.",
        count(pairs.total()),
        count(test.len() as u64),
    ));
    report
        .figure("online", chart("New passwords guessed from the old", &[view::panel("", series)]));
    report.table("Percent guessed, and the mixture's lead in points with 95% margins:", &shares);
    Ok(report)
}
