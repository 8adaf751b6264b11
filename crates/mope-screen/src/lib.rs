//! Screens passwords against a policy file, a local copy of Pwned Passwords and an organisation's
//! blocklist.
//!
//! ```
//! use mope::{Meter, Options};
//! use mope_screen::{Blocklist, Screen};
//!
//! let screen = Screen::new(Meter::builtin().clone()).with_blocklist(Blocklist::new(["Zorblax"]));
//! assert!(!screen.estimate("z0rblax2031!", &Options::default())?.accepted());
//! # Ok::<(), mope_screen::BreachedError>(())
//! ```

mod banned;
mod blocklist;
mod breached;
mod policy_file;
mod screen;
pub mod variants;

pub use banned::UnusableWord;
pub use blocklist::{Blocklist, BlocklistError};
pub use breached::{Breached, BreachedError};
pub use policy_file::{PolicyError, PolicyFile, PolicyProblem};
pub use screen::Screen;
