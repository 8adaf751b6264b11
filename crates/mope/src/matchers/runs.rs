//! Characters in the order of any alphabet, counters, and famous numbers.

use std::ops::Range;

use super::stretches::{BREAK, steady_stretches, step_if, stretches, trimmed};
use super::{Match, Transition};
use crate::{Pattern, bits};
use mope_core::text::{Few, Glyph};

const SHORTEST: usize = 3;
/// The longest unit that can count up, as `pass1` does in `pass1pass2`.
const LONGEST_UNIT: usize = 16;
/// π, e, the golden ratio, √2, Fibonacci's numbers, the primes, the squares, the powers of two, and
/// counting in ones, twos and fives past ten.
const FAMOUS: [&str; 13] = [
    "314159265358979323846264338327950288419716939937510",
    "271828182845904523536028747135266249775724709369995",
    "161803398874989484820458683436563811772030917980576",
    "141421356237309504880168872420969807856967187537694",
    "01123581321345589144233377610987159725844181",
    "2357111317192329313741434753596167717379838997",
    "149162536496481100121144169196225256",
    "1248163264128256512102420484096819216384",
    "0123456789101112131415161718192021222324252627282930",
    "024681012141618202224262830",
    "1357911131517192123252729",
    "5101520253035404550556065707580859095100",
    "20191817161514131211109876543210",
];
const SHORTEST_FAMOUS: usize = 6;
/// The largest step from one character of a run to the next.
const LARGEST_STEP: i32 = 3;
/// The starts that are tried to reach a run's: an end of an alphabet, another digit, or any letter.
/// Like zxcvbn, this tries the ends first.
const STARTS: [usize; 3] = [4, 12, 26];
/// The steps that are tried for each one that is skipped, since few runs skip.
const SKIPPING: usize = 4;
/// The choice of counting a unit up or down in place of repeating it.
const COUNTING: f32 = 2.0;

/// A character's place in its alphabet.
fn place(glyph: Glyph) -> i32 {
    match glyph.plain {
        // Final sigma has a code point of its own, but no place.
        letter @ 'σ'..='ω' => letter as i32 - 1,
        'и' => glyph.lower() as i32,
        other => other as i32,
    }
}

pub fn find(glyphs: &[Glyph], plain: &[char], matches: &mut Vec<Match>) {
    // Letters and digits lie far from everything else, so that no step leads between the two.
    let places: Few<i32> =
        glyphs.iter().map(|&glyph| place(glyph) + (i32::from(glyph.alphanumeric) << 24)).collect();
    let places = &places[..];
    let step = |at: usize, unit: usize| {
        let step = places[at] - places[at - unit];
        step_if(step.abs() <= LARGEST_STEP, step)
    };
    steady_stretches(
        1..glyphs.len(),
        SHORTEST - 1,
        |at| step(at, 1),
        |steps, step| {
            for range in trimmed(steps.start - 1..steps.end, SHORTEST).filter(|_| step != 0) {
                let starts = match plain[range.start] {
                    'a' | 'z' | '0' | '1' | '9' => STARTS[0],
                    '2'..='8' => STARTS[1],
                    _ => STARTS[2],
                };
                let steps = match step {
                    1 => 1,
                    -1 => 2,
                    _ => SKIPPING * step.unsigned_abs() as usize,
                };
                let bits = bits::choice(starts * steps * range.len());
                let transition = if plain[range.start] == '1' && step == 1 {
                    Transition::Number
                } else {
                    Transition::Fresh
                };
                matches.push(Match::new(
                    range,
                    bits,
                    Pattern::Run { ascending: step > 0 },
                    transition,
                ));
            }
        },
    );
    for unit in 2..=LONGEST_UNIT.min(glyphs.len() / 2) {
        let near = |at: usize| step(at, unit) != BREAK;
        stretches(unit..glyphs.len(), unit, near, |stretch| {
            counters(stretch, unit, |at| step(at, unit), matches);
        });
    }
    famous(plain, matches);
}

/// Units in which all characters move on by one (`a1b2c3`), or just one does (`10203040`).
/// Throughout `stretch`, each character is near the one a unit before.
fn counters(
    stretch: Range<usize>,
    unit: usize,
    step: impl Fn(usize) -> i32,
    matches: &mut Vec<Match>,
) {
    let mut start = stretch.start;
    while start + unit <= stretch.end {
        let steps = (start..start + unit).map(&step);
        let (moved, total): (i32, i32) = (steps.clone().map(i32::abs).sum(), steps.sum());
        let together = total.unsigned_abs() as usize == unit && step(start) == total.signum();
        if moved != total.abs() || !(moved == 1 || together) {
            start += 1;
            continue;
        }
        let mut end = start + unit;
        while end < stretch.end && step(end) == step(end - unit) {
            end += 1;
        }
        for range in trimmed(start..end, unit.max(SHORTEST)) {
            let bits = COUNTING + bits::choice(range.len());
            matches.push(Match::new(
                range,
                bits,
                Pattern::Run { ascending: total > 0 },
                Transition::Variation,
            ));
        }
        start = (end - unit).max(start) + 1;
    }
}

fn famous(plain: &[char], matches: &mut Vec<Match>) {
    let digit = |at: usize| plain[at].is_ascii_digit();
    stretches(0..plain.len(), SHORTEST_FAMOUS, digit, |digits| {
        for known in FAMOUS {
            for skipped in 0..2 {
                let pairs = plain[digits.clone()].iter().zip(known.bytes().skip(skipped));
                let length =
                    pairs.take_while(|&(&typed, known)| typed == char::from(known)).count();
                for range in trimmed(digits.start..digits.start + length, SHORTEST_FAMOUS) {
                    let bits = bits::choice(2 * FAMOUS.len() * range.len());
                    matches.push(Match::new(range, bits, Pattern::OrderedList, Transition::Fresh));
                }
            }
        }
    });
}
