use mope_nn::device::{Addend, Cell, Operand, Purpose, RightOperand};
use mope_nn::{Device, Dropout, Optimizer, OptimizerSettings, State};

use crate::{assert_close, on_each_device, plain_cell, plain_product, plain_softmax, random, wide};

on_each_device!(
    products,
    products_of_extreme_vectors,
    row_moves,
    relu_and_dropout,
    cell,
    softmax,
    adam
);

pub fn transpose(values: &[f32], cols: usize) -> Vec<f32> {
    (0..cols).flat_map(|col| values.iter().skip(col).step_by(cols).copied()).collect()
}

fn products(device: &dyn Device) {
    // The CPU takes the large ones in fixed point.
    let small = [(1, 1, 1), (1, 33, 17), (7, 16, 96), (70, 300, 63)].map(|shape| (shape, 1e-4));
    let large = [(1, 64, 64), (101, 301, 130), (17, 1024, 96)]
        .map(|shape| (shape, 2.5e-5 * shape.1 as f64));
    for ((m, k, n), tolerance) in small.into_iter().chain(large) {
        let (a, b, bias) = (random(m * k, 1.0, 1), random(k * n, 1.0, 2), random(n, 1.0, 3));
        let product = plain_product(&wide(&a), &wide(&b), n);
        let (a, at) = (device.upload(&a, k), device.upload(&transpose(&a, k), m));
        let (b, bt) = (device.upload(&b, n), device.upload(&transpose(&b, n), k));
        let bias_row = device.upload(&bias, n);
        let factors = [Operand::Plain(b.view()), Operand::Transposed(bt.view())];
        let packed = [Purpose::Training, Purpose::Inference]
            .map(|purpose| factors.map(|factor| device.pack(factor, purpose)));
        for left in [Operand::Plain(a.view()), Operand::Transposed(at.view())] {
            for right in factors
                .map(RightOperand::Unpacked)
                .into_iter()
                .chain(packed.iter().flatten().map(RightOperand::Packed))
            {
                let mut out = device.upload(&vec![f32::NAN; m * n], n);
                device.multiply(out.view_mut(), left, right, Addend::Zero);
                assert_close(&device.download(out.view()), &product, tolerance);
                device.multiply(out.view_mut(), left, right, Addend::Bias(bias_row.view()));
                device.multiply(out.view_mut(), left, right, Addend::Output);
                let twice =
                    product.iter().zip(bias.iter().cycle()).map(|(p, &b)| 2.0 * p + f64::from(b));
                assert_close(
                    &device.download(out.view()),
                    &twice.collect::<Vec<_>>(),
                    2.0 * tolerance,
                );
            }
        }
    }
}

fn products_of_extreme_vectors(device: &dyn Device) {
    let spike = (0..64).map(|at| if at == 5 { -1e6 } else { 0.0 }).collect();
    let rows = [vec![1e6; 64], vec![-1e-6; 64], vec![0.0; 64], spike].concat().repeat(16);
    let (matrix, mut out) = (device.upload(&rows, 64), device.scratch(64, 64));
    let right = RightOperand::Unpacked(Operand::Transposed(matrix.view()));
    device.multiply(out.view_mut(), Operand::Plain(matrix.view()), right, Addend::Zero);
    let expected = plain_product(&wide(&rows), &wide(&transpose(&rows, 64)), 64);
    for (got, expected) in device.download(out.view()).into_iter().zip(expected) {
        assert!(
            (f64::from(got) - expected).abs() <= 1e-3 * expected.abs(),
            "{got} is not {expected}"
        );
    }
}

fn row_moves(device: &dyn Device) {
    let values = random(3 * 37, 1.0, 1);
    let (source, rows) = (device.upload(&values, 37), [2, 0, 2]);
    let picked = device.select(source.view(), &rows);
    assert_eq!(
        device.download(picked.view()),
        [&values[74..], &values[..37], &values[74..]].concat()
    );

    let at = |row: usize, col: usize| f64::from(values[row * 37 + col]);
    let back = device.select_backward(source.view(), &rows, 3);
    let expected = (0..111).map(|i| [at(1, i % 37), 0.0, at(0, i % 37) + at(2, i % 37)][i / 37]);
    assert_close(&device.download(back.view()), &expected.collect::<Vec<_>>(), 1e-6);

    let mut sum = device.upload(&[1.0; 37], 37);
    device.add_row_sum(sum.view_mut(), source.slice(1..3));
    let expected: Vec<_> = (0..37).map(|col| 1.0 + at(1, col) + at(2, col)).collect();
    assert_close(device.take(sum).as_ref().as_ref(), &expected, 1e-6);
}

