//! What the meter and its trainer share. Applications use the crate `mope`; nothing here is stable.

pub mod alphabet;
pub mod file;
pub mod fold;
pub mod hash;
pub mod integer;
pub mod latin;
pub mod pack;
pub mod text;
pub mod tweak;
pub mod unicode;
