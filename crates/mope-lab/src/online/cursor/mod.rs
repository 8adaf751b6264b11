//! The default network: an LSTM encoder-decoder whose decoder moves a cursor over the old password.
//!
//! See [`mope_core::tweak::moves`] for why. The encoder reads backwards, so its output at the
//! cursor describes what is left of the old password, while the decoder's describes what has been
//! written.

mod inference;
mod objective;

use mope_core::integer::{self, Bytes};
use mope_core::tweak::moves::{self, MOVES, OUTCOMES, SYMBOLS};
use mope_nn::{Dense, Device, FrozenDense, Layout, Matrix};
use serde::{Deserialize, Serialize};

pub(super) use self::inference::IntegerDecoder;
pub(super) use self::objective::Mode;
use super::stacked_lstm::{FrozenStackedLstm, LstmSizes, StackedLstm, WIDTH_LIMIT};

/// The widths of the layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CursorSizes {
    /// A token's vector.
    pub embedding: usize,
    /// The state of the encoder and of the decoder, a multiple of 16.
    pub lstm: usize,
    /// The dense layer that joins them.
    pub dense: usize,
}

impl CursorSizes {
    fn stack(self) -> LstmSizes {
        LstmSizes { embedding: self.embedding, lstm: self.lstm, layers: 1 }
    }

    pub(super) fn are_valid(self) -> bool {
        self.stack().are_valid() && (1..=WIDTH_LIMIT).contains(&self.dense)
    }
}

pub(super) struct Layers {
    pub layout: Layout,
    encoder: StackedLstm,
    decoder: StackedLstm,
    /// The dense layer over both states, in two halves, so that the encoder's is computed once for
    /// each position and not for each path.
    from_encoder: Dense,
    from_decoder: Dense,
    output: Dense,
}

impl Layers {
    pub fn new(sizes: CursorSizes) -> Self {
        let mut layout = Layout::default();
        Self {
            encoder: StackedLstm::new(&mut layout, "encoder", &[SYMBOLS], sizes.stack()),
            decoder: StackedLstm::new(&mut layout, "decoder", &[SYMBOLS, OUTCOMES], sizes.stack()),
            from_encoder: Dense::new(&mut layout, "ahead", sizes.lstm, sizes.dense),
            from_decoder: Dense::new(&mut layout, "behind", sizes.lstm, sizes.dense),
            output: Dense::new(&mut layout, "output", sizes.dense, MOVES),
            layout,
        }
    }

    /// The output layer's weights and bias, which come last. An expert has its own.
    pub fn head<'a>(&self, weights: &'a [f32]) -> &'a [f32] {
        &weights[self.output.weight.offset..]
    }
}

/// What the encoder reads: the end of the password, and then its characters backwards.
fn encoder_tokens(old: &[u8]) -> Vec<u32> {
    (0..=old.len()).rev().map(|at| moves::symbol(old.get(at).copied()) as u32).collect()
}

/// A trained network, ready on a device.
pub(super) struct Network {
    pub sizes: CursorSizes,
    pub layers: Layers,
    pub weights: Vec<f32>,
    device: &'static dyn Device,
    uploaded: Matrix,
    encoder: FrozenStackedLstm,
    decoder: FrozenStackedLstm,
    from_encoder: FrozenDense,
    from_decoder: FrozenDense,
}

/// An output layer, ready on a device.
pub(super) struct Head {
    pub weights: Vec<f32>,
    output: FrozenDense,
}

impl Network {
    pub fn new(device: &'static dyn Device, sizes: CursorSizes, weights: Vec<f32>) -> Self {
        let (layers, uploaded) = (Layers::new(sizes), device.upload(&weights, weights.len()));
        Self {
            encoder: layers.encoder.freeze(device, &uploaded),
            decoder: layers.decoder.freeze(device, &uploaded),
            from_encoder: layers.from_encoder.freeze(device, &uploaded),
            from_decoder: layers.from_decoder.freeze(device, &uploaded),
            sizes,
            layers,
            weights,
            device,
            uploaded,
        }
    }

    /// Packs what [`Layers::head`] gave.
    pub fn head(&self, weights: &[f32]) -> Head {
        let (rows, dense) = (self.device.upload(weights, MOVES), self.sizes.dense);
        let output =
            FrozenDense::new(self.device, rows.slice(0..dense), rows.slice(dense..dense + 1));
        Head { weights: weights.to_vec(), output }
    }

    /// The network quantised to the meter's integer layers.
    pub fn quantise(&self) -> mope_core::tweak::Layers {
        let Layers { encoder, decoder, from_encoder, from_decoder, output, .. } = &self.layers;
        let part = |param: mope_nn::Param| &self.weights[param.span()];
        let lstm = |stack: &StackedLstm| {
            let table = self.device.download(stack.table(self.device, &self.uploaded).view());
            integer::Lstm::quantise(&table, part(stack.first().recurrent), self.sizes.lstm)
        };
        let joined = [part(from_decoder.weight), part(from_encoder.weight)].concat();
        let bias: Vec<_> = part(from_decoder.bias)
            .iter()
            .zip(part(from_encoder.bias))
            .map(|(a, b)| a + b)
            .collect();
        let in_bits = |param| part(param).iter().map(|nats| nats * std::f32::consts::LOG2_E);
        let [weights, biases] = [output.weight, output.bias].map(in_bits).map(Vec::from_iter);
        mope_core::tweak::Layers {
            encoder: lstm(encoder),
            decoder: lstm(decoder),
            hidden: integer::Dense::quantise(&joined, &bias, Bytes::HIDDEN),
            output: integer::Dense::quantise(&weights, &biases, Bytes::RELU),
        }
    }
}
