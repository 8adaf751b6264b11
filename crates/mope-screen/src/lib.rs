//! Screens passwords against a local copy of Pwned Passwords and an organisation's blocklist.
//!
//! ```
//! use mope::{Meter, Options};
//! use mope_screen::{Blocklist, Screen};
//!
//! let screen = Screen::new(Meter::builtin().clone()).with_blocklist(Blocklist::new(["Zorblax"]));
//! assert!(!screen.estimate("z0rblax2031!", &Options::default())?.accepted());
//! # Ok::<(), mope_screen::BreachedError>(())
//! ```

mod blocklist;
mod breached;
mod screen;
pub mod variants;

pub use blocklist::{Blocklist, BlocklistError};
pub use breached::{Breached, BreachedError};
pub use screen::Screen;
