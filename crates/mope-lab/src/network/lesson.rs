//! One training step of the network, for pre-training, fine-tuning and distillation alike.

use mope_nn::{Device, Dropout, Learner, Matrix, Pace, PackedLstm, State, Teacher};
use rand::Rng;
use serde::Serialize;

use super::examples::Tree;
use super::{Examples, Layers, Network};
use crate::baselines::trie::Trie;
use crate::corpus::Corpus;
use crate::guesser::Guesser;
use crate::training::{Batches, Error, Lesson, Run, Schedule, fit, rng};
use crate::walk::{self, Distributions};
use mope_core::alphabet::TOKENS;

/// A part of a batch has at least this many accounts; a smaller one would mostly move weights.
const LEAST_PART: usize = 16;
/// A teacher scores this many accounts ahead, because it is faster on many at once.
const LOOK_AHEAD: u64 = 16_384;
/// A teacher's zeros become this, to have a logarithm.
const LEAST_PROBABILITY: f32 = 1e-30;

/// The shares that are dropped in training.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Dropouts {
    /// Of the LSTM's outputs.
    pub output: f32,
    /// Of the recurrent weights, a batch at a time (Merity et al., 2018).
    pub recurrent: f32,
}

/// Which weights learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// All of them.
    Whole,
    /// The output layer only. The schedule must have no weight decay.
    Head,
}

/// A teacher to imitate besides the data.
#[derive(Clone, Copy)]
pub struct Distilling<'a> {
    /// The teacher.
    pub teacher: &'a dyn Guesser,
    /// The share of the soft loss.
    pub alpha: f32,
    /// What both models' log-probabilities are divided by.
    pub temperature: f32,
}

/// How to train a network.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    /// How long and how fast.
    pub schedule: Schedule,
    /// Regularisation.
    pub dropouts: Dropouts,
    /// Which weights learn.
    pub scope: Scope,
    /// The most threads that share one batch.
    pub lanes: usize,
    /// For distillation.
    pub distilling: Option<Distilling<'a>>,
    /// Accounts by which to stop early and keep the best epoch.
    pub validation: Option<&'a Corpus>,
}

impl Training<'_> {
    /// Every weight learns from the data alone, on all of a run's threads.
    pub fn new(run: &Run, schedule: Schedule, dropouts: Dropouts) -> Self {
        Self {
            schedule,
            dropouts,
            scope: Scope::Whole,
            lanes: run.device.lanes(),
            distilling: None,
            validation: None,
        }
    }
}

impl Network {
    /// This network after more training. See [`fit`] for `name` and for progress.
    pub fn train(
        &self,
        run: &Run,
        name: &str,
        training: Training,
        examples: &Examples,
    ) -> Result<Self, Error> {
        let seed = rng(run.seed, name, 0).random();
        let mut lesson = Passwords {
            start: self,
            layers: Layers::new(self.sizes),
            device: run.device,
            batches: Batches::new(&examples.weights, &training.schedule, seed),
            answers: Answers::default(),
            frequencies: examples.frequencies(),
            examples,
            training,
            seed,
        };
        Ok(self.with_weights(fit(run, name, &training.schedule, &self.weights, &mut lesson)?))
    }
}

/// A teacher's distributions for the examples of some steps.
#[derive(Default)]
struct Answers {
    steps: std::ops::Range<u64>,
    examples: Vec<usize>,
    distributions: Distributions,
}

impl Answers {
    fn logits(&self, tree: &Tree) -> Vec<f32> {
        let row = |&(example, depth): &(usize, usize)| {
            self.distributions.at(self.examples.partition_point(|&other| other < example), depth)
        };
        tree.prefixes
            .iter()
            .flat_map(row)
            .map(|probability| probability.max(LEAST_PROBABILITY).ln())
            .collect()
    }
}

struct Passwords<'a> {
    start: &'a Network,
    layers: Layers,
    device: &'a dyn Device,
    examples: &'a Examples<'a>,
    frequencies: Trie,
    batches: Batches,
    answers: Answers,
    training: Training<'a>,
    seed: u64,
}

/// What the parts of one batch share.
struct Shared {
    lstm: PackedLstm,
    recurrent_mask: Dropout,
    /// One over the batch's weight.
    scale: f32,
}

impl Lesson for Passwords<'_> {
    fn steps_an_epoch(&self) -> u64 {
        self.batches.steps_an_epoch()
    }

    fn learn(&mut self, step: u64, learner: &mut Learner, pace: Pace) -> f64 {
        if let Some(distilling) =
            self.training.distilling.filter(|_| !self.answers.steps.contains(&step))
        {
            self.ask(distilling.teacher, step);
        }
        let (device, Training { schedule, dropouts, lanes, .. }) = (self.device, self.training);
        let (batch, mut rng) = (self.batches.get(step), rng(self.seed, "dropout", step));

        let recurrent_mask = Dropout::new(dropouts.recurrent, rng.random());
        let mut recurrent = learner.weights().part(self.layers.lstm.recurrent);
        let mut masked;
        if dropouts.recurrent > 0.0 {
            masked = device.copy(recurrent);
            recurrent_mask.apply(device, &mut masked);
            recurrent = masked.view();
        }
        let lstm = match self.training.scope {
            Scope::Whole => PackedLstm::learning(device, recurrent),
            Scope::Head => PackedLstm::frozen(device, recurrent),
        };
        let shared = Shared {
            lstm,
            recurrent_mask,
            scale: batch.iter().map(|(_, weight)| weight).sum::<f32>().recip(),
        };

        let parts =
            self.examples.split(&batch, lanes.min(schedule.batch as usize / LEAST_PART).max(1));
        let parts: Vec<_> = parts
            .into_iter()
            .map(|part| (part, Dropout::new(dropouts.output, rng.random())))
            .collect();
        let nats = learner.step(pace, &parts, |&(part, mask), weights, gradient| {
            self.backward(
                &shared,
                &Tree::new(self.examples, &self.frequencies, part, shared.scale),
                mask,
                weights,
                gradient,
            )
        });
        nats / std::f64::consts::LN_2
    }

    fn validate(&self, learner: &Learner) -> Option<f64> {
        let held_out = self.training.validation?;
        Some(walk::bits(
            &self.start.with_weights(self.device.download(learner.weights().view())),
            held_out,
        ))
    }
}

