//! An audit as a page, as terminal text and as CSV. The first two show the same tables.

mod csv;
mod html;
mod tables;
mod terminal;
