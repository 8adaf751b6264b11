//! mope's built-in packs of languages other than English. The crate `mope` reads them, and its model card
//! credits their sources.

#![no_std]

/// The words and phrases of each language.
pub static LANGUAGES: &[u8] = include_bytes!("../packs/languages.mope");
