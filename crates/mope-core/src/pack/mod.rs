//! What a pack holds, and its file. A meter file is one pack, or a saved list of them.

mod calibration;
mod common;
mod dictionary;
mod dictionary_builder;
mod fingerprints;
mod format_1;
mod groups;
pub mod keyboards;
mod languages;
mod network;
mod phrases;
mod romanisation;
mod word_model;

use std::borrow::Cow;

pub use self::calibration::Calibration;
pub use self::common::CommonTable;
pub use self::dictionary::{Dictionary, Entry, Node, WordKind};
pub use self::dictionary_builder::{DictionaryBuilder, LONGEST_WORD};
use self::fingerprints::Fingerprints;
pub use self::fingerprints::Width;
pub use self::keyboards::{Family, Keyboards, Layout};
pub use self::languages::{Language, Selection};
pub use self::network::{Cursor, Network, Surprise};
pub use self::phrases::PhraseTable;
pub use self::romanisation::Romanisation;
pub use self::word_model::WordModel;
use crate::file::{Error, ModelFile, Writer};

/// The kind of model file that holds packs.
pub const KIND: &str = "meter";
/// The format in which packs first were.
const FORMAT: u32 = 2;

/// A tensor's bytes: borrowed in a built-in pack, so that opening it copies almost nothing.
type Stored = Cow<'static, [u8]>;

/// A file that is being read, and whether its large tensors are borrowed or copied.
struct Source<'f, 'a> {
    file: &'f ModelFile<'a>,
    keep: fn(&'a [u8]) -> Stored,
}

impl Source<'_, '_> {
    fn bytes(&self, name: &str) -> Result<Stored, Error> {
        self.file.raw::<u8>(name).map(self.keep)
    }

    /// Reads a part, unless the file lacks its first tensor.
    fn optional<T>(
        &self,
        name: &str,
        first: &str,
        get: fn(&Self, &str) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.file.has(&format!("{name}.{first}")).then(|| get(self, name)).transpose()
    }

