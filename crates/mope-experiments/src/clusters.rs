//! Silhouettes of structural and LSTM-state clusters (the paper's Tables V and VIII).

use mope_lab::cluster::kmeans::{self, Points};
use mope_lab::cluster::{Clustering, Clusters};
use mope_lab::inspect::state_map;
use mope_lab::offline::Corpus;
use mope_lab::offline::network::Network;
use mope_lab::train::rng;
use rayon::prelude::*;

use crate::data::{LINKEDIN, PHPBB, TRAINING};
use crate::error::{Error, Result};
use crate::experiment::{Experiment, SEED};
use crate::model_spec::ModelSpec;
use crate::report::{Report, row, table};

/// Each number of clusters with its silhouette.
type Silhouettes = Vec<(usize, f64)>;

fn of_structures(corpus: &Corpus, clustering: &Clustering) -> Silhouettes {
    Clusters::fit(corpus.iter(), clustering, SEED).silhouettes().to_vec()
}

fn of_states(network: &Network, corpus: &Corpus, clustering: &Clustering) -> Silhouettes {
    let (passwords, weights): (Vec<_>, Vec<_>) =
        corpus.iter().map(|(password, count)| (password, count as f64)).unzip();
    let points = Points::from_rows(&network.frozen().last_states(&passwords), network.sizes().lstm);
    let partition = |&k: &usize| kmeans::partition(&points, &weights, k, SEED);
    let partitions: Vec<_> = clustering.candidates.par_iter().map(partition).collect();
    let scores = kmeans::silhouettes(&points, &weights, &partitions);
    clustering.candidates.iter().copied().zip(scores).collect()
}

pub fn run(experiment: &Experiment) -> Result<Report> {
    let clustering = ModelSpec::Paper.recipe(&experiment.scale, 0).clustering;
    let mut silhouettes = table(&["List", "Clustered by", "Accounts"], &clustering.candidates);
    for list in TRAINING {
        let whole = experiment.training(list, SEED)?;
        let part = whole.split(experiment.scale.test_accounts, &mut rng(SEED, "states", 0)).0;
        let fla = experiment.trained(ModelSpec::Fla, list, SEED)?;
        let (label, inputs) = (format!("silhouettes-{}", list.label()), (&fla.file.id, &part));
        let [all, structures, states] = experiment.cache.measurement(&label, inputs, || {
            let model = fla.load()?;
            let network = model.network().ok_or(Error::ModelLacks("LSTM"))?;
            let [all, structures] =
                [&whole, &part].map(|corpus| of_structures(corpus, &clustering));
            Ok([all, structures, of_states(network, &part, &clustering)])
        })?;
        for (by, corpus, found) in [
            ("structure", &whole, all),
            ("structure", &part, structures),
            ("LSTM state", &part, states),
        ] {
            let cell = |k: &usize| {
                let score = found.iter().find(|(tried, _)| tried == k);
                score.map_or("–".to_owned(), |(_, score)| format!("{score:.3}"))
            };
            let accounts = mope_report::text::count(corpus.accounts());
            silhouettes
                .row(row(&[list.title, by, &accounts], clustering.candidates.iter().map(cell)));
        }
    }
    let mut report = Report::new("Clusters (Figure 1, Tables V and VIII)");
    report.table(
        "Mean silhouette by number of clusters. A dash is more clusters than so few accounts get:",
        &silhouettes,
    );
    let fla = experiment.trained(ModelSpec::Fla, PHPBB, SEED)?.load()?;
    let real =
        experiment.test(LINKEDIN, SEED).sample.usable(fla.guesser().max_length())?.into_owned();
    if let Some(map) = state_map(&fla, &real) {
        report.paragraph("The states of FLA, trained on phpBB, after passwords of LinkedIn:");
        report.figure("states", map);
    }
    Ok(report)
}
