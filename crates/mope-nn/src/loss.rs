//! What [`Device::softmax_loss`](crate::Device::softmax_loss) compares logits with.

use crate::View;

/// For each row of logits, the labels that followed it and how much each counts.
///
/// A row has several labels where examples share a prefix.
#[derive(Clone)]
pub struct Targets {
    starts: Vec<u32>,
    labels: Vec<(u32, f32)>,
}

impl Default for Targets {
    fn default() -> Self {
        Self { starts: vec![0], labels: Vec::new() }
    }
}

impl Targets {
    /// Appends a row's labels, each with its weight.
    pub fn push_row(&mut self, labels: impl IntoIterator<Item = (u32, f32)>) {
        self.labels.extend(labels);
        self.starts.push(self.labels.len() as u32);
    }

    /// Each row's labels.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[(u32, f32)]> {
        self.starts.windows(2).map(|row| &self.labels[row[0] as usize..row[1] as usize])
    }
}

/// The distillation loss of Hinton et al.: for each row, weighted as its targets are,
/// `alpha · T² · KL(teacher at T ‖ student at T) + (1 − alpha) · cross-entropy`.
#[derive(Clone, Copy)]
pub struct SoftTargets<'a> {
    /// The teacher's finite log-probabilities, in the shape of the logits.
    pub logits: View<'a>,
    /// The share of the soft loss.
    pub alpha: f32,
    /// `T`, which divides both models' logits.
    pub temperature: f32,
}
