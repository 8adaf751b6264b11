//! Reading a text in ASCII letters, when it was typed in another script or drawn with symbols.

use mope_core::latin;
use mope_core::text::Glyph;

use super::{View, starts_with};
use crate::Pack;

/// The choice between a word's own script and Latin.
const TRANSLITERATION: f32 = 1.0;
/// Typing with the keyboard set to another layout.
const WRONG_LAYOUT: f32 = 3.0;
/// Swapping Latin letters for Cyrillic or Greek ones that look the same.
const LOOK_ALIKES: f32 = 6.0;
/// Using leet of several characters, and then each further letter that is drawn so.
const LONG_LEET: f32 = 4.0;
const MORE_LONG_LEET: f32 = 0.5;

/// Letters drawn with several characters. A longer drawing stands before any that it starts with.
#[rustfmt::skip]
const DRAWINGS: [(&str, char); 30] = [
    ("|\\/|", 'm'), ("/\\/\\", 'm'), ("\\/\\/", 'w'), ("|/\\|", 'w'), ("|-|", 'h'), ("]-[", 'h'),
    ("/-/", 'h'), ("|\\|", 'n'), ("/\\/", 'n'), ("|_|", 'u'), ("(_)", 'u'), ("/-\\", 'a'),
    ("/\\", 'a'), ("\\/", 'v'), ("|3", 'b'), ("|)", 'd'), ("|=", 'f'), ("}{", 'h'), ("_|", 'j'),
    ("|<", 'k'), ("|_", 'l'), ("()", 'o'), ("[]", 'o'), ("|>", 'p'), ("|*", 'p'), ("|2", 'r'),
    ("><", 'x'), ("`/", 'y'), ("ph", 'f'), ("vv", 'w'),
];

/// The text with Cyrillic, Greek and ligatures in Latin letters.
pub fn transliterated(glyphs: &[Glyph]) -> Option<View<'static>> {
    latin::respell(glyphs).map(|glyphs| View::priced(glyphs, TRANSLITERATION))
}

/// The text as if it had been typed on the wrong layout, and with look-alike letters replaced.
pub fn mistyped<'a>(glyphs: &'a [Glyph], packs: &'a [Pack]) -> impl Iterator<Item = View<'static>> {
    let foreign = glyphs.iter().any(|glyph| !glyph.plain.is_ascii());
    let keyboards =
        packs.iter().filter_map(move |pack| pack.contents.keyboards.as_ref().filter(|_| foreign));
    let retyped = keyboards
        .filter_map(|keyboards| Some(View::priced(keyboards.retyped(glyphs)?, WRONG_LAYOUT)));
    let twin = |&glyph: &Glyph| match glyph.plain {
        '\0'..='\x7f' => Some(glyph),
        letter => latin::look_alike(letter).map(|twin| glyph.replaced(twin)),
    };
    let look_alikes = foreign.then(|| glyphs.iter().map(twin).collect()).flatten();
    retyped.chain(look_alikes.map(|glyphs| View::priced(glyphs, LOOK_ALIKES)))
}

/// `|-|ello` and `passvvord`.
pub fn without_long_leet(glyphs: &[Glyph]) -> Option<View<'static>> {
    let drawing = |at: usize| {
        let [first, second] = glyphs[at..].first_chunk()?.map(|glyph| glyph.plain);
        let possible =
            !first.is_ascii_alphanumeric() || matches!([first, second], ['p', 'h'] | ['v', 'v']);
        possible
            .then(|| DRAWINGS.iter().find(|(drawing, _)| starts_with(&glyphs[at..], drawing)))?
    };
    (0..glyphs.len()).find_map(drawing)?;
    let (mut read, mut leet, mut at) = (Vec::with_capacity(glyphs.len()), Vec::new(), 0);
    while let Some(&glyph) = glyphs.get(at) {
        let Some(&(drawing, letter)) = drawing(at) else {
            read.push(glyph);
            at += 1;
            continue;
        };
        at += drawing.len();
        leet.push(read.len());
        read.push(Glyph { end: glyphs[at - 1].end, ..glyph.replaced(letter) });
    }
    let bits = LONG_LEET + MORE_LONG_LEET * (leet.len() - 1) as f32;
    Some(View { leet, ..View::priced(read, bits) })
}
