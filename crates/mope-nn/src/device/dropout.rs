//! The mask that [`Device::dropout`] applies.

use super::Device;
use crate::Matrix;

/// Inverted dropout. The mask is a function of its seed, so that the backward pass needs no copy of
/// it: apply the same `Dropout` to the gradient.
#[derive(Clone, Copy, Debug)]
pub struct Dropout {
    /// Chooses the mask.
    pub seed: u32,
    /// Elements whose hash is below this are dropped.
    pub threshold: u32,
    /// What the others are multiplied by, to keep the mean.
    pub scale: f32,
}

impl Dropout {
    /// A mask that drops this share of the elements.
    pub fn new(rate: f32, seed: u32) -> Self {
        let threshold = (f64::from(rate) * f64::from(u32::MAX)) as u32;
        Self { seed, threshold, scale: (1.0 - rate).recip() }
    }

    /// What the element at this index is multiplied by.
    #[inline(always)]
    pub fn factor(self, index: u32) -> f32 {
        // A multiple of the golden ratio, mixed by the first two rounds of MurmurHash3's finaliser.
        let mut hash = index.wrapping_mul(0x9e37_79b9) ^ self.seed;
        hash = (hash ^ (hash >> 16)).wrapping_mul(0x85eb_ca6b);
        hash = (hash ^ (hash >> 13)).wrapping_mul(0xc2b2_ae35);
        if hash < self.threshold { 0.0 } else { self.scale }
    }

    /// Masks a matrix in place.
    pub fn apply(self, device: &dyn Device, values: &mut Matrix) {
        if self.threshold > 0 {
            device.dropout(values.view_mut(), self);
        }
    }
}
