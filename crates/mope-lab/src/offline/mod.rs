//! Offline guessing (the paper's section III-C1): the likeliest passwords of any account.

pub mod baselines;
mod corpus;
pub mod distil;
mod guesser;
mod kind;
pub mod mixture;
mod model;
pub mod network;
mod recipe;
pub mod search;
mod train;
mod trie;

pub use self::corpus::{Corpus, LeftOut};
pub use self::guesser::{Guesser, Prefixes, Step};
pub use self::kind::Kind;
pub use self::model::{Body, Model, Origin, Score};
pub use self::recipe::{Gating, Recipe};
pub use self::search::{DEFAULT_DRAWS, GuessCurve};
pub use self::train::{finish, holdout_bits, train};