    fn common_tables(&self) -> Result<Vec<CommonTable>, Error> {
        let table = |index| self.optional(&format!("common.{index}"), "costs", Fingerprints::get);
        (0..u8::MAX)
            .map_while(|index| table(index).transpose())
            .map(|it| it.map(CommonTable))
            .collect()
    }
}

/// A pack. Every part is optional.
#[derive(Clone)]
pub struct Contents {
    /// What it is called in lists of packs.
    pub name: String,
    /// The id of the file that it came from, which it keeps when it is saved again.
    pub id: Option<u64>,
    /// Whether it is a whole meter, and not an addition to the built-in packs.
    pub standalone: bool,
    /// Its prices.
    pub calibration: Calibration,
    /// Common passwords. A user's meter of format 1 has two tables.
    pub common: Vec<CommonTable>,
    /// The student network, which those tables were pruned against.
    pub network: Option<Network>,
    /// Words and names.
    pub dictionary: Option<Dictionary>,
    /// Known phrases.
    pub phrases: Option<PhraseTable>,
    /// Which of the dictionary's words follow which.
    pub word_model: Option<WordModel>,
    /// Keyboard layouts.
    pub keyboards: Option<Keyboards>,
    /// The names of the months.
    pub months: Option<Dictionary>,
    /// Latin spellings of other scripts.
    pub romanisation: Option<Romanisation>,
    /// The languages that its words and phrases are numbered by, from 1.
    pub languages: Vec<Language>,
    /// Those of them that it has words of.
    pub present: Selection,
}

impl Contents {
    /// An empty pack.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            id: None,
            standalone: false,
            calibration: Calibration::default(),
            common: Vec::new(),
            network: None,
            dictionary: None,
            phrases: None,
            word_model: None,
            keyboards: None,
            months: None,
            romanisation: None,
            languages: Vec::new(),
            present: Selection::all(0),
        }
    }

    /// The pack with only some of its languages.
    #[must_use]
    pub fn select(&self, present: Selection) -> Self {
        if present == self.present {
            return self.clone();
        }
        let keep = |language| present.contains(language);
        Self {
            dictionary: self.dictionary.as_ref().map(|dictionary| dictionary.select(keep)),
            phrases: self.phrases.as_ref().map(|table| PhraseTable(table.0.select(keep))),
            word_model: None,
            present,
            ..self.clone()
        }
    }

    /// The pack's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::in_format(FORMAT, KIND, &());
        let out = &mut writer;
        out.put_list("name", self.name.as_bytes());
        out.put_list("id", self.id.as_slice());
        out.put_list("standalone", &[u8::from(self.standalone)]);
        self.calibration.put(out);
        languages::put(out, &self.languages, self.present);
        for (index, table) in self.common.iter().enumerate() {
            table.0.put(out, &format!("common.{index}"));
        }
        self.network.iter().for_each(|network| network.put(out));
        self.dictionary.iter().for_each(|dictionary| dictionary.put(out, "words"));
        self.phrases.iter().for_each(|table| table.0.put(out, "phrases"));
        self.word_model.iter().for_each(|model| model.0.put(out, "ngrams"));
        self.keyboards.iter().for_each(|keyboards| keyboards.put(out, "keyboards"));
        self.months.iter().for_each(|months| months.put(out, "months"));
        self.romanisation.iter().for_each(|table| table.put(out, "romanisation"));
        writer.finish()
    }

    /// The file of a saved meter: these packs, which together stand alone.
    pub fn list_to_bytes(packs: impl Iterator<Item = Self>) -> Vec<u8> {
        let mut writer = Writer::in_format(FORMAT, KIND, &());
        for (index, pack) in packs.enumerate() {
            writer
                .put_list(&format!("packs.{index}"), &Self { standalone: true, ..pack }.to_bytes());
        }
        writer.finish()
    }

    /// The packs of a meter file of any format.
    pub fn read(file: &ModelFile<'_>) -> Result<Vec<Self>, Error> {
        let copied = |file| Self::get(&Source { file, keep: |bytes| Cow::Owned(bytes.to_vec()) });
        if !file.has("packs.0") {
            return Ok(vec![copied(file)?]);
        }
        let files = (0..).map_while(|index: u32| file.raw::<u8>(&format!("packs.{index}")).ok());
        let files = files.map(ModelFile::parse).collect::<Result<Vec<_>, _>>()?;
        files.iter().map(copied).collect()
    }

    /// Opens a pack that is part of the program, in place.
    pub fn embedded(bytes: &'static [u8]) -> Result<Self, Error> {
        Self::get(&Source { file: &ModelFile::parse_embedded(bytes)?, keep: Cow::Borrowed })
    }

    fn get(source: &Source<'_, '_>) -> Result<Self, Error> {
        let file = source.file;
        if file.kind() != KIND {
            return Err(file.wrong_kind("a meter; make one with mope distill"));
        }
        if file.format() < FORMAT {
            return format_1::migrate(source);
        }
        let (languages, present) = languages::get(file)?;
        Ok(Self {
            name: String::from_utf8_lossy(file.raw::<u8>("name")?).into_owned(),
            id: file.list("id")?.first().copied().or(Some(file.id_number())),
            standalone: file.raw::<u8>("standalone")? == [1],
            calibration: Calibration::get(file)?,
            common: source.common_tables()?,
            network: source.optional("network", "curve", |source, _| Network::get(source.file))?,
            dictionary: source.optional("words", "tags", Dictionary::get)?,
            phrases: source.optional("phrases", "costs", Fingerprints::get)?.map(PhraseTable),
            word_model: source.optional("ngrams", "costs", Fingerprints::get)?.map(WordModel),
            keyboards: source.optional("keyboards", "keys", Keyboards::get)?,
            months: source.optional("months", "tags", Dictionary::get)?,
            romanisation: source.optional("romanisation", "letters", Romanisation::get)?,
            languages,
            present,
        })
    }
}
