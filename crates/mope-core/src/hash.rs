//! A hash that grows one character at a time, so that every prefix of a text costs one step.

/// The hash of a sequence. Packs store these, so it can never change.
#[derive(Clone, Copy)]
pub struct PrefixHash(u64);

/// 2⁶⁴ divided by the golden ratio.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

impl PrefixHash {
    /// That of the empty sequence.
    pub const EMPTY: Self = Self(MULTIPLIER);

    /// That of a whole sequence.
    pub fn of(items: impl IntoIterator<Item = impl Into<u32>>) -> Self {
        items.into_iter().fold(Self::EMPTY, Self::then)
    }

    /// That of the sequence with one more item.
    #[inline]
    #[must_use]
    pub fn then(self, item: impl Into<u32>) -> Self {
        Self((self.0.rotate_left(23) ^ u64::from(item.into())).wrapping_mul(MULTIPLIER))
    }

    /// The value, mixed so that its low bits are as good as its high ones.
    #[inline]
    pub fn finish(self) -> u64 {
        let mixed = (self.0 ^ self.0 >> 32).wrapping_mul(MULTIPLIER);
        mixed ^ mixed >> 32
    }
}
