//! Self-contained HTML pages, charts and terminal tables.
//!
//! A page has no script and fetches nothing. Whatever text goes in comes out as text, in a browser
//! and in a terminal.

pub mod bars;
mod page;
mod table;
pub mod text;

pub use page::{Stat, Tone, page, section, stats};
pub use table::{Align, Cell, Table};
