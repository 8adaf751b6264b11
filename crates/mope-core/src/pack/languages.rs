//! The languages of a pack file. They share its automaton and its phrase table, so that a meter
//! with all of them searches once, and each can still be chosen or saved alone.

use crate::file::{Error, ModelFile, Writer};

/// A language that an attacker may choose.
#[derive(Clone, Debug, PartialEq)]
pub struct Language {
    /// Its ISO 639-1 code, which is its pack's name.
    pub code: String,
    /// The price of choosing it.
    pub bits: f32,
}

/// A set of a file's languages, which are numbered from 1. Entries with no language have 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection(pub u64);

impl Selection {
    /// The most languages in a file.
    pub const LIMIT: usize = 63;

    /// Every language of a file that has this many.
    pub fn all(languages: usize) -> Self {
        Self(if languages == 0 { 1 } else { (u64::MAX >> (Self::LIMIT - languages)) - 1 })
    }

    /// Whether it has a language.
    #[inline]
    pub fn contains(self, language: u8) -> bool {
        self.0.checked_shr(language.into()).is_some_and(|bits| bits & 1 == 1)
    }

    /// Its languages' numbers.
    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..=Self::LIMIT as u8).filter(move |&language| self.contains(language))
    }
}

pub(super) fn put(writer: &mut Writer, languages: &[Language], present: Selection) {
    let codes: Vec<_> = languages.iter().map(|language| &*language.code).collect();
    writer.put_list("languages.codes", codes.join(" ").as_bytes());
    writer.put_list("languages.bits", &Vec::from_iter(languages.iter().map(|it| it.bits)));
    writer.put_list("languages.present", &[present.0]);
}

pub(super) fn get(file: &ModelFile<'_>) -> Result<(Vec<Language>, Selection), Error> {
    let bits = file.list::<f32>("languages.bits")?;
    let codes = str::from_utf8(file.raw::<u8>("languages.codes")?).unwrap_or_default();
    let language = |(code, bits): (&str, f32)| Language { code: code.to_owned(), bits };
    let languages: Vec<_> = codes.split(' ').zip(bits).map(language).collect();
    let priced = |language: &Language| (0.0..64.0).contains(&language.bits);
    if languages.len() > Selection::LIMIT || !languages.iter().all(priced) {
        return Err(Error::malformed("languages"));
    }
    let present =
        file.get::<u64>("languages.present", &[1])?[0] & Selection::all(languages.len()).0;
    if present == 0 {
        return Err(Error::malformed("languages.present"));
    }
    Ok((languages, Selection(present)))
}
