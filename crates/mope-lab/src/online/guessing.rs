//! A model's guesses for any old password, and where a new one stands among them.

use mope_core::alphabet;
use mope_core::tweak::path::{self, MAX_EDITS};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::MAX_LENGTH;
use super::search::{BEAM_GUESSES, BEAM_PER_GUESS, Guesser, Search};

/// The most guesses for one password. An online attacker gets far fewer.
pub const MAX_GUESSES: usize = 10_000;

/// Guess `n` tends to have about this probability divided by `n`, so one search is often enough.
const FIRST_FLOOR: f32 = 0.012;
const LOWEST_FLOOR: f32 = 1e-24;
/// The bounds of the factor that lowers the floor after a search has found too few.
const MAX_FLOOR_FACTOR: f32 = 0.5;
const MIN_FLOOR_FACTOR: f32 = 0.02;
/// A password that is too long keeps this many characters of its start, and the rest from its end.
const KEPT_PREFIX: usize = 8;
const FIRST_PLACEHOLDER: u8 = 0x80;
const ELISION: u8 = 0xff;

/// A password as a model reads it, with a placeholder byte for each character outside the
/// alphabet, and one for the elided middle of a long password.
struct ModelInput<'a> {
    bytes: Vec<u8>,
    placeholders: FxHashMap<u8, &'a str>,
}

impl<'a> ModelInput<'a> {
    fn new(password: &'a str) -> Self {
        let start = |(at, _): (usize, char)| at;
        let mut cuts: Vec<_> = password.char_indices().map(start).chain([password.len()]).collect();
        if cuts.len() > MAX_LENGTH + 1 {
            cuts.drain(KEPT_PREFIX + 1..cuts.len() - (MAX_LENGTH - KEPT_PREFIX));
        }
        let mut placeholders = FxHashMap::default();
        let byte = |(place, cut): (u8, &[usize])| {
            let part = &password[cut[0]..cut[1]];
            let placeholder = match part.as_bytes() {
                &[character] if alphabet::covers(&[character]) => return character,
                _ if part.chars().nth(1).is_some() => ELISION,
                _ => FIRST_PLACEHOLDER + place,
            };
            placeholders.insert(placeholder, part);
            placeholder
        };
        let bytes = (0..).zip(cuts.windows(2)).map(byte).collect();
        Self { bytes, placeholders }
    }

    /// A candidate with its placeholders expanded, unless it drops the elision, which is many
    /// edits.
    fn restore(&self, candidate: &[u8]) -> Option<String> {
        let mut text = String::new();
        for byte in candidate {
            match self.placeholders.get(byte) {
                Some(part) => text.push_str(part),
                None => text.push(char::from(*byte)),
            }
        }
        (candidate.contains(&ELISION) == self.bytes.contains(&ELISION)).then_some(text)
    }
}

/// Up to `count` distinct guesses at what `old` became: itself, and then the likeliest first.
pub fn guesses(model: &dyn Guesser, old: &str, count: usize) -> Vec<String> {
    let (input, count) = (ModelInput::new(old), count.min(MAX_GUESSES));
    let mut floor = FIRST_FLOOR / count.max(1) as f32;
    loop {
        let mut search = Search::new(&input.bytes, floor, BEAM_PER_GUESS * count.max(BEAM_GUESSES));
        model.propose(&mut search);
        let mut found: Vec<_> = search.found.into_iter().collect();
        found.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        let tweaks = found.iter().filter_map(|(text, _)| input.restore(text));
        let mut seen = rustc_hash::FxHashSet::default();
        let all = [old.to_owned()].into_iter().chain(tweaks).filter(|it| seen.insert(it.clone()));
        let listed: Vec<_> = all.take(count).collect();
        if listed.len() == count || !search.pruned || floor < LOWEST_FLOOR {
            return listed;
        }
        floor *=
            (MAX_FLOOR_FACTOR * (listed.len() as f32 / count as f32).powi(2)).max(MIN_FLOOR_FACTOR);
    }
}

/// The guess number of each pair's new password, if it is within `budget`.
pub fn ranks(model: &dyn Guesser, pairs: &[(String, String)], budget: usize) -> Vec<Option<usize>> {
    let mut order: Vec<_> = (0..pairs.len()).collect();
    order.sort_unstable_by_key(|&at| &pairs[at].0);
    let groups = order.par_chunk_by(|&a, &b| pairs[a].0 == pairs[b].0);
    let found: Vec<_> = groups
        .flat_map_iter(|group| {
            let listed = guesses(model, &pairs[group[0]].0, budget);
            group.iter().map(move |&at| (at, listed.iter().position(|it| *it == pairs[at].1)))
        })
        .collect();
    let mut ranks = vec![None; pairs.len()];
    for (at, place) in found {
        ranks[at] = place.map(|place| place + 1);
    }
    ranks
}

/// Whether two passwords are more than four edits apart, so that no model proposes one for the
/// other.
pub fn too_distant(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.chars()));
    path::shortest(&old, &new, MAX_EDITS).is_none()
}
