//! Online training: pairs → base model → clusters of old passwords → experts.

use std::sync::Arc;

use super::baselines::pass2path::{self, Units, Vocabulary};
use super::baselines::passbert;
use super::baselines::targuess::TarGuess;
use super::cursor::{self, Mode};
use super::mixture::{Experts, Mixture};
use super::model::Body;
use super::trainer::{Backward, Trainer};
use super::{Architecture, ExpertSettings, Model, Origin, Pairs, Recipe};
use crate::cluster::Clusters;
use crate::train::{Error, Run, fit_all};

/// Trains a model of the recipe's kind.
pub fn train(run: &Run, recipe: &Recipe, pairs: &Pairs) -> Result<Model, Error> {
    pairs.check()?;
    let (held_out, rest) =
        if recipe.hold_out { pairs.hold_out(run.seed) } else { (Pairs::default(), pairs.clone()) };
    let trainer = Trainer {
        run,
        name: "base",
        schedule: recipe.schedule,
        dropout: recipe.dropout,
        workers: run.device.workers(),
        pairs: &rest,
        held_out: &held_out,
    };
    let base = |start: &[f32], backward: &Backward| {
        run.progress.begin("Training the network", trainer.steps());
        trainer.train(start, backward)
    };
    let mixture = |clusters, experts| {
        Body::Mixture(Box::new(Mixture { clusters, beta: recipe.experts.beta, experts }))
    };
    let flat =
        |sizes, units| Arc::new(pass2path::Layers::new(sizes, Vocabulary::new(units, &rest)));
    let body = match recipe.architecture {
        Architecture::Cursor(sizes) => {
            let layers = cursor::Layers::new(sizes);
            let start = layers.layout.initial(run.seed);
            let weights = base(&start, &|shard, sum| layers.backward(Mode::Whole, shard, sum))?;
            let tune: &Backward = &|shard, sum| layers.backward(Mode::Head, shard, sum);
            let (clusters, all) = fine_tune_experts(trainer, &recipe.experts, weights, tune)?;
            let network = cursor::Network::new(run.device, sizes, all[0].clone());
            let heads = all.iter().map(|weights| network.head(layers.head(weights))).collect();
            mixture(clusters, Experts::Heads(network.into(), heads))
        }
        Architecture::Edits { sizes, beam } => {
            let layers = flat(sizes, Units::Characters);
            let backward: &Backward = &|shard, sum| layers.backward(shard, sum);
            let weights = base(&layers.layout.initial(run.seed), backward)?;
            let (clusters, all) = fine_tune_experts(trainer, &recipe.experts, weights, backward)?;
            let network = |weights| pass2path::Network::new(run.device, layers.clone(), weights);
            mixture(clusters, Experts::Networks(all.into_iter().map(network).collect(), beam))
        }
        Architecture::Pass2path(sizes) => {
            let layers = flat(sizes, Units::KeyPresses);
            let start = layers.layout.initial(run.seed);
            let weights = base(&start, &|shard, sum| layers.backward(shard, sum))?;
            Body::Pass2path(pass2path::Network::new(run.device, layers, weights).into())
        }
        Architecture::Passbert(sizes) => {
            let (layers, none) = (passbert::Layers::for_pairs(sizes, &rest), &Pairs::default());
            let masking =
                Trainer { name: "masking", schedule: recipe.masking, held_out: none, ..trainer };
            run.progress.begin("Pre-training on masked passwords", masking.steps());
            let start = layers.layout.initial(run.seed);
            let start = masking.train(&start, &|shard, sum| layers.unmask(shard, sum))?;
            let weights = base(&start, &|shard, sum| layers.backward(shard, sum))?;
            Body::Passbert(passbert::Network::new(run.device, layers, weights).into())
        }
        Architecture::Targuess => Body::Targuess(TarGuess::fit(pairs)),
    };
    run.device.status()?;
    Ok(Model { body, origin: Origin::new(run, pairs, recipe) })
}

/// Clusters the old passwords, and returns the base model's weights and then each expert's.
fn fine_tune_experts(
    trainer: Trainer,
    experts: &ExpertSettings,
    base: Vec<f32>,
    backward: &Backward,
) -> Result<(Clusters, Vec<Vec<f32>>), Error> {
    let clusters =
        Clusters::fit(trainer.pairs.old_passwords(), &experts.clustering, trainer.run.seed);
    let groups = trainer.pairs.group(clusters.count(), |pair| clusters.assign(&pair.old));
    let steps = groups.iter().map(|group| experts.tuning.steps(group.total() as f64)).sum();
    trainer.run.progress.begin(&format!("Tuning {} experts", groups.len()), steps);
    let names: Vec<_> = (0..groups.len()).map(|cluster| format!("expert{cluster}")).collect();
    let (schedule, held_out) = (experts.tuning, &Pairs::default());
    let trainers: Vec<_> = (names.iter().zip(&groups))
        .map(|(name, pairs)| Trainer { name, schedule, workers: 1, pairs, held_out, ..trainer })
        .collect();
    let mut all = fit_all(trainer.run, groups.len(), |at| trainers[at].task(&base, backward))?;
    all.insert(0, base);
    Ok((clusters, all))
}
