//! One training step of the network, for pre-training, fine-tuning and distillation alike.

use mope_core::alphabet::TOKENS;
use mope_nn::{
    Device, Dropout, Loss, Matrix, Optimizer, OptimizerSettings, PackedLstm, SoftTargets, State,
};
use rand::Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::examples::PrefixTree;
use super::planner::Planner;
use super::{Examples, Layers, Network};
use crate::offline::corpus::Corpus;
use crate::offline::guesser::Guesser;
use crate::offline::search::{self, Distributions};
use crate::train::{Error, Objective, Run, Schedule, Task, fit, fit_all, rng};

/// A teacher scores this many accounts ahead, because it is faster on many at once.
const LOOK_AHEAD: u64 = 16_384;
/// The floor of a teacher's probabilities, which keeps their logarithms finite.
const MIN_PROBABILITY: f32 = 1e-30;

/// Dropout rates.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct DropoutRates {
    /// Of the LSTM's outputs.
    pub output: f32,
    /// Of the recurrent weights: DropConnect, with one mask for each batch (Merity et al., 2018).
    pub recurrent: f32,
}

/// Which weights are trained.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TrainedLayers {
    /// All of them.
    Whole,
    /// The output layer only. The schedule must have no weight decay.
    Head,
}

/// The soft term of the distillation loss.
#[derive(Clone, Copy)]
pub struct DistillationLoss<'a> {
    /// The teacher.
    pub teacher: &'a dyn Guesser,
    /// The share of the soft loss.
    pub alpha: f32,
    /// What both models' log-probabilities are divided by.
    pub temperature: f32,
}

/// How to train a network.
#[derive(Clone, Copy)]
pub struct TrainSettings<'a> {
    /// Epochs, batch size and learning rate.
    pub schedule: Schedule,
    /// Regularisation.
    pub dropouts: DropoutRates,
    /// Which weights are trained.
    pub scope: TrainedLayers,
    /// The most threads that share one batch.
    pub workers: usize,
    /// For distillation.
    pub distilling: Option<DistillationLoss<'a>>,
    /// Accounts by which to stop early and keep the best epoch.
    pub validation: Option<&'a Corpus>,
}

impl TrainSettings<'_> {
    /// Trains every weight with no teacher, on all of a run's threads.
    pub fn new(run: &Run, schedule: Schedule, dropouts: DropoutRates) -> Self {
        Self {
            schedule,
            dropouts,
            scope: TrainedLayers::Whole,
            workers: run.device.workers(),
            distilling: None,
            validation: None,
        }
    }
}

impl Network {
    /// This network after more training. See [`Task`] for `name`, and [`fit`] for progress.
    pub fn train(
        &self,
        run: &Run,
        name: &str,
        training: TrainSettings,
        examples: &Examples,
    ) -> Result<Self, Error> {
        let weights = rayon::in_place_scope(|scope| {
            // On the CPU every thread is busy, and builds the tree of its own shard.
            let prefetcher = Some(scope).filter(|_| run.device.steps_ahead() > 0);
            fit(run, self.task(run, name.to_owned(), training, examples, prefetcher))
        });
        Ok(self.with_weights(weights?))
    }

    /// A copy of this network [trained](Self::train) on each group, under `name` and its number.
    pub fn train_each(
        &self,
        run: &Run,
        name: &str,
        training: TrainSettings,
        groups: &[Examples],
    ) -> Result<Vec<Self>, Error> {
        let training = TrainSettings { workers: 1, ..training };
        let task = |group| self.task(run, format!("{name}{group}"), training, &groups[group], None);
        let tuned = fit_all(run, groups.len(), task)?;
        Ok(tuned.into_par_iter().map(|weights| self.with_weights(weights)).collect())
    }

    fn task<'s, 'a>(
        &'a self,
        run: &Run,
        name: String,
        training: TrainSettings<'a>,
        examples: &'a Examples<'a>,
        prefetcher: Option<&'s rayon::Scope<'a>>,
    ) -> Task<'s> {
        let seed = rng(run.seed, &name, 0).random();
        let objective = Box::new(NextTokenObjective {
            start: self,
            layers: Layers::new(self.sizes),
            device: run.device,
            examples,
            planner: Planner::new(examples, &training, seed, prefetcher),
            teacher_outputs: TeacherOutputs::default(),
            training,
        });
        Task { name, schedule: training.schedule, start: &self.weights, objective }
    }
}

