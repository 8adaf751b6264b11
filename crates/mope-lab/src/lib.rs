//! Trains and compares password guessers, after the MoPE paper.
//!
//! [`offline`] guesses passwords with no knowledge of the account, and [`online`] guesses a new
//! password from the old one. Each has a `Model`, a `Recipe`, `train` and `distil`, and both build
//! on [`mod@train`] and [`cluster`]. [`pack`] turns a student into a meter file. [`model`] opens a
//! file of any kind, for [`eval`] and [`inspect`].

pub mod cluster;
pub mod error;
pub mod eval;
pub mod input;
pub mod inspect;
pub mod model;
pub mod offline;
pub mod online;
pub mod pack;
pub mod store;
pub mod train;
