//! Online guessing (the paper's section III-C2): the new passwords that an old one is likely to
//! become.
//!
//! Inside this module a password is bytes of printable ASCII. Any other byte is a placeholder for
//! text that a model can keep or delete but not insert.

mod baselines;
mod cursor;
pub mod distil;
mod guessing;
mod kind;
mod mixture;
mod model;
mod pairs;
mod recipe;
mod search;
mod stacked_lstm;
#[cfg(test)]
mod tests;
mod train;
mod trainer;

pub use self::baselines::passbert::BertSizes;
pub use self::cursor::CursorSizes;
pub use self::guessing::{MAX_GUESSES, guesses, ranks, too_distant};
pub use self::kind::Kind;
pub use self::mixture::Mixture;
pub use self::model::{Model, Origin};
pub use self::pairs::{LeftOut, MAX_LENGTH, Pair, Pairs};
pub use self::recipe::{Architecture, ExpertSettings, Recipe};
pub use self::search::Guesser;
pub use self::stacked_lstm::LstmSizes;
pub use self::train::train;
