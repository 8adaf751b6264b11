//! The packs that ship with this release. Each is opened in place when it is first needed.

use std::sync::OnceLock;

use mope_core::pack::{Contents, Selection};

use crate::{Error, Pack};

const CORE: &[u8] = include_bytes!("../model/builtin.mope");
#[cfg(not(feature = "all-packs"))]
static FILES: [&[u8]; 1] = [CORE];
#[cfg(feature = "all-packs")]
static FILES: [&[u8]; 4] = [
    CORE,
    mope_pack_english::PASSWORDS,
    mope_pack_english::ENGLISH,
    mope_pack_languages::LANGUAGES,
];

/// Every built-in pack, `core` first.
pub fn packs() -> impl Iterator<Item = &'static Pack> {
    static OPENED: [OnceLock<Pack>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
    let open = |file| Pack::new(Contents::embedded(file).expect("a built-in pack is whole"));
    OPENED.iter().zip(FILES).map(move |(pack, file)| pack.get_or_init(|| open(file)))
}

/// The packs that a name stands for.
pub fn named(name: &str) -> Result<Vec<Pack>, Error> {
    // Without the feature, `all` would quietly be laxer than it is everywhere else.
    if name == "all" && cfg!(feature = "all-packs") {
        return Ok(packs().cloned().collect());
    }
    if name == "core" {
        return Ok(packs().take(1).cloned().collect());
    }
    let part = |pack: &Pack| {
        let mut languages = pack.contents.languages.iter();
        match languages.position(|language| language.code == name) {
            Some(index) => Some(Pack { selection: Selection(2 << index), ..pack.clone() }),
            None => (pack.contents.name == name).then(|| pack.clone()),
        }
    };
    let known = || Vec::from_iter(packs().map(Pack::name)).join(",").replace(',', ", ");
    packs().find_map(part).map(|pack| vec![pack]).ok_or_else(|| Error::UnknownPack(known()))
}
