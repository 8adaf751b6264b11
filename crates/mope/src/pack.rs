//! A pack: one body of knowledge that a meter can draw on.

use std::fmt;
use std::sync::Arc;

use mope_core::file::ModelFile;
use mope_core::hash::PrefixHash;
use mope_core::pack::{Contents, DictionaryBuilder, Entry, Selection, WordKind};

use crate::{Error, ModelId};

/// What some attacker knows: common passwords, words, phrases, keyboards or a trained network.
/// Add one with [`Meter::with_pack`](crate::Meter::with_pack). It is cheap to clone.
///
/// ```
/// use mope::{Meter, Pack};
///
/// let klingon = Pack::from_words(["nuqneH", "Qapla", "ghojmoH", "tlhIngan"]);
/// let meter = Meter::builtin().with_pack(klingon);
/// assert!(meter.rate("ghojmohtlhingan").score < Meter::builtin().rate("ghojmohtlhingan").score);
/// ```
#[derive(Clone)]
pub struct Pack {
    pub(crate) contents: Arc<Contents>,
    /// The file's languages that are in use.
    pub(crate) selection: Selection,
}

impl Pack {
    /// Opens a pack's file, as `mope distill` or `mope packs` writes it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let packs = <[Self; 1]>::try_from(Self::all_in(bytes)?);
        packs.map(|[pack]| pack).map_err(|_| Error::SeveralPacks)
    }

    /// A dictionary in any script, likeliest word first. It only sets a price; for words that a
    /// policy should refuse, see [`Meter::with_words`](crate::Meter::with_words). A word of more
    /// than 64 code points is left out.
    pub fn from_words(words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let (mut dictionary, mut hash) = (DictionaryBuilder::default(), PrefixHash::EMPTY);
        for (rank, word) in (1..).zip(words) {
            dictionary.word(word.as_ref(), Entry::new(rank, WordKind::Word, 0));
            hash = word.as_ref().chars().fold(hash, PrefixHash::then).then('\n');
        }
        let (id, dictionary) = (Some(hash.finish()), Some(dictionary.finish()));
        Self::new(Contents { id, dictionary, ..Contents::new("words") })
    }

    pub(crate) fn new(contents: Contents) -> Self {
        Self { selection: contents.present, contents: Arc::new(contents) }
    }

    pub(crate) fn all_in(bytes: &[u8]) -> Result<Vec<Self>, Error> {
        Ok(Contents::read(&ModelFile::parse(bytes)?)?.into_iter().map(Self::new).collect())
    }

    /// Its name, such as `core`. That of a pack of languages is their codes, with commas between.
    pub fn name(&self) -> String {
        let languages = self.selection.iter().filter_map(|number| self.language(number));
        let codes: Vec<_> = languages.map(|language| &*language.code).collect();
        if codes.is_empty() { self.contents.name.clone() } else { codes.join(",") }
    }

    /// Its id.
    pub fn id(&self) -> ModelId {
        ModelId::of(self.components())
    }

    /// The pack's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.selected().to_bytes()
    }

    pub(crate) fn selected(&self) -> Contents {
        self.contents.select(self.selection)
    }

    /// An id for each of its languages, or else its file's. A language has the same one whether it
    /// is chosen from the built-in packs or loaded from a file of its own.
    pub(crate) fn components(&self) -> impl Iterator<Item = u64> {
        let id = self.contents.id.unwrap_or_default();
        self.selection.iter().map(move |language| match language {
            0 => id,
            _ => PrefixHash::of([(id >> 32) as u32, id as u32, language.into()]).finish(),
        })
    }

    fn language(&self, number: u8) -> Option<&mope_core::pack::Language> {
        self.contents.languages.get(usize::from(number).checked_sub(1)?)
    }

    /// The price of choosing an entry's language, unless that language is not in use.
    #[inline]
    pub(crate) fn language_bits(&self, number: u8) -> Option<f32> {
        let bits =
            || self.language(number).map_or(0.0, |it| it.bits + self.contents.calibration.language);
        self.selection.contains(number).then(bits)
    }
}

impl fmt::Debug for Pack {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Pack").field("name", &self.name()).field("id", &self.id()).finish()
    }
}
