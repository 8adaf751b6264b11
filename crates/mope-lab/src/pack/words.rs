//! The words that a meter's dictionary is chosen from.

use std::collections::BTreeMap;
use std::str::FromStr;

use mope::Meter;
use mope_core::pack::{Dictionary, Entry, WordKind, dictionary_form};
use rayon::prelude::*;

/// Words up to this rank are always kept, so that passphrases made of them are seen through.
const CORE_RANK: u32 = 8_192;

/// How many later words get in.
const LATER_WORDS: usize = 17_000;
/// An error of more powers of ten than this counts no more, or the longest words would always win.
const GRAVE_ERROR: f64 = 3.5;

/// Ranked words and ordered lists, read from lines of `KIND<TAB>RANK<TAB>WORD`, where the kind is
/// `word`, `name` or `password`, and of `list<TAB>WORD<TAB>WORD…`. A word that cannot be spelled
/// with `a` to `z` is left out.
pub struct Words {
    entries: BTreeMap<String, Entry>,
    ordered_lists: Vec<Vec<String>>,
}

/// A line of a word file that has neither form.
#[derive(Debug, thiserror::Error)]
#[error("line {0} is not KIND<TAB>RANK<TAB>WORD or list<TAB>WORD<TAB>WORD; see docs/model-card.md")]
pub struct MalformedLine(usize);

impl FromStr for Words {
    type Err = MalformedLine;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut words = Self { entries: BTreeMap::new(), ordered_lists: Vec::new() };
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
            words.add(line).ok_or(MalformedLine(number))?;
        }
        Ok(words)
    }
}

impl Words {
    fn add(&mut self, line: &str) -> Option<()> {
        let (kind, rest) = line.split_once('\t')?;
        let kind = match kind {
            "word" => WordKind::Word,
            "name" => WordKind::Name,
            "password" => WordKind::Password,
            "list" => {
                self.ordered_lists.push(rest.split('\t').filter_map(dictionary_form).collect());
                return Some(());
            }
            _ => return None,
        };
        let (rank, word) = rest.split_once('\t')?;
        let entry = Entry { rank: rank.parse().ok()?, kind };
        if let Some(word) = dictionary_form(word.trim()) {
            self.entries
                .entry(word)
                .and_modify(|known| *known = entry.min(*known))
                .or_insert(entry);
        }
        Some(())
    }

    /// The dictionary of the commonest words.
    pub(super) fn core(&self) -> Dictionary {
        self.dictionary(&[])
    }

    /// The core, and the other words that are commonest and that `meter` most overrates.
    pub(super) fn completed(&self, meter: &Meter) -> Dictionary {
        let mut later: Vec<_> =
            self.entries.iter().filter(|(_, entry)| entry.rank > CORE_RANK).collect();
        later.par_sort_by_cached_key(|(word, entry)| {
            let rank_log10 = f64::from(entry.rank).log10();
            let error = (meter.guesses_log10(word) - rank_log10).min(GRAVE_ERROR);
            (100.0 * (2.0 * rank_log10 - error)) as i32
        });
        self.dictionary(&later[..later.len().min(LATER_WORDS)])
    }

    fn dictionary(&self, later: &[(&String, &Entry)]) -> Dictionary {
        let core = self.entries.iter().filter(|(_, entry)| entry.rank <= CORE_RANK);
        let chosen = core.chain(later.iter().copied()).map(|(word, entry)| (word.clone(), *entry));
        Dictionary::new(&chosen.collect(), &self.ordered_lists)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_words_however_the_file_was_saved() {
        let clean = "word\t9\tStraße\nname\t3\tstrasse\nword\t5\t猫\nlist\tраз\tдва\n";
        for text in [clean.to_owned(), format!("\u{feff}{}\r\n", clean.replace('\n', "\r\n"))] {
            let words: Words = text.parse().unwrap();
            let entry = Entry { rank: 3, kind: WordKind::Name };
            assert_eq!(words.entries, BTreeMap::from([("strasse".to_owned(), entry)]));
            assert_eq!(words.ordered_lists, [["raz", "dva"]]);
        }
        let error = "word\t1\tcat\ndog\n".parse::<Words>().err().unwrap();
        assert!(error.to_string().starts_with("line 2 "));
    }
}