impl Passwords<'_> {
    /// Has the teacher score the examples of this step and of the next few.
    fn ask(&mut self, teacher: &dyn Guesser, step: u64) {
        let epoch_end = (step + 1).next_multiple_of(self.steps_an_epoch());
        let steps =
            step..epoch_end.min(step + LOOK_AHEAD.div_ceil(self.training.schedule.batch.into()));
        let batches = steps.clone().flat_map(|step| self.batches.get(step));
        let mut examples: Vec<_> = batches.map(|(example, _)| example).collect();
        examples.sort_unstable();
        examples.dedup();
        let sorted: Vec<_> =
            examples.iter().map(|&example| self.examples.passwords[example]).collect();
        self.answers =
            Answers { steps, examples, distributions: Distributions::new(teacher, &sorted) };
    }

    /// Adds one part's gradient, and returns its share of the cross-entropy in nats.
    fn backward(
        &self,
        shared: &Shared,
        tree: &Tree,
        mask: Dropout,
        weights: &Matrix,
        gradient: &mut Matrix,
    ) -> f64 {
        let (device, Layers { embedding, lstm, hidden, output, .. }) = (self.device, &self.layers);
        let vectors = embedding.forward(device, weights, &tree.tokens);
        let table = lstm.input.forward(device, weights, vectors.view());
        let start = State::zeros(device, 1, lstm.width());
        let mut trace =
            shared.lstm.forward(device, &tree.forest, &start, table.view(), &tree.token_rows);
        // In place: the trace keeps its own copy of each output that fed a later step.
        mask.apply(device, &mut trace.state.h);
        let mut features = hidden.forward(device, weights, trace.state.h.view());
        device.relu(features.view_mut());
        let mut logits = output.forward(device, weights, features.view());

        let answers = self
            .training
            .distilling
            .map(|with| (with, device.upload(&self.answers.logits(tree), TOKENS)));
        let teacher = answers.as_ref().map(|(with, logits)| Teacher {
            logits: logits.view(),
            alpha: with.alpha,
            temperature: with.temperature,
        });
        let loss = device.softmax_loss(logits.view_mut(), &tree.targets, teacher);
        if self.training.scope == Scope::Head {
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
        let (d_gates, _) = shared.lstm.backward(
            device,
            &tree.forest,
            trace,
            d_state,
            gradient.part_mut(lstm.recurrent),
        );
        if self.training.dropouts.recurrent > 0.0 {
            device.dropout(gradient.part_mut(lstm.recurrent), shared.recurrent_mask);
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
    use crate::network::Sizes;

    /// Ties the training path (tree, table, masks) to the inference path and to finite differences.
    #[test]
    fn the_loss_is_the_scored_surprise_and_the_gradient_is_its_slope() {
        let corpus: Corpus = [("ab", 3), ("abc", 1), ("b1", 2), ("a", 1)].into_iter().collect();
        let examples = Examples::new(&corpus, 1.0);
        let network = Network::untrained(&Cpu, Sizes { embedding: 4, lstm: 16, dense: 8 }, 16, 1);
        let schedule = Schedule::constant(1, 16, 0.1);
        let evaluate = |weights: &[f32], dropouts: Dropouts| {
            let mut lesson = Passwords {
                start: &network,
                layers: Layers::new(network.sizes),
                device: &Cpu,
                examples: &examples,
                frequencies: examples.frequencies(),
                batches: Batches::new(&examples.weights, &schedule, 1),
                answers: Answers::default(),
                training: Training::new(&Run::quiet(1), schedule, dropouts),
                seed: 1,
            };
            let mut learner = Learner::new(&Cpu, weights);
            let bits = lesson.learn(0, &mut learner, Pace { rate: 0.0, weight_decay: 0.0 });
            // After one step, Adam's first moment is a tenth of the gradient.
            (bits, Cpu.download(learner.moments()[0].view()))
        };
        let (bits, _) = evaluate(&network.weights, Dropouts::default());
        assert!((bits - walk::bits(&network, &corpus)).abs() < 1e-4);

        let dropouts = Dropouts { output: 0.2, recurrent: 0.3 };
        let (_, tenth) = evaluate(&network.weights, dropouts);
        for (name, param) in Layers::new(network.sizes).layout.params() {
            let norm = tenth[param.span()].iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let [up, down] = [2e-3, -2e-3].map(|distance| {
                let mut weights = network.weights.clone();
                param.span().for_each(|at| weights[at] += distance * tenth[at] / norm);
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
