//! Stacked LSTMs over tokens: the encoder or the decoder of either edit network.

use mope_nn::device::all_rows;
use mope_nn::{
    Device, Dropout, Embedding, FrozenDense, Layout, Lstm, LstmTrace, Matrix, PackedLstm,
    PrefixBatch, State, Targets,
};
use serde::{Deserialize, Serialize};

use super::trainer::Shard;

/// No layer in a file is wider, which bounds what a damaged one can ask for.
pub(super) const WIDTH_LIMIT: usize = 4096;
/// Nor has any network more layers.
pub(super) const DEPTH_LIMIT: usize = 24;

/// The sizes of an encoder or a decoder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LstmSizes {
    /// A token's vector.
    pub embedding: usize,
    /// Each LSTM's state, a multiple of 16.
    pub lstm: usize,
    /// The number of LSTMs.
    pub layers: usize,
}

impl LstmSizes {
    pub(super) fn are_valid(self) -> bool {
        [self.embedding, self.lstm].iter().all(|size| (1..=WIDTH_LIMIT).contains(size))
            && self.lstm.is_multiple_of(Lstm::WIDTH_UNIT)
            && (1..=DEPTH_LIMIT).contains(&self.layers)
    }
}

/// A batch of token sequences, with shared prefixes merged.
#[derive(Default)]
pub(super) struct PrefixTree {
    prefix_batch: PrefixBatch,
    /// Each node's token.
    tokens: Vec<u32>,
    /// Each sequence's nodes.
    pub nodes: Vec<Vec<u32>>,
}

impl PrefixTree {
    /// Each sequence comes with the row of the initial state that it continues.
    pub fn new(sequences: &[(u32, Vec<u32>)]) -> Self {
        let mut tree = Self { nodes: vec![Vec::new(); sequences.len()], ..Self::default() };
        for depth in 0.. {
            let step = |(index, (root, tokens)): (usize, &(u32, Vec<u32>))| {
                Some((*tree.nodes[index].last().unwrap_or(root), *tokens.get(depth)?, index))
            };
            let mut steps: Vec<_> = sequences.iter().enumerate().filter_map(step).collect();
            if steps.is_empty() {
                break;
            }
            steps.sort_unstable();
            let merged = || steps.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
            for (node, same) in
                tree.prefix_batch.push_level(merged().map(|it| it[0].0)).zip(merged())
            {
                tree.tokens.push(same[0].1);
                same.iter().for_each(|step| tree.nodes[step.2].push(node as u32));
            }
        }
        tree
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// The node at which a sequence ends.
    pub fn last(&self, sequence: usize) -> u32 {
        *self.nodes[sequence].last().expect("no sequence is empty")
    }

    /// The targets, from each sequence's choice at each of its nodes, and its weight.
    pub fn targets(&self, choices: impl Iterator<Item = (Vec<u32>, f32)>) -> Targets {
        let mut rows = vec![Vec::new(); self.len()];
        for (nodes, (choices, weight)) in self.nodes.iter().zip(choices) {
            for (&node, choice) in nodes.iter().zip(choices) {
                rows[node as usize].push((choice, weight));
            }
        }
        let mut targets = Targets::default();
        rows.into_iter().for_each(|row| targets.push_row(row));
        targets
    }
}

/// An embedding followed by LSTM layers.
#[derive(Clone)]
pub(super) struct StackedLstm {
    /// A factored embedding: a token is a mixed-radix number, and its vector is the sum of its
    /// digits'.
    embeddings: Vec<Embedding>,
    lstms: Vec<Lstm>,
}

struct LayerTrace {
    packed: PackedLstm,
    input: Matrix,
    /// For each node, its row of the input.
    rows: Vec<u32>,
    mask: Dropout,
    lstm: LstmTrace,
}

/// What a forward pass keeps.
pub(super) struct StackedLstmTrace {
    distinct: Vec<u32>,
    layers: Vec<LayerTrace>,
}

impl StackedLstmTrace {
    /// Each layer's state at every node.
    pub fn states(&self) -> Vec<&State> {
        self.layers.iter().map(|layer| &layer.lstm.state).collect()
    }

