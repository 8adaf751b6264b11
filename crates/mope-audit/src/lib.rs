//! Audits a collection of passwords, and screens single ones against breaches and blocklists.
//!
//! ```
//! use mope_audit::{Auditor, Screen};
//! use mope_lists::{Batch, Options, Reader};
//!
//! let mut reader = Reader::new("tulip42\nTulip43\ntulip42\n".as_bytes(), &Options::default())?;
//! let screen = Screen::default();
//! let mut auditor = Auditor::new(mope::Meter::builtin(), &screen);
//! loop {
//!     let mut batch = Batch::default();
//!     batch.fill(&mut reader)?;
//!     if batch.is_empty() {
//!         break;
//!     }
//!     auditor.add(&batch)?;
//! }
//! let audit = auditor.finish(reader.skipped())?;
//! assert_eq!(audit.findings().next().unwrap().accounts_sharing, 2);
//! println!("{}", audit.summary(10));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod auditor;
mod breached;
mod details;
mod output;
mod policies;
mod rating;
mod reuse;
mod screen;
mod structure;
mod summary;
mod tally;
mod variants;

pub use audit::{Audit, Finding, Priority};
pub use auditor::{Auditor, Error};
pub use breached::{Breached, BreachedError};
pub use details::account_details;
pub use screen::Screen;
pub use summary::Summary;
