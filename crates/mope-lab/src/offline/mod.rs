//! Offline training: list → clusters → base model → experts → guess numbers.

mod recipe;

use std::borrow::Cow;

use rayon::prelude::*;
pub use recipe::{Gating, Recipe};

use crate::baselines::{Markov, Pcfg};
use crate::corpus::Corpus;
use crate::curve::Curve;
use crate::mixture::{Counters, Gate, Mixture};
use crate::model::{Body, Kind, Model, Origin};
use crate::network::{Examples, Network, Scope, Training};
use crate::structure::Clusters;
use crate::training::{Error, Run, rng};
use mope_core::alphabet;

/// The fewest distinct passwords that a model is trained on.
pub const LEAST_PASSWORDS: usize = 20;
/// Where accounts are held out, it is one in this many, up to [`MOST_HELD_OUT`].
const HELD_OUT_OF: u64 = 33;
const MOST_HELD_OUT: u64 = 10_000;

/// Why a model cannot learn from a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unusable {
    /// It has a character other than printable ASCII.
    Alphabet,
    /// It is over the length limit.
    Length,
}

impl Unusable {
    /// Why, if at all.
    pub fn of(password: &str, max_length: usize) -> Option<Self> {
        match alphabet::covers(password.as_bytes()) {
            true => (password.len() > max_length).then_some(Self::Length),
            false => Some(Self::Alphabet),
        }
    }
}

/// The passwords that a model of this length limit can learn from, if there are enough.
pub fn usable(corpus: &Corpus, max_length: usize) -> Result<Cow<'_, Corpus>, Error> {
    let is_usable = |password: &str| Unusable::of(password, max_length).is_none();
    let usable = match corpus.iter().all(|(password, _)| is_usable(password)) {
        true => Cow::Borrowed(corpus),
        false => Cow::Owned(corpus.filter(is_usable)),
    };
    match usable.len() {
        found @ ..LEAST_PASSWORDS => {
            Err(Error::TooFew { what: "distinct passwords", found, needed: LEAST_PASSWORDS })
        }
        _ => Ok(usable),
    }
}

/// The accounts that `--sample` draws from the [`usable`] ones with this seed, and the rest.
pub fn sample(usable: &Corpus, accounts: u64, seed: u64) -> (Corpus, Corpus) {
    usable.split(accounts, &mut rng(seed, "sample", 0))
}

/// Trains a model of any kind but [`Kind::Student`] on the [`usable`] part of a corpus.
pub fn train(run: &Run, kind: Kind, recipe: &Recipe, corpus: &Corpus) -> Result<Model, Error> {
    let corpus = &*usable(corpus, recipe.max_length)?;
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
            let mut mixture = specialise(run, recipe, base, &rest)?;
            if let Gating::Counting(counting) = recipe.gating {
                run.progress.begin("Weighing the experts", 1);
                let count = |corpus| Counters::fit(corpus, recipe.max_length, counting);
                mixture = mixture.with_counters(count(&rest), &held_out, || count(corpus));
            }
            Body::Mixture(mixture.into())
        }
    };
    finish(run, kind, body, recipe.draws, corpus, recipe)
}

/// Gives a trained body its guess numbers and the record of its origin.
pub fn finish(
    run: &Run,
    kind: Kind,
    body: Body,
    draws: u32,
    corpus: &Corpus,
    recipe: &impl serde::Serialize,
) -> Result<Model, Error> {
    let curve = Curve::estimate(body.guesser(), draws, run.seed, run.progress).with_ties_of(&body);
    run.device.status()?;
    let recipe = crate::training::record(recipe);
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

/// Accounts for validation, if any are `needed`, and the rest.
pub fn hold_out(run: &Run, corpus: &Corpus, needed: bool) -> (Corpus, Corpus) {
    let accounts = if needed { (corpus.accounts() / HELD_OUT_OF).min(MOST_HELD_OUT) } else { 0 };
    corpus.split(accounts, &mut rng(run.seed, "held out", 0))
}

/// Trains the base model.
pub fn pretrain(
    run: &Run,
    recipe: &Recipe,
    corpus: &Corpus,
    held_out: &Corpus,
) -> Result<Network, Error> {
    let examples = Examples::new(corpus, recipe.exponent);
    let validation = Some(held_out).filter(|held_out| recipe.stop_early && !held_out.is_empty());
    let training =
        Training { validation, ..Training::new(run, recipe.pretraining, recipe.dropouts) };
    run.progress.begin("Training the base model", recipe.pretraining.steps(examples.total()));
    Network::untrained(run.device, recipe.sizes, recipe.max_length, run.seed)
        .train(run, "base", training, &examples)
}

/// Clusters the passwords, and tunes a copy of the base model on each cluster.
pub fn specialise(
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
    // The batches are small, so each thread takes whole experts.
    let training = Training {
        scope: recipe.experts,
        lanes: 1,
        ..Training::new(run, recipe.tuning, recipe.dropouts)
    };
    let tune = |(cluster, group)| base.train(run, &format!("expert{cluster}"), training, group);
    let tuned =
        groups.par_iter().enumerate().with_max_len(1).map(tune).collect::<Result<_, _>>()?;
    let gate = match recipe.gating {
        Gating::Distance(beta) => Gate::Distance { beta },
        Gating::Posterior | Gating::Counting(_) => Gate::posterior(&clusters),
    };
    Ok(Mixture::new(base, clusters, tuned, recipe.experts == Scope::Head, gate))
}
