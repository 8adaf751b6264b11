//! PassBERT (Xu et al., 2023): a transformer reads the old password and three empty slots, and
//! labels every position at once with its edit, as in sequence tagging.

use std::collections::BTreeSet;

use mope_core::alphabet;
use mope_core::file::{Error, ModelFile, Writer};
use mope_core::tweak::moves::{self, SYMBOLS};
use mope_nn::{
    Dense, Device, Embedding, Layout, Loss, Matrix, Targets, Transformer, TransformerTrace,
};
use rand::Rng;
use serde::{Deserialize, Serialize};

use crate::online::search::{Guesser, Search, slot};
use crate::online::stacked_lstm::{DEPTH_LIMIT, WIDTH_LIMIT};
use crate::online::trainer::{DropoutMasks, Shard};
use crate::online::{MAX_LENGTH, Pair, Pairs};

const EMPTY_SLOTS: usize = 3;
const SLOTS: usize = MAX_LENGTH + EMPTY_SLOTS;
/// The token that hides a character in pre-training, and the share that it hides.
const MASK: u32 = SYMBOLS as u32;
const MASKED: f64 = 0.15;
const TENSOR: &str = "labels";

/// What a slot becomes: none, one or two characters, padded with zeros; or [`KEEP`].
type Label = [u8; 2];
const KEEP: Label = [0, 1];

/// The sizes of the transformer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BertSizes {
    /// The number of blocks.
    pub layers: usize,
    /// A slot's vector.
    pub width: usize,
    /// The number of attention heads, which divides the width.
    pub heads: usize,
    /// The feed-forward layer.
    pub feed_forward: usize,
}

impl BertSizes {
    pub(in crate::online) fn are_valid(self) -> bool {
        [self.width, self.heads, self.feed_forward].iter().all(|it| (1..=WIDTH_LIMIT).contains(it))
            && self.width.is_multiple_of(self.heads)
            && (1..=DEPTH_LIMIT).contains(&self.layers)
    }
}

/// Each slot's label, unless a slot would need more than two characters.
fn labels(pair: &Pair) -> Option<Vec<Label>> {
    let old = pair.old.as_bytes();
    let (mut texts, mut appended) = (vec![Vec::new(); old.len() + EMPTY_SLOTS], 0);
    let mut kept: Vec<_> = old.iter().copied().map(Some).collect();
    for edit in &pair.path {
        // Appended characters take a slot each, until the last.
        texts[edit.at + appended.min(EMPTY_SLOTS - 1)].extend(edit.change.written());
        appended += usize::from(edit.at == old.len());
        kept[edit.at..][..edit.change.consumed()].fill(None);
    }
    let label = |(at, text): (usize, &Vec<u8>)| match (&text[..], kept.get(at).copied().flatten()) {
        ([], None) => Some([0, 0]),
        ([], Some(_)) => Some(KEEP),
        (&[first], second) => Some([first, second.unwrap_or(0)]),
        (&[first, second], None) => Some([first, second]),
        _ => None,
    };
    texts.iter().enumerate().map(label).collect()
}

/// Passwords with their empty slots, end to end.
#[derive(Default)]
struct Input {
    /// Each slot's token, its place from the start, and its place from the end. The original has no
    /// place from the end, but a small network learns sooner with it.
    columns: [Vec<u32>; 3],
    lengths: Vec<u32>,
}

impl Input {
    fn push(&mut self, password: &[u8]) {
        let length = password.len() + EMPTY_SLOTS;
        for at in 0..length {
            let values = [moves::symbol(password.get(at).copied()), at, length - 1 - at];
            self.columns.iter_mut().zip(values).for_each(|(it, value)| it.push(value as u32));
        }
        self.lengths.push(length as u32);
    }
}

pub(in crate::online) struct Layers {
    pub sizes: BertSizes,
    pub layout: Layout,
    /// The labels seen in training, in order.
    labels: Vec<Label>,
    embeddings: [Embedding; 3],
    transformer: Transformer,
    unmask: Dense,
    output: Dense,
}

impl Layers {
    pub fn for_pairs(sizes: BertSizes, pairs: &Pairs) -> Self {
        let seen = pairs.distinct().iter().filter_map(labels).flatten().chain([KEEP]);
        Self::new(sizes, seen.collect::<BTreeSet<_>>().into_iter().collect())
    }

    fn new(sizes: BertSizes, labels: Vec<Label>) -> Self {
        let (mut layout, BertSizes { layers, width, heads, feed_forward }) =
            (Layout::default(), sizes);
        let embeddings = [("token", SYMBOLS + 1), ("from_start", SLOTS), ("from_end", SLOTS)];
        Self {
            embeddings: embeddings
                .map(|(name, rows)| Embedding::new(&mut layout, name, rows, width)),
            transformer: Transformer::new(
                &mut layout,
                "encoder",
                layers,
                width,
                heads,
                feed_forward,
            ),
            unmask: Dense::new(&mut layout, "unmask", width, SYMBOLS),
            output: Dense::new(&mut layout, "output", width, labels.len()),
            sizes,
            layout,
            labels,
        }
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.put(TENSOR, &[self.labels.len(), 2], self.labels.as_flattened());
    }

    pub fn read(file: &ModelFile, sizes: BertSizes) -> Result<Self, Error> {
        let labels = file.raw::<u8>(TENSOR)?.as_chunks().0.to_vec();
        let valid = |&label: &Label| label == KEEP || alphabet::covers(&text(label, None));
        match !labels.is_empty() && labels.iter().all(valid) {
            true => Ok(Self::new(sizes, labels)),
            false => Err(Error::malformed(TENSOR)),
        }
    }

