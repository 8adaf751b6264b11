//! Seeing through case, accents, full-width forms and leet.

use crate::unicode::{is_combining_mark, nfd};

/// The character in lower case, without accents and in its ordinary width: `Ä` and `Ａ` give `a`.
#[inline]
pub fn plain(character: char) -> char {
    match character {
        '\0'..='\x7f' => character.to_ascii_lowercase(),
        // Normalising is slow, and these common letters have nothing to lose.
        'а'..='и' | 'к'..='я' | '一'..='鿿' | '가'..='힣' => character,
        _ => plain_unicode(character),
    }
}

/// The ASCII character that a full-width, circled or mathematical one stands for. Unicode's table of
/// compatibility forms knows more, but would add a tenth to a browser's download.
fn unstyled(character: char) -> Option<char> {
    let code = u32::from(character);
    char::from_u32(match code {
        0xff01..=0xff5e => code - 0xfee0,
        0xa0 | 0x2000..=0x200a | 0x202f | 0x3000 => ' '.into(),
        0x2018 | 0x2019 => '\''.into(),
        0x2460..=0x2468 => u32::from('1') + code - 0x2460,
        0x24b6..=0x24e9 => u32::from('a') + (code - 0x24b6) % 26,
        0x1d400..=0x1d6a3 => u32::from('a') + (code - 0x1d400) % 26,
        0x1d7ce..=0x1d7ff => u32::from('0') + (code - 0x1d7ce) % 10,
        // Arabic, Persian, Devanagari, Bengali and Thai digits.
        0x660..=0x669 | 0x6f0..=0x6f9 | 0xe50..=0xe59 => u32::from('0') + code % 16,
        0x966..=0x96f | 0x9e6..=0x9ef => u32::from('0') + code % 16 - 6,
        _ => return None,
    })
}

fn plain_unicode(character: char) -> char {
    let character = unstyled(character).unwrap_or(character);
    let (mut base, mut letters) = (character, 0);
    for part in nfd(character.encode_utf8(&mut [0; 4])) {
        if !is_combining_mark(part) {
            (base, letters) = (part, letters + 1);
        }
    }
    // A Hangul syllable falls into several letters, and stays whole.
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
    text.chars().filter(|&c| c.is_ascii() || !is_combining_mark(c)).map(plain).map(skeleton_letter)
}

/// The [`skeleton`] of one [`plain`] character.
#[inline]
pub fn skeleton_letter(character: char) -> char {
    match leet_letters(character).first().map_or(character, |&letter| letter.into()) {
        'l' => 'i',
        letter => letter,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcuts_fold_as_the_general_rule_does() {
        assert!(('\0'..='\u{ffff}').all(|it| plain(it) == plain_unicode(it)));
    }

    #[test]
    fn disguises_share_a_skeleton() {
        for disguise in ["He11o", "HÉLLØ", "ｈｅｌｌｏ", "𝐇𝐞𝐥𝐥𝐨", "ⓗⓔⓛⓛⓞ", "#3||0", "he\u{301}llo"]
        {
            assert!(skeleton(disguise).eq(skeleton("hello")), "{disguise}");
        }
        assert!(skeleton("hallo").ne(skeleton("hello")));
        assert!(skeleton("한").ne(skeleton("할")));
    }
}
