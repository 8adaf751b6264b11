//! Finding the cheapest way to guess a password: as a listed one, or as a sequence of matches.
//!
//! The result is an exact minimum over a set of attacks, and more knowledge only ever adds to that
//! set. So which attacks are tried may depend on the text, but never on which one is winning, unless
//! a lower bound shows that an attack cannot win. That is why adding a pack, a word or an account
//! detail cannot raise an estimate.

mod alphabets;
mod mangling;
mod placement;
mod transforms;
mod viterbi;

use mope_core::pack::{Calibration, Network};
use mope_core::text::{Few, Glyph, MAX_LENGTH, Text};

pub use self::alphabets::least_bits;
use self::mangling::Mangling;
use self::transforms::View;
use self::viterbi::Lattice;
use crate::matchers::context::{ContextIndex, Coverage};
use crate::matchers::{self, Match, Transition};
use crate::{Pack, Pattern, bits};

/// An attacker who tries every string of up to this length has no need of the commonest passwords.
const EXHAUSTED_LENGTH: usize = 2;
/// The network reads only the start of a text, so a longer one gets it in no view but the first.
const LONGEST_PREDICTED_VIEW: usize = 128;
/// The shortest match that [`Guess::hint`] takes for more than chance.
const SHORTEST_HINT: usize = 4;

/// The cheapest way to guess a password, and what else was noticed on the way.
#[derive(Default)]
pub struct Guess {
    pub bits: f32,
    /// In order, placed by code points of the password as it was given, and covering it.
    pub matches: Vec<Match>,
    /// The longest pattern that is plainly there, for when the network beats it.
    pub hint: Option<Match>,
    /// The password's rank, if a table of common passwords has it.
    pub rank: Option<u32>,
    /// The match, if the whole password is one word or one known phrase.
    pub whole_entry: Option<Match>,
    /// How much of it is account details or context words.
    pub coverage: Coverage,
}

impl Guess {
    /// Replaces the matches with one for the whole password.
    pub fn replace_with_whole(&mut self, text: &Text, bits: f32, pattern: Pattern) {
        let whole = Match::new(0..text.given, bits, pattern, Transition::Fresh);
        self.matches = Vec::from_iter((text.given > 0).then_some(whole));
        (self.bits, self.hint) = (bits, None);
    }
}

/// What the attackers know. Each pack with a network is an attacker, who joins the matches of all
/// packs at the prices of its own calibration.
pub struct Segmenter<'a> {
    pub packs: &'a [Pack],
    /// The account's details and the application's context words.
    pub contexts: [&'a ContextIndex; 2],
}

impl Pack {
    pub(crate) fn is_attacker(&self) -> bool {
        self.contents.network.is_some()
    }
}

