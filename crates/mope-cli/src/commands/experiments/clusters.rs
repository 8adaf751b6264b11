//! Silhouettes of structural and LSTM-state clusters (the paper's Tables V and VIII).

use anyhow::{Context, Result};
use mope_lab::corpus::Corpus;
use mope_lab::network::Network;
use mope_lab::offline;
use mope_lab::structure::kmeans::{self, Points};
use mope_lab::structure::{Clustering, Clusters};
use mope_lab::training::rng;
use rayon::prelude::*;

use super::contender::Contender;
use super::data::{LINKEDIN, PHPBB, TRAINING};
use super::study::{SEED, Study};
use super::write_up::{WriteUp, row, table};
use crate::commands::inspect::page::state_map;

/// Each number of clusters with its silhouette.
type Silhouettes = Vec<(usize, f64)>;

fn of_structures(corpus: &Corpus, clustering: &Clustering) -> Silhouettes {
    Clusters::fit(corpus.iter(), clustering, SEED).silhouettes().to_vec()
}

fn of_states(network: &Network, corpus: &Corpus, clustering: &Clustering) -> Silhouettes {
    let (passwords, weights): (Vec<_>, Vec<_>) =
        corpus.iter().map(|(password, count)| (password, count as f64)).unzip();
    let points = Points::from_rows(&network.runner().last_states(&passwords), network.sizes().lstm);
    let partition = |&k: &usize| kmeans::partition(&points, &weights, k, SEED);
    let partitions: Vec<_> = clustering.candidates.par_iter().map(partition).collect();
    let scores = kmeans::silhouettes(&points, &weights, &partitions);
    clustering.candidates.iter().copied().zip(scores).collect()
}

pub fn run(study: &Study) -> Result<WriteUp> {
    let clustering = Contender::Paper.recipe(&study.scale, 0).clustering;
    let mut silhouettes = table(&["List", "Clustered by", "Accounts"], &clustering.candidates);
    for list in TRAINING {
        let whole = study.training(list, SEED)?;
        let part = whole.split(study.scale.test_accounts, &mut rng(SEED, "states", 0)).0;
        let fla = study.trained(Contender::Fla, list, SEED)?;
        let (label, inputs) = (format!("silhouettes-{}", list.label()), (&fla.id, &part));
        let [all, structures, states] = study.folder.measurement(&label, inputs, || {
            let model = fla.load()?;
            let network = model.network().context("the model has no LSTM")?;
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
    let mut write_up = WriteUp::new("Clusters (Figure 1, Tables V and VIII)");
    write_up.table(
        "Mean silhouette by number of clusters. A dash is more clusters than so few accounts get:",
        &silhouettes,
    );
    let fla = study.trained(Contender::Fla, PHPBB, SEED)?.load()?;
    let real = offline::usable(&study.test(LINKEDIN, SEED).sample, fla.guesser().max_length())?
        .into_owned();
    if let Some(map) = state_map(&fla, &real) {
        write_up.paragraph("The states of FLA, trained on phpBB, after passwords of LinkedIn:");
        write_up.figure("states", map);
    }
    Ok(write_up)
}
