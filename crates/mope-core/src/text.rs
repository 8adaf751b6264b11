//! A password as the attackers see it: normalised, folded, and traceable to what was given.

use std::ops::Range;

use smallvec::SmallVec;

use crate::fold;
use crate::unicode::{is_nfc_boundary, nfc};

/// The most code points of a password that are rated.
pub const MAX_LENGTH: usize = 1024;

/// A list with about an item for each character. For a password of usual length it needs no heap.
pub type Few<T> = SmallVec<[T; 32]>;

/// One character.
#[derive(Clone, Copy)]
pub struct Glyph {
    /// As it stands after NFC.
    pub raw: char,
    /// Without case, accent or width.
    pub plain: char,
    /// Whether it is a capital.
    pub upper: bool,
    /// Whether `plain` is a letter.
    pub alphabetic: bool,
    /// Whether `plain` is a letter or a digit.
    pub alphanumeric: bool,
    /// Folding took more than its case away.
    pub accented: bool,
    /// The code points of the given text that it comes from.
    pub start: u32,
    /// Where they end, exclusive.
    pub end: u32,
}

impl Glyph {
    fn new(raw: char, plain: char, Range { start, end }: Range<u32>) -> Self {
        let (upper, alphabetic) = (raw.is_uppercase(), is_alphabetic(plain));
        let alphanumeric = alphabetic || plain.is_numeric();
        Self { raw, plain, upper, alphabetic, alphanumeric, accented: false, start, end }
    }

    /// The character in lower case, with its accent.
    pub fn lower(self) -> char {
        if self.raw.is_ascii() {
            self.plain
        } else {
            self.raw.to_lowercase().next().unwrap_or(self.raw)
        }
    }

    /// Whether it is a letter that has a capital form.
    pub fn has_case(self) -> bool {
        self.upper || self.plain.is_lowercase()
    }

    /// Whether a word visibly starts here: at a capital, or where a separator has been dropped.
    pub fn starts_a_word(self, before: Self) -> bool {
        before.end < self.start || self.upper && !before.upper
    }

    /// Another character in this one's place.
    pub fn replaced(self, plain: char) -> Self {
        Self { upper: self.upper, ..Self::new(plain, plain, self.start..self.end) }
    }
}

/// [`char::is_alphabetic`], whose search of Unicode's tables is slow, with the commonest scripts first.
#[inline]
pub fn is_alphabetic(character: char) -> bool {
    matches!(character, 'ø'..='ʯ' | 'Σ'..='ω' | 'Ѐ'..='ҁ' | 'ぁ'..='ゖ' | '一'..='鿿' | '가'..='힣')
        || character.is_alphabetic()
}

/// The start of a text, up to a limit.
pub struct Text {
    /// Its characters, less those that only decorate another.
    pub glyphs: Vec<Glyph>,
    /// Its code points after NFC, which is how NIST counts.
    pub length: usize,
    /// The code points that were read.
    pub given: usize,
    /// Whether there were more.
    pub truncated: bool,
}

impl Text {
    /// Reads at most `limit` code points.
    pub fn new(text: &str, limit: usize) -> Self {
        let cut = if text.len() > limit { text.char_indices().nth(limit) } else { None };
        let text = cut.map_or(text, |(at, _)| &text[..at]);
        let glyphs = Vec::with_capacity(text.len().min(limit));
        let mut read = Self { glyphs, length: 0, given: 0, truncated: cut.is_some() };
        if text.is_ascii() {
            read.glyphs.extend(text.bytes().zip(0..).map(|(byte, start)| Glyph {
                raw: byte.into(),
                plain: byte.to_ascii_lowercase().into(),
                upper: byte.is_ascii_uppercase(),
                alphabetic: byte.is_ascii_alphabetic(),
                alphanumeric: byte.is_ascii_alphanumeric(),
                accented: false,
                start,
                end: start + 1,
            }));
            (read.length, read.given) = (text.len(), text.len());
            return read;
        }
        // Normalising a cluster at a time keeps each character's place in the given text.
        let mut from = 0;
        let mut emoji = Emoji::default();
        for (at, _) in text.char_indices().skip(1).filter(|&(_, next)| is_nfc_boundary(next)) {
            read.push_cluster(&text[from..at], &mut emoji);
            from = at;
        }
        read.push_cluster(&text[from..], &mut emoji);
        read
    }

    fn push_cluster(&mut self, cluster: &str, emoji: &mut Emoji) {
        let start = self.given as u32;
        self.given += cluster.chars().count();
        for raw in nfc(cluster) {
            self.length += 1;
            if emoji.continues(raw) || is_decoration(raw) {
                if let Some(last) = self.glyphs.last_mut() {
                    last.accented = true;
                }
                continue;
            }
            let glyph = Glyph::new(raw, fold::plain(raw), start..self.given as u32);
            self.glyphs.push(Glyph { accented: glyph.lower() != glyph.plain, ..glyph });
        }
    }
}

/// Finds the code points that only go on with an emoji, so that a family or a flag, which takes one
/// tap, counts once (Unicode's UAX #29, rules GB11 to GB13).
#[derive(Default)]
struct Emoji {
    after_joiner: bool,
    half_flag: bool,
}

impl Emoji {
    fn continues(&mut self, character: char) -> bool {
        let pictograph = matches!(character, '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}');
        let regional = matches!(character, '\u{1f1e6}'..='\u{1f1ff}');
        let continues = self.after_joiner && pictograph || self.half_flag && regional;
        *self = Self { after_joiner: character == '\u{200d}', half_flag: regional && !continues };
        continues
    }
}

/// Loose accents, skin tones and invisible characters, which must not hide a word.
fn is_decoration(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{2060}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}'
        | '\u{20d0}'..='\u{20ff}' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0020}'..='\u{e007f}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    #[test]
    fn letters_are_those_of_the_standard_library() {
        assert!(('\0'..=char::MAX).all(|it| is_alphabetic(it) == it.is_alphabetic()));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn clusters_normalise_as_the_whole_does(
            given in "[ae\u{301}\u{323}\u{1100}\u{1161}\u{11a8}\u{212b}\u{958}é]{0,12}"
        ) {
            let text = Text::new(&given, 100);
            prop_assert_eq!(text.length, given.nfc().count());
            prop_assert_eq!(text.given, given.chars().count());
            let kept = given.nfc().filter(|&character| !is_decoration(character));
            prop_assert!(text.glyphs.iter().map(|glyph| glyph.raw).eq(kept));
        }
    }
}