    /// The top layer's output at every node.
    pub fn output(&self) -> &Matrix {
        &self.layers[self.layers.len() - 1].lstm.state.h
    }
}

impl StackedLstm {
    /// `radices` has the range of each digit of a token, the least significant first.
    pub fn new(layout: &mut Layout, name: &str, radices: &[usize], sizes: LstmSizes) -> Self {
        let embedding = |(digit, &radix): (usize, &usize)| {
            Embedding::new(layout, &format!("{name}.embedding{digit}"), radix, sizes.embedding)
        };
        let embeddings = radices.iter().enumerate().map(embedding).collect();
        let lstm = |layer: usize| {
            let inputs = if layer == 0 { sizes.embedding } else { sizes.lstm };
            Lstm::new(layout, &format!("{name}.lstm{layer}"), inputs, sizes.lstm)
        };
        Self { embeddings, lstms: (0..sizes.layers).map(lstm).collect() }
    }

    /// The lowest LSTM.
    pub fn first(&self) -> Lstm {
        self.lstms[0]
    }

    fn digits<'a>(&'a self, tokens: &'a [u32]) -> impl Iterator<Item = (&'a Embedding, Vec<u32>)> {
        self.embeddings.iter().scan(1, |unit, embedding| {
            let (below, radix) = (*unit, embedding.vectors.rows as u32);
            *unit *= radix;
            Some((embedding, tokens.iter().map(|token| token / below % radix).collect()))
        })
    }

    fn embed(&self, device: &dyn Device, weights: &Matrix, tokens: &[u32]) -> Matrix {
        let mut sum = device.zeros(tokens.len(), self.first().input.weight.rows);
        for (embedding, digits) in self.digits(tokens) {
            device.add(sum.view_mut(), embedding.forward(device, weights, &digits).view());
        }
        sum
    }

    /// What each token adds to the first LSTM's gates.
    pub fn table(&self, device: &dyn Device, weights: &Matrix) -> Matrix {
        let tokens = all_rows(self.embeddings.iter().map(|it| it.vectors.rows).product());
        self.first().input.forward(device, weights, self.embed(device, weights, &tokens).view())
    }

    /// Runs a tree from a state for each layer, or from zeros if `initial` is empty.
    pub fn forward(
        &self,
        shard: &mut Shard,
        tree: &PrefixTree,
        initial: &[&State],
    ) -> StackedLstmTrace {
        let (device, weights) = (shard.device, shard.weights);
        let mut distinct = tree.tokens.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let zeros = State::zeros(device, 1, self.first().width());
        let mut layers = Vec::<LayerTrace>::new();
        for (depth, lstm) in self.lstms.iter().enumerate() {
            let place = |token: &u32| distinct.partition_point(|other| other < token) as u32;
            let (mut input, rows, mask) = match layers.last() {
                None => (
                    self.embed(device, weights, &distinct),
                    tree.tokens.iter().map(place).collect(),
                    Dropout::new(0.0, 0),
                ),
                Some(below) => (
                    device.copy(below.lstm.state.h.view()),
                    all_rows(tree.len()),
                    shard.masks.mask(),
                ),
            };
            mask.apply(device, &mut input);
            let packed = PackedLstm::trainable(device, weights.part(lstm.recurrent));
            let gates = lstm.input.forward(device, weights, input.view());
            let start = initial.get(depth).copied().unwrap_or(&zeros);
            let lstm = packed.forward(device, &tree.prefix_batch, start, gates.view(), &rows);
            layers.push(LayerTrace { packed, input, rows, mask, lstm });
        }
        StackedLstmTrace { distinct, layers }
    }

