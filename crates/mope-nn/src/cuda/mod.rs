//! The CUDA device: cuBLAS for products and the kernels of `kernels.cu` for the rest, with the
//! libraries loaded at run time.
//!
//! Kernels do not check bounds, so each method first checks every shape and index. That is the
//! argument for each `launch!`.
#![allow(unsafe_code)]

mod compile;
mod gpu;

use std::sync::Mutex;

use self::gpu::Argument::{Null, Real, Size, Words};
use self::gpu::{Argument, Gpu, Memory, read, write};
use crate::device::{AdamStep, Addend, Cell, CellBackward, Operand, Packed, RightOperand};
use crate::{
    Device, DeviceError, Dropout, Matrix, SoftTargets, Storage, Targets, Transform, View, ViewMut,
};

/// The threads that share a row.
const WARP: usize = 32;

/// An NVIDIA GPU.
pub struct Cuda {
    name: String,
    /// The GPU until its first failure, and that failure afterwards.
    gpu: Mutex<gpu::Result<Gpu>>,
}

/// A right operand needs no packing, only a copy that outlives its source.
struct PackedOperand {
    matrix: Matrix,
    transposed: bool,
}

/// Queues a kernel. The arguments are evaluated only while the device works.
macro_rules! launch {
    ($cuda:expr, $name:literal, $threads:expr; $($argument:expr),* $(,)?) => {{
        let threads = $threads;
        $cuda.attempt(|gpu| {
            let arguments = [$(Argument::from($argument)),*];
            // SAFETY: the calling method checked the shapes and indices.
            unsafe { gpu.launch($name, threads, &arguments) }
        });
    }};
}

impl Cuda {
    /// Opens the first GPU, which `CUDA_VISIBLE_DEVICES` chooses, and compiles the kernels.
    pub fn open() -> Result<Self, DeviceError> {
        let gpu = Gpu::open()?;
        Ok(Self {
            name: format!("CUDA ({})", gpu.stream.context().name()?),
            gpu: Mutex::new(Ok(gpu)),
        })
    }

    /// Compiles the kernels for a compute capability, such as `(9, 0)`, and returns the cubin. This
    /// needs NVRTC, but no GPU.
    pub fn compile_kernels(capability: (i32, i32)) -> Result<Vec<u8>, DeviceError> {
        compile::compile(capability)
    }

    fn attempt<T>(&self, work: impl FnOnce(&mut Gpu) -> gpu::Result<T>) -> Option<T> {
        let mut state = self.gpu.lock().expect("no thread panicked");
        work(state.as_mut().ok()?).map_err(|error| *state = Err(error)).ok()
    }

    fn clear(&self, out: &mut ViewMut) {
        let out = out.reborrow();
        self.attempt(|gpu| Ok(gpu.stream.memset_zeros(&mut write(out))?));
    }
}

fn all_below(indices: &[u32], limit: usize) -> bool {
    indices.iter().all(|&index| (index as usize) < limit)
}

/// The prefix sums of some lengths, from 0 to their total. Kernels index by them, so none may wrap.
fn starts(lengths: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut starts = vec![0_u32];
    for length in lengths {
        let end =
            u32::try_from(length).ok().and_then(|it| it.checked_add(starts[starts.len() - 1]));
        starts.push(end.expect("a batch has under 2³² elements"));
    }
    starts
}

/// The starts of the sequences in an attention's input.
fn sequences(lengths: &[u32], input: View, width: usize) -> Vec<u32> {
    let starts = starts(lengths.iter().map(|&length| length as usize));
    assert_eq!((starts[lengths.len()] as usize, 3 * width), (input.rows(), input.cols()));
    starts
}

impl Device for Cuda {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn status(&self) -> Result<(), DeviceError> {
        self.gpu.lock().expect("no thread panicked").as_ref().map(drop).map_err(Clone::clone)
    }

    fn workers(&self) -> usize {
        1
    }

    fn batch_rows(&self) -> usize {
        2048
    }

    fn scratch(&self, rows: usize, cols: usize) -> Matrix {
        let memory: Memory = self.attempt(|gpu| gpu.allocate(rows * cols));
        Matrix::new(Storage::new(memory), rows, cols)
    }

    fn zeros(&self, rows: usize, cols: usize) -> Matrix {
        let mut matrix = self.scratch(rows, cols);
        self.clear(&mut matrix.view_mut());
        matrix
    }

    fn upload(&self, values: &[f32], cols: usize) -> Matrix {
        let mut matrix = self.scratch(values.len() / cols, cols);
        self.attempt(|gpu| Ok(gpu.stream.memcpy_htod(values, &mut write(matrix.view_mut()))?));
        matrix
    }

