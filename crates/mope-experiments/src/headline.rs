//! The default recipe against the paper's, by median guess number.

use mope_lab::eval::view::guesses_text;
use mope_lab::eval::{OFFLINE_DECADES, Summary};
use mope_report::text::count;

use crate::data::{PHPBB, TESTS};
use crate::error::Result;
use crate::experiment::Experiment;
use crate::model_spec::ModelSpec::{self, EarlyStopped, Fla, Paper, Recommended};
use crate::report::{Report, row, table};

const MODELS: [ModelSpec; 4] = [Recommended, Paper, Fla, EarlyStopped];

/// One model's median guess numbers on each test set, as logarithms; infinite if there is none.
struct Medians {
    spec: ModelSpec,
    all: Vec<f64>,
    /// Among the accounts whose password is not in the training sample.
    unseen: Vec<f64>,
}

fn measure(experiment: &Experiment, seed: u64) -> Result<Vec<Medians>> {
    let training = experiment.training(PHPBB, seed)?;
    let tests = TESTS.map(|list| experiment.test(list, seed));
    let mut results = Vec::new();
    for trained in experiment.each_trained(&MODELS, PHPBB, seed)? {
        let (mut all, mut unseen) = (Vec::new(), Vec::new());
        for test in &tests {
            let scores = experiment.scores(&trained, test)?;
            let median = |counts: Vec<u64>| {
                let summary = Summary::new(&scores, &counts, OFFLINE_DECADES);
                summary.median_guesses_log10.unwrap_or(f64::INFINITY)
            };
            let if_new = |(password, count)| if training.count(password) == 0 { count } else { 0 };
            all.push(median(test.counts()));
            unseen.push(median(test.sample.iter().map(if_new).collect()));
        }
        results.push(Medians { spec: trained.spec, all, unseen });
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

pub fn run(experiment: &Experiment) -> Result<Report> {
    let seeds: Vec<_> =
        (1..=experiment.seeds).map(|seed| measure(experiment, seed)).collect::<Result<_>>()?;
    let columns = || {
        let seeds = (1..=experiment.seeds).map(|seed| format!("Seed {seed}"));
        TESTS.iter().map(|list| list.title.to_owned()).chain(seeds).chain(["All".to_owned()])
    };
    let titles: Vec<_> = seeds[0].iter().map(|medians| medians.spec.title()).collect();

    let mut report = Report::new("Median guess numbers");
    report.paragraph(&format!(
        "Within a seed, every model learns from the same {} phpBB accounts and is tested on the \
         same sample of up to {} accounts from each list. Each figure is a geometric mean: over the \
         seeds for a list, and over the lists for a seed.",
        count(experiment.training(PHPBB, 1)?.accounts()),
        count(experiment.scale.test_accounts),
    ));
    let mut medians = table(&["Model"], columns());
    for (model, title) in titles.iter().enumerate() {
        let by_seed: Vec<_> = seeds.iter().map(|seed| seed[model].all.clone()).collect();
        let text = |log10: f64| if log10.is_finite() { guesses_text(log10) } else { "none".into() };
        medians.row(row(&[title], means(&by_seed).map(text)));
    }
    report.table("Median guess numbers; lower is better:", &medians);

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
    report.table("Their ratios; 0.5 is half as many guesses:", &ratios(|medians| &medians.all));
    report.table(
        "The same among accounts whose password is not in the training sample:",
        &ratios(|medians| &medians.unseen),
    );
    Ok(report)
}
