//! The crate, through its public interface.

mod loaders;
mod odd_files;
mod released;
