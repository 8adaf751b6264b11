//! The crate, through its public interface.

mod packs;
mod released;
