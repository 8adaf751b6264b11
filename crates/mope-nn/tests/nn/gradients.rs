//! One model with every layer: an embedding, two stacked LSTMs over a branching batch that start
//! from a learned state, dropout, and two dense layers. Its reference is plain `f64` code, so
//! finite differences are accurate.

use mope_nn::device::all_rows;
use mope_nn::{
    Dense, Device, Dropout, Embedding, Init, Layout, Lstm, PackedLstm, Param, PrefixBatch,
    SoftTargets, State, Targets,
};

use crate::{assert_close, on_each_device, plain_cell, plain_product, plain_softmax, random, wide};

on_each_device!(cross_entropy, distillation, steps_match_the_forest);

const WIDTH: usize = 16;
const LABELS: usize = 5;
/// The first level's parents are initial rows, and the others are nodes.
const LEVELS: [&[u32]; 3] = [&[0, 1, 1], &[0, 0, 2], &[4, 5]];
const TOKENS: [u32; 8] = [0, 1, 2, 1, 2, 2, 0, 1];
const DROPOUT: (f32, u32) = (0.3, 9);

struct Model {
    layout: Layout,
    embedding: Embedding,
    start: [Param; 2],
    lstms: [Lstm; 2],
    hidden: Dense,
    output: Dense,
    prefix_batch: PrefixBatch,
    targets: Targets,
}

impl Model {
    fn new() -> Self {
        let (mut layout, mut prefix_batch, mut targets) =
            (Layout::default(), PrefixBatch::default(), Targets::default());
        for level in LEVELS {
            prefix_batch.push_level(level.iter().copied());
        }
        for node in 0..8 {
            targets
                .push_row((0..node % 3).map(|label| ((node + 2 * label) % 5, 0.5 + label as f32)));
        }
        Self {
            embedding: Embedding::new(&mut layout, "embedding", 3, 4),
            start: ["h", "c"].map(|name| layout.add(name, 2, WIDTH, Init::Uniform(1.0))),
            lstms: [("lower", 4), ("upper", WIDTH)]
                .map(|(name, inputs)| Lstm::new(&mut layout, name, inputs, WIDTH)),
            hidden: Dense::new(&mut layout, "hidden", WIDTH, 7),
            output: Dense::new(&mut layout, "output", 7, LABELS),
            layout,
            prefix_batch,
            targets,
        }
    }

    /// The cross-entropy and the gradient.
    fn backward(
        &self,
        device: &dyn Device,
        weights: &[f32],
        teacher: Option<&[f32]>,
    ) -> (f64, Vec<f32>) {
        let (mut gradient, weights) =
            (device.zeros(1, weights.len()), device.upload(weights, weights.len()));
        let [h, c] = self.start.map(|param| device.copy(weights.part(param)));
        let (start, dropout) = (State { h, c }, Dropout::new(DROPOUT.0, DROPOUT.1));
        let mut input = self.embedding.forward(device, &weights, &TOKENS);
        let mut layers = Vec::new();
        for lstm in self.lstms {
            let packed = PackedLstm::trainable(device, weights.part(lstm.recurrent));
            let gates = lstm.input.forward(device, &weights, input.view());
            let trace =
                packed.forward(device, &self.prefix_batch, &start, gates.view(), &all_rows(8));
            let below = std::mem::replace(&mut input, device.copy(trace.state.h.view()));
            layers.push((lstm, packed, below, trace));
        }
        dropout.apply(device, &mut input);
        let mut hidden = self.hidden.forward(device, &weights, input.view());
        device.relu(hidden.view_mut());
        let mut logits = self.output.forward(device, &weights, hidden.view());
        let teacher = teacher.map(|logits| device.upload(logits, LABELS));
        let teacher = teacher.as_ref().map(|logits| SoftTargets {
            logits: logits.view(),
            alpha: 0.7,
            temperature: 2.0,
        });
        let loss = device.softmax_loss(logits.view_mut(), &self.targets, teacher);

        let mut d_hidden =
            self.output.backward(device, &weights, &mut gradient, hidden.view(), logits.view());
        device.relu_backward(d_hidden.view_mut(), hidden.view());
        let mut d_input =
            self.hidden.backward(device, &weights, &mut gradient, input.view(), d_hidden.view());
        dropout.apply(device, &mut d_input);
        for (lstm, packed, below, trace) in layers.into_iter().rev() {
            let d_state = State { h: d_input, c: device.zeros(8, WIDTH) };
            let (d_gates, d_start) = packed.backward(
                device,
                &self.prefix_batch,
                trace,
                d_state,
                gradient.part_mut(lstm.recurrent),
            );
            device.add(gradient.part_mut(self.start[0]), d_start.h.view());
            device.add(gradient.part_mut(self.start[1]), d_start.c.view());
            d_input =
                lstm.input.backward(device, &weights, &mut gradient, below.view(), d_gates.view());
        }
        self.embedding.backward(device, &mut gradient, &TOKENS, d_input.view());
        (loss.nats(), device.download(gradient.view()))
    }

