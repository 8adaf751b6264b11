//! Normalisation and character properties. They come from ICU4X, whose tables are less than half
//! the size of unicode-normalization's in a browser's download.

use icu_normalizer::properties::CanonicalCombiningClassMapBorrowed;
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::props::{EnumeratedProperty, GeneralCategory, GeneralCategoryGroup};

/// The text in Normalization Form C.
pub fn nfc(text: &str) -> impl Iterator<Item = char> {
    ComposingNormalizerBorrowed::new_nfc().normalize_iter(text.chars())
}

/// The text in Normalization Form D.
pub fn nfd(text: &str) -> impl Iterator<Item = char> {
    DecomposingNormalizerBorrowed::new_nfd().normalize_iter(text.chars())
}

/// Whether the character is a mark, such as an accent or a vowel sign.
pub fn is_combining_mark(character: char) -> bool {
    GeneralCategoryGroup::Mark.contains(GeneralCategory::for_char(character))
}

/// Whether a text can be cut before this character and its parts normalised apart. These are the
/// stable code points of UAX #15, section 9.1.
pub fn is_nfc_boundary(character: char) -> bool {
    CanonicalCombiningClassMapBorrowed::new().get_u8(character) == 0
        && !composes_backwards(character)
        && nfc(character.encode_utf8(&mut [0; 4])).eq([character])
}

/// The starters whose `NFC_Quick_Check` is `Maybe`: vowel signs, and Hangul's vowels and finals.
/// ICU4X does not give that property, so a test holds this list to unicode-normalization's.
fn composes_backwards(character: char) -> bool {
    matches!(u32::from(character),
        0x9be | 0x9d7 | 0xb3e | 0xb56 | 0xb57 | 0xbbe | 0xbd7 | 0xcc2 | 0xcd5 | 0xcd6 | 0xd3e | 0xd57
        | 0xdcf | 0xddf | 0x102e | 0x1161..=0x1175 | 0x11a8..=0x11c2 | 0x1b35 | 0x11127 | 0x1133e
        | 0x11357 | 0x113b8 | 0x113bb | 0x113c2 | 0x113c5 | 0x113c7..=0x113c9 | 0x114b0 | 0x114ba
        | 0x114bd | 0x115af | 0x11930 | 0x1611e..=0x16129 | 0x16d67 | 0x16d68)
}

#[cfg(test)]
mod tests {
    use unicode_normalization::{IsNormalized, UnicodeNormalization, char as oracle, is_nfc_quick};

    use super::*;

    #[test]
    fn every_character_agrees_with_another_library() {
        for character in char::MIN..=char::MAX {
            let text = String::from(character);
            assert!(nfd(&text).eq(text.nfd()), "{character:?}");
            assert!(nfc(&text).eq(text.nfc()), "{character:?}");
            let mark = oracle::is_combining_mark(character);
            assert_eq!(is_combining_mark(character), mark, "{character:?}");
            let stable = oracle::canonical_combining_class(character) == 0
                && is_nfc_quick(text.chars()) == IsNormalized::Yes;
            assert_eq!(is_nfc_boundary(character), stable, "{character:?}");
        }
    }
}
