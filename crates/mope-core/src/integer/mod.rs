//! Neural layers in integer arithmetic, which give the same answer on every processor.
//!
//! Activations travel between layers as bytes, weights have seven bits so that AVX2's paired
//! products cannot saturate, and whatever feeds a gate or a softmax is Q11 fixed point: it has 11
//! fraction bits, so [`ONE`] stands for 1. The matrix product and the LSTM's cell have AVX2, Arm
//! and WebAssembly kernels, which are tested against portable ones.

mod activation;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod dense;
mod kernel;
mod lanes;
mod lstm;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

pub use activation::log2_sum_exp2;
pub use dense::{Bytes, Dense};
pub use lstm::{Lstm, State};

/// The fixed-point value of 1.
pub const ONE: i32 = 1 << 11;

#[cfg(test)]
mod tests {
    /// Repeatable numbers from `-size` to `size`.
    pub fn random_values(count: usize, size: f32) -> Vec<f32> {
        let unit = |index: usize| xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes()) as i16;
        (count..2 * count).map(|index| f32::from(unit(index)) / 32768.0 * size).collect()
    }
}