fn relu_and_dropout(device: &dyn Device) {
    let values = random(10_007, 1.0, 1);
    let mut output = device.upload(&values, 10_007);
    device.relu(output.view_mut());
    assert_eq!(
        device.download(output.view()),
        values.iter().map(|x| x.max(0.0)).collect::<Vec<_>>()
    );

    let mut gradient = device.upload(&[1.0; 10_007], 10_007);
    let dropout = Dropout::new(0.2, 7);
    device.relu_backward(gradient.view_mut(), output.view());
    dropout.apply(device, &mut gradient);
    let expected =
        (0..).zip(&values).map(|(index, &x)| if x > 0.0 { dropout.factor(index) } else { 0.0 });
    assert_eq!(device.download(gradient.view()), expected.collect::<Vec<_>>());
    let dropped = (0..10_000).filter(|&index| dropout.factor(index) == 0.0).count();
    assert!((1_850..2_150).contains(&dropped), "{dropped}");
}

fn cell(device: &dyn Device) {
    let (inputs, recurrent, before) =
        (random(3 * 192, 9.0, 1), random(2 * 192, 3.0, 2), random(2 * 48, 4.0, 3));
    let (input_rows, parent_rows) = ([2, 0, 1, 2], [0, 0, 1, 1]);
    let mut state = State::zeros(device, 4, 48);
    device.cell(Cell {
        inputs: device.upload(&inputs, 192).view(),
        input_rows: &input_rows,
        recurrent: device.upload(&recurrent, 192).view(),
        parent_c: device.upload(&before, 48).view(),
        parent_rows: &parent_rows,
        h: state.h.view_mut(),
        c: state.c.view_mut(),
        gates: None,
    });
    for node in 0..4 {
        let (input, slot) = (input_rows[node] as usize, parent_rows[node] as usize);
        let gates: Vec<_> = (0..192)
            .map(|at| f64::from(inputs[input * 192 + at] + recurrent[slot * 192 + at]))
            .collect();
        let (h, c) = plain_cell(&gates, &wide(&before[slot * 48..][..48]));
        assert_close(&device.download(state.h.slice(node..node + 1)), &h, 2e-5);
        assert_close(&device.download(state.c.slice(node..node + 1)), &c, 2e-5);
    }
}

fn softmax(device: &dyn Device) {
    for cols in [1, 5, 96, 3_001] {
        let values = random(3 * cols, 20.0, 1);
        let mut rows = device.upload(&values, cols);
        device.softmax(rows.view_mut());
        let expected: Vec<_> =
            wide(&values).chunks(cols).flat_map(|row| plain_softmax(row, 1.0)).collect();
        assert_close(&device.download(rows.view()), &expected, 1e-6);
    }
}

fn adam(device: &dyn Device) {
    const SIZE: usize = 9_001;
    let start = random(SIZE, 1.0, 1);
    let mut optimizer = Optimizer::new(device, &start);
    let (mut weights, mut first, mut second) = (wide(&start), vec![0.0; SIZE], vec![0.0; SIZE]);
    for step in 1..=3 {
        let parts: Vec<_> =
            (0..step).map(|part| random(SIZE, 1.0, (10 * step + part) as u64)).collect();
        let loss = optimizer.step(
            OptimizerSettings { rate: 0.01, weight_decay: 0.5 },
            &parts,
            |part, _, gradient| {
                device.add(gradient.view_mut(), device.upload(part, SIZE).view());
                1.5.into()
            },
        );
        assert_eq!(loss.nats(), 1.5 * f64::from(step));
        for at in 0..SIZE {
            let slope: f64 = parts.iter().map(|part| f64::from(part[at])).sum();
            first[at] = 0.9 * first[at] + 0.1 * slope;
            second[at] = 0.999 * second[at] + 0.001 * slope * slope;
            let (mean, square) =
                (first[at] / (1.0 - 0.9_f64.powi(step)), second[at] / (1.0 - 0.999_f64.powi(step)));
            weights[at] = weights[at] * (1.0 - 0.01 * 0.5) - 0.01 * mean / (square.sqrt() + 1e-8);
        }
        assert_close(&device.download(optimizer.weights().view()), &weights, 1e-5);
    }
}
