//! Tells how many guesses a password would take.

pub mod file;
