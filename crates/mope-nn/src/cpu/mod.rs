//! The CPU device, with the instruction set (AVX2, AVX-512, Neon) chosen at run time.

mod cell;
mod elementwise;
#[cfg(target_arch = "x86_64")]
mod fixed;
mod memory;
mod product;
mod softmax;
mod transform;

use rayon::prelude::*;
use rten_simd::SimdOp;

pub use self::elementwise::dispatch;
use self::elementwise::{adam, add};
use self::memory::{Buffer, read, write};
pub use self::softmax::softmax;
use crate::device::{
    AdamStep, Addend, Cell, CellBackward, HostValues, Operand, Packed, Purpose, RightOperand,
};
use crate::{
    Device, DeviceError, Dropout, Loss, Matrix, SoftTargets, Storage, Targets, Transform, View,
    ViewMut, vectorised,
};

/// Weights in one task of an Adam update: few enough that its vectors stay in the cache.
const ADAM_CHUNK: usize = 4096;

/// The host's processor, on as many threads as the current `rayon` pool has.
#[derive(Clone, Copy, Debug)]
pub struct Cpu;

impl Device for Cpu {
    fn name(&self) -> String {
        format!("CPU ({}, threads: {})", product::kernel_name(), self.workers())
    }

    fn status(&self) -> Result<(), DeviceError> {
        Ok(())
    }

    fn workers(&self) -> usize {
        rayon::current_num_threads()
    }

    fn scratch(&self, rows: usize, cols: usize) -> Matrix {
        Matrix::new(Storage::new(Buffer::scratch(rows * cols)), rows, cols)
    }

    fn zeros(&self, rows: usize, cols: usize) -> Matrix {
        let mut matrix = self.scratch(rows, cols);
        write(matrix.view_mut()).fill(0.0);
        matrix
    }

    fn upload(&self, values: &[f32], cols: usize) -> Matrix {
        let mut matrix = self.scratch(values.len() / cols, cols);
        write(matrix.view_mut()).copy_from_slice(values);
        matrix
    }

    fn download(&self, view: View) -> Vec<f32> {
        read(view).to_vec()
    }

    fn take(&self, matrix: Matrix) -> HostValues {
        Box::new(memory::take(matrix.into_storage().get_mut()))
    }

    fn pack(&self, operand: Operand, _: Purpose) -> Packed {
        product::pack(operand)
    }

    fn multiply(&self, out: ViewMut, left: Operand, right: RightOperand, addend: Addend) {
        product::multiply(out, left, right, addend);
    }

    fn gather(&self, out: ViewMut, source: View, rows: &[u32]) {
        assert_eq!((out.rows(), out.cols()), (rows.len(), source.cols()));
        let (cols, source) = (source.cols(), read(source));
        for (out, &row) in write(out).chunks_exact_mut(cols).zip(rows) {
            out.copy_from_slice(&source[row as usize * cols..][..cols]);
        }
    }

    fn scatter_add(&self, out: ViewMut, source: View, rows: &[u32]) {
        assert_eq!((source.rows(), source.cols()), (rows.len(), out.cols()));
        let (cols, out, source) = (source.cols(), write(out), read(source));
        vectorised!({
            for (source, &row) in source.chunks_exact(cols).zip(rows) {
                add(&mut out[row as usize * cols..][..cols], source);
            }
        });
    }

    fn add_row_sum(&self, out: ViewMut, source: View) {
        assert_eq!((out.rows(), out.cols()), (1, source.cols()));
        let (out, source) = (write(out), read(source));
        vectorised!({
            for row in source.chunks_exact(out.len()) {
                add(out, row);
            }
        });
    }

    fn relu(&self, values: ViewMut) {
        let values = write(values);
        vectorised!({
            for value in values {
                *value = if *value < 0.0 { 0.0 } else { *value };
            }
        });
    }

    fn relu_backward(&self, gradient: ViewMut, output: View) {
        let (gradient, output) = (write(gradient), read(output));
        vectorised!({
            for (gradient, &output) in gradient.iter_mut().zip(output) {
                *gradient = if output > 0.0 { *gradient } else { 0.0 };
            }
        });
    }

    fn dropout(&self, values: ViewMut, dropout: Dropout) {
        let values = write(values);
        vectorised!({ elementwise::dropout(values, dropout) });
    }

    fn cell(&self, cell: Cell) {
        cell::Forward(cell).dispatch();
    }

    fn cell_backward(&self, cell: CellBackward) {
        cell::Backward(cell).dispatch();
    }

    fn transform(&self, transform: Transform, out: ViewMut, input: View) {
        transform::forward(transform, out, input);
    }

    fn transform_backward(
        &self,
        transform: Transform,
        d_input: ViewMut,
        input: View,
        d_output: View,
    ) {
        transform::backward(transform, d_input, input, d_output);
    }

    fn softmax(&self, logits: ViewMut) {
        let cols = logits.cols();
        softmax(write(logits), cols);
    }

    fn softmax_loss(
        &self,
        logits: ViewMut,
        targets: &Targets,
        teacher: Option<SoftTargets>,
    ) -> Loss {
        softmax::Loss { logits, targets, teacher }.dispatch().into()
    }

    fn adam(
        &self,
        weights: &mut Matrix,
        moments: &mut [Matrix; 2],
        gradients: &mut [Matrix],
        step: AdamStep,
    ) {
        // One task a gradient: a caller that split its batch has that many threads to spare.
        let share = weights.cols().div_ceil(gradients.len());
        let [first, second] = moments;
        let mut tasks: Vec<Vec<&mut [f32]>> = gradients.iter().map(|_| Vec::new()).collect();
        for vector in [weights, first, second].into_iter().chain(gradients) {
            for (task, part) in tasks.iter_mut().zip(write(vector.view_mut()).chunks_mut(share)) {
                task.push(part);
            }
        }
        tasks.par_iter_mut().for_each(|task| {
            let [weights, first, second, gradient, others @ ..] = &mut task[..] else { return };
            vectorised!({
                for start in (0..weights.len()).step_by(ADAM_CHUNK) {
                    let end = weights.len().min(start + ADAM_CHUNK);
                    let gradient = &mut gradient[start..end];
                    for other in &mut *others {
                        add(gradient, &other[start..end]);
                        other[start..end].fill(0.0);
                    }
                    adam(
                        &mut weights[start..end],
                        &mut first[start..end],
                        &mut second[start..end],
                        gradient,
                        step,
                    );
                }
            });
        });
    }
}
