//! The packs of English and of the other languages.

use mope_core::fold::plain;
use mope_core::pack::{
    Calibration, Contents, DictionaryBuilder, Language, Node, PhraseTable, Romanisation, Selection,
    WordModel,
};

use super::Sources;
use crate::error::FileError;

/// What stands for the start of a sentence in a file of n-grams.
const SENTENCE_START: &str = "<s>";

// These packs' calibration, fitted on the reference sets. Without it their many rare words would
// explain too much of passwords that are in fact strong.
const ENGLISH_WORD: f32 = 0.5;
const FOREIGN_WORD: f32 = 1.0;
const LANGUAGE: f32 = 1.0;

pub fn english(sources: Sources<'_>) -> Result<Contents, FileError> {
    let dictionary = sources.words("en/words.tsv")?.dictionary();
    let phrases = sources.rows::<u32>("en/phrases.tsv")?;
    let node = |word: &str| match word {
        SENTENCE_START => Some(Node::ROOT),
        _ => dictionary.find(word.chars().map(plain)).filter(|&node| dictionary.is_word(node)),
    };
    let ngram = |(bits, words): (f32, String)| {
        Some((words.split(' ').map(node).collect::<Option<Vec<_>>>()?, bits))
    };
    let ngrams: Vec<_> = sources.rows("en/ngrams.tsv")?.into_iter().filter_map(ngram).collect();
    Ok(Contents {
        phrases: Some(PhraseTable::new(phrases.iter().map(|(rank, phrase)| (&**phrase, *rank, 0)))),
        word_model: Some(WordModel::new(ngrams.iter().map(|(words, bits)| (&words[..], *bits)))),
        dictionary: Some(dictionary),
        calibration: Calibration { word: ENGLISH_WORD, ..Calibration::default() },
        ..Contents::new("en")
    })
}

pub fn others(sources: Sources<'_>) -> Result<Contents, FileError> {
    let name = "languages/languages.tsv";
    let language = |(code, rest): (String, String)| {
        Some(Language { code, bits: rest.split('\t').next()?.parse().ok()? })
    };
    let languages: Option<Vec<_>> = sources.rows(name)?.into_iter().map(language).collect();
    let languages = languages.filter(|all| all.len() <= Selection::LIMIT).ok_or_else(|| {
        FileError::new(
            &sources.0.join(name),
            "a price is malformed, or there are too many languages",
        )
    })?;

    let (mut dictionary, mut phrases) = (DictionaryBuilder::default(), Vec::new());
    for (number, Language { code, .. }) in (1..).zip(&languages) {
        sources.words(&format!("languages/{code}.words.tsv"))?.add_to(&mut dictionary, number);
        let rows = sources.rows::<u32>(&format!("languages/{code}.phrases.tsv"))?;
        phrases.extend(rows.into_iter().map(|(rank, phrase)| (phrase, rank, number)));
    }
    let spellings = sources.rows::<char>("languages/romanisation.tsv")?;
    Ok(Contents {
        dictionary: Some(dictionary.finish()),
        phrases: Some(PhraseTable::new(
            phrases.iter().map(|(phrase, rank, number)| (&**phrase, *rank, *number)),
        )),
        romanisation: Some(Romanisation::new(spellings.iter().map(|(from, to)| (*from, &**to)))),
        present: Selection::all(languages.len()),
        languages,
        calibration: Calibration {
            word: FOREIGN_WORD,
            language: LANGUAGE,
            ..Calibration::default()
        },
        ..Contents::new("languages")
    })
}