/// A teacher's distributions for the examples of some steps.
#[derive(Default)]
struct TeacherOutputs {
    steps: std::ops::Range<u64>,
    examples: Vec<usize>,
    distributions: Distributions,
}

impl TeacherOutputs {
    fn logits(&self, tree: &PrefixTree) -> Vec<f32> {
        let row = |&(example, depth): &(usize, usize)| {
            self.distributions.at(self.examples.partition_point(|&other| other < example), depth)
        };
        tree.prefixes
            .iter()
            .flat_map(row)
            .map(|probability| probability.max(MIN_PROBABILITY).ln())
            .collect()
    }
}

struct NextTokenObjective<'s, 'a> {
    start: &'a Network,
    layers: Layers,
    device: &'a dyn Device,
    examples: &'a Examples<'a>,
    planner: Planner<'s, 'a>,
    teacher_outputs: TeacherOutputs,
    training: TrainSettings<'a>,
}

/// What the shards of one batch share.
struct BatchContext {
    lstm: PackedLstm,
    recurrent_mask: Dropout,
}

impl Objective for NextTokenObjective<'_, '_> {
    fn steps_per_epoch(&self) -> u64 {
        self.planner.batches.steps_per_epoch()
    }

    fn step(
        &mut self,
        step: u64,
        optimizer: &mut Optimizer,
        optimizer_settings: OptimizerSettings,
    ) -> Loss {
        if let Some(distilling) =
            self.training.distilling.filter(|_| !self.teacher_outputs.steps.contains(&step))
        {
            self.run_teacher(distilling.teacher, step);
        }
        let (device, dropouts) = (self.device, self.training.dropouts);
        let batch = self.planner.batch(step);
        let &(recurrent_mask, ref shards) = batch.contents();

        let mut recurrent = optimizer.weights().part(self.layers.lstm.recurrent);
        let mut masked;
        if dropouts.recurrent > 0.0 {
            masked = device.copy(recurrent);
            recurrent_mask.apply(device, &mut masked);
            recurrent = masked.view();
        }
        let lstm = match self.training.scope {
            TrainedLayers::Whole => PackedLstm::trainable(device, recurrent),
            TrainedLayers::Head => PackedLstm::frozen(device, recurrent),
        };
        let context = BatchContext { lstm, recurrent_mask };
        optimizer.step(optimizer_settings, shards, |shard, weights, gradient| {
            self.backward(&context, batch.tree(shard), shard.mask, weights, gradient)
        })
    }

    fn validate(&self, optimizer: &Optimizer) -> Option<f64> {
        let held_out = self.training.validation?;
        Some(search::bits(
            &self.start.with_weights(self.device.download(optimizer.weights().view())),
            held_out,
        ))
    }
}

impl NextTokenObjective<'_, '_> {
    /// Has the teacher score the examples of this step and of the next few.
    fn run_teacher(&mut self, teacher: &dyn Guesser, step: u64) {
        let epoch_end = (step + 1).next_multiple_of(self.steps_per_epoch());
        let steps =
            step..epoch_end.min(step + LOOK_AHEAD.div_ceil(self.training.schedule.batch.into()));
        let batches = steps.clone().flat_map(|step| self.planner.batches.get(step));
        let mut examples: Vec<_> = batches.map(|(example, _)| example).collect();
        examples.sort_unstable();
        examples.dedup();
        let sorted: Vec<_> =
            examples.iter().map(|&example| self.examples.passwords[example]).collect();
        self.teacher_outputs =
            TeacherOutputs { steps, examples, distributions: Distributions::new(teacher, &sorted) };
    }

