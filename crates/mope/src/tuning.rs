//! The constants that were chosen on the reference sets. The model card lists them, and there are
//! to be no more than ten. The other costs were set without them.
//!
//! Costs are in bits: the base-2 logarithm of a number of guesses.

/// Every attacker tries this many common passwords before anything cleverer.
pub const HEAD: f32 = 700.0;
/// The share of the network's own guess number that counts. Real attackers know more than it does.
pub const NETWORK_SCALE: f32 = 0.85;
/// The share of a letter's surprise that counts inside a composition. It is low because attackers
/// hold far larger dictionaries than the meter, so what looks like a word probably is one.
pub const LETTER_SCALE: f32 = 0.85;
/// The same for a digit or a symbol.
pub const OTHER_SCALE: f32 = 1.0;
/// The cost of going on to another kind of part.
pub const JUNCTION: f32 = 4.5;
/// The cost of one more word after a word, or of a variation on the part before.
pub const LIGHT_JUNCTION: f32 = 1.5;
/// The cost of using a separator, however often.
pub const SEPARATOR: f32 = 4.5;
/// What a space costs on top of that. Many sites refuse spaces, so attackers try them late.
pub const SPACE: f32 = 2.0;
/// The cost of a capital at the start, from which other habits of case are counted.
pub const CAPITAL: f32 = 2.5;
/// The cost of using leet, however often.
pub const LEET: f32 = 3.0;
