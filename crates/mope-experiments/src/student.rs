//! The bare student's unsafe errors against those of FLA, which has its size (the paper's Table
//! VII).

use mope_lab::eval::{self, OFFLINE_DECADES, Scores, view};
use mope_report::text::count;

use crate::data::{TESTS, TRAINING};
use crate::error::Result;
use crate::experiment::{Experiment, SEED, Test};
use crate::model_spec::ModelSpec;
use crate::report::Report;

pub fn run(experiment: &Experiment) -> Result<Report> {
    let tests = TESTS.map(|list| experiment.test(list, SEED));
    let counts: Vec<_> = tests.iter().flat_map(Test::counts).collect();
    let mut report = Report::new("The student's unsafe errors (Table VII)");
    let accounts = count(counts.iter().sum());
    report.paragraph(&format!("Seed {SEED}, and the test samples together: {accounts} accounts."));
    for list in TRAINING {
        let mut pooled = Vec::new();
        for trained in experiment.each_trained(&[ModelSpec::Student, ModelSpec::Fla], list, SEED)? {
            let mut guesses = Vec::new();
            for test in &tests {
                guesses.extend(experiment.scores(&trained, test)?.guesses);
            }
            pooled.push(Scores { name: trained.spec.title().to_owned(), guesses });
        }
        let (note, matrix) =
            view::matrix(&eval::Report::new(&pooled, &counts, OFFLINE_DECADES).comparisons[0]);
        report.table(&format!("Trained on {}. {note}", list.title), &matrix);
    }
    Ok(report)
}
