//! Offline training: list → clusters → base model → experts → guess numbers.

use rayon::prelude::*;

use super::{Gating, Kind, Recipe, search};
use crate::cluster::Clusters;
use crate::offline::baselines::{Markov, Pcfg};
use crate::offline::corpus::Corpus;
use crate::offline::mixture::{CountingExperts, Gate, Mixture};
use crate::offline::model::{Body, Model, Origin};
use crate::offline::network::{Examples, Network, TrainSettings, TrainedLayers};
use crate::offline::search::GuessCurve;
use crate::train::{Error, Run, rng};

/// Where accounts are held out, it is one in this many, up to [`MAX_HELD_OUT`].
const HELD_OUT_OF: u64 = 33;
const MAX_HELD_OUT: u64 = 10_000;
/// The most accounts that [`holdout_bits`] scores.
const MAX_CHECKED: u64 = 50_000;

/// Trains a model of any kind but [`Kind::Student`] on the [usable](Corpus::usable) part of a
/// corpus.
pub fn train(run: &Run, kind: Kind, recipe: &Recipe, corpus: &Corpus) -> Result<Model, Error> {
    let corpus = &*corpus.usable(recipe.max_length)?;
    let body = match kind {
        Kind::Markov3 => Body::Markov(Markov::fit(corpus, recipe.max_length, 3).into()),
        Kind::Markov4 => Body::Markov(Markov::fit(corpus, recipe.max_length, 4).into()),
        Kind::Pcfg => Body::Pcfg(Pcfg::fit(corpus, recipe.max_length).into()),
        Kind::Fla | Kind::Student => {
            let (held_out, rest) = hold_out(run, corpus, recipe.stop_early);
            Body::Network(pretrain(run, recipe, &rest, &held_out)?.into())
        }
        Kind::Mope => {
            let (held_out, rest) = hold_out(
                run,
                corpus,
                recipe.stop_early || matches!(recipe.gating, Gating::Counting(_)),
            );
            let base = pretrain(run, recipe, &rest, &held_out)?;
            let mut mixture = fine_tune_experts(run, recipe, base, &rest)?;
            if let Gating::Counting(counting) = recipe.gating {
                run.progress.begin("Weighing the experts", 1);
                let count = |corpus| CountingExperts::fit(corpus, recipe.max_length, counting);
                mixture = mixture.with_counting_experts(count(&rest), &held_out, || count(corpus));
            }
            Body::Mixture(mixture.into())
        }
    };
    finish(run, kind, body, recipe.draws, corpus, recipe)
}

/// Completes a model: estimates its guess curve, and records how it was made.
pub fn finish(
    run: &Run,
    kind: Kind,
    body: Body,
    draws: u32,
    corpus: &Corpus,
    recipe: &impl serde::Serialize,
) -> Result<Model, Error> {
    let curve =
        GuessCurve::estimate(body.guesser(), draws, run.seed, run.progress).with_tie(body.tie());
    run.device.status()?;
    let recipe = crate::train::record(recipe);
    Ok(Model {
        kind,
        body,
        curve,
        origin: Origin {
            accounts: corpus.accounts(),
            distinct: corpus.len(),
            seed: run.seed,
            recipe,
        },
    })
}

/// The base network's mean loss in bits on a sample of `unseen`, and the accounts in that sample.
pub fn holdout_bits(model: &Model, unseen: &Corpus, seed: u64) -> Option<(f64, u64)> {
    let (sample, _) = unseen.sample(MAX_CHECKED, seed);
    let base = model.network().filter(|_| !sample.is_empty())?;
    Some((search::bits(base, &sample), sample.accounts()))
}

/// Accounts for validation, if any are `needed`, and the rest.
fn hold_out(run: &Run, corpus: &Corpus, needed: bool) -> (Corpus, Corpus) {
    let accounts = if needed { (corpus.accounts() / HELD_OUT_OF).min(MAX_HELD_OUT) } else { 0 };
    corpus.split(accounts, &mut rng(run.seed, "held out", 0))
}

/// Trains the base model.
fn pretrain(
    run: &Run,
    recipe: &Recipe,
    corpus: &Corpus,
    held_out: &Corpus,
) -> Result<Network, Error> {
    let examples = Examples::new(corpus, recipe.exponent);
    let validation = Some(held_out).filter(|held_out| recipe.stop_early && !held_out.is_empty());
    let training = TrainSettings {
        validation,
        ..TrainSettings::new(run, recipe.pretraining, recipe.dropouts)
    };
    run.progress.begin("Training the base model", recipe.pretraining.steps(examples.total()));
    Network::untrained(run.device, recipe.sizes, recipe.max_length, run.seed)
        .train(run, "base", training, &examples)
}

/// Clusters the passwords, and tunes a copy of the base model on each cluster.
fn fine_tune_experts(
    run: &Run,
    recipe: &Recipe,
    base: Network,
    corpus: &Corpus,
) -> Result<Mixture, Error> {
    run.progress.begin("Clustering", 1);
    let clusters = Clusters::fit(corpus.iter(), &recipe.clustering, run.seed);
    let labels: Vec<_> =
        (0..corpus.len()).into_par_iter().map(|at| clusters.assign(corpus.get(at).0)).collect();
    let groups = Examples::new(corpus, recipe.exponent).group(clusters.count(), &labels);

    let steps = groups.iter().map(|group| recipe.tuning.steps(group.total())).sum();
    run.progress.begin(&format!("Tuning {} experts", groups.len()), steps);
    let training = TrainSettings {
        scope: recipe.experts,
        ..TrainSettings::new(run, recipe.tuning, recipe.dropouts)
    };
    let tuned = base.train_each(run, "expert", training, &groups)?;
    let gate = match recipe.gating {
        Gating::Distance(beta) => Gate::Distance { beta },
        Gating::Posterior | Gating::Counting(_) => Gate::posterior(&clusters),
    };
    Ok(Mixture::new(base, clusters, tuned, recipe.experts == TrainedLayers::Head, gate))
}
