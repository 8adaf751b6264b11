//! Distils a mixture into the meter's tweak model, and calibrates its ranks.

use mope_core::tweak::TweakModel;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::cursor::{self, Goal, IntegerDecoder};
use super::lesson::Course;
use super::mixture::Members;
use super::search::{Decoder, Draft, Next, Step};
use super::{CursorSizes, Model, Origin, Pairs, recipe};
use crate::training::{Error, Run, Schedule, rng};

/// The curve has a rank for each whole number of bits below this.
const BITS: usize = 96;
/// Paths are drawn with their probabilities raised to each of these powers in turn. The model's own
/// draws would hardly ever reach the rare paths, whose ranks decide the scores from 2 up.
const POWERS: [f32; 3] = [1.0, 0.6, 0.3];
/// The curve is the rank that this share of old passwords falls below. Under a half, it errs on the
/// side of calling a tweak weak.
const QUANTILE: f64 = 0.25;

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
            schedule: recipe::falling(8, 1e-2, pairs),
            passwords: (pairs as usize / 20).clamp(1, 200),
            draws: 900,
        }
    }
}

/// A mixture that can teach.
#[derive(Clone, Copy)]
pub struct Teacher<'a>(&'a cursor::Network);

impl<'a> Teacher<'a> {
    /// The network that a default mixture's experts share. Other models choose among other things
    /// than the student does, so their probabilities cannot be its targets.
    pub fn of(model: &'a Model) -> Option<Self> {
        match &model.mixture()?.members {
            Members::Heads(network, _) => Some(Self(network)),
            Members::Networks(..) => None,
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
    let course = Course {
        run,
        name: "student",
        schedule: recipe.schedule,
        dropout: 0.0,
        lanes: run.device.lanes(),
        pairs: &rest,
        held_out: &held_out,
    };
    run.progress.begin("Distilling", course.steps());
    let (layers, goal) = (cursor::Layers::new(recipe.sizes), Goal::Imitate(teacher.0));
    let start = layers.layout.initial(run.seed);
    let weights = course.teach(&start, &|part, sum| layers.backward(goal, part, sum))?;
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
struct Walk {
    draft: Draft,
    row: usize,
    /// Which of the [`POWERS`] it is drawn under.
    power: usize,
    /// Its probability so far under each. The first is the model's own.
    chances: [f64; POWERS.len()],
}

/// For one old password, the rank of a path at each number of bits: two, for the old password and
/// the path itself, plus the number of likelier paths, estimated by importance sampling.
pub(super) fn ranks_by_bits(
    decoder: &mut dyn Decoder,
    draws: usize,
    rng: &mut impl rand::Rng,
) -> [f64; BITS] {
    let start = |draw: usize| Walk {
        draft: Draft::default(),
        row: 0,
        power: draw % POWERS.len(),
        chances: [1.0; POWERS.len()],
    };
    let (mut walks, mut rows, mut ranks) = (Vec::from_iter((0..draws).map(start)), 1, [2.0; BITS]);
    while !walks.is_empty() {
        let (mut steps, all) = (Vec::new(), decoder.probabilities());
        let choices = all.len() / rows;
        walks.retain_mut(|walk| {
            let row = &all[walk.row * choices..][..choices];
            let raised = POWERS.map(|power| Vec::from_iter(row.iter().map(|p| p.powf(power))));
            let Ok(odds) = WeightedIndex::new(&raised[walk.power]) else { return false };
            let choice = odds.sample(rng);
            for (chance, odds) in walk.chances.iter_mut().zip(&raised) {
                *chance *= f64::from(odds[choice] / odds.iter().sum::<f32>());
            }
            match decoder.follow(&walk.draft, choice) {
                Some(Next::Open(draft, token)) => {
                    let parent = std::mem::replace(&mut walk.row, steps.len()) as u32;
                    walk.draft = draft.clone();
                    steps.push(Step { parent, choice, token, draft });
                    return true;
                }
                Some(Next::Finished(_)) => {
                    let paths =
                        POWERS.len() as f64 / (draws as f64 * walk.chances.iter().sum::<f64>());
                    let rarer = ranks.iter_mut().skip((-walk.chances[0].log2()).ceil() as usize);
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
