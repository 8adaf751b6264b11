//! The cost of mangling rules: case, leet, accents and separators, which matching folds away.
//!
//! A rule is paid for once, however often it is used. So that a path's cost is still the sum of its
//! steps', the step that covers the rule's first use pays.

use mope_core::fold::leet_letters;
use mope_core::pack::Calibration;
use mope_core::text::{Few, Glyph};

use super::transforms::View;
use crate::Pattern;
use crate::matchers::Match;

/// An accented letter may be typed plain or not: a bit each, until that is clearly the habit.
const MOST_ACCENT_BITS: usize = 3;
/// The choice of a place for a separator inside a word, which has about six letters.
const SPLIT_WORD: f32 = 2.5;
/// The choice among the few ways in which a known phrase is written: joined, spaced or capitalised.
const PHRASE_STYLE: f32 = 1.5;
/// From this many capitalised words, a text is a passphrase.
const PASSPHRASE_WORDS: usize = 3;

// Where no rule gives every letter its case, each word has its own. By judgement: a capitalised
// word is then the usual kind.
const BY_WORD: f32 = 0.5;
const LOWER_CASE_WORD: f32 = 1.0;
const UPPER_CASE_WORD: f32 = 2.0;

/// Whether a letter is a capital, by its index among the letters, its place, and their number.
type CaseRule = fn(usize, usize, usize) -> bool;

/// Rules of case, each with its cost beyond a first capital's. They are ordered by judgement.
const CASE_RULES: [(f32, CaseRule); 9] = [
    (0.0, |index, _, _| index == 0),
    (1.0, |_, _, _| true),
    (2.0, |index, _, _| index % 2 == 0),
    (2.0, |index, _, _| index % 2 == 1),
    (3.0, |index, _, _| index > 0),
    (3.0, |index, _, letters| index + 1 == letters),
    (3.0, |index, _, letters| index == 0 || index + 1 == letters),
    (4.0, |_, place, _| place % 2 == 0),
    (4.0, |_, place, _| place % 2 == 1),
];

/// What lies before a place in the view, and at it.
#[derive(Clone, Copy, Default)]
struct Place {
    letters: u16,
    capitals: u16,
    separators: u16,
    /// A separator or a capital shows that a word starts here.
    marked: bool,
}

/// One attacker's prices for the mangling of one view.
pub struct Mangling<'a> {
    pub prices: &'a Calibration,
    glyphs: &'a [Glyph],
    /// Empty if the view has neither capitals nor separators.
    places: Few<Place>,
    pub accent_bits: f32,
    /// A match that starts after this place does not pay for using leet.
    first_leet: usize,
    first_capital: usize,
    capital_bits: f32,
    /// Unless one rule gives every letter its case: the cost of a small letter and of a capital
    /// that are guessed one by one, which is the logarithm of how rare each is in the text.
    letter_bits: Option<[f32; 2]>,
    first_separator: usize,
    pub separator_bits: f32,
    split_bits: f32,
}

impl<'a> Mangling<'a> {
    pub fn new(view: &'a View<'_>, prices: &'a Calibration) -> Self {
        let glyphs = &view.glyphs[..];
        let is_leet =
            |pair: &[Glyph]| pair[1].alphabetic && !leet_letters(pair[0].plain).is_empty();
        let mut mangling = Self {
            prices,
            glyphs,
            places: Few::new(),
            accent_bits: glyphs.iter().filter(|glyph| glyph.accented).count().min(MOST_ACCENT_BITS)
                as f32,
            first_leet: glyphs.windows(2).skip(1).position(is_leet).map_or(usize::MAX, |at| at + 1),
            first_capital: glyphs.iter().position(|glyph| glyph.upper).unwrap_or(usize::MAX),
            capital_bits: 0.0,
            letter_bits: None,
            first_separator: view.separators.first().copied().unwrap_or(usize::MAX),
            separator_bits: match view.separators.len() {
                0 => 0.0,
                1 => prices.separator + if view.spaced { prices.space } else { 0.0 },
                _ => prices.separators,
            },
            split_bits: if view.evenly_separated() { 0.0 } else { SPLIT_WORD },
        };
        if mangling.first_capital.min(mangling.first_separator) != usize::MAX {
            mangling.count(&view.separators);
        }
        if mangling.first_capital != usize::MAX {
            mangling.price_case();
        }
        mangling
    }

