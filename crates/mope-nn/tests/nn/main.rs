//! Every kernel against a reference in `f64`, and every gradient against finite differences.

#[cfg(feature = "cuda")]
mod gpu;
mod gradients;
mod kernels;
mod transformer;

use mope_nn::{Cpu, Device};
use rand::{Rng, SeedableRng};

/// Declares a test for each device from functions that take one.
macro_rules! on_each_device {
    ($($test:ident),* $(,)?) => {
        mod cpu {
            $(#[test]
            fn $test() {
                super::$test($crate::cpu());
            })*
        }

        #[cfg(feature = "cuda")]
        mod cuda {
            $(#[test]
            #[ignore = "needs an NVIDIA GPU"]
            fn $test() {
                let device = mope_nn::Cuda::open().unwrap();
                super::$test(&device);
                mope_nn::Device::status(&device).unwrap();
            })*
        }
    };
}
pub(crate) use on_each_device;

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs NVRTC"]
fn the_cuda_kernels_compile() {
    let [turing, hopper] = [(7, 5), (9, 0)].map(|it| mope_nn::Cuda::compile_kernels(it).unwrap());
    assert!(turing != hopper);
    for cubins in [turing, hopper] {
        assert!(cubins.iter().all(|cubin| cubin.starts_with(b"\x7fELF")));
        assert!(String::from_utf8_lossy(&cubins[0]).contains(".text.cell_backward_x4"));
        assert!(String::from_utf8_lossy(&cubins[1]).contains(".text.multiply"));
    }
    let unknown = mope_nn::Cuda::compile_kernels((99, 0)).unwrap_err().to_string();
    assert!(unknown.contains("compute capability 99.0"), "{unknown}");
}

fn cpu() -> &'static dyn Device {
    &Cpu
}

fn random(count: usize, bound: f32, seed: u64) -> Vec<f32> {
    let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
    (0..count).map(|_| rng.random_range(-bound..bound)).collect()
}

#[track_caller]
fn assert_close(got: &[f32], expected: &[f64], tolerance: f64) {
    assert_eq!(got.len(), expected.len());
    for (index, (&got, expected)) in got.iter().zip(expected).enumerate() {
        assert!(
            (f64::from(got) - expected).abs() <= tolerance,
            "element {index}: {got} is not {expected}"
        );
    }
}

fn wide(values: &[f32]) -> Vec<f64> {
    values.iter().copied().map(f64::from).collect()
}

fn plain_product(left: &[f64], right: &[f64], cols: usize) -> Vec<f64> {
    let dot = |row: &[f64], col: usize| {
        row.iter().enumerate().map(|(k, x)| x * right[k * cols + col]).sum()
    };
    left.chunks(right.len() / cols)
        .flat_map(|row| (0..cols).map(move |col| dot(row, col)))
        .collect()
}

fn plain_softmax(logits: &[f64], temperature: f64) -> Vec<f64> {
    let total: f64 = logits.iter().map(|x| (x / temperature).exp()).sum();
    logits.iter().map(|x| (x / temperature).exp() / total).collect()
}

/// The next `(h, c)` from gates before activation.
fn plain_cell(gates: &[f64], c: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let sigmoid = |x: f64| 1.0 / (1.0 + (-x).exp());
    let unit = |at: usize| {
        let [i, f, g, o] = [0, 1, 2, 3].map(|gate| gates[gate * c.len() + at]);
        let c = sigmoid(f) * c[at] + sigmoid(i) * g.tanh();
        (sigmoid(o) * c.tanh(), c)
    };
    (0..c.len()).map(unit).unzip()
}
