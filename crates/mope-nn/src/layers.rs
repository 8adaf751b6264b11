//! The layers that keep no state between steps.

use crate::device::{Addend, Operand, Packed, Purpose, RightOperand};
use crate::{Device, Init, Layout, Matrix, Param, View};

/// A learned vector for each token.
#[derive(Clone, Copy, Debug)]
pub struct Embedding {
    /// A row for each token.
    pub vectors: Param,
}

impl Embedding {
    /// Adds the layer to a layout. Its vectors start with unit variance.
    pub fn new(layout: &mut Layout, name: &str, tokens: usize, width: usize) -> Self {
        Self { vectors: layout.add(name, tokens, width, Init::Uniform(3_f32.sqrt())) }
    }

    /// The vectors of these tokens.
    pub fn forward(&self, device: &dyn Device, weights: &Matrix, tokens: &[u32]) -> Matrix {
        device.select(weights.part(self.vectors), tokens)
    }

    /// Adds this layer's part to `gradient`.
    pub fn backward(
        &self,
        device: &dyn Device,
        gradient: &mut Matrix,
        tokens: &[u32],
        d_output: View,
    ) {
        device.scatter_add(gradient.part_mut(self.vectors), d_output, tokens);
    }
}

/// `output = input × weight + bias`.
#[derive(Clone, Copy, Debug)]
pub struct Dense {
    /// A row for each input, a column for each output.
    pub weight: Param,
    /// One row.
    pub bias: Param,
}

impl Dense {
    /// Adds the layer to a layout.
    pub fn new(layout: &mut Layout, name: &str, inputs: usize, outputs: usize) -> Self {
        Self::with_init(layout, name, inputs, outputs, Init::for_inputs(inputs))
    }

    /// Adds the layer with other starting values.
    pub fn with_init(
        layout: &mut Layout,
        name: &str,
        inputs: usize,
        outputs: usize,
        init: Init,
    ) -> Self {
        Self {
            weight: layout.add(&format!("{name}.weight"), inputs, outputs, init),
            bias: layout.add(&format!("{name}.bias"), 1, outputs, init),
        }
    }

    /// The output for each row of the input.
    pub fn forward(&self, device: &dyn Device, weights: &Matrix, input: View) -> Matrix {
        let weight = RightOperand::Unpacked(Operand::Plain(weights.part(self.weight)));
        affine(device, input, weight, weights.part(self.bias))
    }

    /// Adds this layer's part to `gradient`, and returns the gradient of the input.
    pub fn backward(
        &self,
        device: &dyn Device,
        weights: &Matrix,
        gradient: &mut Matrix,
        input: View,
        d_output: View,
    ) -> Matrix {
        self.add_gradient(device, gradient, input, d_output);
        let mut d_input = device.scratch(input.rows(), input.cols());
        let weight = RightOperand::Unpacked(Operand::Transposed(weights.part(self.weight)));
        device.multiply(d_input.view_mut(), Operand::Plain(d_output), weight, Addend::Zero);
        d_input
    }

    /// The weights' gradient alone, which is enough where the layers below are frozen.
    pub fn add_gradient(
        &self,
        device: &dyn Device,
        gradient: &mut Matrix,
        input: View,
        d_output: View,
    ) {
        let right = RightOperand::Unpacked(Operand::Plain(d_output));
        device.multiply(
            gradient.part_mut(self.weight),
            Operand::Transposed(input),
            right,
            Addend::Output,
        );
        device.add_row_sum(gradient.part_mut(self.bias), d_output);
    }

    /// The layer with its weights, ready for many forward passes.
    pub fn freeze(&self, device: &dyn Device, weights: &Matrix) -> FrozenDense {
        FrozenDense::new(device, weights.part(self.weight), weights.part(self.bias))
    }
}

/// A [`Dense`] layer with its weights packed for inference.
pub struct FrozenDense {
    weight: Packed,
    bias: Matrix,
}

impl FrozenDense {
    /// Packs a copy of the weights.
    pub fn new(device: &dyn Device, weight: View, bias: View) -> Self {
        Self {
            weight: device.pack(Operand::Plain(weight), Purpose::Inference),
            bias: device.copy(bias),
        }
    }

    /// The output for each row of the input.
    pub fn forward(&self, device: &dyn Device, input: View) -> Matrix {
        affine(device, input, RightOperand::Packed(&self.weight), self.bias.view())
    }
}

fn affine(device: &dyn Device, input: View, weight: RightOperand, bias: View) -> Matrix {
    let mut output = device.scratch(input.rows(), bias.cols());
    device.multiply(output.view_mut(), Operand::Plain(input), weight, Addend::Bias(bias));
    output
}
