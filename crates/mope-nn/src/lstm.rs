//! A long short-term memory layer over a [`PrefixBatch`].
//!
//! The input product is a [`Dense`] layer that the caller applies first. Over an embedding that
//! makes it a small table with a row a token; over another LSTM it is one product for all steps.

use crate::device::{Addend, Cell, CellBackward, Operand, Packed, Purpose, RightOperand};
use crate::{Dense, Device, Init, Layout, Matrix, Param, PrefixBatch, View, ViewMut};

/// Outputs and cell states, or their gradients, with a row a node.
pub struct State {
    /// The outputs.
    pub h: Matrix,
    /// The cell states.
    pub c: Matrix,
}

impl State {
    /// The state before any input.
    pub fn zeros(device: &dyn Device, rows: usize, width: usize) -> Self {
        Self { h: device.zeros(rows, width), c: device.zeros(rows, width) }
    }

    /// Some of the rows.
    pub fn select(&self, device: &dyn Device, rows: &[u32]) -> Self {
        Self { h: device.select(self.h.view(), rows), c: device.select(self.c.view(), rows) }
    }

    fn scratch(device: &dyn Device, rows: usize, width: usize) -> Self {
        Self { h: device.scratch(rows, width), c: device.scratch(rows, width) }
    }
}

/// An LSTM's parameters.
#[derive(Clone, Copy, Debug)]
pub struct Lstm {
    /// From an input to the four gates.
    pub input: Dense,
    /// From the previous output to the four gates.
    pub recurrent: Param,
}

impl Lstm {
    /// Widths are a multiple of this, the widest SIMD vector, so that kernels have no tails.
    pub const WIDTH_UNIT: usize = 16;

    /// Adds the layer to a layout.
    pub fn new(layout: &mut Layout, name: &str, inputs: usize, width: usize) -> Self {
        assert_eq!(width % Self::WIDTH_UNIT, 0);
        let init = Init::for_inputs(width);
        Self {
            input: Dense::with_init(layout, &format!("{name}.input"), inputs, 4 * width, init),
            recurrent: layout.add(&format!("{name}.recurrent"), width, 4 * width, init),
        }
    }

    /// The length of the state.
    pub fn width(&self) -> usize {
        self.recurrent.rows
    }
}

/// Recurrent weights, packed once for every level and every part of a batch.
pub struct PackedLstm {
    forward: Packed,
    backward: Option<Packed>,
    width: usize,
}

/// What a forward pass keeps for the backward pass.
pub struct LstmTrace {
    /// The state at every node.
    pub state: State,
    parents: State,
    gates: Matrix,
    initial_rows: usize,
}

impl PackedLstm {
    /// For forward passes only.
    pub fn frozen(device: &dyn Device, recurrent: View) -> Self {
        Self {
            forward: device.pack(Operand::Plain(recurrent), Purpose::Inference),
            backward: None,
            width: recurrent.rows(),
        }
    }

    /// For forward and backward passes.
    pub fn trainable(device: &dyn Device, recurrent: View) -> Self {
        let forward = || device.pack(Operand::Plain(recurrent), Purpose::Training);
        let backward = || device.pack(Operand::Transposed(recurrent), Purpose::Training);
        let (forward, backward) = match device.workers() {
            1 => (forward(), backward()),
            _ => rayon::join(forward, backward),
        };
        Self { forward, backward: Some(backward), width: recurrent.rows() }
    }

    /// One step for inference. Node `i` continues row `parents[i]` of `state`, with row
    /// `input_rows[i]` of `inputs`, which have been through [`Lstm::input`].
    pub fn step(
        &self,
        device: &dyn Device,
        state: &State,
        parents: impl IntoIterator<Item = u32>,
        inputs: View,
        input_rows: &[u32],
    ) -> State {
        let mut level = PrefixBatch::default();
        level.push_level(parents);
        let parents = state.select(device, &level.parents);
        let mut next = State::scratch(device, level.nodes(), self.width);
        device.cell(Cell {
            inputs,
            input_rows,
            recurrent: self.recurrent_product(device, parents.h.view()).view(),
            parent_c: parents.c.view(),
            parent_rows: &level.parent_rows,
            h: next.h.view_mut(),
            c: next.c.view_mut(),
            gates: None,
        });
        next
    }

