//! The cheapest path through a text's matches, by the Viterbi algorithm: dynamic programming over
//! the places in the text, from left to right. Fillers guess what lies between matches.

use std::hint::select_unpredictable;

use mope_core::pack::Surprise;
use mope_core::text::Few;

use super::alphabets::{FILLERS, LANES, NEVER, filler_bits};
use super::mangling::Mangling;
use crate::Pattern;
use crate::matchers::{Match, Transition};

/// The end of a linked list.
const NONE: u32 = u32::MAX;
/// More than there are chains: a pack's languages, and keyboard walks.
const CHAINS: u8 = 128;

/// A text with its matches, indexed by where they start.
pub struct Lattice<'a> {
    plain: &'a [char],
    matches: &'a [Match],
    /// Linked lists: the first match at each place, then the next after each match.
    links: Vec<u32>,
}

/// The cheapest way to a state. Each place has two states, after a word and after anything else,
/// and one more for each match of a [`chain`](Match::chain) that ends there.
#[derive(Clone, Copy)]
struct Arrival {
    bits: f32,
    /// The state before.
    from: u32,
    /// The last step: a filler, or else [`FILLERS`] + the index of a match.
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

/// The cheapest path, which can be traced back on request.
pub struct Path<'a> {
    lattice: &'a Lattice<'a>,
    arrivals: Vec<Arrival>,
    last: Arrival,
}

impl<'a> Lattice<'a> {
    pub fn new(plain: &'a [char], matches: &'a [Match]) -> Self {
        let mut links = vec![NONE; plain.len() + matches.len()];
        let (firsts, nexts) = links.split_at_mut(plain.len());
        for (index, found) in matches.iter().enumerate().rev() {
            nexts[index] = std::mem::replace(&mut firsts[found.start], index as u32);
        }
        Self { plain, matches, links }
    }

    /// The cheapest path, for an attacker who is given the first `known` characters. Without
    /// `surprise` the network is not used.
    pub fn cheapest(
        &self,
        mangling: &Mangling<'_>,
        surprise: Option<&Surprise>,
        known: usize,
    ) -> Path<'_> {
        let (length, prices) = (self.plain.len(), mangling.prices);
        let (firsts, nexts) = self.links.split_at(length);
        let plain_states = 2 * (length + 1);
        let mut arrivals = Vec::with_capacity(plain_states + self.matches.len());
        arrivals.resize(plain_states, Arrival { bits: NEVER, from: 0, by: 0 });
        arrivals[..2 * (known.min(length) + 1)].iter_mut().for_each(|state| state.bits = 0.0);
        // The chain states of each place, as linked lists of a chain and the next state.
        let (mut first_chains, mut chains) =
            (Few::from_elem(NONE, length + 1), Few::<(u8, u32)>::new());
        let mut chain_states = [0_u32; CHAINS as usize];
        let (mut running_bits, mut running_from) = ([NEVER; LANES], [0; LANES]);

