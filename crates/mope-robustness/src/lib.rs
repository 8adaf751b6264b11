//! Checks that a damaged model file is refused or works, and never panics. The seeded test in this
//! crate and the `models` fuzz target share it; nothing that ships depends on it.

mod damage;
mod samples;

use mope::Options;
use mope_lab::model::{AnyModel, Loaded, MeterFile};
use mope_lab::offline::search;
use mope_lab::online;
use mope_lab::train::Silent;

pub use damage::{damage, repair_checksum};
pub use samples::tiny_models;

const PASSWORDS: [&str; 6] = ["", "owl12", "Elk7!", "0wl.elk1987qwerty", "owlelkantlwo", "ēlk😀"];

/// Opens a file, runs its model, and says whether it had one.
pub fn open_and_use(bytes: &[u8]) -> bool {
    let Ok(loaded) = Loaded::from_bytes(bytes, &mope_nn::Cpu) else { return false };
    match loaded.model {
        AnyModel::Meter(MeterFile { meter, .. }) => {
            for password in PASSWORDS {
                let options = Options { explain: true, ..Options::default() };
                let guesses = meter.estimate(password, &options).guesses_log10;
                assert!(guesses.is_finite() && guesses >= 0.0);
            }
        }
        AnyModel::Tweaks(model) => {
            let rank = model.guesses_log10(&['o', 'w', '1'], &['O', 'w', '2', '!']);
            assert!(rank.is_none_or(|rank| !rank.is_nan()));
        }
        AnyModel::Offline(model) => {
            assert_eq!(model.score(&PASSWORDS).len(), PASSWORDS.len());
            search::sample(model.guesser(), 2, 1, &Silent);
        }
        // Asking for more would search on until a flat, damaged model had filled its beam.
        AnyModel::Online(model) => assert_eq!(online::guesses(&*model, "owl12", 1), ["owl12"]),
        AnyModel::Other => return false,
    }
    true
}
