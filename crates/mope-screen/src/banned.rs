//! Words that a password may not contain.

use mope_core::fold::{leet_letters, skeleton_letter};
use mope_core::latin::look_alike;
use mope_core::text::Text;

use crate::blocklist::{foldings, spellings};

/// One bit of the search's state stands for each letter of a word.
const MAX_LETTERS: usize = u64::BITS as usize;

/// A banned word that cannot be searched for, by its place in the list, from 1.
#[derive(Debug, thiserror::Error)]
#[error(
    "word {0} of banned_words needs from 3 to {MAX_LETTERS} letters or digits; put a shorter or \
     longer one on the blocklist"
)]
pub struct UnusableWord(usize);

/// Words to find anywhere in a password, through case, accents, leet and punctuation.
#[derive(Default)]
pub struct BannedWords {
    folded: Vec<Vec<char>>,
}

impl BannedWords {
    pub fn new(words: &[String]) -> Result<Self, UnusableWord> {
        // Two letters occur in too many good passwords, but two Chinese characters are a name.
        let usable =
            |word: &String| word.len() > 2 && (2..=MAX_LETTERS).contains(&word.chars().count());
        let mut folded = Vec::new();
        for (word, place) in words.iter().zip(1..) {
            let before = folded.len();
            folded.extend(foldings(word).filter(usable).map(|form| form.chars().collect()));
            if folded.len() == before {
                return Err(UnusableWord(place));
            }
        }
        folded.sort_unstable();
        folded.dedup();
        Ok(Self { folded })
    }

    /// Whether any word is in the password. All of it is read, however long, so that padding
    /// cannot hide one.
    pub fn occur_in(&self, password: &str) -> bool {
        if self.folded.is_empty() {
            return false;
        }
        let mut readings = spellings(password, usize::MAX);
        if password.is_ascii() {
            readings[0].make_ascii_lowercase();
        } else {
            let glyphs = Text::new(password, usize::MAX).glyphs;
            let by_shape = glyphs.iter().map(|it| look_alike(it.plain).unwrap_or(it.plain));
            readings.push(by_shape.collect());
        }
        readings.iter().any(|text| self.folded.iter().any(|word| occurs(word, text)))
    }
}

/// The shift-and search (bitap): bit `n` says that the word's first `n + 1` letters end here. A
/// plain substring search would not do, since `7` may be `t` or `l`, and `!` a letter or nothing.
fn occurs(word: &[char], text: &str) -> bool {
    let mut ends = 0_u64;
    text.chars().any(|character| {
        let skipped = if character.is_alphanumeric() { 0 } else { ends };
        let mut next = ends << 1 | 1;
        ends = skipped;
        while next != 0 {
            let at = next.trailing_zeros();
            next &= next - 1;
            ends |= u64::from(stands_for(character, word[at as usize])) << at;
        }
        ends >> (word.len() - 1) != 0
    })
}

fn stands_for(character: char, folded: char) -> bool {
    character == folded
        || skeleton_letter(character) == folded
        || leet_letters(character).iter().any(|&letter| skeleton_letter(letter.into()) == folded)
}
