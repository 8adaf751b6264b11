//! The crate, through its public interface.

#[cfg(feature = "cuda")]
mod gpu;
mod packs;
mod released;
