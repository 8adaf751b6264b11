//! Spelling other alphabets in ASCII, so that one dictionary and one network serve them all.

use crate::text::{Glyph, MAX_LENGTH, Text};

/// From `а` to `я`, as people spell Russian in passwords.
const CYRILLIC: [&str; 32] = [
    "a", "b", "v", "g", "d", "e", "zh", "z", "i", "y", "k", "l", "m", "n", "o", "p", "r", "s", "t",
    "u", "f", "h", "c", "ch", "sh", "sch", "", "y", "", "e", "yu", "ya",
];
/// From `α` to `ω`.
const GREEK: [&str; 25] = [
    "a", "v", "g", "d", "e", "z", "i", "th", "i", "k", "l", "m", "n", "x", "o", "p", "r", "s", "s",
    "t", "y", "f", "h", "ps", "o",
];

fn spelling(glyph: Glyph) -> Option<&'static str> {
    Some(match glyph.plain {
        'и' if glyph.lower() == 'й' => "y",
        letter @ 'а'..='я' => CYRILLIC[letter as usize - 'а' as usize],
        letter @ 'α'..='ω' => GREEK[letter as usize - 'α' as usize],
        'і' => "i",
        'є' => "e",
        'ј' => "j",
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'þ' => "th",
        'ð' => "d",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        _ => return None,
    })
}

/// The text with Cyrillic, Greek and ligatures spelled in ASCII, if it has any.
pub fn respell(glyphs: &[Glyph]) -> Option<Vec<Glyph>> {
    respell_with(glyphs, |glyph| spelling(glyph).map(str::as_bytes))
}

/// The text with each character that has a spelling replaced by it, if any has.
pub(crate) fn respell_with<'a>(
    glyphs: &[Glyph],
    spelling: impl Fn(Glyph) -> Option<&'a [u8]>,
) -> Option<Vec<Glyph>> {
    glyphs.iter().find_map(|&glyph| spelling(glyph))?;
    let mut spelled = Vec::with_capacity(2 * glyphs.len());
    for (at, &glyph) in glyphs.iter().enumerate() {
        let Some(letters) = spelling(glyph) else {
            spelled.push(glyph);
            continue;
        };
        // `Ж` is `Zh` at the start of a name, and `ZH` among capitals.
        let all_capitals = glyphs.get(at + 1).or(glyphs.first()).is_some_and(|next| next.upper);
        for (index, &letter) in letters.iter().enumerate() {
            let upper = glyph.upper && (index == 0 || all_capitals);
            spelled.push(Glyph { upper, ..glyph.replaced(letter.into()) });
        }
    }
    Some(spelled)
}

/// The Latin letter that a Cyrillic or Greek one can pass for.
pub fn look_alike(letter: char) -> Option<char> {
    let place = "авекмнорстухіѕјαβεικνορτυχ".chars().position(|other| other == letter)?;
    Some(b"abekmhopctyxisjabeikvoptux"[place].into())
}

/// A word as [`respell`] reads it, which takes less room in a dictionary than its own script does.
pub fn respelled(word: &str) -> String {
    let glyphs = Text::new(word, MAX_LENGTH).glyphs;
    respell(&glyphs).unwrap_or(glyphs).iter().map(|glyph| glyph.plain).collect()
}

/// The text with `ä`, `ö` and `ü` written `ae`, `oe` and `ue`, if it has any.
pub fn without_umlauts(glyphs: &[Glyph]) -> Option<Vec<Glyph>> {
    let is_umlaut = |glyph: &Glyph| matches!(glyph.lower(), 'ä' | 'ö' | 'ü');
    let spell = |glyph: &Glyph| {
        [Some(*glyph), is_umlaut(glyph).then(|| Glyph { upper: false, ..glyph.replaced('e') })]
    };
    glyphs.iter().any(is_umlaut).then(|| glyphs.iter().flat_map(spell).flatten().collect())
}
