//! Self-contained HTML pages, charts and terminal tables.
//!
//! A page has no script and fetches nothing. Whatever text goes in comes out as text, in a browser
//! and in a terminal.

pub mod bars;
pub mod lines;
mod page;
pub mod scatter;
mod stacking;
mod svg;
mod table;
pub mod text;

pub use page::{Stat, Tone, badge, is_page, page, section, stats};
pub use svg::Picture;
pub use table::{Align, Cell, Table};
