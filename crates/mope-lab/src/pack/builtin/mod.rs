//! The built-in packs, from the source files that `scripts/packs` writes. `docs/packs.md` gives
//! their formats.

mod core;
mod languages;

use std::path::Path;

use mope::Meter;
use mope_core::pack::{CommonTable, Contents, Width};
use rayon::prelude::*;

use super::{Words, table};
use crate::error::{FileError, InFile};
use crate::offline::{Corpus, Model};

/// The lowest score at which a password passes.
const PASSING: u8 = 3;
/// A variant of a common password, such as its lower case, is tried this many times later.
const VARIANT_DELAY: u32 = 2;

/// Builds `core`, `passwords`, `en` and `languages`. `student` is from `mope distill --bare`.
pub fn build(sources: &Path, student: &Model) -> Result<[Contents; 4], FileError> {
    let sources = Sources(sources);
    let core = core::build(sources, student)?;
    let passwords = passwords(sources, &super::meter(&core))?;
    Ok([core, passwords, languages::english(sources)?, languages::others(sources)?])
}

/// Every common password, with the variants of them that `core` would pass.
fn passwords(sources: Sources<'_>, core: &Meter) -> Result<Contents, FileError> {
    let corpus = sources.corpus("passwords/passwords.tsv")?;
    let ranked = table::ranked(&corpus);
    let lower =
        ranked.iter().map(|&(password, rank)| (password.to_lowercase(), VARIANT_DELAY * rank));
    let variants: Vec<_> =
        lower.chain(cut_short(&ranked).map(|(start, rank)| (start.to_owned(), rank))).collect();
    let known: rustc_hash::FxHashSet<_> = ranked.iter().map(|&(password, _)| password).collect();
    let needed = |(variant, _): &&(String, u32)| {
        !known.contains(&**variant) && core.rate(variant).score >= PASSING
    };
    let variants: Vec<_> =
        variants.par_iter().filter(needed).map(|(variant, rank)| (&**variant, *rank)).collect();
    let table = CommonTable::new(ranked.iter().copied().chain(variants), Width::ThreeBytes);
    Ok(Contents { common: vec![table], ..Contents::new("passwords") })
}

/// Each password without its last character, so that deleting that gains nothing.
fn cut_short<'a>(ranked: &[(&'a str, u32)]) -> impl Iterator<Item = (&'a str, u32)> {
    let start = |password: &'a str| Some(&password[..password.char_indices().last()?.0]);
    ranked
        .iter()
        .filter_map(move |&(password, rank)| Some((start(password)?, VARIANT_DELAY * rank)))
}

/// The folder of source files.
#[derive(Clone, Copy)]
struct Sources<'a>(&'a Path);

impl Sources<'_> {
    fn text(self, name: &str) -> Result<String, FileError> {
        let path = self.0.join(name);
        std::fs::read_to_string(&path).in_file(&path)
    }

    fn words(self, name: &str) -> Result<Words, FileError> {
        self.text(name)?.parse::<Words>().in_file(&self.0.join(name))
    }

    /// Each line's first field, parsed, and the rest of it.
    fn rows<T: std::str::FromStr>(self, name: &str) -> Result<Vec<(T, String)>, FileError> {
        let row = |(number, line): (usize, &str)| {
            let row = line
                .split_once('\t')
                .and_then(|(first, rest)| Some((first.parse().ok()?, rest.to_owned())));
            row.ok_or_else(|| {
                FileError::new(&self.0.join(name), format!("line {number} is malformed"))
            })
        };
        (1..).zip(self.text(name)?.lines()).map(row).collect()
    }

    fn corpus(self, name: &str) -> Result<Corpus, FileError> {
        Ok(self.rows::<u64>(name)?.into_iter().map(|(count, password)| (password, count)).collect())
    }
}
