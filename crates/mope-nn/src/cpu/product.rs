//! Matrix products: large ones in fixed point on x86, and the rest in `f32` through `rten-gemm`.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

#[cfg(target_arch = "x86_64")]
use super::fixed::{self, Kernel, Vectors};
use super::memory::{read, write};
use crate::device::{Addend, Operand, Packed, RightOperand};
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

pub fn pack(operand: Operand) -> Packed {
    let float = || Prepared::Float(GEMM.with(|gemm| gemm.prepack_b(tensor(operand))));
    Packed(Storage::new(in_fixed_point(operand).unwrap_or_else(float)))
}

#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn in_fixed_point(right: Operand) -> Option<Prepared> {
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = Kernel::detect().filter(|_| fixed::is_worthwhile(right)) {
        return Some(Prepared::Fixed(kernel, Vectors::right(right)));
    }
    None
}

pub fn multiply(out: ViewMut, left: Operand, right: RightOperand, addend: Addend) {
    let converted;
    let prepared = match right {
        RightOperand::Packed(packed) => packed.0.get(),
        RightOperand::Unpacked(operand) => match in_fixed_point(operand) {
            Some(prepared) => {
                converted = prepared;
                &converted
            }
            None => return in_floats(out, left, GemmInputB::Unpacked(tensor(operand)), addend),
        },
    };
    match prepared {
        Prepared::Float(packed) => in_floats(out, left, GemmInputB::Packed(packed), addend),
        #[cfg(target_arch = "x86_64")]
        Prepared::Fixed(kernel, vectors) => fixed::multiply(*kernel, out, left, vectors, addend),
    }
}

fn in_floats(out: ViewMut, left: Operand, right: GemmInputB<f32>, addend: Addend) {
    let options = match addend {
        Addend::Zero => GemmOptions::default(),
        Addend::Bias(bias) => {
            GemmOptions { bias: Some(BiasVector::Row(read(bias))), ..Default::default() }
        }
        Addend::Output => GemmOptions { beta: 1.0, ..Default::default() },
    };
    GEMM.with(|gemm| gemm.gemm(write(out), GemmInputA::Unpacked(tensor(left)), right, options))
        .expect("the operands' shapes agree");
}

fn tensor(operand: Operand<'_>) -> NdTensorView<'_, f32, 2> {
    match operand {
        Operand::Plain(view) => NdTensorView::from_data([view.rows(), view.cols()], read(view)),
        Operand::Transposed(view) => tensor(Operand::Plain(view)).transposed(),
    }
}
