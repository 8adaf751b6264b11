//! Distils a mixture into the meter's tweak model, and calibrates its ranks.

use mope_core::tweak::TweakModel;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::cursor::{self, IntegerDecoder, Mode};
use super::mixture::Experts;
use super::search::{Decoder, Extension, Hypothesis, Step};
use super::trainer::Trainer;
use super::{CursorSizes, Model, Origin, Pairs, recipe};
use crate::train::{Error, Run, Schedule, rng};

/// The curve has a rank for each whole number of bits below this.
const BITS: usize = 96;
/// The inverse temperatures of the importance sampler's proposals, which are used in turn. The
/// model's own draws would hardly ever reach the rare paths, whose ranks decide the scores from 2
/// up.
const INVERSE_TEMPERATURES: [f32; 3] = [1.0, 0.6, 0.3];
/// The stored rank is this quantile over old passwords. Being below the median, it errs on the side
/// of calling a tweak weak.
const QUANTILE: f64 = 0.25;
/// Ranks are calibrated on one old password for this many pairs, up to a limit.
const PAIRS_PER_PASSWORD: usize = 20;
const MAX_PASSWORDS: usize = 200;

/// How to distil.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Distillation {
    /// The student.
    pub sizes: CursorSizes,
    /// Its schedule.
    pub schedule: Schedule,
    /// The old passwords that ranks are calibrated on.
    pub passwords: usize,
    /// The paths that are drawn for each.
    pub draws: usize,
}

impl Distillation {
    /// A student of under 300 kB, for this many pairs.
    pub fn small(pairs: u64) -> Self {
        Self {
            sizes: CursorSizes { embedding: 32, lstm: 64, dense: 128 },
            schedule: recipe::linear_decay(8, 1e-2, pairs),
            passwords: (pairs as usize / PAIRS_PER_PASSWORD).clamp(1, MAX_PASSWORDS),
            draws: 900,
        }
    }
}

/// A mixture that can teach.
#[derive(Clone, Copy)]
pub struct Teacher<'a>(&'a cursor::Network);

impl<'a> Teacher<'a> {
    /// The network that a default mixture's experts share. Other models have another output
    /// vocabulary than the student, so their probabilities cannot be its targets.
    pub fn of(model: &'a Model) -> Option<Self> {
        match &model.mixture()?.experts {
            Experts::Heads(network, _) => Some(Self(network)),
            Experts::Networks(..) => None,
        }
    }
}

/// The file of a [`TweakModel`].
pub fn distil(
    run: &Run,
    recipe: &Distillation,
    teacher: Teacher,
    pairs: &Pairs,
) -> Result<Vec<u8>, Error> {
    pairs.check()?;
    let (held_out, rest) = pairs.hold_out(run.seed);
    let trainer = Trainer {
        run,
        name: "student",
        schedule: recipe.schedule,
        dropout: 0.0,
        workers: run.device.workers(),
        pairs: &rest,
        held_out: &held_out,
    };
    run.progress.begin("Distilling", trainer.steps());
    let (layers, mode) = (cursor::Layers::new(recipe.sizes), Mode::Distil(teacher.0));
    let start = layers.layout.initial(run.seed);
    let weights = trainer.train(&start, &|shard, sum| layers.backward(mode, shard, sum))?;
    let student = cursor::Network::new(run.device, recipe.sizes, weights).quantise();
    run.device.status()?;
    let ranks = calibrate(run, recipe, &student, pairs);
    Ok(TweakModel::file(&student, &ranks, &Origin::new(run, pairs, recipe)))
}

/// The logarithm of the rank at each number of bits.
fn calibrate(
    run: &Run,
    recipe: &Distillation,
    layers: &mope_core::tweak::Layers,
    pairs: &Pairs,
) -> Vec<f32> {
    let chosen =
        pairs.distinct().choose_multiple(&mut rng(run.seed, "calibration", 0), recipe.passwords);
    let chosen: Vec<_> = chosen.zip(0..).collect();
    run.progress.begin("Calibrating ranks", chosen.len() as u64);
    let curve = |&(pair, index): &(&super::Pair, u64)| {
        let mut decoder = IntegerDecoder::new(layers, pair.old.as_bytes());
        let ranks = ranks_by_bits(&mut decoder, recipe.draws, &mut rng(run.seed, "paths", index));
        run.progress.advance(1, None);
        ranks
    };
    let mut curves: Vec<_> = chosen.par_iter().map(curve).collect();
    let place = (curves.len() as f64 * QUANTILE) as usize;
    let quantile = |bits: usize| {
        curves.select_nth_unstable_by(place, |a, b| a[bits].total_cmp(&b[bits])).1[bits].log10()
            as f32
    };
    (0..BITS).map(quantile).collect()
}

/// One draw in progress.
struct Sample {
    hypothesis: Hypothesis,
    row: usize,
    /// Which of the [`INVERSE_TEMPERATURES`] it is drawn under.
    power: usize,
    /// Its probability so far under each. The first is the model's own.
    probabilities: [f64; INVERSE_TEMPERATURES.len()],
}

/// For one old password, the rank of a path at each number of bits: two, for the old password and
/// the path itself, plus the number of likelier paths, estimated by multiple importance sampling.
pub(super) fn ranks_by_bits(
    decoder: &mut dyn Decoder,
    draws: usize,
    rng: &mut impl rand::Rng,
) -> [f64; BITS] {
    let start = |draw: usize| Sample {
        hypothesis: Hypothesis::default(),
        row: 0,
        power: draw % INVERSE_TEMPERATURES.len(),
        probabilities: [1.0; INVERSE_TEMPERATURES.len()],
    };
    let (mut samples, mut rows, mut ranks) =
        (Vec::from_iter((0..draws).map(start)), 1, [2.0; BITS]);
    while !samples.is_empty() {
        let (mut steps, all) = (Vec::new(), decoder.probabilities());
        let choices = all.len() / rows;
        samples.retain_mut(|sample| {
            let row = &all[sample.row * choices..][..choices];
            let tempered =
                INVERSE_TEMPERATURES.map(|power| Vec::from_iter(row.iter().map(|p| p.powf(power))));
            let Ok(weights) = WeightedIndex::new(&tempered[sample.power]) else { return false };
            let choice = weights.sample(rng);
            for (probability, weights) in sample.probabilities.iter_mut().zip(&tempered) {
                *probability *= f64::from(weights[choice] / weights.iter().sum::<f32>());
            }
            match decoder.follow(&sample.hypothesis, choice) {
                Some(Extension::Open(hypothesis, token)) => {
                    let parent = std::mem::replace(&mut sample.row, steps.len()) as u32;
                    sample.hypothesis = hypothesis.clone();
                    steps.push(Step { parent, choice, token, hypothesis });
                    return true;
                }
                Some(Extension::Finished(_)) => {
                    let paths = INVERSE_TEMPERATURES.len() as f64
                        / (draws as f64 * sample.probabilities.iter().sum::<f64>());
                    let rarer =
                        ranks.iter_mut().skip((-sample.probabilities[0].log2()).ceil() as usize);
                    rarer.for_each(|rank| *rank += paths);
                }
                None => {}
            }
            false
        });
        decoder.advance(&steps);
        rows = steps.len();
    }
    ranks
}
