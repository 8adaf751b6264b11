//! Seeing through case, accents, full-width forms and leet.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// The character in lower case, without accents and in its ordinary width: `Ä` and `Ａ` give `a`.
#[inline]
pub fn plain(character: char) -> char {
    if character.is_ascii() { character.to_ascii_lowercase() } else { plain_unicode(character) }
}

fn plain_unicode(character: char) -> char {
    let (mut base, mut letters) = (character, 0);
    decompose_compatible(character, |part| {
        if !is_combining_mark(part) {
            (base, letters) = (part, letters + 1);
        }
    });
    // Ligatures and Hangul syllables fall into several letters, and stay whole.
    let base = if letters == 1 { base } else { character };
    match base.to_lowercase().next().unwrap_or(base) {
        // Unicode does not decompose a letter with a stroke.
        'ø' => 'o',
        'ł' => 'l',
        'đ' => 'd',
        'ı' => 'i',
        'ς' => 'σ',
        lower => lower,
    }
}

/// The letters that a digit or symbol can stand for, likeliest first.
#[inline]
pub fn leet_letters(character: char) -> &'static [u8] {
    match character {
        '4' | '@' => b"a",
        '8' => b"b",
        '(' | '<' | '{' | '[' | '¢' => b"c",
        '3' | '€' => b"e",
        '9' | '6' => b"g",
        '#' => b"h",
        '1' | '!' => b"il",
        '|' => b"li",
        '£' => b"le",
        '0' => b"o",
        '5' | '$' | '§' => b"s",
        '7' => b"tl",
        '+' => b"t",
        '%' => b"x",
        '2' => b"z",
        _ => b"",
    }
}

/// What is left of a text once case, accents, width and leet are folded away: `P@ssw0rd` and
/// `password` give the same. Since `1` stands for both, `l` becomes `i`.
pub fn skeleton(text: &str) -> impl Iterator<Item = char> + '_ {
    text.chars().filter(|&c| c.is_ascii() || !is_combining_mark(c)).map(plain).map(|c| {
        match leet_letters(c).first().map_or(c, |&letter| char::from(letter)) {
            'l' => 'i',
            letter => letter,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn disguises_share_a_skeleton() {
        for disguise in ["He11o", "HÉLLØ", "ｈｅｌｌｏ", "#3||0", "he\u{301}llo"] {
            assert!(skeleton(disguise).eq(skeleton("hello")), "{disguise}");
        }
        assert!(skeleton("hallo").ne(skeleton("hello")));
        assert!(skeleton("한").ne(skeleton("할")));
    }
}
