//! A transformer encoder (Vaswani et al., 2017) over sequences that lie end to end, unpadded.
//!
//! Each sublayer normalises its input first (pre-norm), which trains without a long warm-up. A
//! dense layer follows every normalisation and absorbs its gain and bias, so it has neither.

use crate::{Dense, Device, Dropout, Layout, Matrix, Transform, View};

/// A residual sublayer: `x + output(transform(input(normalise(x))))`.
#[derive(Clone, Copy, Debug)]
pub struct Sublayer {
    /// The layer before the attention or the GELU.
    pub input: Dense,
    /// The layer after it.
    pub output: Dense,
}

/// A transformer's parameters.
#[derive(Clone, Debug)]
pub struct Transformer {
    /// Attention and feed-forward sublayers, in turn.
    pub sublayers: Vec<Sublayer>,
    heads: usize,
}

/// What a forward pass keeps for the backward pass.
pub struct TransformerTrace {
    /// The normalised output, with a row for each row of the input.
    pub output: Matrix,
    last: Matrix,
    /// Each sublayer's input, the same after each of its first three steps, and its dropout mask.
    sublayers: Vec<([Matrix; 4], Dropout)>,
}

impl Transformer {
    /// Adds the layers to a layout. `heads` divides `width`.
    pub fn new(
        layout: &mut Layout,
        name: &str,
        blocks: usize,
        width: usize,
        heads: usize,
        feed_forward: usize,
    ) -> Self {
        assert_eq!(width % heads, 0);
        let shapes = [("attention", 3 * width, width), ("feed", feed_forward, feed_forward)];
        let sublayer = |index: usize| {
            let (part, projected, transformed_width) = shapes[index % 2];
            let name = format!("{name}.{}.{part}", index / 2);
            Sublayer {
                input: Dense::new(layout, &format!("{name}.open"), width, projected),
                output: Dense::new(layout, &format!("{name}.close"), transformed_width, width),
            }
        };
        Self { sublayers: (0..2 * blocks).map(sublayer).collect(), heads }
    }

    fn transform<'a>(&self, sublayer: usize, lengths: &'a [u32]) -> Transform<'a> {
        match sublayer % 2 {
            0 => Transform::Attention { heads: self.heads, lengths },
            _ => Transform::Gelu,
        }
    }

    /// Encodes sequences of these lengths. `masks` gives each sublayer's dropout in turn.
    pub fn forward(
        &self,
        device: &dyn Device,
        weights: &Matrix,
        mut stream: Matrix,
        lengths: &[u32],
        mut masks: impl FnMut() -> Dropout,
    ) -> TransformerTrace {
        let mut sublayers = Vec::new();
        for (index, sublayer) in self.sublayers.iter().enumerate() {
            let normalised = Transform::LayerNorm.forward(device, stream.view());
            let projected = sublayer.input.forward(device, weights, normalised.view());
            let transformed = self.transform(index, lengths).forward(device, projected.view());
            let (mut sum, mask) =
                (sublayer.output.forward(device, weights, transformed.view()), masks());
            mask.apply(device, &mut sum);
            device.add(sum.view_mut(), stream.view());
            sublayers.push((
                [std::mem::replace(&mut stream, sum), normalised, projected, transformed],
                mask,
            ));
        }
        let output = Transform::LayerNorm.forward(device, stream.view());
        TransformerTrace { output, last: stream, sublayers }
    }

    /// Adds the layers' part to `gradient`, and returns the gradient of the input.
    pub fn backward(
        &self,
        device: &dyn Device,
        weights: &Matrix,
        gradient: &mut Matrix,
        trace: &TransformerTrace,
        lengths: &[u32],
        d_output: View,
    ) -> Matrix {
        let mut d_stream = Transform::LayerNorm.backward(device, trace.last.view(), d_output);
        for (index, (sublayer, (kept, mask))) in
            self.sublayers.iter().zip(&trace.sublayers).enumerate().rev()
        {
            let [input, normalised, projected, transformed] = kept.each_ref().map(Matrix::view);
            let mut d_branch = device.copy(d_stream.view());
            mask.apply(device, &mut d_branch);
            d_branch =
                sublayer.output.backward(device, weights, gradient, transformed, d_branch.view());
            d_branch = self.transform(index, lengths).backward(device, projected, d_branch.view());
            d_branch =
                sublayer.input.backward(device, weights, gradient, normalised, d_branch.view());
            d_branch = Transform::LayerNorm.backward(device, input, d_branch.view());
            device.add(d_stream.view_mut(), d_branch.view());
        }
        d_stream
    }
}