    fn encode(&self, shard: &mut Shard, input: &Input) -> TransformerTrace {
        let (device, weights) = (shard.device, shard.weights);
        let mut sum = device.zeros(input.columns[0].len(), self.sizes.width);
        for (embedding, column) in self.embeddings.iter().zip(&input.columns) {
            device.add(sum.view_mut(), embedding.forward(device, weights, column).view());
        }
        self.transformer.forward(device, weights, sum, &input.lengths, || shard.masks.mask())
    }

    fn learn(
        &self,
        mut shard: Shard,
        gradient: &mut Matrix,
        input: &Input,
        head: Dense,
        targets: &Targets,
    ) -> Loss {
        let (device, weights, trace) =
            (shard.device, shard.weights, self.encode(&mut shard, input));
        let mut logits = head.forward(device, weights, trace.output.view());
        let loss = device.softmax_loss(logits.view_mut(), targets, None);
        let d_top = head.backward(device, weights, gradient, trace.output.view(), logits.view());
        let d_sum = self.transformer.backward(
            device,
            weights,
            gradient,
            &trace,
            &input.lengths,
            d_top.view(),
        );
        for (embedding, column) in self.embeddings.iter().zip(&input.columns) {
            embedding.backward(device, gradient, column, d_sum.view());
        }
        loss
    }

    /// The [`Backward`](crate::online::trainer::Backward) of pre-training: masked language
    /// modelling.
    pub fn unmask(&self, mut shard: Shard, gradient: &mut Matrix) -> Loss {
        let (mut input, mut targets) = (Input::default(), Targets::default());
        for same in shard.pairs.chunk_by(|a, b| a.0.old == b.0.old) {
            let (first, weight) = (input.columns[0].len(), same.iter().map(|it| it.1).sum());
            input.push(same[0].0.old.as_bytes());
            for token in &mut input.columns[0][first..] {
                let hidden = *token != 0 && shard.masks.rng.random_bool(MASKED);
                targets.push_row(hidden.then(|| (std::mem::replace(token, MASK), weight)));
            }
        }
        self.learn(shard, gradient, &input, self.unmask, &targets)
    }

    /// See [`Backward`](crate::online::trainer::Backward). Pairs that do not fit the labels are
    /// passed over.
    pub fn backward(&self, shard: Shard, gradient: &mut Matrix) -> Loss {
        let (mut input, mut targets) = (Input::default(), Targets::default());
        let number = |label| Some(self.labels.binary_search(&label).ok()? as u32);
        let encode = |&(pair, weight): &(&Pair, f32)| {
            Some((labels(pair)?.into_iter().map(number).collect::<Option<Vec<_>>>()?, weight))
        };
        for same in shard.pairs.chunk_by(|a, b| a.0.old == b.0.old) {
            let (old, encoded) = (&same[0].0.old, Vec::from_iter(same.iter().filter_map(encode)));
            input.push(old.as_bytes());
            for at in 0..old.len() + EMPTY_SLOTS {
                targets.push_row(encoded.iter().map(|(labels, weight)| (labels[at], *weight)));
            }
        }
        self.learn(shard, gradient, &input, self.output, &targets)
    }
}

fn text(label: Label, under: Option<u8>) -> Vec<u8> {
    match label {
        KEEP => Vec::from_iter(under),
        _ => label.into_iter().filter(|&character| character != 0).collect(),
    }
}

/// A trained network.
pub(in crate::online) struct Network {
    pub layers: Layers,
    pub weights: Vec<f32>,
    device: &'static dyn Device,
    uploaded: Matrix,
}

impl Network {
    pub fn new(device: &'static dyn Device, layers: Layers, weights: Vec<f32>) -> Self {
        Self { uploaded: device.upload(&weights, weights.len()), layers, weights, device }
    }
}

impl Guesser for Network {
    fn propose(&self, search: &mut Search) {
        let (device, weights, old) = (self.device, &self.uploaded, search.old);
        let mut input = Input::default();
        input.push(old);
        let mut shard = Shard { device, weights, pairs: &[], masks: DropoutMasks::none() };
        let trace = self.layers.encode(&mut shard, &input);
        let mut logits = self.layers.output.forward(device, weights, trace.output.view());
        device.softmax(logits.view_mut());
        let mut slots = Vec::new();
        for (at, row) in device.download(logits.view()).chunks(logits.cols()).enumerate() {
            let likely = self.layers.labels.iter().zip(row).filter(|it| search.admits(*it.1));
            slots.push(slot(likely.map(|(&label, &p)| (text(label, old.get(at).copied()), p))));
        }
        search.product(&Vec::from_iter(&slots), 1.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_labels_spell_the_new_password() {
        let label = |old: &str, new: &str| labels(&Pairs::usable(&[(old, new)]).0.distinct()[0]);
        for (old, new) in [("otter", "otter1234"), ("otter", "1Otte"), ("otter7", "ot-ter89")] {
            let slots = label(old, new).unwrap().into_iter().enumerate();
            let spelled = slots.flat_map(|(at, it)| text(it, old.as_bytes().get(at).copied()));
            assert_eq!(spelled.collect::<Vec<_>>(), new.as_bytes());
        }
        assert!(label("otter", "12otter").is_none());
    }
}