    /// Runs a whole batch from `initial`. Inputs are as in [`step`](Self::step).
    pub fn forward(
        &self,
        device: &dyn Device,
        batch: &PrefixBatch,
        initial: &State,
        inputs: View,
        input_rows: &[u32],
    ) -> LstmTrace {
        let mut state = State::scratch(device, batch.nodes(), self.width);
        let mut parents = State::scratch(device, batch.parents.len(), self.width);
        let mut gates = device.scratch(batch.nodes(), 4 * self.width);
        for (depth, level) in batch.levels.iter().enumerate() {
            let (nodes, parent_range) = (|| level.nodes.clone(), || level.parents.clone());
            let source = if depth == 0 { initial } else { &state };
            device.gather(
                parents.h.slice_mut(parent_range()),
                source.h.view(),
                &batch.parents[parent_range()],
            );
            device.gather(
                parents.c.slice_mut(parent_range()),
                source.c.view(),
                &batch.parents[parent_range()],
            );
            device.cell(Cell {
                inputs,
                input_rows: &input_rows[nodes()],
                recurrent: self.recurrent_product(device, parents.h.slice(parent_range())).view(),
                parent_c: parents.c.slice(parent_range()),
                parent_rows: &batch.parent_rows[nodes()],
                h: state.h.slice_mut(nodes()),
                c: state.c.slice_mut(nodes()),
                gates: Some(gates.slice_mut(nodes())),
            });
        }
        LstmTrace { state, parents, gates, initial_rows: initial.h.rows() }
    }

    /// Backpropagation through time. Given the gradient of every node's state, adds to that of the
    /// recurrent weights, and returns the gradients of each node's input (a row a node) and of the
    /// initial state.
    pub fn backward(
        &self,
        device: &dyn Device,
        batch: &PrefixBatch,
        trace: LstmTrace,
        mut d_state: State,
        d_weights: ViewMut,
    ) -> (Matrix, State) {
        let transposed = RightOperand::Packed(self.backward.as_ref().expect("packed for training"));
        let LstmTrace { state, parents, mut gates, initial_rows } = trace;
        let mut d_initial = State::zeros(device, initial_rows, self.width);
        let mut d_recurrent = device.scratch(batch.parents.len(), 4 * self.width);
        for (depth, level) in batch.levels.iter().enumerate().rev() {
            let (nodes, parent_range) = (|| level.nodes.clone(), || level.parents.clone());
            let mut d_parents = State::scratch(device, parent_range().len(), self.width);
            device.cell_backward(CellBackward {
                gates: gates.slice_mut(nodes()),
                c: state.c.slice(nodes()),
                parent_c: parents.c.slice(parent_range()),
                parent_rows: &batch.parent_rows[nodes()],
                d_h: d_state.h.slice(nodes()),
                d_c: d_state.c.slice(nodes()),
                d_recurrent: d_recurrent.slice_mut(parent_range()),
                d_parent_c: d_parents.c.view_mut(),
            });
            let left = Operand::Plain(d_recurrent.slice(parent_range()));
            device.multiply(d_parents.h.view_mut(), left, transposed, Addend::Zero);
            let target = if depth == 0 { &mut d_initial } else { &mut d_state };
            device.scatter_add(
                target.h.view_mut(),
                d_parents.h.view(),
                &batch.parents[parent_range()],
            );
            device.scatter_add(
                target.c.view_mut(),
                d_parents.c.view(),
                &batch.parents[parent_range()],
            );
        }
        let right = RightOperand::Unpacked(Operand::Plain(d_recurrent.view()));
        device.multiply(d_weights, Operand::Transposed(parents.h.view()), right, Addend::Output);
        (gates, d_initial)
    }

    fn recurrent_product(&self, device: &dyn Device, h: View) -> Matrix {
        let mut product = device.scratch(h.rows(), 4 * self.width);
        device.multiply(
            product.view_mut(),
            Operand::Plain(h),
            RightOperand::Packed(&self.forward),
            Addend::Zero,
        );
        product
    }
}
