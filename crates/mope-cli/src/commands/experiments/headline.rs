//! The default recipe against the paper's, by median guess number.

use anyhow::Result;
use mope_lab::evaluation::{OFFLINE_DECADES, Summary};
use mope_report::text::count;

use super::contender::Contender::{self, EarlyStopped, Fla, Ours, Paper};
use super::data::{PHPBB, TESTS};
use super::study::Study;
use super::write_up::{WriteUp, row, table};
use crate::commands::eval::view::guesses_text;

const CONTENDERS: [Contender; 4] = [Ours, Paper, Fla, EarlyStopped];

/// One model's median guess numbers on each test set, as logarithms; infinite if there is none.
struct Medians {
    contender: Contender,
    all: Vec<f64>,
    /// Among the accounts whose password is not in the training sample.
    unseen: Vec<f64>,
}

fn measure(study: &Study, seed: u64) -> Result<Vec<Medians>> {
    let training = study.training(PHPBB, seed)?;
    let tests = TESTS.map(|list| study.test(list, seed));
    let mut results = Vec::new();
    for trained in study.each_trained(&CONTENDERS, PHPBB, seed)? {
        let (mut all, mut unseen) = (Vec::new(), Vec::new());
        for test in &tests {
            let scores = study.scores(&trained, test)?;
            let median = |counts: Vec<u64>| {
                let summary = Summary::new(&scores, &counts, OFFLINE_DECADES);
                summary.median_guesses_log10.unwrap_or(f64::INFINITY)
            };
            let if_new = |(password, count)| if training.count(password) == 0 { count } else { 0 };
            all.push(median(test.counts()));
            unseen.push(median(test.sample.iter().map(if_new).collect()));
        }
        results.push(Medians { contender: trained.contender, all, unseen });
    }
    Ok(results)
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// From a logarithm for each seed and test set: each set's mean, each seed's, and the mean of all.
fn means(by_seed: &[Vec<f64>]) -> impl Iterator<Item = f64> {
    let sets = (0..TESTS.len()).map(|set| mean(by_seed.iter().map(|seed| seed[set])));
    let seeds = by_seed.iter().map(|seed| mean(seed.iter().copied()));
    sets.chain(seeds.clone()).chain([mean(seeds)])
}

pub fn run(study: &Study) -> Result<WriteUp> {
    let seeds: Vec<_> =
        (1..=study.seeds).map(|seed| measure(study, seed)).collect::<Result<_>>()?;
    let columns = || {
        let seeds = (1..=study.seeds).map(|seed| format!("Seed {seed}"));
        TESTS.iter().map(|list| list.title.to_owned()).chain(seeds).chain(["All".to_owned()])
    };
    let titles: Vec<_> = seeds[0].iter().map(|medians| medians.contender.title()).collect();

    let mut write_up = WriteUp::new("Median guess numbers");
    write_up.paragraph(&format!(
        "Within a seed, every model learns from the same {} phpBB accounts and is tested on the \
         same sample of up to {} accounts from each list. Each figure is a geometric mean: over the \
         seeds for a list, and over the lists for a seed.",
        count(study.training(PHPBB, 1)?.accounts()),
        count(study.scale.test_accounts),
    ));
    let mut medians = table(&["Model"], columns());
    for (model, title) in titles.iter().enumerate() {
        let by_seed: Vec<_> = seeds.iter().map(|seed| seed[model].all.clone()).collect();
        let text = |log10: f64| if log10.is_finite() { guesses_text(log10) } else { "none".into() };
        medians.row(row(&[title], means(&by_seed).map(text)));
    }
    write_up.table("Median guess numbers; lower is better:", &medians);

    let ratios = |of: fn(&Medians) -> &[f64]| {
        let mut ratios = table(&[&format!("{} against", titles[0])], columns());
        for (model, title) in titles.iter().enumerate().skip(1) {
            let differences = |seed: &Vec<Medians>| {
                of(&seed[0])
                    .iter()
                    .zip(of(&seed[model]))
                    .map(|(ours, theirs)| ours - theirs)
                    .collect()
            };
            let by_seed: Vec<_> = seeds.iter().map(differences).collect();
            let text = |log10| format!("{:.2}", 10_f64.powf(log10));
            ratios.row(row(&[title], means(&by_seed).map(text)));
        }
        ratios
    };
    write_up.table("Their ratios; 0.5 is half as many guesses:", &ratios(|medians| &medians.all));
    write_up.table(
        "The same among accounts whose password is not in the training sample:",
        &ratios(|medians| &medians.unseen),
    );
    Ok(write_up)
}