    fn download(&self, view: View) -> Vec<f32> {
        let mut values = vec![0.0; view.span().len()];
        self.attempt(|gpu| {
            gpu.stream.memcpy_dtoh(&read(view), &mut values)?;
            Ok(gpu.stream.synchronize()?)
        });
        values
    }

    fn pack(&self, operand: Operand) -> Packed {
        let (Operand::Plain(view) | Operand::Transposed(view)) = operand;
        let mut matrix = self.scratch(view.rows(), view.cols());
        self.attempt(|gpu| {
            Ok(gpu.stream.memcpy_dtod(&read(view), &mut write(matrix.view_mut()))?)
        });
        Packed(Storage::new(PackedOperand {
            matrix,
            transposed: matches!(operand, Operand::Transposed(_)),
        }))
    }

    fn multiply(&self, mut out: ViewMut, left: Operand, right: RightOperand, addend: Addend) {
        let right = match right {
            RightOperand::Unpacked(operand) => operand,
            RightOperand::Packed(packed) => match packed.0.get() {
                PackedOperand { matrix, transposed: false } => Operand::Plain(matrix.view()),
                PackedOperand { matrix, transposed: true } => Operand::Transposed(matrix.view()),
            },
        };
        if let Addend::Bias(bias) = addend {
            assert_eq!((bias.rows(), bias.cols()), (1, out.cols()));
            let out = out.reborrow();
            launch!(self, "repeat_row", out.span().len(); out, bias, Size(bias.cols()));
        }
        self.attempt(|gpu| {
            gpu.multiply(out, left, right, if matches!(addend, Addend::Zero) { 0.0 } else { 1.0 })
        });
    }

    fn gather(&self, out: ViewMut, source: View, rows: &[u32]) {
        assert!(
            (out.rows(), out.cols()) == (rows.len(), source.cols())
                && all_below(rows, source.rows())
        );
        launch!(self, "gather", out.span().len(); out, source, Words(rows), Size(source.cols()));
    }

    fn scatter_add(&self, out: ViewMut, source: View, rows: &[u32]) {
        assert!(
            (source.rows(), source.cols()) == (rows.len(), out.cols())
                && all_below(rows, out.rows())
        );
        let mut moves: Vec<_> =
            rows.iter().zip(0..).map(|(&target, source)| [target, source]).collect();
        moves.sort_unstable();
        let starts = starts(moves.chunk_by(|a, b| a[0] == b[0]).map(<[_]>::len));
        launch!(self, "scatter_add", (starts.len() - 1) * source.cols();
            out, source, Words(moves.as_flattened()), Words(&starts), Size(source.cols()));
    }

    fn add_row_sum(&self, out: ViewMut, source: View) {
        assert_eq!((out.rows(), out.cols()), (1, source.cols()));
        launch!(self, "add_row_sum", WARP * source.cols(); out, source, Size(source.rows()), Size(source.cols()));
    }

    fn relu(&self, values: ViewMut) {
        launch!(self, "relu", values.span().len(); values);
    }

    fn relu_backward(&self, gradient: ViewMut, output: View) {
        assert_eq!(gradient.span().len(), output.span().len());
        launch!(self, "relu_backward", output.span().len(); gradient, output);
    }

    fn dropout(&self, values: ViewMut, Dropout { seed, threshold, scale }: Dropout) {
        launch!(self, "dropout", values.span().len(); values, Size(seed as usize), Size(threshold as usize), Real(scale));
    }

    fn cell(&self, cell: Cell) {
        let Cell { inputs, input_rows, recurrent, parent_c, parent_rows, h, c, gates } = cell;
        let (nodes, width) = (h.rows(), h.cols());
        assert!(
            [input_rows.len(), parent_rows.len(), c.rows()] == [nodes; 3]
                && [c.cols(), parent_c.cols()] == [width; 2]
        );
        assert!(
            [inputs.cols(), recurrent.cols()] == [4 * width; 2]
                && recurrent.rows() == parent_c.rows()
        );
        assert!(
            gates.as_ref().is_none_or(|gates| (gates.rows(), gates.cols()) == (nodes, 4 * width))
        );
        assert!(all_below(input_rows, inputs.rows()) && all_below(parent_rows, recurrent.rows()));
        launch!(self, "cell", nodes * width;
            inputs, Words(input_rows), recurrent, parent_c, Words(parent_rows), h, c, gates.map_or(Null, Argument::from), Size(width));
    }