impl Segmenter<'_> {
    fn attackers(&self) -> impl Iterator<Item = (&Calibration, &Network)> {
        let contents = self.packs.iter().map(|pack| &*pack.contents);
        contents.filter_map(|pack| Some((&pack.calibration, pack.network.as_ref()?)))
    }

    /// The cheapest guess at a text, over every view of it.
    pub fn guess(&self, text: &Text) -> Guess {
        let mut best = Guess { bits: f32::INFINITY, ..Guess::default() };
        if text.glyphs.is_empty() {
            best.replace_with_whole(text, 0.0, Pattern::Random);
            return best;
        }
        let raw: Few<char> = text.glyphs.iter().map(|glyph| glyph.raw).collect();
        if let Some(bits) = matchers::common::bits(self.packs, &raw) {
            let rank = bits::count(bits);
            best.replace_with_whole(text, bits, Pattern::Common { rank });
            best.rank = Some(rank);
            let uninformed = self.contexts.iter().all(|context| context.is_empty());
            if uninformed
                && raw.len() > EXHAUSTED_LENGTH
                && self.attackers().all(|it| bits <= it.0.head)
            {
                return best;
            }
        }
        transforms::for_each_view(&text.glyphs, self.packs, |view| {
            self.improve(&mut best, view, raw.len())
        });
        placement::cover(&mut best.matches, text.given);
        best
    }

    /// The cost of a text on its own or, if that is less, as a continuation of what stands `before`
    /// it, as `Spring` is of `Winter`.
    pub fn bits_after(&self, before: &[char], text: &[char]) -> f32 {
        let read = |parts: &[&[char]]| Text::new(&String::from_iter(parts.concat()), MAX_LENGTH);
        if before.is_empty() {
            return self.guess(&read(&[text])).bits;
        }
        let (known, both) = (read(&[before]).glyphs.len(), read(&[before, text]));
        let view = View::of(&both.glyphs);
        let plain: Few<char> = both.glyphs.iter().map(|glyph| glyph.plain).collect();
        let (found, _) = self.find(&view.glyphs, &plain);
        let lattice = Lattice::new(&plain, &found);
        let bits = self.attackers().map(|(calibration, _)| {
            lattice.cheapest(&Mangling::new(&view, calibration), None, known).bits()
        });
        bits.fold(f32::INFINITY, f32::min)
    }

    /// Replaces `best` if this view of a text of this length gives a cheaper guess.
    fn improve(&self, best: &mut Guess, view: &View<'_>, length: usize) {
        if view.bits >= best.bits {
            return;
        }
        let plain: Few<char> = view.glyphs.iter().map(|glyph| glyph.plain).collect();
        let (found, coverage) = self.find(&view.glyphs, &plain);
        best.coverage = best.coverage.max(coverage);
        if view.complete && best.whole_entry.is_none() {
            let whole =
                found.iter().find(|it| it.listed && !it.reversed && it.len() == plain.len());
            best.whole_entry = whole.map(|&whole| placement::placed(whole, &view.glyphs));
        }

        let lattice = Lattice::new(&plain, &found);
        for (calibration, network) in self.attackers() {
            let mangling = Mangling::new(view, calibration);
            let offer =
                |best: &mut Guess, head: Option<f32>, bits: f32, path: &dyn Fn() -> Vec<Match>| {
                    let bits = view.bits + mangling.accent_bits + bits;
                    let bits = head.map_or(bits, |head| bits::sum(head, bits));
                    if bits < best.bits {
                        best.bits = bits;
                        best.matches = placement::place(&path(), view, mangling.separator_bits);
                        best.hint = hint(&found, &view.glyphs).filter(|_| view.in_order);
                    }
                };
            // An attacker who knows the account starts from that.
            let head =
                (coverage.covered == 0 && length > EXHAUSTED_LENGTH).then_some(calibration.head);
            let path = lattice.cheapest(&mangling, None, 0);
            offer(best, head, path.bits(), &|| path.matches());

            // The network takes half of a call's time, and cannot beat a guess within its head.
            let head = calibration.network_head.max(head.unwrap_or(0.0));
            if best.bits > head && (view.is_given() || plain.len() <= LONGEST_PREDICTED_VIEW) {
                let surprise = network.surprise(&plain);
                let path = lattice.cheapest(&mangling, Some(&surprise), 0);
                offer(best, Some(head), path.bits(), &|| path.matches());

                let bits = calibration.network_scale * network.guess_bits(&surprise);
                let whole = Match::new(0..plain.len(), bits, Pattern::Predicted, Transition::Fresh);
                let bits = bits + mangling.match_bits(&whole);
                offer(best, Some(head), bits, &|| vec![Match { bits, ..whole }]);
            }
        }
    }

    /// Every match in a view, and how much of it the account's context covers.
    fn find(&self, glyphs: &[Glyph], plain: &[char]) -> (Vec<Match>, Coverage) {
        // Where two matches cost the same, the earlier one names the stretch.
        let mut found = Vec::with_capacity(4 * plain.len().max(16));
        self.contexts.iter().for_each(|context| context.find(glyphs, &mut found));
        let coverage = Coverage::of(&found, glyphs);
        matchers::find(self.packs, glyphs, plain, &mut found);
        (found, coverage)
    }
}

/// The longest undisguised pattern, if it is too long and too regular to be chance.
fn hint(found: &[Match], glyphs: &[Glyph]) -> Option<Match> {
    let telling = |it: &&Match| {
        let winding =
            matches!(it.pattern, Pattern::Keyboard { turns, .. } if 4 * turns as usize > it.len());
        let long = it.len() >= SHORTEST_HINT && 2 * it.len() >= glyphs.len();
        long && !(it.leet
            || it.reversed
            || it.cut_short
            || winding
            || it.pattern == Pattern::Random)
    };
    let better = |a: &&Match, b: &&Match| {
        b.len().cmp(&a.len()).then(a.alone_bits().total_cmp(&b.alone_bits()))
    };
    found.iter().filter(telling).min_by(better).map(|&hint| placement::placed(hint, glyphs))
}
