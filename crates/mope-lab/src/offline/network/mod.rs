//! The offline network: an embedding, one LSTM, a dense layer with a ReLU, and the output layer.

mod examples;
mod inference;
mod objective;
mod planner;

use mope_core::alphabet::TOKENS;
use mope_core::file::{Error, ModelFile, Writer};
use mope_nn::{Dense, Device, Embedding, Layout, Lstm};
use serde::{Deserialize, Serialize};

pub use self::examples::Examples;
pub use self::inference::{FrozenNetwork, InferenceWeights};
pub use self::objective::{DistillationLoss, DropoutRates, TrainSettings, TrainedLayers};
use crate::offline::guesser::{Guesser, Prefixes};
use crate::train::{read_weights, write_weights};

/// No layer in a file is wider, which bounds what a damaged one can ask for.
const WIDTH_LIMIT: usize = 8192;

/// The widths of the layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sizes {
    /// A token's vector.
    pub embedding: usize,
    /// The LSTM's state, a multiple of 16.
    pub lstm: usize,
    /// The dense layer.
    pub dense: usize,
}

impl Sizes {
    /// The paper's (section IV-A).
    pub const PAPER: Self = Self { embedding: 64, lstm: 256, dense: 128 };

    /// The number of weights.
    pub fn weights(self) -> usize {
        Layers::new(self).layout.size()
    }
}

#[derive(Clone)]
struct Layers {
    layout: Layout,
    embedding: Embedding,
    lstm: Lstm,
    hidden: Dense,
    output: Dense,
}

impl Layers {
    fn new(sizes: Sizes) -> Self {
        let mut layout = Layout::default();
        Self {
            embedding: Embedding::new(&mut layout, "embedding", TOKENS, sizes.embedding),
            lstm: Lstm::new(&mut layout, "lstm", sizes.embedding, sizes.lstm),
            hidden: Dense::new(&mut layout, "hidden", sizes.lstm, sizes.dense),
            output: Dense::new(&mut layout, "output", sizes.dense, TOKENS),
            layout,
        }
    }
}

/// A network's weights, and a copy that is packed for inference on a device.
pub struct Network {
    sizes: Sizes,
    weights: Vec<f32>,
    frozen: FrozenNetwork,
}

impl Network {
    /// A network with random initial weights.
    pub fn untrained(
        device: &'static dyn Device,
        sizes: Sizes,
        max_length: usize,
        seed: u64,
    ) -> Self {
        Self::new(device, sizes, max_length, Layers::new(sizes).layout.initial(seed))
    }

    fn new(
        device: &'static dyn Device,
        sizes: Sizes,
        max_length: usize,
        weights: Vec<f32>,
    ) -> Self {
        let frozen =
            FrozenNetwork::new(device, &InferenceWeights::new(sizes, &weights), max_length);
        Self { sizes, weights, frozen }
    }

    fn with_weights(&self, weights: Vec<f32>) -> Self {
        Self::new(self.frozen.device(), self.sizes, self.max_length(), weights)
    }

    /// The widths of its layers.
    pub fn sizes(&self) -> Sizes {
        self.sizes
    }

    /// Its weights as plain matrices, for other runtimes.
    pub fn inference_weights(&self) -> InferenceWeights {
        InferenceWeights::new(self.sizes, &self.weights)
    }

    /// The network on its device.
    pub fn frozen(&self) -> &FrozenNetwork {
        &self.frozen
    }

    /// The output layer's weights, followed by its bias.
    pub(crate) fn head(&self) -> &[f32] {
        &self.weights[Layers::new(self.sizes).output.weight.offset..]
    }

    /// This network with another [`head`](Self::head).
    pub(crate) fn with_head(&self, head: &[f32]) -> Self {
        self.with_weights([&self.weights[..self.weights.len() - head.len()], head].concat())
    }

    /// Adds the weights to a file, under names that start with `prefix`.
    pub fn write(&self, writer: &mut Writer, prefix: &str) {
        write_weights(writer, prefix, &Layers::new(self.sizes).layout, &self.weights);
    }

    /// Reads what [`write`](Self::write) added.
    pub fn read(
        file: &ModelFile,
        prefix: &str,
        device: &'static dyn Device,
        sizes: Sizes,
        max_length: usize,
    ) -> Result<Self, Error> {
        let bounded = [sizes.embedding, sizes.lstm, sizes.dense]
            .iter()
            .all(|size| (1..=WIDTH_LIMIT).contains(size));
        if !bounded || !sizes.lstm.is_multiple_of(Lstm::WIDTH_UNIT) {
            return Err(Error::malformed("sizes"));
        }
        Ok(Self::new(
            device,
            sizes,
            max_length,
            read_weights(file, prefix, &Layers::new(sizes).layout)?,
        ))
    }
}

impl Clone for Network {
    fn clone(&self) -> Self {
        self.with_weights(self.weights.clone())
    }
}

impl Guesser for Network {
    fn max_length(&self) -> usize {
        self.frozen.max_length()
    }

    fn batch_rows(&self) -> usize {
        self.frozen.batch_rows()
    }

    fn root(&self) -> Box<dyn Prefixes<'_> + '_> {
        self.frozen.root()
    }
}
