//! The forms in which a detail is sought: whole, by its words, by pieces of them, and misspelt.

use mope_core::fold::skeleton_letter;
use mope_core::hash::PrefixHash;
use mope_core::latin;
use mope_core::text::{Glyph, Text};

use super::{
    ContextIndex, Form, MISSPELT_LENGTHS, SHORTEST_PIECE, deletions, first_bit, with_case,
};
use crate::{MAX_USER_INPUT_LENGTH, Pack, bits};

/// The choice of a detail. It does not depend on their number or order, or one more could make
/// the others dearer. An account has few that a person would use.
const DETAIL: f32 = 1.0;
// What each form costs beyond the whole detail.
const JOINED: f32 = 1.0;
const WORD: f32 = 1.0;
const SHORT_YEAR: f32 = 2.0;
const INITIALS: f32 = 4.0;
const MISSPELLING: f32 = 6.0;
/// An initial beside a name.
const INITIAL: f32 = 2.5;
/// The least that two letters cost, since they turn up by chance.
const TWO_LETTERS: f32 = 5.0;

/// Pieces and misspellings are made of this many first words of a detail, and a piece has at most
/// this many characters. That bounds the keys.
const CUT_WORDS: usize = 6;
const LONGEST_PIECE: usize = 16;

impl ContextIndex {
    /// Indexes an account's details, in each spelling that the packs know.
    pub fn of_details(details: &[&str], packs: &[Pack]) -> Self {
        let mut index = Self::default();
        for detail in details {
            let glyphs = Text::new(detail, MAX_USER_INPUT_LENGTH).glyphs;
            for pack in packs.iter().map(|pack| &pack.contents).filter(|_| !detail.is_ascii()) {
                let romanised = pack.romanisation.as_ref().and_then(|table| table.respell(&glyphs));
                let retyped =
                    pack.keyboards.as_ref().and_then(|keyboards| keyboards.retyped(&glyphs));
                [romanised, retyped]
                    .iter()
                    .flatten()
                    .for_each(|spelling| index.add(spelling, DETAIL, CUT_WORDS));
            }
            index.add_spellings(glyphs, DETAIL, CUT_WORDS);
        }
        index
    }

    /// Adds context words, likeliest first. They match only as whole words.
    pub fn add_words(&mut self, words: impl IntoIterator<Item = impl AsRef<str>>) {
        for word in words {
            self.words += 1;
            let glyphs = Text::new(word.as_ref(), MAX_USER_INPUT_LENGTH).glyphs;
            self.add_spellings(glyphs, DETAIL + bits::choice(self.words), 0);
        }
    }

    fn add_spellings(&mut self, glyphs: Vec<Glyph>, bits: f32, cut_words: usize) {
        for spelling in [latin::respell(&glyphs), latin::without_umlauts(&glyphs), Some(glyphs)]
            .iter()
            .flatten()
        {
            self.add(spelling, bits, cut_words);
        }
    }

    fn add(&mut self, glyphs: &[Glyph], bits: f32, cut_words: usize) {
        let glyphs = &glyphs[..glyphs.len().min(MAX_USER_INPUT_LENGTH)];
        self.key(glyphs, bits, true);
        let words = words(glyphs);
        if words.first().is_some_and(|word| word.len() < glyphs.len()) {
            self.key(&words.concat(), bits + JOINED, true);
            self.key(&Vec::from_iter(words.iter().map(|word| word[0])), bits + INITIALS, false);
        }
        for (index, word) in
            words[..words.len() - usize::from(ends_in_domain(glyphs))].iter().enumerate()
        {
            if word.len() < glyphs.len() {
                self.key(word, bits + WORD, true);
            }
            if word.len() == 4 && word[0].plain.is_ascii_digit() {
                self.key(&word[2..], bits + SHORT_YEAR, false);
            }
            if index < cut_words {
                self.add_pieces(word, bits);
            }
        }
    }

    fn add_pieces(&mut self, word: &[Glyph], bits: f32) {
        for length in SHORTEST_PIECE..word.len().min(LONGEST_PIECE + 1) {
            for piece in [&word[..length], &word[word.len() - length..]] {
                self.key(piece, bits + bits::choice(word.len()), false);
            }
        }
        if !word[0].alphabetic {
            return;
        }
        self.insert(PrefixHash::of([word[0].plain]), Form::Initial, INITIAL);
        if MISSPELT_LENGTHS.contains(&word.len()) {
            let whole = PrefixHash::of(word.iter().map(|glyph| glyph.plain));
            deletions(word)
                .chain([whole])
                .for_each(|hash| self.insert(hash, Form::Near, bits + MISSPELLING));
        }
    }

    /// Adds a text that is matched whole. If it is `cased`, typing its own capitals costs nothing.
    fn key(&mut self, glyphs: &[Glyph], bits: f32, cased: bool) {
        // One ASCII letter is no detail, but one Chinese character can be a surname.
        let bits = match glyphs.iter().take(3).map(|glyph| glyph.plain.len_utf8()).sum() {
            0_usize | 1 => return,
            2 => bits.max(TWO_LETTERS),
            _ => bits,
        };
        let plain = || glyphs.iter().map(|glyph| glyph.plain);
        self.insert(PrefixHash::of(plain().map(skeleton_letter)), Form::Skeleton, bits);
        self.insert(PrefixHash::of(plain()), Form::Plain, bits);
        if cased && glyphs.iter().any(|glyph| glyph.upper) {
            self.insert(PrefixHash::of(glyphs.iter().map(with_case)), Form::Cased, bits);
        }
        self.lengths.resize(self.lengths.len().max(glyphs.len() + 1), false);
        self.lengths[glyphs.len()] = true;
        self.firsts |= first_bit(&glyphs[0]);
    }
}

/// Whether a detail is an address that ends in a top-level domain, which says nothing of an account.
/// `ada.lee` is not, so an unusual domain counts only in an e-mail address.
fn ends_in_domain(glyphs: &[Glyph]) -> bool {
    let Some(dot) = glyphs.iter().rposition(|glyph| glyph.plain == '.') else { return false };
    let domain: String = glyphs[dot + 1..].iter().map(|glyph| glyph.plain).collect();
    let mailed = glyphs[..dot].iter().any(|glyph| glyph.plain == '@');
    let spelled = !domain.is_empty() && domain.bytes().all(|byte| byte.is_ascii_lowercase());
    spelled && (mailed || matches!(&*domain, "com" | "net" | "org" | "edu" | "gov"))
}

/// The words of a text, which end at punctuation, at a digit, and before a capital.
fn words(glyphs: &[Glyph]) -> Vec<&[Glyph]> {
    let together = |a: &Glyph, b: &Glyph| {
        (a.alphabetic, a.alphanumeric) == (b.alphabetic, b.alphanumeric) && (a.upper || !b.upper)
    };
    glyphs.chunk_by(together).filter(|chunk| chunk[0].alphanumeric).collect()
}
