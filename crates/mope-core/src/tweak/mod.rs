//! Edit paths from an old password to a new one, and the network that ranks them.

mod model;
pub mod moves;
pub mod path;

pub use model::{Layers, Reading, TweakModel};
