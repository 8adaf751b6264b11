//! mope's built-in packs of common passwords and of English. The crate `mope` reads them, and its model card
//! credits their sources.

#![no_std]

/// Every common password of the public lists.
pub static PASSWORDS: &[u8] = include_bytes!("../packs/passwords.mope");

/// English words, phrases and a word model.
pub static ENGLISH: &[u8] = include_bytes!("../packs/en.mope");
