//! The cheapest way through a text, by its patterns and by what is left between them.

use crate::Pattern;
use crate::model::Surprise;
use crate::patterns::{Joint, Part};
use crate::tuning::{JUNCTION, LETTER_SCALE, LIGHT_JUNCTION, OTHER_SCALE};

/// The ways to guess what no pattern covers: the network, then six alphabets.
const FILLERS: usize = 7;
const NEVER: f32 = f32::INFINITY;

/// What a character costs among digits, hexadecimal digits, letters, both, symbols and anything.
/// Case is priced apart.
fn alphabet_bits(character: char) -> [f32; FILLERS - 1] {
    match character {
        '0'..='9' => [3.322, 4.0, NEVER, 5.170, NEVER, 6.109],
        'a'..='f' => [NEVER, 4.0, 4.700, 5.170, NEVER, 6.109],
        'g'..='z' => [NEVER, NEVER, 4.700, 5.170, NEVER, 6.109],
        '\0'..='\x7f' => [NEVER, NEVER, NEVER, NEVER, 5.044, 6.109],
        other => [NEVER, NEVER, NEVER, NEVER, NEVER, foreign_bits(other)],
    }
}

/// What a character outside ASCII costs. Where the meter has no words for a script, it must assume
/// that the text is everyday language, which costs far less than its alphabet suggests.
fn foreign_bits(character: char) -> f32 {
    match character {
        'а'..='я' | 'α'..='ω' => 5.0,
        '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' => 5.0,
        '\u{530}'..='\u{1dff}' | '\u{3040}'..='\u{30ff}' => 2.8,
        _ => 7.0,
    }
}

/// The cost of a character on its own, in the smallest alphabet that has it.
pub fn least_bits(character: char) -> f32 {
    alphabet_bits(character).into_iter().fold(NEVER, f32::min)
}

/// The cheapest way to some place.
#[derive(Clone, Copy)]
struct Arrival {
    bits: f32,
    /// Where the last part starts, and whether the way there ended in a word.
    from: (u32, bool),
    /// The last part: a filler, or else [`FILLERS`] + its index.
    by: u32,
}

/// The parts of the cheapest way, in order. Each one's cost includes its junction.
pub fn cheapest(plain: &[char], surprise: Option<&Surprise>, parts: &[Part]) -> Vec<Part> {
    // The parts that start at each place, as linked lists.
    let mut links = vec![u32::MAX; plain.len() + parts.len()];
    let (firsts, nexts) = links.split_at_mut(plain.len());
    for (index, part) in parts.iter().enumerate().rev() {
        nexts[index] = std::mem::replace(&mut firsts[part.start], index as u32);
    }

    // For each place, the way that ends in anything else and the way that ends in a word.
    let unreached = Arrival { bits: NEVER, from: (0, false), by: 0 };
    let mut arrivals = vec![[unreached; 2]; plain.len() + 1];
    arrivals[0][0].bits = 0.0;
    let mut fillers = [unreached; FILLERS];
    for (at, &character) in plain.iter().enumerate() {
        let [other, word] = arrivals[at].map(|arrival| arrival.bits);
        let depart =
            |after_other: f32, after_word: f32| match (other + after_other, word + after_word) {
                _ if at == 0 => (0.0, (0, false)),
                (other, word) => (other.min(word), (at as u32, word < other)),
            };

        let mut index = firsts[at];
        while let Some(part) = parts.get(index as usize) {
            let (bits, from) = match part.joint {
                Joint::Fresh => depart(JUNCTION, JUNCTION),
                Joint::Word | Joint::Suffix => depart(JUNCTION, LIGHT_JUNCTION),
                Joint::Echo => depart(LIGHT_JUNCTION, LIGHT_JUNCTION),
                Joint::Next => depart(JUNCTION, 0.0),
            };
            let arrival = &mut arrivals[part.end]
                [usize::from(matches!(part.joint, Joint::Word | Joint::Next))];
            if bits + part.bits < arrival.bits {
                *arrival = Arrival { bits: bits + part.bits, from, by: FILLERS as u32 + index };
            }
            index = nexts[index as usize];
        }

        let scale = if character.is_ascii_lowercase() { LETTER_SCALE } else { OTHER_SCALE };
        let predicted = surprise.map_or(NEVER, |surprise| {
            scale
                * (surprise.characters[at] + if at + 1 == plain.len() { surprise.end } else { 0.0 })
        });
        let mut costs = [predicted; FILLERS];
        costs[1..].copy_from_slice(&alphabet_bits(character));
        let (opening, from) = depart(JUNCTION, JUNCTION);
        for (by, (filler, cost)) in (0..).zip(fillers.iter_mut().zip(costs)) {
            if opening < filler.bits {
                *filler = Arrival { bits: opening, from, by };
            }
            filler.bits += cost;
            if filler.bits < arrivals[at + 1][0].bits {
                arrivals[at + 1][0] = *filler;
            }
        }
    }

    let mut path = Vec::new();
    let [other, word] = arrivals[plain.len()];
    let (mut end, mut arrival) = (plain.len(), if word.bits <= other.bits { word } else { other });
    while end > 0 {
        let start = arrival.from.0 as usize;
        let before = arrivals[start][usize::from(arrival.from.1)];
        let part = match (arrival.by as usize).checked_sub(FILLERS) {
            Some(index) => parts[index],
            None if arrival.by == 0 => Part::new(start..end, 0.0, Pattern::Predicted, Joint::Fresh),
            None => Part::new(start..end, 0.0, Pattern::Random, Joint::Fresh),
        };
        path.push(Part { bits: arrival.bits - before.bits, ..part });
        (end, arrival) = (start, before);
    }
    path.reverse();
    path
}