        for (at, &character) in self.plain.iter().enumerate() {
            let (other, word) = (arrivals[2 * at].bits, arrivals[2 * at + 1].bits);
            let next_word = mangling.next_word_bits(at);
            let depart = |transition| {
                let [after_other, after_word] = match transition {
                    Transition::Inflection if at == 0 => [NEVER; 2],
                    _ if at == 0 => [0.0, NEVER],
                    Transition::Fresh => [prices.junction; 2],
                    Transition::Word => [prices.junction, next_word],
                    Transition::Number => [prices.junction, prices.light_junction],
                    Transition::Variation => [prices.light_junction; 2],
                    Transition::Next => [prices.junction, 0.0],
                    Transition::Inflection => [NEVER, 0.0],
                };
                let (other, word) = (other + after_other, word + after_word);
                (lesser(other, word), 2 * at as u32 + u32::from(word < other))
            };

            // The set of chains that end here, and the cheapest state of each.
            let (mut chained, mut link) = (0_u128, first_chains[at]);
            while let Some(&(chain, next)) = chains.get(link as usize) {
                let (state, kept) =
                    (plain_states + link as usize, &mut chain_states[usize::from(chain)]);
                if chained >> chain & 1 == 0
                    || arrivals[state].bits <= arrivals[*kept as usize].bits
                {
                    *kept = state as u32;
                }
                (chained, link) = (chained | 1 << chain, next);
            }

            let mut index = firsts[at];
            while let Some(found) = self.matches.get(index as usize) {
                let (opening, from) = depart(found.transition);
                let mut arrival =
                    Arrival { bits: opening + found.chain_bits, from, by: FILLERS as u32 + index };
                if chained >> (found.chain % CHAINS) & 1 != 0 {
                    let from = chain_states[usize::from(found.chain % CHAINS)];
                    let bits = arrivals[from as usize].bits + next_word;
                    arrival.offer(Arrival { bits, from, ..arrival });
                }
                arrival.bits += found.bits + mangling.match_bits(found);
                let state = 2 * found.end + usize::from(found.transition.ends_in_a_word());
                arrivals[state].offer(arrival);
                // Staying in a chain saves at most the price of entering it and a junction.
                let junction =
                    if found.transition.ends_in_a_word() { 0.0 } else { prices.junction };
                let saving = found.chain_bits + junction;
                if found.chain != 0 && arrival.bits <= arrivals[state].bits + saving {
                    let next = std::mem::replace(&mut first_chains[found.end], chains.len() as u32);
                    chains.push((found.chain % CHAINS, next));
                    arrivals.push(arrival);
                }
                index = nexts[index as usize];
            }

            let mut costs = filler_bits(character);
            if let Some(Surprise { characters, end }) = surprise {
                let letter = character.is_ascii_lowercase();
                let scale = select_unpredictable(letter, prices.letter_scale, prices.other_scale);
                costs[0] = scale * (characters[at] + if at + 1 == length { *end } else { 0.0 });
            }
            let (opening, from) = depart(Transition::Fresh);
            let (crossing, mangled) = mangling.filler_bits(at);
            for ((bits, start), cost) in running_bits.iter_mut().zip(&mut running_from).zip(costs) {
                *start = select_unpredictable(opening < *bits + crossing, from, *start);
                *bits = lesser(*bits + crossing, opening) + (cost + mangled);
            }
            let bits = running_bits[..FILLERS].iter().copied().fold(NEVER, lesser);
            let cheapest =
                (0..LANES).fold(0_u8, |set, by| set | u8::from(running_bits[by] == bits) << by);
            let by = cheapest.trailing_zeros();
            arrivals[2 * at + 2].offer(Arrival {
                bits,
                from: running_from[by as usize % LANES],
                by,
            });
        }
        let (other, word) = (arrivals[2 * length], arrivals[2 * length + 1]);
        Path { lattice: self, last: if word.bits <= other.bits { word } else { other }, arrivals }
    }
}

impl Path<'_> {
    pub fn bits(&self) -> f32 {
        self.last.bits
    }

    /// The steps in order. Each one's cost includes its junction and its mangling.
    pub fn matches(&self) -> Vec<Match> {
        let mut path = Vec::with_capacity(8);
        let (mut end, mut arrival) = (self.lattice.plain.len(), self.last);
        while end > 0 {
            let before = self.arrivals[arrival.from as usize];
            let filler = |pattern| {
                Match::new(arrival.from as usize / 2..end, 0.0, pattern, Transition::Fresh)
            };
            let step = match (arrival.by as usize).checked_sub(FILLERS) {
                Some(index) => self.lattice.matches[index],
                None if arrival.by == 0 => filler(Pattern::Predicted),
                None => filler(Pattern::Random),
            };
            path.push(Match { bits: arrival.bits - before.bits, ..step });
            (end, arrival) = (step.start, before);
        }
        path.reverse();
        path
    }
}
