//! The costs that were fitted to reference strengths. Each pack carries its own, so that a saved
//! pack keeps its prices when a later release fits them again.

use crate::file::{Error, ModelFile, Writer};

const TENSOR: &str = "calibration";
/// No cost or factor is larger.
const LIMIT: f32 = 64.0;

/// Declares each scalar, in its order in a file, with its value for new packs and for format 1.
macro_rules! calibration {
    ($($(#[$doc:meta])* $name:ident: $new:literal, $format_1:literal;)*) => {
        /// Costs are in bits: the base-2 logarithm of a number of guesses.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Calibration {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Default for Calibration {
            fn default() -> Self {
                Self { $($name: $new,)* }
            }
        }

        impl Calibration {
            /// The prices that the release of format 1 had in its code.
            pub(super) const FORMAT_1: Self = Self { $($name: $format_1,)* };

            pub(super) fn put(&self, writer: &mut Writer) {
                writer.put_list(TENSOR, &[$(self.$name),*]);
            }

            pub(super) fn get(file: &ModelFile<'_>) -> Result<Self, Error> {
                match file.list::<f32>(TENSOR)?[..] {
                    [$($name),*] if [$($name),*].iter().all(|value| (0.0..LIMIT).contains(value)) => {
                        Ok(Self { $($name),* })
                    }
                    _ => Err(Error::malformed(TENSOR)),
                }
            }
        }
    };
}

calibration! {
    /// The common passwords that an attacker tries before any pattern: about 700.
    head: 9.45, 9.45;
    /// The guesses from lists and patterns that come before any from the network.
    network_head: 16.0, 0.0;
    /// The share of the network's own guess number that counts. Real attackers know more than it.
    network_scale: 0.8, 0.85;
    /// The share of a letter's surprise that counts between matches. It is low because attackers
    /// hold far larger dictionaries than the meter, so what looks like a word probably is one.
    letter_scale: 0.85, 0.85;
    /// The same for a digit or a symbol.
    other_scale: 1.0, 1.0;
    /// Going on to another kind of match.
    junction: 5.5, 4.5;
    /// One more word after a word, or a variation on the match before.
    light_junction: 1.5, 1.5;
    /// One more word where a separator or a capital marks its start.
    marked_junction: 0.75, 1.5;
    /// Using a separator once.
    separator: 4.5, 4.5;
    /// What a single space costs on top of that. Many sites refuse spaces.
    space: 2.0, 2.0;
    /// Using a separator throughout, as a passphrase does.
    separators: 2.0, 4.5;
    /// A capital at the start, from which other rules of case are counted.
    capital: 2.5, 2.5;
    /// Capitalising every word of a passphrase.
    capitals: 1.5, 3.5;
    /// Using leet, however often.
    leet: 3.0, 3.0;
    /// What a word of this pack costs beyond its rank. An attacker joins rare words late.
    word: 0.0, 0.0;
    /// What choosing any of this pack's languages costs beyond that language's own price.
    language: 0.0, 0.0;
    /// What a known phrase of this pack costs beyond its rank.
    phrase: 1.0, 0.0;
    /// What a sentence from this pack's word model costs beyond its words.
    sentence: 1.0, 0.0;
    /// The share of such a sentence's surprise that counts. A rank is far below one over the
    /// probability, since most of a language's probability lies in rarer sentences.
    sentence_scale: 0.75, 1.0;
}
