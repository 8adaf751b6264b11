//! Tells how many guesses a password would take.
//!
//! # Rate a password
//!
//! ```
//! let estimate = mope::estimate("P@ssw0rd2031");
//! assert!(estimate.score < 3); // zxcvbn's 0 to 4
//! println!("about 10^{} guesses", estimate.guesses_log10);
//! if let Some(warning) = estimate.feedback.warning {
//!     println!("{warning}");
//! }
//! ```
//!
//! Estimating cannot fail, and gives the same answer on every processor. An [`Estimate`] holds no
//! part of the password, and serialises with serde.
//!
//! # Accept or refuse it
//!
//! A [`Meter`] takes [`Options`]: what an attacker knows of the account, the password that this one
//! replaces, and a [`Policy`]. Make the meter once, with your site's own words, and share it.
//!
//! ```
//! use mope::{Meter, Options, Policy, Refusal, Standard};
//!
//! let meter = Meter::builtin().with_words(["Zorblax"]);
//! let options = Options {
//!     user_inputs: &["marlowe@example.org"],
//!     policy: Policy { standard: Some(Standard::NistMfa), min_score: Some(3) },
//!     ..Options::default()
//! };
//! let estimate = meter.estimate("marlowe@zorblax", &options);
//! assert!(!estimate.accepted());
//! assert!(estimate.verdict.unwrap().refusals.contains(&Refusal::UserInputs));
//!
//! let change = Options { previous: Some("Maple#Otter41"), ..options };
//! assert!(!meter.estimate("Maple#Otter42", &change).accepted());
//! ```
//!
//! # Choose what it knows
//!
//! A meter is a list of [`Pack`]s, and adding one never raises an estimate. [`Meter::builtin`] has
//! them all, and [`Meter::named`] chooses some. [`Meter::with_pack`] adds a word list or a model of
//! your own. [`Meter::to_bytes`] saves a meter, to keep its packs across releases.
//!
//! | cargo feature, on by default | what it embeds | without it |
//! |---|---|---|
//! | `all-packs` | Common passwords, English phrases and 55 more languages | Only `core`, as in a browser |
//! | `tweak-model` | A [model](tweak::TweakModel) of how people change a password | Rules alone catch a change |
//!
//! The crate uses no threads, files or clock, and builds for WebAssembly. Code that was written
//! against zxcvbn's result can use [`zxcvbn`].

mod advice;
mod bits;
mod builtin;
mod crack_times;
mod estimate;
mod explain;
mod feedback;
mod matchers;
mod meter;
mod pack;
mod policy;
mod segment;
mod span;
pub mod tweak;
pub mod zxcvbn;

pub use crack_times::{CrackTime, CrackTimes};
pub use estimate::{Estimate, Explanation, Level, ModelId, Rating, score};
pub use feedback::{Feedback, Suggestion, Warning};
pub use meter::{MAX_LENGTH, MAX_USER_INPUT_LENGTH, MAX_USER_INPUTS, Meter, Options};
pub use mope_core::file::Error;
pub use pack::Pack;
pub use policy::{Policy, Refusal, Standard, Verdict};
pub use span::{Keyboard, Pattern, Span, WordList};

/// Rates a password with the built-in meter. This cannot fail.
pub fn estimate(password: &str) -> Estimate {
    Meter::builtin().estimate(password, &Options::default())
}
