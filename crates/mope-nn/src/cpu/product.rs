//! Matrix products: large ones in fixed point on x86, and the rest in `f32` through `rten-gemm`.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

#[cfg(target_arch = "x86_64")]
use super::fixed::{self, Kernel, Vectors};
use super::memory::{read, write};
use crate::device::{Factor, Onto, Packed, Right};
use crate::{Storage, ViewMut};

thread_local!(static GEMM: GemmExecutor = GemmExecutor::new());

enum Prepared {
    Float(PackedBMatrix<f32>),
    #[cfg(target_arch = "x86_64")]
    Fixed(Kernel, Vectors),
}

/// The instructions that large products use.
pub fn kernel_name() -> String {
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = Kernel::detect() {
        return kernel.name().to_owned();
    }
    GEMM.with(|gemm| gemm.kernel_name().to_owned())
}

pub fn pack(factor: Factor) -> Packed {
    let float = || Prepared::Float(GEMM.with(|gemm| gemm.prepack_b(tensor(factor))));
    Packed(Storage::new(in_fixed_point(factor).unwrap_or_else(float)))
}

#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn in_fixed_point(right: Factor) -> Option<Prepared> {
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = Kernel::detect().filter(|_| fixed::suits(right)) {
        return Some(Prepared::Fixed(kernel, Vectors::right(right)));
    }
    None
}

pub fn multiply(out: ViewMut, left: Factor, right: Right, onto: Onto) {
    let converted;
    let prepared = match right {
        Right::Packed(packed) => packed.0.get(),
        Right::Loose(factor) => match in_fixed_point(factor) {
            Some(prepared) => {
                converted = prepared;
                &converted
            }
            None => return in_floats(out, left, GemmInputB::Unpacked(tensor(factor)), onto),
        },
    };
    match prepared {
        Prepared::Float(packed) => in_floats(out, left, GemmInputB::Packed(packed), onto),
        #[cfg(target_arch = "x86_64")]
        Prepared::Fixed(kernel, vectors) => fixed::multiply(*kernel, out, left, vectors, onto),
    }
}

fn in_floats(out: ViewMut, left: Factor, right: GemmInputB<f32>, onto: Onto) {
    let options = match onto {
        Onto::Zero => GemmOptions::default(),
        Onto::Bias(bias) => {
            GemmOptions { bias: Some(BiasVector::Row(read(bias))), ..Default::default() }
        }
        Onto::Output => GemmOptions { beta: 1.0, ..Default::default() },
    };
    GEMM.with(|gemm| gemm.gemm(write(out), GemmInputA::Unpacked(tensor(left)), right, options))
        .expect("the factors' shapes agree");
}

fn tensor(factor: Factor<'_>) -> NdTensorView<'_, f32, 2> {
    match factor {
        Factor::Plain(view) => NdTensorView::from_data([view.rows, view.cols], read(view)),
        Factor::Transposed(view) => tensor(Factor::Plain(view)).transposed(),
    }
}
