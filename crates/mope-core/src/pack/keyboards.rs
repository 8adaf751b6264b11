//! Keyboard layouts: which key types each character on each of them.

use super::{Source, Stored};
use crate::file::{Error, Writer};
use crate::text::Glyph;

/// The most layouts in a pack.
pub const LAYOUTS: usize = 32;
/// A key is this times its row, plus its column.
pub const ROW: u8 = 16;
/// This bit of a key is set if the character takes shift.
pub const SHIFT: u8 = 0x80;
/// The key of a character that a layout lacks.
pub const ABSENT: u8 = 0x7f;
const ASCII: usize = 128;

/// The kind of a layout, which is all that a result says of it.
#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "they are the layouts' own names")]
pub enum Family {
    Qwerty,
    Qwertz,
    Azerty,
    Dvorak,
    Colemak,
    Russian,
    Keypad,
    Other,
}

/// A layout as it is drawn.
pub struct Layout<'a> {
    /// Its kind.
    pub family: Family,
    /// Its rows without shift and with it, a line each. A space is no key, and capitals are left out.
    pub levels: [&'a str; 2],
}

/// Layouts, most used first. The first is the one that people mean to type on.
#[derive(Clone)]
pub struct Keyboards {
    families: Stored,
    /// The characters outside ASCII, sorted.
    characters: Vec<u32>,
    /// A character's key on each layout: for all of ASCII, then for `characters`.
    keys: Stored,
}

impl Keyboards {
    /// Indexes up to [`LAYOUTS`] layouts.
    pub fn new(layouts: &[Layout<'_>]) -> Self {
        let layouts = &layouts[..layouts.len().min(LAYOUTS)];
        let (mut characters, mut keys) = (Vec::new(), vec![[ABSENT; LAYOUTS]; ASCII]);
        for (index, layout) in layouts.iter().enumerate() {
            // A character that stands on both levels is typed without shift, so that level is last.
            for (level, shift) in [(layout.levels[1], SHIFT), (layout.levels[0], 0)] {
                for (row, line) in (0..ABSENT / ROW).zip(level.split('\n')) {
                    for (column, character) in (0..ROW).zip(line.chars()).filter(|key| key.1 != ' ')
                    {
                        let at = place(&characters, character).unwrap_or_else(|at| {
                            characters.insert(at - ASCII, character.into());
                            keys.insert(at, [ABSENT; LAYOUTS]);
                            at
                        });
                        keys[at][index] = (ROW * row + column) | shift;
                    }
                }
            }
        }
        let families = layouts.iter().map(|layout| layout.family as u8).collect();
        Self { families, characters, keys: keys.into_flattened().into() }
    }

    /// Each layout's kind.
    pub fn families(&self) -> impl ExactSizeIterator<Item = Family> {
        use Family::*;
        let all = [Qwerty, Qwertz, Azerty, Dvorak, Colemak, Russian, Keypad];
        self.families
            .iter()
            .map(move |&family| all.get(usize::from(family)).copied().unwrap_or(Other))
    }

    /// A character's key on each layout, whatever its case.
    #[inline]
    pub fn keys(&self, glyph: Glyph) -> &[u8; LAYOUTS] {
        let at = place(&self.characters, glyph.lower())
            .or_else(|_| place(&self.characters, glyph.plain));
        at.ok().and_then(|at| self.keys.as_chunks().0.get(at)).unwrap_or(&[ABSENT; LAYOUTS])
    }

    /// The text that the same keys give on the first layout, if its letters are outside Latin and
    /// one layout has them all: `зфыыцщкв` is `password`, typed with the keyboard set to Russian.
    pub fn retyped(&self, glyphs: &[Glyph]) -> Option<Vec<Glyph>> {
        const GREEK: char = '\u{370}';
        let foreign = || glyphs.iter().filter(|glyph| !glyph.plain.is_ascii());
        foreign().next().filter(|glyph| glyph.alphabetic && glyph.plain >= GREEK)?;
        let layout =
            (1..LAYOUTS).find(|&at| foreign().all(|&glyph| self.keys(glyph)[at] != ABSENT))?;
        let mut twins = [0; 256];
        for (byte, keys) in (0..ASCII as u8).zip(self.keys.as_chunks::<LAYOUTS>().0) {
            twins[usize::from(keys[0])] = byte;
        }
        let retype = |&glyph: &Glyph| {
            if glyph.plain.is_ascii() {
                return Some(glyph);
            }
            let key = self.keys(glyph)[layout];
            let twin = [key, key & !SHIFT]
                .map(|key| twins[usize::from(key)])
                .into_iter()
                .find(|&twin| twin != 0);
            Some(glyph.replaced(twin?.into()))
        };
        glyphs.iter().map(retype).collect()
    }

    pub(super) fn put(&self, writer: &mut Writer, name: &str) {
        writer.put_list(&format!("{name}.families"), &self.families);
        writer.put_list(&format!("{name}.characters"), &self.characters);
        writer.put_list(&format!("{name}.keys"), &self.keys);
    }

    pub(super) fn get(source: &Source<'_, '_>, name: &str) -> Result<Self, Error> {
        let families = source.bytes(&format!("{name}.families"))?;
        if families.len() > LAYOUTS {
            return Err(Error::malformed(name));
        }
        let characters = source.file.list(&format!("{name}.characters"))?;
        Ok(Self { families, characters, keys: source.bytes(&format!("{name}.keys"))? })
    }
}

/// A character's row in the keys, or where it would go.
#[inline]
fn place(characters: &[u32], character: char) -> Result<usize, usize> {
    if character.is_ascii() {
        return Ok(character as usize);
    }
    characters.binary_search(&character.into()).map(|at| ASCII + at).map_err(|at| ASCII + at)
}
