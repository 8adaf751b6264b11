//! Building packs: a user's from a student and a list, and the built-in ones from their sources.

pub mod builtin;
mod guesser;
mod quantise;
mod student;
mod table;
mod words;

use mope::Meter;
use mope_core::pack::Contents;

pub use self::student::{is_student, student, student_recipe};
pub use self::table::MIN_COUNT;
pub use self::words::{Words, WordsError};
use crate::offline::Corpus;
use crate::offline::network::Network;
use crate::offline::search::GuessCurve;

/// The file of a user's pack, which adds to the built-in ones. It holds the student, and each common
/// password of the list that the student and `core` together would not rate weak.
pub fn build(
    student: &Network,
    curve: &GuessCurve,
    corpus: &Corpus,
    words: Option<&Words>,
) -> Vec<u8> {
    let mut pack = Contents {
        network: Some(quantise::quantise(student, curve, corpus)),
        dictionary: words.map(Words::dictionary),
        ..Contents::new("distilled")
    };
    table::add_pruned(&mut pack, table::ranked(corpus), |_, rating| rating.score >= 2);
    pack.to_bytes()
}

/// The laxest meter that a pack can be part of.
fn meter(pack: &Contents) -> Meter {
    let meter = Meter::named("core").and_then(|core| core.with_model(&pack.to_bytes()));
    meter.expect("a meter opens what has just been written")
}
