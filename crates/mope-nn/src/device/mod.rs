//! The kernels that a processor must supply.

mod dropout;
mod transform;

pub use self::dropout::Dropout;
pub use self::transform::Transform;
use crate::{Loss, Matrix, SoftTargets, Storage, Targets, View, ViewMut};

/// A device stopped working, for example because its memory ran out.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct DeviceError(pub String);

/// An operand of a matrix product.
#[derive(Clone, Copy)]
pub enum Operand<'a> {
    /// The matrix as it is.
    Plain(View<'a>),
    /// Its transpose.
    Transposed(View<'a>),
}

/// A right-hand operand, packed once for many products.
pub struct Packed(pub Storage);

/// What the products with a [`Packed`] operand are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Speed comes first, as it does with an operand that is not packed.
    Training,
    /// A row's result must not depend on the batch that it is in.
    Inference,
}

/// The right-hand operand of a matrix product.
#[derive(Clone, Copy)]
pub enum RightOperand<'a> {
    /// An operand that is used once.
    Unpacked(Operand<'a>),
    /// An operand from [`Device::pack`].
    Packed(&'a Packed),
}

/// What a matrix product is added to.
#[derive(Clone, Copy)]
pub enum Addend<'a> {
    /// Nothing: the product replaces the output.
    Zero,
    /// This row, repeated.
    Bias(View<'a>),
    /// What the output holds.
    Output,
}

/// One step of an LSTM for a batch of nodes. Gates are in the order input, forget, cell, output.
pub struct Cell<'a> {
    /// Inputs, already multiplied by the input weights, bias included.
    pub inputs: View<'a>,
    /// For each node, its row of `inputs`.
    pub input_rows: &'a [u32],
    /// The parents' outputs times the recurrent weights.
    pub recurrent: View<'a>,
    /// The parents' cell states.
    pub parent_c: View<'a>,
    /// For each node, its row of `recurrent` and `parent_c`.
    pub parent_rows: &'a [u32],
    /// Receives the nodes' outputs.
    pub h: ViewMut<'a>,
    /// Receives their cell states.
    pub c: ViewMut<'a>,
    /// Receives their activated gates, for the backward pass.
    pub gates: Option<ViewMut<'a>>,
}

/// The backward pass of a [`Cell`].
pub struct CellBackward<'a> {
    /// Holds the activated gates, and receives the gradient of the gates before activation.
    pub gates: ViewMut<'a>,
    /// The nodes' cell states.
    pub c: View<'a>,
    /// The parents' cell states.
    pub parent_c: View<'a>,
    /// For each node, its parent's row: 0 first, then rising by 0 or 1.
    pub parent_rows: &'a [u32],
    /// The gradient of the nodes' outputs.
    pub d_h: View<'a>,
    /// The gradient of their cell states.
    pub d_c: View<'a>,
    /// Receives, for each parent, the sum of its children's gate gradients.
    pub d_recurrent: ViewMut<'a>,
    /// Receives the gradient of the parents' cell states.
    pub d_parent_c: ViewMut<'a>,
}

/// The scalars of one Adam update.
#[derive(Clone, Copy)]
pub struct AdamStep {
    /// The decay of the first and of the second moment.
    pub betas: (f32, f32),
    /// The learning rate, bias correction included.
    pub rate: f32,
    /// Added to the root of the second moment.
    pub epsilon: f32,
    /// The weight decay, as the factor that the weights are multiplied by first.
    pub shrink: f32,
}

/// Values that the host can read.
pub type HostValues = Box<dyn AsRef<[f32]> + Send + Sync>;

/// A processor and its memory.
///
/// Kernels return no errors, since a device may run them later. After a failure they do nothing,
/// and [`status`](Self::status) reports it.
pub trait Device: Send + Sync {
    /// The device, in words.
    fn name(&self) -> String;

    /// The first failure so far.
    fn status(&self) -> Result<(), DeviceError>;

    /// The number of threads that a training batch is best split among.
    fn workers(&self) -> usize;

    /// The batch size that keeps it busy in inference.
    fn batch_rows(&self) -> usize {
        256
    }

