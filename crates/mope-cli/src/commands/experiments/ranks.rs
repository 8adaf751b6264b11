//! Monte Carlo guess numbers against the positions that enumeration gives.

use anyhow::Result;
use mope_lab::evaluation::rank_errors;
use mope_report::text::{count, power};

use super::contender::Contender::{self, Fla, Markov3, Markov4, Ours, Paper, Pcfg, Student};
use super::data::PHPBB;
use super::study::{SEED, Study};
use super::write_up::{WriteUp, row, table};

const CONTENDERS: [Contender; 7] = [Ours, Paper, Fla, Student, Markov3, Markov4, Pcfg];
const FIRST_DECADE: u32 = 3;
const POINTS_A_DECADE: u32 = 10;

pub fn run(study: &Study) -> Result<WriteUp> {
    let decades = FIRST_DECADE..=study.scale.rank_decades;
    let headings = ["Draws".to_owned()].into_iter().chain(decades.clone().map(power));
    let mut errors = table(&["Model"], headings.chain(["Worst".to_owned()]));
    for trained in study.each_trained(&CONTENDERS, PHPBB, SEED)? {
        // Listing from the paper's mixture costs some fifty times as much as from one LSTM.
        let last = decades.end() - u32::from(trained.contender == Paper);
        let positions: Vec<_> = (FIRST_DECADE * POINTS_A_DECADE..=last * POINTS_A_DECADE)
            .map(|step| 10_f64.powf(f64::from(step) / f64::from(POINTS_A_DECADE)).round() as usize)
            .collect();
        let label = format!("ranks-of-{}", trained.label);
        let (draws, found) = study.folder.measurement(&label, (&trained.id, &positions), || {
            study.progress.note(&format!("listing from {}", trained.label));
            let model = trained.load()?;
            Ok((model.curve.draws(), rank_errors(model.guesser(), &model.curve, &positions)))
        })?;
        let at = |decade| found.get(((decade - FIRST_DECADE) * POINTS_A_DECADE) as usize);
        let worst = found.iter().max_by(|a, b| a.abs().total_cmp(&b.abs()));
        let text =
            |error: Option<&f64>| error.map_or("–".into(), |e| format!("{:+.1}%", e * 100.0));
        let cells = decades.clone().map(at).chain([worst]).map(text);
        errors
            .row(row(&[trained.contender.title()], [count(draws.into())].into_iter().chain(cells)));
    }
    let mut write_up = WriteUp::new("Monte Carlo guess numbers");
    write_up.table(
        &format!(
            "How far the estimate is from the position that `mope generate` gives, or from the \
             nearest position among passwords that tie. The worst is of {POINTS_A_DECADE} positions \
             a decade:"
        ),
        &errors,
    );
    Ok(write_up)
}
