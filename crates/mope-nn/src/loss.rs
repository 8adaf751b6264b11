//! What [`Device::softmax_loss`](crate::Device::softmax_loss) compares logits with, and what it returns.

use std::iter::Sum;

use crate::View;
use crate::device::HostValues;

/// A loss that a device may still be computing. The default is zero.
#[derive(Default)]
pub struct Loss {
    known: f64,
    pending: Vec<HostValues>,
}

impl Loss {
    /// The sum of these values.
    pub fn pending(terms: HostValues) -> Self {
        Self { known: 0.0, pending: vec![terms] }
    }

    /// Waits for it.
    pub fn nats(self) -> f64 {
        let terms = self.pending.iter().flat_map(|terms| (**terms).as_ref());
        terms.fold(self.known, |sum, &term| sum + f64::from(term))
    }

    /// The same in bits.
    pub fn bits(self) -> f64 {
        self.nats() / std::f64::consts::LN_2
    }
}

impl From<f64> for Loss {
    fn from(nats: f64) -> Self {
        Self { known: nats, pending: Vec::new() }
    }
}

impl Sum for Loss {
    fn sum<I: Iterator<Item = Self>>(losses: I) -> Self {
        losses.fold(Self::default(), |mut sum, loss| {
            sum.known += loss.known;
            sum.pending.extend(loss.pending);
            sum
        })
    }
}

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

    /// Where each row's labels start and the last row's end, and all the labels.
    pub fn as_lists(&self) -> (&[u32], &[(u32, f32)]) {
        (&self.starts, &self.labels)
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
