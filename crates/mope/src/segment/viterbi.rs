//! The cheapest way through a text, by its patterns and by what is left between them.

use std::hint::select_unpredictable;

use crate::Pattern;
use crate::matchers::{Match, Transition};
use crate::tuning::{JUNCTION, LETTER_SCALE, LIGHT_JUNCTION, OTHER_SCALE};
use mope_core::pack::Surprise;
use mope_core::text::Few;

/// The ways to guess what no pattern covers: the network, then six alphabets.
const FILLERS: usize = 7;
/// The fillers, padded to whole vectors.
const LANES: usize = FILLERS.next_power_of_two();
const NEVER: f32 = f32::INFINITY;

/// What a character costs among digits, hexadecimal digits, letters, both, symbols and anything,
/// after the network's place. Case is priced apart.
fn alphabet_bits(character: char) -> [f32; LANES] {
    const KINDS: [[f32; LANES]; 4] = [
        [NEVER, NEVER, NEVER, NEVER, NEVER, 5.044, 6.109, NEVER],
        [NEVER, 3.322, 4.0, NEVER, 5.170, NEVER, 6.109, NEVER],
        [NEVER, NEVER, NEVER, 4.700, 5.170, NEVER, 6.109, NEVER],
        [NEVER, NEVER, 4.0, 4.700, 5.170, NEVER, 6.109, NEVER],
    ];
    if !character.is_ascii() {
        return [NEVER, NEVER, NEVER, NEVER, NEVER, NEVER, foreign_bits(character), NEVER];
    }
    let hexadecimal = matches!(character, '0'..='9' | 'a'..='f');
    KINDS[2 * usize::from(character.is_ascii_lowercase()) + usize::from(hexadecimal)]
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
    /// Twice the place where the last part starts, plus 1 if the way there ended in a word.
    from: u32,
    /// The last part: a filler, or else [`FILLERS`] + its index.
    by: u32,
}

impl Arrival {
    /// Takes another way if it is cheaper.
    #[inline(always)]
    fn offer(&mut self, other: Self) {
        let cheaper = other.bits < self.bits;
        self.bits = lesser(self.bits, other.bits);
        self.from = select_unpredictable(cheaper, other.from, self.from);
        self.by = select_unpredictable(cheaper, other.by, self.by);
    }
}

/// One instruction, which `f32::min` is not, since it must see to NaN.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// What it costs to go on to a part after anything but a word, and after a word.
fn junctions(transition: Transition) -> [f32; 2] {
    match transition {
        Transition::Fresh => [JUNCTION, JUNCTION],
        Transition::Word | Transition::Suffix => [JUNCTION, LIGHT_JUNCTION],
        Transition::Variation => [LIGHT_JUNCTION, LIGHT_JUNCTION],
        Transition::Next => [JUNCTION, 0.0],
    }
}

/// The parts of the cheapest way, in order. Each one's cost includes its junction.
pub fn cheapest(plain: &[char], surprise: Option<&Surprise>, parts: &[Match]) -> Vec<Match> {
    // The parts that start at each place, as linked lists.
    let mut links = Few::from_elem(u32::MAX, plain.len() + parts.len());
    let (firsts, nexts) = links.split_at_mut(plain.len());
    for (index, part) in parts.iter().enumerate().rev() {
        nexts[index] = std::mem::replace(&mut firsts[part.start], index as u32);
    }

    // For each place, the way that ends in anything else and the way that ends in a word.
    let unreached = Arrival { bits: NEVER, from: 0, by: 0 };
    let arrivals = &mut Few::from_elem([unreached; 2], plain.len() + 1)[..];
    arrivals[0][0].bits = 0.0;
    let (mut filler_bits, mut filler_from) = ([NEVER; LANES], [0; LANES]);
    for (at, &character) in plain.iter().enumerate() {
        let [other, word] = arrivals[at].map(|arrival| arrival.bits);
        let depart = |[after_other, after_word]: [f32; 2]| {
            let (other, word) = (other + after_other, word + after_word);
            let bits = if at == 0 { 0.0 } else { lesser(other, word) };
            (bits, 2 * at as u32 + u32::from(word < other))
        };

        let mut index = firsts[at];
        while let Some(part) = parts.get(index as usize) {
            let (bits, from) = depart(junctions(part.transition));
            let arrival = &mut arrivals[part.end]
                [usize::from(matches!(part.transition, Transition::Word | Transition::Next))];
            arrival.offer(Arrival { bits: bits + part.bits, from, by: FILLERS as u32 + index });
            index = nexts[index as usize];
        }

        let scale = select_unpredictable(character.is_ascii_lowercase(), LETTER_SCALE, OTHER_SCALE);
        let mut costs = alphabet_bits(character);
        if let Some(Surprise { characters, end }) = surprise {
            costs[0] = scale * (characters[at] + if at + 1 == plain.len() { *end } else { 0.0 });
        }
        let (opening, from) = depart(junctions(Transition::Fresh));
        for ((bits, start), cost) in filler_bits.iter_mut().zip(&mut filler_from).zip(costs) {
            *start = select_unpredictable(opening < *bits, from, *start);
            *bits = lesser(*bits, opening) + cost;
        }
        let bits = filler_bits[..FILLERS].iter().copied().fold(NEVER, lesser);
        let cheapest =
            (0..LANES).fold(0_u8, |set, by| set | u8::from(filler_bits[by] == bits) << by);
        let by = cheapest.trailing_zeros();
        arrivals[at + 1][0].offer(Arrival { bits, from: filler_from[by as usize % LANES], by });
    }

    let mut path = Vec::with_capacity(8);
    let [other, word] = arrivals[plain.len()];
    let (mut end, mut arrival) = (plain.len(), if word.bits <= other.bits { word } else { other });
    while end > 0 {
        let start = arrival.from as usize / 2;
        let before = arrivals[start][arrival.from as usize % 2];
        let part = match (arrival.by as usize).checked_sub(FILLERS) {
            Some(index) => parts[index],
            None if arrival.by == 0 => {
                Match::new(start..end, 0.0, Pattern::Predicted, Transition::Fresh)
            }
            None => Match::new(start..end, 0.0, Pattern::Random, Transition::Fresh),
        };
        path.push(Match { bits: arrival.bits - before.bits, ..part });
        (end, arrival) = (start, before);
    }
    path.reverse();
    path
}
