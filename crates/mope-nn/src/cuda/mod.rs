//! The CUDA device, with the driver and NVRTC loaded at run time.
//!
//! These networks are so small that launching a kernel costs as much as running it. So a method only
//! records a job. The [`queue`] merges the jobs that can run together, and goes to the GPU in one
//! copy and one CUDA graph when a step ends or a result is read.
//!
//! Kernels do not check bounds, so each method first checks every shape and index. That is the
//! argument for each `record!`.
#![allow(unsafe_code)]

mod compile;
mod gpu;
mod groups;
mod launcher;
mod memory;
mod product;
mod queue;
mod staging;

use self::compile::Module;
use self::gpu::{Gpu, SharedGpu};
use self::groups::{Groups, longest, starts};
use self::product::{MAX_STAGES, Plan, Shape, Variant};
use self::queue::Argument::{Columns, Null, Read, Real, Size, Words, Write};
use self::queue::Kernel::{Product, Scalar, Vector};
use self::queue::{Argument, BLOCK};
use crate::device::{
    AdamStep, Addend, Cell, CellBackward, HostValues, Operand, Packed, Purpose, RightOperand,
};
use crate::{
    Device, DeviceError, Dropout, Loss, Matrix, SoftTargets, Storage, Targets, Transform, View,
    ViewMut,
};

/// The threads that share a row.
const WARP: usize = 32;
/// One thread takes all the children of a node in turn, unless some node has more than this.
const MAX_SIBLINGS: u32 = 6;

/// An NVIDIA GPU.
pub struct Cuda {
    name: String,
    multiprocessors: usize,
    gpu: SharedGpu,
}

/// A right operand needs no packing, only a copy that outlives its source.
struct PackedOperand {
    matrix: Matrix,
    transposed: bool,
    purpose: Purpose,
}

/// Records a call of a kernel. The arguments are evaluated only while the device works.
macro_rules! record {
    ($cuda:expr, $kernel:expr, $threads:expr; $($argument:expr),* $(,)?) => {{
        let threads = $threads;
        $cuda.gpu.attempt(|gpu| {
            let arguments = [$(Argument::from($argument)),*];
            // SAFETY: the calling method checked the shapes and indices.
            unsafe { gpu.record($kernel, threads, &arguments) }
        });
    }};
}

impl Cuda {
    /// Whether this machine has an NVIDIA GPU and its driver. It may still fail to open.
    pub fn is_present() -> bool {
        gpu::is_present()
    }

    /// Opens the first GPU, which `CUDA_VISIBLE_DEVICES` chooses, and compiles the kernels.
    pub fn open() -> Result<Self, DeviceError> {
        let (gpu, name) = Gpu::open()?;
        Ok(Self {
            name: format!("CUDA ({name})"),
            multiprocessors: gpu.launcher.multiprocessors(),
            gpu: SharedGpu::new(gpu),
        })
    }

    /// Compiles the layers' kernels and some variants of the matrix product for a compute
    /// capability, such as `(9, 0)`, and returns the cubins. This needs NVRTC, but no GPU.
    pub fn compile_kernels(capability: (i32, i32)) -> Result<Vec<Vec<u8>>, DeviceError> {
        let products = Variant::SAMPLES.map(|variant| Module::Product(variant, MAX_STAGES));
        let modules = [Module::Layers].into_iter().chain(products);
        modules.map(|module| compile::compile(module, capability)).collect()
    }

    fn clear(&self, out: ViewMut) {
        record!(self, Vector("copy"), out.span().len(); out, Null);
    }

    /// Sums groups of rows of `source` into `out`, or onto it if it `adds`. The rows of `out` are as
    /// long as the source's, and the groups lie within both.
    fn sum_rows(&self, out: ViewMut, source: View, mut groups: Groups, adds: bool) {
        let cols = source.cols();
        if let Some(pieces) = groups.split_off_pieces() {
            let mut sums = self.scratch(pieces.count(source.rows()), cols);
            self.sum_rows(sums.view_mut(), source, pieces, false);
            return self.sum_rows(out, sums.view(), groups, adds);
        }
        let [starts, members, targets] = [&groups.starts, &groups.members, &groups.targets]
            .map(|list| list.as_deref().map_or(Null, Words));
        record!(self, Vector("sum_rows"), groups.count(source.rows()) * cols;
            out, source, starts, members, targets, Size(adds.into()), Columns(cols));
    }

    /// Adds the sum of the rows of `source` to `out`, which has as many elements as a row.
    fn add_all_rows(&self, out: ViewMut, source: View) {
        assert_eq!(out.span().len(), source.cols());
        self.sum_rows(out, source, Groups::consecutive(starts([source.rows()].into_iter())), true);
    }
}

fn all_below(indices: &[u32], limit: usize) -> bool {
    indices.iter().max().is_none_or(|&index| (index as usize) < limit)
}