    fn count(&mut self, separators: &[usize]) {
        let mut place = Place::default();
        for (at, glyph) in self.glyphs.iter().enumerate() {
            let separated = separators.get(usize::from(place.separators)) == Some(&at);
            place.separators += u16::from(separated);
            let hump = glyph.upper && at > 0 && !self.glyphs[at - 1].upper;
            self.places.push(Place { marked: separated || hump, ..place });
            place.letters += u16::from(glyph.has_case());
            place.capitals += u16::from(glyph.upper);
        }
        self.places.push(place);
    }

    fn price_case(&mut self) {
        let Place { letters, capitals, .. } = self.places[self.glyphs.len()];
        let cased = || self.glyphs.iter().enumerate().filter(|(_, glyph)| glyph.has_case());
        let holds = |rule: CaseRule| {
            cased()
                .enumerate()
                .all(|(index, (at, glyph))| glyph.upper == rule(index, at, letters.into()))
        };
        let bits = match CASE_RULES.iter().find(|(_, rule)| holds(*rule)) {
            Some((bits, _)) => self.prices.capital + bits,
            None => {
                let rarity = |count: u16| libm::log2f(f32::from(letters) / f32::from(count.max(1)));
                self.letter_bits = Some([rarity(letters - capitals), rarity(capitals)]);
                let words =
                    self.glyphs.windows(2).filter(|pair| pair[0].upper && !pair[1].upper).count();
                if words >= PASSPHRASE_WORDS {
                    self.prices.capitals
                } else {
                    self.prices.capital + BY_WORD
                }
            }
        };
        self.capital_bits = bits.min(f32::from(letters) + 1.0);
    }

    /// The junction from one word to another that starts here.
    #[inline]
    pub fn next_word_bits(&self, at: usize) -> f32 {
        let marked = self.places.get(at).is_some_and(|place| place.marked);
        if marked { self.prices.marked_junction } else { self.prices.light_junction }
    }

    /// What a filler pays to run on into this character, and then for the character itself.
    #[inline]
    pub fn filler_bits(&self, at: usize) -> (f32, f32) {
        let Some(&[before, after]) = self.places.get(at..).and_then(<[_]>::first_chunk) else {
            return (0.0, 0.0);
        };
        let separated = at > 0 && before.separators != self.places[at - 1].separators;
        let once = |first: usize, bits: f32| if at == first { bits } else { 0.0 };
        let bits = once(self.first_capital, self.capital_bits)
            + once(self.first_separator, self.separator_bits);
        (if separated { self.split_bits } else { 0.0 }, bits + self.scattered_bits(before, after))
    }

    /// What a match pays.
    #[inline]
    pub fn match_bits(&self, found: &Match) -> f32 {
        let leet =
            if found.leet && found.start <= self.first_leet { self.prices.leet } else { 0.0 };
        if self.places.is_empty() {
            leet
        } else {
            leet + self.case_bits(found) + self.separators_bits(found)
        }
    }

    fn separators_bits(&self, found: &Match) -> f32 {
        let once = if (found.start..found.end).contains(&self.first_separator) {
            self.separator_bits
        } else {
            0.0
        };
        match self.places[found.end - 1].separators - self.places[found.start].separators {
            1.. if found.pattern == Pattern::Phrase => once.min(PHRASE_STYLE),
            inside => once + f32::from(inside) * self.split_bits,
        }
    }

    fn case_bits(&self, found: &Match) -> f32 {
        if found.cased {
            return 0.0;
        }
        let phrase = found.pattern == Pattern::Phrase;
        let once = if (found.start..found.end).contains(&self.first_capital) {
            self.capital_bits
        } else {
            0.0
        };
        let once = if phrase { once.min(PHRASE_STYLE) } else { once };
        let (before, after) = (self.places[found.start], self.places[found.end]);
        let (letters, capitals) =
            (after.letters - before.letters, after.capitals - before.capitals);
        once + match capitals {
            _ if self.letter_bits.is_none() || letters == 0 => 0.0,
            0 if found.transition.extends_a_word() => 0.0,
            0 => LOWER_CASE_WORD,
            1 if self.glyphs[found.start].upper => 0.0,
            // Title case, in which a word has two characters or more on average.
            _ if phrase && 2 * usize::from(capitals) <= found.len() => 0.0,
            _ if capitals == letters => UPPER_CASE_WORD,
            _ => self.scattered_bits(before, after),
        }
    }

    /// The cost of guessing the case of each letter between two places.
    #[inline]
    fn scattered_bits(&self, before: Place, after: Place) -> f32 {
        let [small, capital] = self.letter_bits.unwrap_or_default();
        let capitals = after.capitals - before.capitals;
        f32::from(after.letters - before.letters - capitals) * small + f32::from(capitals) * capital
    }
}
