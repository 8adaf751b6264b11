//! The mixture against the three baselines (the paper's Table IV).

use anyhow::Result;
use mope_report::lines::chart;
use mope_report::text::count;

use super::Contender::{self, Pass2path, Passbert, Targuess};
use super::{HEADINGS, Trained, leads, percentages, summary};
use crate::commands::eval::view;
use crate::commands::experiments::curves::bare_curve;
use crate::commands::experiments::study::{SEED, Study};
use crate::commands::experiments::write_up::{WriteUp, row, table};

pub fn run(study: &Study) -> Result<WriteUp> {
    let (pairs, test) = (super::training(study)?, super::test(study)?);
    let (mut shares, mut series, mut first) = (table(&["Model"], HEADINGS), Vec::new(), None);
    for contender in [Contender::mixture(study), Pass2path, Passbert, Targuess] {
        let mut scores = Trained::new(study, contender, &pairs)?.scores(study, &test)?;
        scores.name = contender.title().to_owned();
        let leads = match &first {
            Some(first) => leads(first, &scores).collect(),
            None => vec![String::new(); 3],
        };
        shares.row(row(&[contender.title()], percentages(&summary(&scores)).chain(leads)));
        series.push(bare_curve(&summary(&scores), contender as usize));
        first.get_or_insert(scores);
    }
    let mut write_up = WriteUp::new("Online guessing (Table IV)");
    write_up.paragraph(&format!(
        "Seed {SEED}, {} training pairs and {} test pairs. The networks are smaller than the \
         paper's and train for fewer epochs, each for about the same processor time.",
        count(pairs.total()),
        count(test.len() as u64),
    ));
    write_up
        .figure("online", chart("New passwords guessed from the old", &[view::panel("", series)]));
    write_up.table("Percent guessed, and the mixture's lead in points with 95% margins:", &shares);
    Ok(write_up)
}