    /// Adds one shard's gradient, and returns its share of the cross-entropy.
    fn backward(
        &self,
        context: &BatchContext,
        tree: &PrefixTree,
        mask: Dropout,
        weights: &Matrix,
        gradient: &mut Matrix,
    ) -> Loss {
        let (device, Layers { embedding, lstm, hidden, output, .. }) = (self.device, &self.layers);
        let vectors = embedding.forward(device, weights, &tree.tokens);
        let table = lstm.input.forward(device, weights, vectors.view());
        let start = State::zeros(device, 1, lstm.width());
        let mut trace = context.lstm.forward(
            device,
            &tree.prefix_batch,
            &start,
            table.view(),
            &tree.token_rows,
        );
        // In place: the trace keeps its own copy of each output that fed a later step.
        mask.apply(device, &mut trace.state.h);
        let mut features = hidden.forward(device, weights, trace.state.h.view());
        device.relu(features.view_mut());
        let mut logits = output.forward(device, weights, features.view());

        let teacher_outputs = self
            .training
            .distilling
            .map(|with| (with, device.upload(&self.teacher_outputs.logits(tree), TOKENS)));
        let teacher = teacher_outputs.as_ref().map(|(with, logits)| SoftTargets {
            logits: logits.view(),
            alpha: with.alpha,
            temperature: with.temperature,
        });
        let loss = device.softmax_loss(logits.view_mut(), &tree.targets, teacher);
        if self.training.scope == TrainedLayers::Head {
            output.add_gradient(device, gradient, features.view(), logits.view());
            return loss;
        }

        let mut d_features =
            output.backward(device, weights, gradient, features.view(), logits.view());
        device.relu_backward(d_features.view_mut(), features.view());
        let mut d_h =
            hidden.backward(device, weights, gradient, trace.state.h.view(), d_features.view());
        mask.apply(device, &mut d_h);
        let d_state = State { c: device.zeros(d_h.rows(), d_h.cols()), h: d_h };
        let (d_gates, _) = context.lstm.backward(
            device,
            &tree.prefix_batch,
            trace,
            d_state,
            gradient.part_mut(lstm.recurrent),
        );
        if self.training.dropouts.recurrent > 0.0 {
            device.dropout(gradient.part_mut(lstm.recurrent), context.recurrent_mask);
        }
        let d_table = device.select_backward(d_gates.view(), &tree.token_rows, table.rows());
        let d_vectors =
            lstm.input.backward(device, weights, gradient, vectors.view(), d_table.view());
        embedding.backward(device, gradient, &tree.tokens, d_vectors.view());
        loss
    }
}

#[cfg(test)]
mod tests {
    use mope_nn::Cpu;

    use super::*;
    use crate::offline::network::Sizes;

    #[test]
    fn weights_that_overflow_are_an_error() {
        let corpus: Corpus = [("ab", 3), ("abc", 1), ("b1", 2), ("a", 1)].into_iter().collect();
        let network = Network::untrained(&Cpu, Sizes { embedding: 4, lstm: 16, dense: 8 }, 16, 1);
        let (run, schedule) = (Run::quiet(1), Schedule::constant(5, 16, 1e30));
        let training = TrainSettings::new(&run, schedule, DropoutRates::default());
        let trained = network.train(&run, "base", training, &Examples::new(&corpus, 1.0));
        assert!(matches!(trained, Err(Error::Diverged)));
    }

    /// Ties the training path (tree, table, masks) to the inference path and to finite differences.
    #[test]
    fn the_loss_matches_scoring_and_the_gradient_matches_finite_differences() {
        let corpus: Corpus = [("ab", 3), ("abc", 1), ("b1", 2), ("a", 1)].into_iter().collect();
        let examples = Examples::new(&corpus, 1.0);
        let network = Network::untrained(&Cpu, Sizes { embedding: 4, lstm: 16, dense: 8 }, 16, 1);
        let schedule = Schedule::constant(1, 16, 0.1);
        let evaluate = |weights: &[f32], dropouts: DropoutRates| {
            let run = Run::quiet(1);
            let training = TrainSettings::new(&run, schedule, dropouts);
            let mut objective =
                network.task(&run, "base".into(), training, &examples, None).objective;
            let mut optimizer = Optimizer::new(&Cpu, weights);
            let loss = objective.step(
                0,
                &mut optimizer,
                OptimizerSettings { rate: 0.0, weight_decay: 0.0 },
            );
            // After one step, Adam's first moment is a tenth of the gradient.
            (loss.bits(), Cpu.download(optimizer.moments()[0].view()))
        };
        let (bits, _) = evaluate(&network.weights, DropoutRates::default());
        assert!((bits - search::bits(&network, &corpus)).abs() < 1e-4);

        let dropouts = DropoutRates { output: 0.2, recurrent: 0.3 };
        let (_, moment) = evaluate(&network.weights, dropouts);
        for (name, param) in Layers::new(network.sizes).layout.params() {
            let norm = moment[param.span()].iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let [up, down] = [2e-3, -2e-3].map(|distance| {
                let mut weights = network.weights.clone();
                param.span().for_each(|at| weights[at] += distance * moment[at] / norm);
                evaluate(&weights, dropouts).0 * std::f64::consts::LN_2
            });
            let (slope, expected) = ((up - down) / 4e-3, 10.0 * f64::from(norm));
            assert!(
                (slope - expected).abs() < 0.03 * expected + 3e-4,
                "{name}: {slope} is not {expected}"
            );
        }
    }
}
