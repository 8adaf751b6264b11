//! Online guessing (the paper's section III-C2): the new passwords that an old one is likely to become.
//!
//! Inside this module a password is bytes of printable ASCII. Any other byte stands for something
//! that a model can keep or remove but not write.

mod cursor;
pub mod distil;
mod guessing;
mod lesson;
mod mixture;
mod model;
mod pairs;
mod pass2path;
mod passbert;
mod recipe;
mod search;
mod stack;
mod targuess;
#[cfg(test)]
mod tests;
mod train;

pub use cursor::CursorSizes;
pub use guessing::{DECADES, MOST_GUESSES, guesses, ranks, too_distant};
pub use mixture::Mixture;
pub use model::{Kind, Model, Origin};
pub use pairs::{LeftOut, MAX_LENGTH, Pair, Pairs};
pub use passbert::BertSizes;
pub use recipe::{Architecture, Experts, Recipe};
pub use search::Tweaker;
pub use stack::StackSizes;
pub use train::train;