    /// Adds the layers' part to `gradient`, and returns the gradient of each initial state.
    /// `d_states` is what a decoder's backward pass returned, or empty.
    pub fn backward(
        &self,
        shard: &Shard,
        gradient: &mut Matrix,
        tree: &PrefixTree,
        trace: StackedLstmTrace,
        mut d_output: Option<Matrix>,
        mut d_states: Vec<State>,
    ) -> Vec<State> {
        let (device, mut d_initial) = (shard.device, Vec::new());
        for (lstm, layer) in self.lstms.iter().zip(trace.layers).rev() {
            let zeros = || State::zeros(device, tree.len(), lstm.width());
            let mut d_state = d_states.pop().unwrap_or_else(zeros);
            if let Some(d_output) = &d_output {
                device.add(d_state.h.view_mut(), d_output.view());
            }
            let d_weights = gradient.part_mut(lstm.recurrent);
            let (d_gates, d_start) =
                layer.packed.backward(device, &tree.prefix_batch, layer.lstm, d_state, d_weights);
            let d_gates = device.select_backward(d_gates.view(), &layer.rows, layer.input.rows());
            let input = layer.input.view();
            let mut d_input =
                lstm.input.backward(device, shard.weights, gradient, input, d_gates.view());
            layer.mask.apply(device, &mut d_input);
            d_output = Some(d_input);
            d_initial.insert(0, d_start);
        }
        let d_vectors = d_output.expect("there is a layer");
        for (embedding, digits) in self.digits(&trace.distinct) {
            embedding.backward(device, gradient, &digits, d_vectors.view());
        }
        d_initial
    }

    /// The layers with their weights, ready for many steps.
    pub fn freeze(&self, device: &dyn Device, weights: &Matrix) -> FrozenStackedLstm {
        let pack = |lstm: &Lstm| PackedLstm::frozen(device, weights.part(lstm.recurrent));
        FrozenStackedLstm {
            table: self.table(device, weights),
            inputs: self.lstms[1..].iter().map(|lstm| lstm.input.freeze(device, weights)).collect(),
            lstms: self.lstms.iter().map(pack).collect(),
        }
    }
}

/// A [`StackedLstm`] with its weights packed for inference.
pub(super) struct FrozenStackedLstm {
    table: Matrix,
    /// Of the layers above the first.
    inputs: Vec<FrozenDense>,
    lstms: Vec<PackedLstm>,
}

impl FrozenStackedLstm {
    /// Each layer's state after each token of one sequence.
    pub fn read(&self, device: &dyn Device, tokens: Vec<u32>) -> Vec<State> {
        let (tree, zeros) =
            (PrefixTree::new(&[(0, tokens)]), State::zeros(device, 1, self.table.cols() / 4));
        self.run_layers(device, &tree.tokens, |layer, gates, rows| {
            self.lstms[layer].forward(device, &tree.prefix_batch, &zeros, gates.view(), rows).state
        })
    }

    /// Each layer's state after one step: row `i` continues row `parents[i]` with `tokens[i]`.
    pub fn step(
        &self,
        device: &dyn Device,
        states: &[State],
        parents: &[u32],
        tokens: &[u32],
    ) -> Vec<State> {
        self.run_layers(device, tokens, |layer, gates, rows| {
            let parents = parents.iter().copied();
            self.lstms[layer].step(device, &states[layer], parents, gates.view(), rows)
        })
    }

    fn run_layers(
        &self,
        device: &dyn Device,
        tokens: &[u32],
        run: impl Fn(usize, &Matrix, &[u32]) -> State,
    ) -> Vec<State> {
        let mut states = vec![run(0, &self.table, tokens)];
        for (below, input) in self.inputs.iter().enumerate() {
            let gates = input.forward(device, states[below].h.view());
            states.push(run(below + 1, &gates, &all_rows(tokens.len())));
        }
        states
    }
}
