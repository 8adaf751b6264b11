//! Words in a natural order, priced by a pack's word model through a beam search.

use mope_core::pack::{Node, WordModel};

use super::word_search::Hit;
use super::{Match, SEARCHED_LENGTH, Transition};
use crate::{Pack, Pattern};

/// The readings that are kept of the text up to each place.
const BEAM: usize = 3;
/// Shorter stretches are cheap enough word by word.
const SHORTEST: usize = 7;
/// What a character in leet costs a word, which keeps digits from being read as words.
const LEET_CHARACTER: f32 = 2.0;

/// One reading of the text up to some place.
#[derive(Clone, Copy)]
struct Hypothesis {
    bits: f32,
    /// The last two words.
    history: [Node; 2],
    words: u8,
    /// How many of the words the model knows after the one before.
    expected: u8,
    leet: bool,
}

const UNREACHED: Hypothesis = Hypothesis {
    bits: f32::INFINITY,
    history: [Node::ROOT; 2],
    words: 0,
    expected: 0,
    leet: false,
};

/// Adds a match from the start of each run of letters to each end of a word. `hits` are the words of
/// the pack's dictionary in the text.
pub fn find(pack: &Pack, plain: &[char], hits: &[Hit], matches: &mut Vec<Match>) {
    let Some(model) = pack.contents.word_model.as_ref().filter(|_| plain.len() >= SHORTEST) else {
        return;
    };
    let (plain, prices) = (&plain[..plain.len().min(SEARCHED_LENGTH)], &pack.contents.calibration);
    let (mut beams, mut reached) = (Vec::new(), 0);
    for start in 0..=plain.len() - SHORTEST {
        let starts_a_run = start == 0
            || !plain[start - 1].is_ascii_lowercase() && plain[start].is_ascii_lowercase();
        let letters =
            || plain[start..][..SHORTEST].iter().filter(|it| it.is_ascii_lowercase()).count();
        if start < reached || !starts_a_run || 2 * letters() < SHORTEST {
            continue;
        }
        beams.clear();
        beams.resize(plain.len() + 1, [UNREACHED; BEAM]);
        beams[start][0].bits = 0.0;
        for at in start..=plain.len() {
            let beam = beams[at];
            // Words that merely stand together are no sentence.
            let natural = beam.iter().find(|it| it.words >= 2 && it.expected >= it.words / 2);
            if let Some(reading) = natural.filter(|_| at - start >= SHORTEST) {
                let bits = prices.sentence + prices.sentence_scale * reading.bits;
                let sentence = Match::new(start..at, bits, Pattern::Phrase, Transition::Word);
                matches.push(Match { leet: reading.leet, ..sentence });
                reached = at;
            }
            if beam[0].bits.is_finite() {
                let here = hits.iter().filter(|hit| hit.range.start == at && !hit.reversed);
                for hit in here.filter(|hit| hit.range.end <= plain.len()) {
                    extend(model, &beam, hit, &mut beams[hit.range.end]);
                }
            }
        }
    }
}

/// Adds a word to each reading of one beam, and keeps the likeliest in another.
fn extend(model: &WordModel, from: &[Hypothesis; BEAM], word: &Hit, into: &mut [Hypothesis; BEAM]) {
    let Some(unigram_bits) = model.unigram_bits(word.node) else { return };
    for before in from {
        if before.bits >= into[BEAM - 1].bits {
            return;
        }
        let (bits, expected) = model.surprise(before.history, word.node, unigram_bits);
        let mut reading = Hypothesis {
            bits: before.bits + bits + LEET_CHARACTER * word.swaps as f32,
            history: [before.history[1], word.node],
            words: before.words + 1,
            expected: before.expected + u8::from(expected),
            leet: before.leet || word.swaps > 0,
        };
        // An insertion sort, which drops the last.
        for kept in into.iter_mut() {
            if reading.bits < kept.bits {
                std::mem::swap(kept, &mut reading);
            }
        }
    }
}
