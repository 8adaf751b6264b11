//! Tells how many guesses a password would take.
//!
//! ```
//! let estimate = mope::estimate("t7$Kq!9zV#e2Lw^p");
//! assert_eq!(estimate.score, 4);
//! ```
//!
//! A [`Meter`] also takes account details, a policy and an application's own words:
//!
//! ```
//! use mope::{Meter, Options, Policy, Standard};
//!
//! let meter = Meter::builtin().with_words(["Zorblax"]);
//! let options = Options {
//!     user_inputs: &["marlowe@example.org"],
//!     policy: Policy { standard: Some(Standard::Nist), min_score: Some(3) },
//!     ..Options::default()
//! };
//! assert!(!meter.estimate("marlowe1", &options).accepted());
//! ```

mod advice;
mod bits;
mod crack_times;
mod estimate;
mod explain;
mod feedback;
mod matchers;
mod meter;
mod policy;
mod segment;
mod span;
mod tuning;
pub mod tweak;
pub mod zxcvbn;

pub use crack_times::{CrackTime, CrackTimes};
pub use estimate::{Estimate, Explanation, Level, ModelId, score};
pub use feedback::{Feedback, Suggestion, Warning};
pub use meter::{MAX_LENGTH, MAX_USER_INPUT_LENGTH, MAX_USER_INPUTS, Meter, Options};
pub use mope_core::file::Error;
pub use policy::{Policy, Refusal, Standard, Verdict};
pub use span::{Keyboard, Pattern, Span, WordList};

/// Rates a password with the built-in meter. This cannot fail.
pub fn estimate(password: &str) -> Estimate {
    Meter::builtin().estimate(password, &Options::default())
}
