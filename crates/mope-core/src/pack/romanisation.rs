//! How the characters of other scripts are spelled in Latin letters.

use super::groups::Groups;
use super::{Source, Stored};
use crate::file::{Error, Writer};
use crate::text::Glyph;

/// The most letters in a character's spelling.
const LONGEST: usize = 8;

/// A spelling for each character, for transliterating account details.
#[derive(Clone)]
pub struct Romanisation {
    /// Sorted, in two bytes each with the high one first.
    characters: Stored,
    spellings: Groups,
    letters: Stored,
}

impl Romanisation {
    /// Builds a table from characters of Unicode's basic plane and their spellings in `a` to `z`.
    pub fn new<'a>(spellings: impl Iterator<Item = (char, &'a str)>) -> Self {
        let row = |(character, spelling): (char, &'a str)| {
            Some((u16::try_from(character).ok()?, spelling)).filter(|_| spelling.len() <= LONGEST)
        };
        let mut rows: Vec<_> = spellings.filter_map(row).collect();
        rows.sort_unstable();
        Self {
            characters: rows.iter().flat_map(|row| row.0.to_be_bytes()).collect(),
            spellings: Groups::new(rows.iter().map(|row| row.1.len() as u8).collect()),
            letters: rows.iter().flat_map(|row| row.1.bytes()).collect(),
        }
    }

    fn spelling(&self, character: char) -> Option<&[u8]> {
        let wanted = u16::try_from(character).ok().filter(|_| !character.is_ascii())?.to_be_bytes();
        let at = self.characters.as_chunks().0.binary_search(&wanted).ok()?;
        self.letters.get(self.spellings.range(at)).filter(|letters| letters.len() <= LONGEST)
    }

    /// The text in Latin letters, if the table has any of its characters.
    pub fn respell(&self, glyphs: &[Glyph]) -> Option<Vec<Glyph>> {
        crate::latin::respell_with(glyphs, |glyph| self.spelling(glyph.lower()))
    }

    pub(super) fn put(&self, writer: &mut Writer, name: &str) {
        writer.put_list(&format!("{name}.characters"), &self.characters);
        self.spellings.put(writer, &format!("{name}.spellings"));
        writer.put_list(&format!("{name}.letters"), &self.letters);
    }

    pub(super) fn get(source: &Source<'_, '_>, name: &str) -> Result<Self, Error> {
        Ok(Self {
            characters: source.bytes(&format!("{name}.characters"))?,
            spellings: Groups::get(source, &format!("{name}.spellings"))?,
            letters: source.bytes(&format!("{name}.letters"))?,
        })
    }
}
