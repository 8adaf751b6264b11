//! Trains and compares password guessers, after the MoPE paper.

pub mod baselines;
pub mod corpus;
pub mod curve;
pub mod distil;
pub mod evaluation;
pub mod guesser;
pub mod meter;
pub mod mixture;
pub mod model;
pub mod network;
pub mod offline;
pub mod online;
pub mod portrait;
pub mod store;
pub mod structure;
pub mod training;
pub mod walk;
