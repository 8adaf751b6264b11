//! Finding everything that a stretch of the password could be, with what it would cost to guess.
//!
//! A cost here counts choices where it says so, and is otherwise by judgement, checked against the
//! model-labelled cases in `tests/meter/cases.txt`. Fitted costs are in each pack's calibration.

pub mod common;
pub mod context;
pub mod dates;
mod keyboard;
mod phrases;
mod repeats;
mod runs;
mod sentences;
mod small_alphabets;
mod stretches;
mod suffixes;
mod word_search;
mod words;

use std::ops::Range;

use mope_core::text::Glyph;

use crate::{Pack, Pattern, bits};

/// Spelling something backwards, which about one person in sixteen might.
const REVERSAL: f32 = 4.0;
/// Each character in leet costs a bit, up to this many. After that, all are expected to be.
const MOST_LEET_BITS: usize = 2;
/// Stopping before the end of a word or a phrase. It is low so that a rating holds steady while one
/// types, and deleting a character gains nothing.
const CUT_SHORT: f32 = 0.5;
/// The slow searches read only this many first characters, which bounds the work on a long text:
/// those for common passwords, account details, sentences, and the words of packs without a network.
const SEARCHED_LENGTH: usize = 128;

/// A stretch of a text, read as a pattern.
#[derive(Clone, Copy)]
pub struct Match {
    pub start: usize,
    pub end: usize,
    pub bits: f32,
    pub pattern: Pattern,
    pub transition: Transition,
    /// Matches of one chain, such as the words of a language, follow each other cheaply. 0 is none.
    pub chain: u8,
    /// What it costs more unless it follows a match of its chain.
    pub chain_bits: f32,
    pub reversed: bool,
    pub leet: bool,
    /// Its cost covers the case of its letters.
    pub cased: bool,
    /// It is exactly an entry of a dictionary or of a table of phrases.
    pub listed: bool,
    /// It is only the start of one.
    pub cut_short: bool,
}

/// How a match joins the one before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transition {
    /// It is a new kind of thing.
    Fresh,
    /// It is a word, which comes cheaply after another.
    Word,
    /// It is a number of the sort that usually follows a word.
    Number,
    /// It is a variation on what comes before, or a suffix.
    Variation,
    /// It is the next word of an ordered list.
    Next,
    /// It is an ending of the word before.
    Inflection,
}

impl Transition {
    pub fn extends_a_word(self) -> bool {
        matches!(self, Self::Next | Self::Inflection)
    }

    pub fn ends_in_a_word(self) -> bool {
        self == Self::Word || self.extends_a_word()
    }
}

impl Match {
    pub fn new(
        Range { start, end }: Range<usize>,
        bits: f32,
        pattern: Pattern,
        transition: Transition,
    ) -> Self {
        let (chain, chain_bits, reversed, leet, cased, listed, cut_short) = Default::default();
        Self {
            start,
            end,
            bits,
            pattern,
            transition,
            chain,
            chain_bits,
            reversed,
            leet,
            cased,
            listed,
            cut_short,
        }
    }

    /// A common password whose rank has this logarithm.
    fn common(range: Range<usize>, bits: f32) -> Self {
        Self::new(range, bits, Pattern::Common { rank: bits::count(bits) }, Transition::Word)
    }

    /// The same match spelled backwards.
    fn backwards(self) -> Self {
        Self { bits: self.bits + REVERSAL, reversed: true, ..self }
    }

    /// The same match with this many characters in leet.
    fn with_leet(self, characters: usize) -> Self {
        Self {
            bits: self.bits + characters.min(MOST_LEET_BITS) as f32,
            leet: characters > 0,
            ..self
        }
    }

    /// The start of the same match.
    fn unfinished(self) -> Self {
        Self { bits: self.bits + CUT_SHORT, listed: false, cut_short: true, ..self }
    }

    /// The same match as an entry of one of a pack's languages, unless that is not in use.
    fn in_language(self, pack: &Pack, language: u8) -> Option<Self> {
        Some(Self { chain: language, chain_bits: pack.language_bits(language)?, ..self })
    }

    /// Its cost when nothing precedes it.
    pub fn alone_bits(&self) -> f32 {
        self.bits + self.chain_bits
    }

    pub fn len(&self) -> usize {
        self.end - self.start
    }
}

/// Adds the matches that packs and rules give. `plain` has each glyph's plain character.
pub fn find(packs: &[Pack], glyphs: &[Glyph], plain: &[char], matches: &mut Vec<Match>) {
    common::find(packs, glyphs, plain, matches);
    for pack in packs {
        phrases::find(pack, glyphs, matches);
        words::find(pack, glyphs, plain, matches);
    }
    words::find_unlisted(plain, matches);
    dates::find(packs, plain, matches);
    runs::find(glyphs, plain, matches);
    repeats::find(glyphs, plain, matches);
    for keyboards in packs.iter().filter_map(|pack| pack.contents.keyboards.as_ref()) {
        keyboard::find(keyboards, glyphs, matches);
    }
    suffixes::find(glyphs, matches);
    small_alphabets::find(glyphs, matches);
}

/// Whether a word visibly starts or ends here: at a separator that the view dropped, at a capital,
/// or where letters meet something else.
fn is_boundary(glyphs: &[Glyph], at: usize) -> bool {
    let (Some(before), Some(after)) = (glyphs.get(at.wrapping_sub(1)), glyphs.get(at)) else {
        return true;
    };
    after.starts_a_word(*before) || before.alphabetic != after.alphabetic
}
