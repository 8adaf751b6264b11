//! A two-block transformer against a reference in `f64`: the output, and every gradient.

use mope_nn::{Dense, Device, Dropout, Init, Layout, Param, Transform, Transformer};

use crate::{assert_close, on_each_device, plain_product, plain_softmax, random, wide};

on_each_device!(output_and_gradient);

const LENGTHS: [u32; 3] = [3, 1, 2];
const ROWS: usize = 6;
/// Each head gets one whole vector and a tail.
const WIDTH: usize = 18;
const HEADS: usize = 2;

fn mask() -> Dropout {
    Dropout::new(0.2, 5)
}

fn normalise(rows: &[f64]) -> Vec<f64> {
    let row = |row: &[f64]| {
        let mean = row.iter().sum::<f64>() / WIDTH as f64;
        let variance = row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / WIDTH as f64;
        let deviation = (variance + f64::from(Transform::EPSILON)).sqrt();
        row.iter().map(|x| (x - mean) / deviation).collect::<Vec<_>>()
    };
    rows.chunks(WIDTH).flat_map(row).collect()
}

/// Through the series of Φ, whose terms are all of one sign.
fn gelu(x: f64) -> f64 {
    let (mut term, mut sum) = (x, 0.0);
    for n in 1..100 {
        sum += term;
        term *= x * x / f64::from(2 * n + 1);
    }
    x * (0.5 + sum * (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt())
}

fn attend(rows: &[f64]) -> Vec<f64> {
    let (size, mut out, mut rows) = (WIDTH / HEADS, Vec::new(), rows.chunks(3 * WIDTH));
    for length in LENGTHS {
        let sequence: Vec<_> = rows.by_ref().take(length as usize).collect();
        for (row, head) in sequence.iter().flat_map(|row| (0..HEADS).map(move |head| (row, head))) {
            let part =
                |row: &[f64], part: usize| row[part * WIDTH + head * size..][..size].to_vec();
            let score = |other: &&[f64]| plain_product(&part(row, 0), &part(other, 1), 1)[0];
            let scores: Vec<_> = sequence.iter().map(score).collect();
            let values: Vec<_> = sequence.iter().flat_map(|other| part(other, 2)).collect();
            out.extend(plain_product(&plain_softmax(&scores, (size as f64).sqrt()), &values, size));
        }
    }
    out
}

fn plain(model: &Transformer, input: Param, weights: &[f64]) -> Vec<f64> {
    let dense = |layer: Dense, x: &[f64]| {
        let product = plain_product(x, &weights[layer.weight.span()], layer.weight.cols);
        let bias = weights[layer.bias.span()].iter().cycle();
        product.iter().zip(bias).map(|(x, bias)| x + bias).collect::<Vec<_>>()
    };
    let mut stream = weights[input.span()].to_vec();
    for (index, sublayer) in model.sublayers.iter().enumerate() {
        let opened = dense(sublayer.input, &normalise(&stream));
        let inner =
            if index % 2 == 0 { attend(&opened) } else { opened.into_iter().map(gelu).collect() };
        for (at, (x, change)) in stream.iter_mut().zip(dense(sublayer.output, &inner)).enumerate() {
            *x += change * f64::from(mask().factor(at as u32));
        }
    }
    normalise(&stream)
}

fn output_and_gradient(device: &dyn Device) {
    let mut layout = Layout::default();
    let input = layout.add("input", ROWS, WIDTH, Init::Constant(0.0));
    let model = Transformer::new(&mut layout, "encoder", 2, WIDTH, HEADS, 7);
    let (weights, d_output) = (random(layout.size(), 0.5, 1), random(ROWS * WIDTH, 1.0, 2));

    let (uploaded, mut gradient) =
        (device.upload(&weights, weights.len()), device.zeros(1, weights.len()));
    let trace = model.forward(device, &uploaded, device.copy(uploaded.part(input)), &LENGTHS, mask);
    let slopes = device.upload(&d_output, WIDTH);
    let d_input = model.backward(device, &uploaded, &mut gradient, &trace, &LENGTHS, slopes.view());
    device.add(gradient.part_mut(input), d_input.view());

    let mut weights = wide(&weights);
    assert_close(&device.download(trace.output.view()), &plain(&model, input, &weights), 1e-4);
    let slope = |at: usize| {
        let [up, down] = [1e-6, -2e-6].map(|nudge| {
            weights[at] += nudge;
            plain_product(&plain(&model, input, &weights), &wide(&d_output), 1)[0]
        });
        weights[at] += 1e-6;
        (up - down) / 2e-6
    };
    let expected: Vec<_> = (0..layout.size()).map(slope).collect();
    assert_close(&device.download(gradient.view()), &expected, 2e-4);
}
