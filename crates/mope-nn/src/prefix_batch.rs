//! The shape of a batch for a recurrent layer.

use std::ops::Range;

/// A batch of sequences as a prefix tree: a node is one time step, and a shared prefix is stored
/// once.
///
/// There is no padding, and the recurrent product is taken once for each node that has children,
/// however many it has. Nodes are numbered level by level.
#[derive(Clone, Default)]
pub struct PrefixBatch {
    pub(crate) levels: Vec<Level>,
    /// Each level's distinct parents.
    pub(crate) parents: Vec<u32>,
    /// For each node, its parent's place among its level's parents.
    pub(crate) parent_rows: Vec<u32>,
}

#[derive(Clone)]
pub(crate) struct Level {
    pub nodes: Range<usize>,
    pub parents: Range<usize>,
}

impl PrefixBatch {
    /// Appends a level with a node for each parent given, and returns the nodes' numbers.
    ///
    /// The first level's parents are rows of the initial state, and later ones are earlier nodes.
    /// Siblings should be adjacent, to share their parent's product.
    pub fn push_level(&mut self, parents: impl IntoIterator<Item = u32>) -> Range<usize> {
        let (first_node, first_parent) = (self.parent_rows.len(), self.parents.len());
        for parent in parents {
            if self.parents[first_parent..].last() != Some(&parent) {
                self.parents.push(parent);
            }
            self.parent_rows.push((self.parents.len() - first_parent - 1) as u32);
        }
        let nodes = first_node..self.parent_rows.len();
        self.levels.push(Level { nodes: nodes.clone(), parents: first_parent..self.parents.len() });
        nodes
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.parent_rows.len()
    }
}