    fn plain_loss(&self, weights: &[f64], teacher: Option<&[f32]>) -> f64 {
        let row = |param: Param, row: u32| {
            weights[param.span()][row as usize * param.cols..][..param.cols].to_vec()
        };
        let sum =
            |a: Vec<f64>, b: Vec<f64>| a.iter().zip(b).map(|(a, b)| a + b).collect::<Vec<_>>();
        let times = |x: &[f64], param: Param| plain_product(x, &weights[param.span()], param.cols);
        let dense = |layer: Dense, x: &[f64]| sum(times(x, layer.weight), row(layer.bias, 0));
        let mut inputs: Vec<_> =
            TOKENS.iter().map(|&token| row(self.embedding.vectors, token)).collect();
        for lstm in self.lstms {
            let mut states: Vec<(Vec<f64>, Vec<f64>)> = Vec::new();
            for (node, parent) in LEVELS.concat().into_iter().enumerate() {
                let (h, c) = match node < LEVELS[0].len() {
                    true => (row(self.start[0], parent), row(self.start[1], parent)),
                    false => states[parent as usize].clone(),
                };
                states.push(plain_cell(
                    &sum(dense(lstm.input, &inputs[node]), times(&h, lstm.recurrent)),
                    &c,
                ));
            }
            inputs = states.into_iter().map(|(h, _)| h).collect();
        }
        let (dropout, mut loss) = (Dropout::new(DROPOUT.0, DROPOUT.1), 0.0);
        for (node, (h, labels)) in inputs.iter().zip(self.targets.rows()).enumerate() {
            let mask = (node * WIDTH..).map(|index| f64::from(dropout.factor(index as u32)));
            let h: Vec<_> = h.iter().zip(mask).map(|(h, mask)| h * mask).collect();
            let hidden: Vec<_> = dense(self.hidden, &h).iter().map(|x| x.max(0.0)).collect();
            let logits = dense(self.output, &hidden);
            for &(label, weight) in labels {
                let hard = -plain_softmax(&logits, 1.0)[label as usize].ln();
                let mixed = teacher.map_or(hard, |teacher| {
                    let theirs = plain_softmax(&wide(&teacher[node * LABELS..][..LABELS]), 2.0);
                    let terms = theirs.iter().zip(plain_softmax(&logits, 2.0));
                    0.7 * 4.0 * terms.map(|(t, s)| t * (t / s).ln()).sum::<f64>() + 0.3 * hard
                });
                loss += f64::from(weight) * mixed;
            }
        }
        loss
    }
}

fn check_every_weight(device: &dyn Device, teacher: Option<&[f32]>) {
    let model = Model::new();
    let weights = random(model.layout.size(), 0.8, 1);
    let (loss, gradient) = model.backward(device, &weights, teacher);
    let mut weights = wide(&weights);
    assert_close(&[loss as f32], &[model.plain_loss(&weights, None)], 1e-4);
    for (name, param) in model.layout.params() {
        let mut slope = |at: usize| {
            let [up, down, _] = [1e-6, -2e-6, 1e-6].map(|nudge| {
                weights[at] += nudge;
                model.plain_loss(&weights, teacher)
            });
            (up - down) / 2e-6
        };
        let expected: Vec<_> = param.span().map(&mut slope).collect();
        assert!(expected.iter().any(|slope| slope.abs() > 0.01), "{name} has no effect");
        assert_close(&gradient[param.span()], &expected, 1e-4);
    }
}

fn cross_entropy(device: &dyn Device) {
    check_every_weight(device, None);
}

fn distillation(device: &dyn Device) {
    check_every_weight(device, Some(&random(8 * LABELS, 4.0, 2)));
}

fn steps_match_the_forest(device: &dyn Device) {
    let recurrent = device.upload(&random(4 * WIDTH * WIDTH, 1.0, 1), 4 * WIDTH);
    let (lstm, table) = (
        PackedLstm::frozen(device, recurrent.view()),
        device.upload(&random(12 * WIDTH, 1.0, 2), 4 * WIDTH),
    );
    let mut state = State::zeros(device, 2, WIDTH);
    let whole =
        lstm.forward(device, &Model::new().prefix_batch, &state, table.view(), &TOKENS).state;
    for (level, (above, nodes)) in LEVELS.into_iter().zip([(0, 0..3), (0, 3..6), (3, 6..8)]) {
        state = lstm.step(
            device,
            &state,
            level.iter().map(|parent| parent - above),
            table.view(),
            &TOKENS[nodes.clone()],
        );
        assert_close(
            &device.download(state.h.view()),
            &wide(&device.download(whole.h.slice(nodes))),
            1e-6,
        );
    }
}