/// An operand's matrix, whether it is transposed, and its rows and columns after that.
fn describe(operand: Operand<'_>) -> (View<'_>, bool, usize, usize) {
    match operand {
        Operand::Plain(view) => (view, false, view.rows(), view.cols()),
        Operand::Transposed(view) => (view, true, view.cols(), view.rows()),
    }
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
        self.gpu.status()
    }

    fn workers(&self) -> usize {
        1
    }

    fn batch_rows(&self) -> usize {
        2048
    }

    fn steps_ahead(&self) -> usize {
        8
    }

    fn submit(&self) {
        self.gpu.attempt(Gpu::submit);
    }

    fn scratch(&self, rows: usize, cols: usize) -> Matrix {
        let memory = self.gpu.attempt(|gpu| gpu.allocate(rows.saturating_mul(cols)));
        Matrix::new(Storage::new(memory.unwrap_or_default()), rows, cols)
    }

    fn zeros(&self, rows: usize, cols: usize) -> Matrix {
        let mut matrix = self.scratch(rows, cols);
        self.clear(matrix.view_mut());
        matrix
    }

    fn upload(&self, values: &[f32], cols: usize) -> Matrix {
        let mut matrix = self.scratch(values.len() / cols, cols);
        assert_eq!(matrix.view().span().len(), values.len());
        record!(self, Vector("copy"), values.len(); matrix.view_mut(), Words(bytemuck::cast_slice(values)));
        matrix
    }

    fn download(&self, view: View) -> Vec<f32> {
        self.gpu.download(view).into_values()
    }

    fn take(&self, matrix: Matrix) -> HostValues {
        Box::new(self.gpu.download(matrix.view()))
    }

    fn pack(&self, operand: Operand, purpose: Purpose) -> Packed {
        let (view, transposed, ..) = describe(operand);
        let mut matrix = self.scratch(view.rows(), view.cols());
        record!(self, Vector("copy"), view.span().len(); matrix.view_mut(), view);
        Packed(Storage::new(PackedOperand { matrix, transposed, purpose }))
    }

    fn multiply(&self, out: ViewMut, left: Operand, right: RightOperand, addend: Addend) {
        let (right, purpose) = match right {
            RightOperand::Unpacked(operand) => (operand, Purpose::Training),
            RightOperand::Packed(packed) => {
                let PackedOperand { matrix, transposed, purpose } = packed.0.get();
                let operand = if *transposed { Operand::Transposed } else { Operand::Plain };
                (operand(matrix.view()), *purpose)
            }
        };
        let (left, left_transposed, rows, depth) = describe(left);
        let (right, right_transposed, right_depth, cols) = describe(right);
        assert_eq!((out.rows(), out.cols(), depth), (rows, cols, right_depth));
        if let Addend::Bias(bias) = addend {
            assert_eq!((bias.rows(), bias.cols()), (1, cols));
        }
        let (transposed, accumulates) =
            ([left_transposed, right_transposed], matches!(addend, Addend::Output));
        let Plan { variant, blocks, parts, part_depth } =
            Shape { rows, cols, depth, transposed, accumulates, purpose }
                .plan(self.multiprocessors);
        let product = |out: ViewMut, addend: Addend| {
            self.gpu.attempt(|gpu| {
                let out = Argument::from(out);
                let (addend, stride) = match (addend, out) {
                    (Addend::Bias(bias), _) => (bias.into(), 0),
                    (Addend::Output, Write(region)) => (Read(region), cols),
                    _ => (Null, 0),
                };
                let [stride, rows, cols, depth, part_depth] =
                    [stride, rows, cols, depth, part_depth].map(Size);
                let arguments =
                    [out, left.into(), right.into(), addend, stride, rows, cols, depth, part_depth];
                // SAFETY: the shapes were checked, and `out` has a matrix for each part.
                unsafe { gpu.record(Product(variant), blocks * BLOCK, &arguments) }
            });
        };
        if parts == 1 {
            return product(out, addend);
        }
        let mut partial = self.scratch(parts, rows * cols);
        product(partial.view_mut(), Addend::Zero);
        self.add_all_rows(out, partial.view());
    }

    fn gather(&self, out: ViewMut, source: View, rows: &[u32]) {
        assert!(
            (out.rows(), out.cols()) == (rows.len(), source.cols())
                && all_below(rows, source.rows())
        );
        record!(self, Vector("gather"), out.span().len(); out, source, Words(rows), Columns(source.cols()));
    }

    fn scatter_add(&self, out: ViewMut, source: View, rows: &[u32]) {
        assert!(
            (source.rows(), source.cols()) == (rows.len(), out.cols())
                && all_below(rows, out.rows())
        );
        self.sum_rows(out, source, Groups::by_target(rows), true);
    }

    fn add_row_sum(&self, out: ViewMut, source: View) {
        assert_eq!(out.rows(), 1);
        self.add_all_rows(out, source);
    }

    fn relu(&self, values: ViewMut) {
        record!(self, Vector("relu"), values.span().len(); values);
    }

    fn relu_backward(&self, gradient: ViewMut, output: View) {
        assert_eq!(gradient.span().len(), output.span().len());
        record!(self, Vector("relu_backward"), output.span().len(); gradient, output);
    }

    fn dropout(&self, values: ViewMut, Dropout { seed, threshold, scale }: Dropout) {
        record!(self, Vector("dropout"), values.span().len(); values, Size(seed as usize), Size(threshold as usize), Real(scale));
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
        record!(self, Vector("cell"), nodes * width;
            inputs, Words(input_rows), recurrent, parent_c, Words(parent_rows), h, c, gates.map_or(Null, Argument::from), Columns(width));
    }

    fn cell_backward(&self, cell: CellBackward) {
        let CellBackward { mut gates, c, parent_c, parent_rows, d_h, d_c, d_recurrent, d_parent_c } =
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
        if longest(&starts) <= MAX_SIBLINGS {
            return record!(self, Vector("cell_backward"), of_parents;
                gates, c, parent_c, Words(&starts), Null, d_h, d_c, d_recurrent, d_parent_c, Columns(c.cols()));
        }
        assert!(gates.cols() == 4 * c.cols() && all_below(parent_rows, starts.len() - 1));
        let mut d_before = self.scratch(parent_rows.len(), c.cols());
        record!(self, Vector("cell_backward"), of_nodes;
            gates.reborrow(), c, parent_c, Null, Words(parent_rows), d_h, d_c, Null, d_before.view_mut(), Columns(c.cols()));
        let siblings = Groups::consecutive(starts);
        self.sum_rows(d_recurrent, gates.into_view(), siblings.clone(), false);
        self.sum_rows(d_parent_c, d_before.view(), siblings, false);
    }

    fn transform(&self, transform: Transform, mut out: ViewMut, input: View) {
        let (rows, cols) = (out.rows(), out.cols());
        assert!(rows == input.rows() && cols <= input.cols());
        match transform {
            Transform::LayerNorm => {
                record!(self, Scalar("normalise"), WARP * rows; out, input, Size(cols), Real(Transform::EPSILON))
            }
            Transform::Gelu => record!(self, Scalar("gelu"), rows * cols; out, input),
            Transform::Attention { heads, lengths } => {
                let starts = sequences(lengths, input, cols);
                self.clear(out.reborrow());
                record!(self, Scalar("attend"), WARP * heads * lengths.len(); out, input, Words(&starts), Size(heads), Size(cols));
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
            Transform::LayerNorm => record!(self, Scalar("normalise_backward"), WARP * rows;
                d_input, input, d_output, Size(cols), Real(Transform::EPSILON)),
            Transform::Gelu => {
                record!(self, Scalar("gelu_backward"), rows * cols; d_input, input, d_output)
            }
            Transform::Attention { heads, lengths } => {
                let starts = sequences(lengths, input, cols);
                self.clear(d_input.reborrow());
                record!(self, Scalar("attend_backward"), WARP * heads * lengths.len();
                    d_input, input, d_output, Words(&starts), Size(heads), Size(cols));
            }
        }
    }

    fn softmax(&self, logits: ViewMut) {
        let cols = logits.cols();
        record!(self, Scalar("softmax"), WARP * logits.rows(); logits, Size(cols));
    }

    fn softmax_loss(
        &self,
        logits: ViewMut,
        targets: &Targets,
        teacher: Option<SoftTargets>,
    ) -> Loss {
        let (rows, cols) = (logits.rows(), logits.cols());
        // A label is only compared with a column, so none can lead out of bounds.
        let (starts, labels) = targets.as_lists();
        let labels: Vec<_> =
            labels.iter().map(|&(label, weight)| [label, weight.to_bits()]).collect();
        assert!(starts.len() == rows + 1 && all_below(starts, labels.len() + 1));
        assert!(
            teacher.is_none_or(
                |teacher| (teacher.logits.rows(), teacher.logits.cols()) == (rows, cols)
            )
        );
        let (alpha, temperature) =
            teacher.map_or((0.0, 1.0), |teacher| (teacher.alpha, teacher.temperature));
        let mut losses = self.scratch(rows, 1);
        record!(self, Scalar("softmax_loss"), WARP * rows;
            logits, Words(starts), Words(labels.as_flattened()), teacher.map_or(Null, |it| it.logits.into()),
            Real(alpha), Real(temperature), losses.view_mut(), Size(cols));
        Loss::pending(self.take(losses))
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
            record!(self, Scalar("move_onto"), size; gradient.view_mut(), other.view_mut());
        }
        record!(self, Vector("adam"), size; weights.view_mut(), first.view_mut(), second.view_mut(), gradient.view_mut(),
            Real(step.betas.0), Real(step.betas.1), Real(step.rate), Real(step.epsilon), Real(step.shrink));
    }
}