    fn cell_backward(&self, cell: CellBackward) {
        let CellBackward { gates, c, parent_c, parent_rows, d_h, d_c, d_recurrent, d_parent_c } =
            cell;
        let starts = starts(parent_rows.chunk_by(PartialEq::eq).map(<[_]>::len));
        let (of_nodes, of_parents) = (parent_rows.len() * c.cols(), (starts.len() - 1) * c.cols());
        assert!(
            [c, d_h, d_c].map(|view| view.span().len()) == [of_nodes; 3]
                && gates.span().len() == 4 * of_nodes
        );
        assert!(
            [parent_c.span().len(), d_parent_c.span().len(), d_recurrent.span().len() / 4]
                == [of_parents; 3]
        );
        launch!(self, "cell_backward", of_parents;
            gates, c, parent_c, Words(&starts), d_h, d_c, d_recurrent, d_parent_c, Size(c.cols()));
    }

    fn transform(&self, transform: Transform, mut out: ViewMut, input: View) {
        let (rows, cols) = (out.rows(), out.cols());
        assert!(rows == input.rows() && cols <= input.cols());
        match transform {
            Transform::LayerNorm => {
                launch!(self, "normalise", WARP * rows; out, input, Size(cols), Real(Transform::EPSILON))
            }
            Transform::Gelu => launch!(self, "gelu", rows * cols; out, input),
            Transform::Attention { heads, lengths } => {
                let starts = sequences(lengths, input, cols);
                self.clear(&mut out);
                launch!(self, "attend", WARP * heads * lengths.len(); out, input, Words(&starts), Size(heads), Size(cols));
            }
        }
    }

    fn transform_backward(
        &self,
        transform: Transform,
        mut d_input: ViewMut,
        input: View,
        d_output: View,
    ) {
        let (rows, cols) = (d_output.rows(), d_output.cols());
        assert!(
            [d_input.rows(), input.rows()] == [rows; 2]
                && d_input.cols() == input.cols()
                && cols <= input.cols()
        );
        match transform {
            Transform::LayerNorm => launch!(self, "normalise_backward", WARP * rows;
                d_input, input, d_output, Size(cols), Real(Transform::EPSILON)),
            Transform::Gelu => {
                launch!(self, "gelu_backward", rows * cols; d_input, input, d_output)
            }
            Transform::Attention { heads, lengths } => {
                let starts = sequences(lengths, input, cols);
                self.clear(&mut d_input);
                launch!(self, "attend_backward", WARP * heads * lengths.len();
                    d_input, input, d_output, Words(&starts), Size(heads), Size(cols));
            }
        }
    }

    fn softmax(&self, logits: ViewMut) {
        let cols = logits.cols();
        launch!(self, "softmax", WARP * logits.rows(); logits, Size(cols));
    }

    fn softmax_loss(
        &self,
        logits: ViewMut,
        targets: &Targets,
        teacher: Option<SoftTargets>,
    ) -> f64 {
        let (rows, cols) = (logits.rows(), logits.cols());
        let starts = starts(targets.rows().map(<[_]>::len));
        let (labels, weights): (Vec<_>, Vec<_>) =
            targets.rows().flatten().map(|&(label, weight)| (label, weight.to_bits())).unzip();
        assert!(starts.len() == rows + 1 && all_below(&labels, cols));
        assert!(
            teacher.is_none_or(
                |teacher| (teacher.logits.rows(), teacher.logits.cols()) == (rows, cols)
            )
        );
        let (alpha, temperature) =
            teacher.map_or((0.0, 1.0), |teacher| (teacher.alpha, teacher.temperature));
        let mut losses = self.scratch(rows, 1);
        launch!(self, "softmax_loss", WARP * rows;
            logits, Words(&starts), Words(&labels), Words(&weights), teacher.map_or(Null, |it| it.logits.into()),
            Real(alpha), Real(temperature), losses.view_mut(), Size(cols));
        self.download(losses.view()).into_iter().map(f64::from).sum()
    }

    fn adam(
        &self,
        weights: &mut Matrix,
        moments: &mut [Matrix; 2],
        gradients: &mut [Matrix],
        step: AdamStep,
    ) {
        let size = weights.view().span().len();
        assert!(moments.iter().chain(&*gradients).all(|vector| vector.view().span().len() == size));
        let ([first, second], [gradient, others @ ..]) = (moments, gradients) else { return };
        for other in others {
            launch!(self, "move_onto", size; gradient.view_mut(), other.view_mut());
        }
        launch!(self, "adam", size; weights.view_mut(), first.view_mut(), second.view_mut(), gradient.view_mut(),
            Real(step.betas.0), Real(step.betas.1), Real(step.rate), Real(step.epsilon), Real(step.shrink));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "under 2³² elements")]
    fn starts_that_would_wrap_are_refused() {
        starts([u32::MAX as usize, 2].into_iter());
    }
}
