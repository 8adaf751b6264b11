//! The functions that [`Device::transform`] computes.

use super::Device;
use crate::{Matrix, View};

/// A function with no weights, for [`Device::transform`].
#[derive(Clone, Copy, Debug)]
pub enum Transform<'a> {
    /// Layer normalisation: gives each row mean 0 and variance 1, with [`EPSILON`](Self::EPSILON)
    /// added to the variance.
    LayerNorm,
    /// `x · Φ(x)` of each element.
    Gelu,
    /// Scaled dot-product attention within each sequence. An input row is a query, a key and a
    /// value, each divided evenly among the heads, so an output row is a third as long.
    Attention {
        /// The number of heads.
        heads: usize,
        /// The rows of each sequence.
        lengths: &'a [u32],
    },
}

impl Transform<'_> {
    /// Keeps the normalisation of a constant row finite.
    pub const EPSILON: f32 = 1e-5;

    /// The function's output.
    pub fn forward(self, device: &dyn Device, input: View) -> Matrix {
        let cols =
            if matches!(self, Self::Attention { .. }) { input.cols() / 3 } else { input.cols() };
        let mut output = device.scratch(input.rows(), cols);
        device.transform(self, output.view_mut(), input);
        output
    }

    /// The gradient of its input.
    pub fn backward(self, device: &dyn Device, input: View, d_output: View) -> Matrix {
        let mut d_input = device.scratch(input.rows(), input.cols());
        device.transform_backward(self, d_input.view_mut(), input, d_output);
        d_input
    }
}
