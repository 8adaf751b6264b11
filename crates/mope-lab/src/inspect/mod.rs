//! What `mope inspect` says about a model: a description in text, and a page with figures.

mod cluster_words;
mod description;
mod page;
mod sampling;

pub use self::description::describe;
pub use self::page::{page, state_map};
