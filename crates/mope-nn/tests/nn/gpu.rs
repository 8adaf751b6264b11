//! What only the CUDA device has: tiles, split sums, graphs, merged launches and failure.

use mope_nn::device::{Addend, Operand, Purpose, RightOperand};
use mope_nn::{Cuda, Device, Matrix, PackedLstm, Param, PrefixBatch, State};

use crate::{assert_close, cpu, plain_product, random, wide};

/// Multiples of a sixteenth, whose products and sums are exact in TF32 and in `f32`.
fn coarse(count: usize, seed: u64) -> Vec<f32> {
    random(count, 16.0, seed).into_iter().map(|x| x.round() / 16.0).collect()
}

fn rows_below(limit: usize, count: usize, seed: u64) -> Vec<u32> {
    // Squared, so that the first rows are taken far more often than the last.
    random(count, 1.0, seed).into_iter().map(|x| (0.999 * x * x * limit as f32) as u32).collect()
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn every_tile_and_layout_is_exact_on_coarse_values() {
    let device = Cuda::open().unwrap();
    // An offset of 1 makes every operand unaligned.
    for (m, k, n, offset) in [
        (45, 260, 100, 0),
        (900, 100, 388, 0),
        (1_100, 132, 1_028, 0),
        (1_101, 97, 1_027, 1),
        (132, 5_003, 96, 0),
        (33, 40_000, 7, 1),
    ] {
        let (a, b, start) = (coarse(m * k, 1), coarse(k * n, 2), coarse(m * n, 3));
        let product = plain_product(&wide(&a), &wide(&b), n);
        let expected: Vec<_> = product.iter().zip(wide(&start)).map(|(p, s)| p + s).collect();
        let place = |values: &[f32], cols: usize, transposed: bool| {
            let (stored, cols) = match transposed {
                true => (crate::kernels::transpose(values, cols), values.len() / cols),
                false => (values.to_vec(), cols),
            };
            let matrix = device.upload(&[&vec![f32::NAN; offset][..], &stored].concat(), 1);
            (matrix, Param { offset, rows: values.len() / cols, cols }, transposed)
        };
        fn operand((matrix, param, transposed): &(Matrix, Param, bool)) -> Operand<'_> {
            let operand = if *transposed { Operand::Transposed } else { Operand::Plain };
            operand(matrix.part(*param))
        }
        for (left, right) in [(false, false), (false, true), (true, false), (true, true)] {
            let (left, right) = (place(&a, k, left), place(&b, n, right));
            let (mut out, param, _) = place(&start, n, false);
            let right = RightOperand::Unpacked(operand(&right));
            device.multiply(out.part_mut(param), operand(&left), right, Addend::Output);
            assert_close(&device.download(out.part(param)), &expected, 0.0);
        }
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn a_row_in_inference_does_not_depend_on_its_batch() {
    let device = Cuda::open().unwrap();
    let (left, right) = (random(5_000 * 256, 1.0, 1), random(256 * 1_024, 1.0, 2));
    let expected = plain_product(&wide(&left[4_321 * 256..][..256]), &wide(&right), 1_024);
    let (left, right) = (device.upload(&left, 256), device.upload(&right, 1_024));
    let packed = device.pack(Operand::Plain(right.view()), Purpose::Inference);
    let [alone, among] = [4_321..4_322, 0..5_000].map(|rows| {
        let (mut out, place) = (device.scratch(rows.len(), 1_024), 4_321 - rows.start);
        let left = Operand::Plain(left.slice(rows));
        device.multiply(out.view_mut(), left, RightOperand::Packed(&packed), Addend::Zero);
        device.download(out.slice(place..place + 1))
    });
    assert_eq!(alone, among);
    assert_close(&alone, &expected, 2e-5);
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn long_sums_of_rows_are_exact_on_coarse_values() {
    let sums = |device: &dyn Device, cols: usize| {
        let source = device.upload(&coarse(20_000 * cols, 1), cols);
        let mut out = device.select_backward(source.view(), &rows_below(50, 20_000, 2), 50);
        device.add_row_sum(out.slice_mut(3..4), source.view());
        device.download(out.view())
    };
    let device = Cuda::open().unwrap();
    for cols in [5, 64] {
        assert_eq!(sums(&device, cols), sums(cpu(), cols));
    }
}

/// The outputs and gradients of an LSTM over a tree with this many nodes a level, yet to be read.
fn lstm_pass(device: &dyn Device, nodes: usize, seed: u64) -> [Matrix; 3] {
    const WIDTH: usize = 16;
    let (mut batch, mut above) = (PrefixBatch::default(), 0..1);
    for level in 0..5 {
        let mut parents = rows_below(above.len(), nodes, seed + level);
        parents.sort_unstable();
        above = batch.push_level(parents.iter().map(|parent| parent + above.start as u32));
    }
    let matrix = |rows, cols, salt| device.upload(&random(rows * cols, 0.3, seed + salt), cols);
    let lstm = PackedLstm::trainable(device, matrix(WIDTH, 4 * WIDTH, 1).view());
    let (table, tokens) = (matrix(9, 4 * WIDTH, 2), rows_below(9, batch.nodes(), seed));
    let start = State { h: matrix(1, WIDTH, 3), c: matrix(1, WIDTH, 4) };
    let trace = lstm.forward(device, &batch, &start, table.view(), &tokens);
    let (output, mut d_weights) =
        (device.copy(trace.state.h.view()), device.zeros(WIDTH, 4 * WIDTH));
    let d_state = State { h: matrix(batch.nodes(), WIDTH, 5), c: matrix(batch.nodes(), WIDTH, 6) };
    let (d_gates, _) = lstm.backward(device, &batch, trace, d_state, d_weights.view_mut());
    [output, d_gates, d_weights]
}

fn read(device: &dyn Device, matrices: [Matrix; 3]) -> [Vec<f32>; 3] {
    matrices.map(|matrix| device.download(matrix.view()))
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn graphs_and_merged_launches_fit_batches_of_any_shape() {
    let device = Cuda::open().unwrap();
    // Most repeat a sequence of kernels, and the last have nodes with many children.
    let shapes = || (0..).zip([2, 3, 4, 5].repeat(6).into_iter().chain([90, 100, 700].repeat(6)));
    let alone: Vec<_> =
        shapes().map(|(seed, nodes)| read(&device, lstm_pass(&device, nodes, seed))).collect();
    let together: Vec<_> = shapes().map(|(seed, nodes)| lstm_pass(&device, nodes, seed)).collect();
    for (((seed, nodes), alone), together) in shapes().zip(alone).zip(together) {
        let expected = read(cpu(), lstm_pass(cpu(), nodes, seed));
        // Only the weights' gradient is deep enough for TF32, and for the CPU's fixed point.
        for ((got, expected), share) in alone.iter().zip(expected).zip([1e-4, 1e-4, 2e-3]) {
            let largest = expected.iter().fold(0.0, |most, x| x.abs().max(most));
            assert_close(got, &wide(&expected), share * f64::from(largest));
        }
        assert_eq!(alone, read(&device, together));
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn after_a_failure_kernels_do_nothing_and_the_cause_is_kept() {
    let device = Cuda::open().unwrap();
    let unread = device.take(device.upload(&[1.0, 2.0], 2));
    let mut huge = device.zeros(1 << 20, 1 << 20);
    device.relu(huge.view_mut());
    assert_eq!((*unread).as_ref(), [0.0; 2]);
    assert!(device.status().unwrap_err().to_string().contains("too large"));
}