    /// How many training steps the host should queue before it reads the first one's [`Loss`]. It is
    /// 0 where kernels run at once.
    fn steps_ahead(&self) -> usize {
        0
    }

    /// Starts the kernels that have been queued. Those that do not depend on each other may share a
    /// launch. Reading a result does this too.
    fn submit(&self) {}

    /// An uninitialised matrix, whose values are arbitrary.
    fn scratch(&self, rows: usize, cols: usize) -> Matrix;

    /// A matrix of zeros.
    fn zeros(&self, rows: usize, cols: usize) -> Matrix;

    /// A matrix of these values.
    fn upload(&self, values: &[f32], cols: usize) -> Matrix;

    /// A copy of the values.
    fn download(&self, view: View) -> Vec<f32>;

    /// The values, without a copy where the host can already read them. Elsewhere the host waits
    /// for them only when it reads them.
    fn take(&self, matrix: Matrix) -> HostValues {
        Box::new(self.download(matrix.view()))
    }

    /// Packs a right-hand operand.
    fn pack(&self, operand: Operand, purpose: Purpose) -> Packed;

    /// `out = addend + left × right`.
    fn multiply(&self, out: ViewMut, left: Operand, right: RightOperand, addend: Addend);

    /// `out[i] = source[rows[i]]`.
    fn gather(&self, out: ViewMut, source: View, rows: &[u32]);

    /// `out[rows[i]] += source[i]`, where rows may repeat.
    fn scatter_add(&self, out: ViewMut, source: View, rows: &[u32]);

    /// Adds the sum of the rows of `source` to the one row of `out`.
    fn add_row_sum(&self, out: ViewMut, source: View);

    /// Replaces negative values by zero.
    fn relu(&self, values: ViewMut);

    /// Zeroes the gradient wherever the ReLU's output is zero.
    fn relu_backward(&self, gradient: ViewMut, output: View);

    /// Multiplies element `i` by [`Dropout::factor`]`(i)`.
    fn dropout(&self, values: ViewMut, dropout: Dropout);

    /// One step of an LSTM.
    fn cell(&self, cell: Cell);

    /// The backward pass of that step.
    fn cell_backward(&self, cell: CellBackward);

    /// `out = transform(input)`.
    fn transform(&self, transform: Transform, out: ViewMut, input: View);

    /// Writes the gradient of that input, given the gradient of the output.
    fn transform_backward(
        &self,
        transform: Transform,
        d_input: ViewMut,
        input: View,
        d_output: View,
    );

    /// Replaces each row by its softmax.
    fn softmax(&self, logits: ViewMut);

    /// Replaces the logits by the gradient of the loss, and returns the weighted cross-entropy of
    /// the targets. The loss is that cross-entropy, or with a teacher the
    /// [`SoftTargets`]'s.
    fn softmax_loss(
        &self,
        logits: ViewMut,
        targets: &Targets,
        teacher: Option<SoftTargets>,
    ) -> Loss;

    /// Updates the weights and moments by the sum of the gradients, and zeroes the gradients.
    fn adam(
        &self,
        weights: &mut Matrix,
        moments: &mut [Matrix; 2],
        gradients: &mut [Matrix],
        step: AdamStep,
    );
}

impl dyn Device + '_ {
    /// A new matrix of some rows of another.
    pub fn select(&self, source: View, rows: &[u32]) -> Matrix {
        let mut out = self.scratch(rows.len(), source.cols());
        self.gather(out.view_mut(), source, rows);
        out
    }

    /// The gradient of `select`'s source, which had `source_rows` rows.
    pub fn select_backward(&self, gradient: View, rows: &[u32], source_rows: usize) -> Matrix {
        let mut out = self.zeros(source_rows, gradient.cols());
        self.scatter_add(out.view_mut(), gradient, rows);
        out
    }

    /// A new matrix with the same values.
    pub fn copy(&self, source: View) -> Matrix {
        self.select(source, &all_rows(source.rows()))
    }

    /// `out += source`.
    pub fn add(&self, out: ViewMut, source: View) {
        self.scatter_add(out, source, &all_rows(source.rows()));
    }
}

/// The indices `0..rows`, which select every row.
pub fn all_rows(rows: usize) -> Vec<u32> {
    (0..rows as u32).collect()
}
