//! Trains and compares password guessers, after the MoPE paper.

pub mod alphabet;
pub mod baselines;
pub mod corpus;
pub mod evaluation;
pub mod guesser;
pub mod store;
