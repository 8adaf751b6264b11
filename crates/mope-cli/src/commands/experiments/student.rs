//! The bare student's unsafe errors against those of FLA, which has its size (the paper's Table VII).

use anyhow::Result;
use mope_lab::evaluation::{OFFLINE_DECADES, Report, Scores};
use mope_report::text::count;

use super::contender::Contender;
use super::data::{TESTS, TRAINING};
use super::study::{SEED, Study, Test};
use super::write_up::WriteUp;
use crate::commands::eval::view;

pub fn run(study: &Study) -> Result<WriteUp> {
    let tests = TESTS.map(|list| study.test(list, SEED));
    let counts: Vec<_> = tests.iter().flat_map(Test::counts).collect();
    let mut write_up = WriteUp::new("The student's unsafe errors (Table VII)");
    let accounts = count(counts.iter().sum());
    write_up
        .paragraph(&format!("Seed {SEED}, and the test samples together: {accounts} accounts."));
    for list in TRAINING {
        let mut pooled = Vec::new();
        for trained in study.each_trained(&[Contender::Student, Contender::Fla], list, SEED)? {
            let mut guesses = Vec::new();
            for test in &tests {
                guesses.extend(study.scores(&trained, test)?.guesses);
            }
            pooled.push(Scores { name: trained.contender.title().to_owned(), guesses });
        }
        let (note, matrix) =
            view::matrix(&Report::new(&pooled, &counts, OFFLINE_DECADES).comparisons[0]);
        write_up.table(&format!("Trained on {}. {note}", list.title), &matrix);
    }
    Ok(write_up)
}
