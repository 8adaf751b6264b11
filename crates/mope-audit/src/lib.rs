//! Audits a collection of passwords: strength, reuse, policies, and what to change first.
//!
//! ```
//! use mope_audit::Auditor;
//! use mope_lists::{Batch, Options, Purpose, Reader};
//! use mope_screen::Screen;
//!
//! let options = Options { purpose: Purpose::Audit, ..Options::default() };
//! let mut reader = Reader::new("tulip42\nTulip43\ntulip42\n".as_bytes(), &options)?;
//! let screen = Screen::new(mope::Meter::builtin().clone());
//! let mut auditor = Auditor::new(&screen);
//! loop {
//!     let mut batch = Batch::default();
//!     batch.fill(&mut reader)?;
//!     if batch.is_empty() {
//!         break;
//!     }
//!     auditor.add(&batch)?;
//! }
//! let audit = auditor.finish(reader.skipped())?;
//! assert_eq!(audit.entries().next().unwrap().accounts_sharing, 2);
//! println!("{}", audit.summary(None));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod auditor;
mod breakdown;
mod credentials;
mod findings;
mod masking;
mod output;
mod policies;
mod rating;
mod reuse;
mod since;
mod structure;
mod summary;
mod tally;
mod texts;
mod trial;

pub use audit::{Audit, Disclosure, Entry, Priority};
pub use auditor::{Auditor, Error};
pub use output::{is_csv_report, is_json_report};
pub use since::{Change, Earlier};
pub use summary::Summary;
