//! A file of ranked words, from which a pack's dictionary is built.

use std::str::FromStr;

use mope_core::pack::{Dictionary, DictionaryBuilder, Entry, WordKind};

/// Ranked words and ordered lists, read from lines of `KIND<TAB>RANK<TAB>WORD`, where the kind is
/// `word`, `name`, `password` or `suffix`, and of `list<TAB>WORD<TAB>WORD…`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Words {
    pub(super) ranked: Vec<Word>,
    pub(super) ordered_lists: Vec<Vec<String>>,
}

/// Words sort by their text, and then with the commonest reading first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Word {
    pub text: String,
    pub rank: u32,
    pub kind: WordKind,
}

/// What is wrong with a word file.
#[derive(Debug, thiserror::Error)]
pub enum WordsError {
    /// This line has neither form.
    #[error("line {0} is not KIND<TAB>RANK<TAB>WORD or list<TAB>WORD<TAB>WORD; see docs/packs.md")]
    Malformed(usize),
    /// There is no line.
    #[error("the file has no words")]
    Empty,
}

impl FromStr for Words {
    type Err = WordsError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut words = Self::default();
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        for (number, line) in (1..).zip(lines).filter(|(_, line)| !line.trim().is_empty()) {
            words.add(line.trim()).ok_or(WordsError::Malformed(number))?;
        }
        Some(words).filter(|words| *words != Self::default()).ok_or(WordsError::Empty)
    }
}

impl Words {
    fn add(&mut self, line: &str) -> Option<()> {
        let (kind, rest) = line.split_once('\t')?;
        let kind = match kind.trim() {
            "word" => WordKind::Word,
            "name" => WordKind::Name,
            "password" => WordKind::Password,
            "suffix" => WordKind::Suffix,
            "list" => {
                self.ordered_lists
                    .push(rest.split('\t').map(|word| word.trim().to_owned()).collect());
                return Some(());
            }
            _ => return None,
        };
        let (rank, text) = rest.split_once('\t').filter(|(_, text)| !text.contains('\t'))?;
        self.ranked.push(Word {
            text: text.trim().to_owned(),
            rank: rank.trim().parse().ok()?,
            kind,
        });
        Some(())
    }

    /// Adds the words to a dictionary, as those of one language.
    pub(super) fn add_to(&self, dictionary: &mut DictionaryBuilder, language: u8) {
        for Word { text, rank, kind } in &self.ranked {
            dictionary.word(text, Entry::new(*rank, *kind, language));
        }
        self.ordered_lists.iter().for_each(|list| dictionary.ordered_list(list, language));
    }

    pub(super) fn dictionary(&self) -> Dictionary {
        let mut dictionary = DictionaryBuilder::default();
        self.add_to(&mut dictionary, 0);
        dictionary.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_words_however_the_file_was_saved() {
        let clean = "word\t9\tStraße\nname\t3\t猫\nlist\tраз\tдва\n";
        for ending in ["\n", "\r\n", "\r", " \n\n"] {
            let words: Words = format!("\u{feff}{}", clean.replace('\n', ending)).parse().unwrap();
            let ranked: Vec<_> =
                words.ranked.iter().map(|it| (&*it.text, it.rank, it.kind)).collect();
            assert_eq!(ranked, [("Straße", 9, WordKind::Word), ("猫", 3, WordKind::Name)]);
            assert_eq!(words.ordered_lists, [["раз", "два"]]);
        }
        assert!(matches!("word\t1\tcat\rdog\r".parse::<Words>(), Err(WordsError::Malformed(2))));
        assert!(matches!("\n".parse::<Words>(), Err(WordsError::Empty)));
    }
}
