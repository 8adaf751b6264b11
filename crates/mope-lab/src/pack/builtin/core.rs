//! `core`, which every browser downloads. Room is short, so past the commonest of each, a word or
//! a password gets in only if the meter would rate it too highly without.

use std::ops::RangeInclusive;

use mope_core::latin;
use mope_core::pack::{
    Contents, Dictionary, DictionaryBuilder, Entry, Family, Keyboards, Layout, WordKind,
};
use rayon::prelude::*;
use serde::Deserialize;

use super::{PASSING, Sources, cut_short};
use crate::error::{FileError, InFile};
use crate::offline::Model;
use crate::pack::words::{Word, Words};
use crate::pack::{meter, quantise, table};

// These share out what a browser may download. They were chosen on the reference sets.
/// How many later words get in, and in how many rounds.
const LATER_WORDS: usize = 42_000;
const ROUNDS: usize = 3;
/// In powers of ten: a word with a smaller error is not needed, and a greater error counts no more,
/// or the longest words would always win.
const ERRORS: RangeInclusive<f64> = 0.3..=3.5;
/// How much a word's rank and its size count against its error, all as logarithms.
const RANK_WEIGHT: f64 = 3.5;
const SIZE_WEIGHT: f64 = 2.0;
/// A word shorter than this saves no room, since most of it is another word's prefix.
const LEAST_BYTES: usize = 8;
/// Up to this rank a password is listed unless it is rated weak. A later one only if it would pass.
const STRICT_RANK: u32 = 110_000;
/// This many of the commonest passwords are also listed cut short, if that would pass.
const CUT_SHORT: usize = 20_000;

pub fn build(sources: Sources<'_>, student: &Model) -> Result<Contents, FileError> {
    let corpus = sources.corpus("core/passwords.tsv")?;
    let network =
        student.network().ok_or_else(|| FileError::new(sources.0, "the student has no network"))?;
    let common = in_latin(sources.words("core/words.tsv")?);
    let later = in_latin(sources.words("core/later-words.tsv")?).ranked;
    let mut pack = Contents {
        standalone: true,
        network: Some(quantise::quantise(network, &student.curve, &corpus)),
        dictionary: Some(common.dictionary()),
        keyboards: Some(keyboards(sources)?),
        months: Some(months(&sources.text("core/months.txt")?)),
        ..Contents::new("core")
    };

    let mut ranked = table::ranked(&corpus);
    table::add_pruned(&mut pack, ranked.clone(), |_, _| false);
    add_overrated(&mut pack, common, later);

    // They go last in the ranking, so that they are listed only if they would pass.
    let starts: Vec<_> = cut_short(&ranked[..ranked.len().min(CUT_SHORT)]).collect();
    ranked.extend(starts.into_iter().map(|(start, rank)| (start, rank.max(STRICT_RANK + 1))));
    table::add_pruned(&mut pack, ranked, |rank, rating| {
        rating.score >= if rank <= STRICT_RANK { 2 } else { PASSING }
    });
    Ok(pack)
}

/// Spells each word once, in Latin letters if it can be.
fn in_latin(mut words: Words) -> Words {
    let texts = words.ranked.iter_mut().map(|word| &mut word.text);
    texts
        .chain(words.ordered_lists.iter_mut().flatten())
        .for_each(|text| *text = latin::respelled(text));
    let is_suffix = |word: &Word| word.kind == WordKind::Suffix;
    words.ranked.sort_by(|a, b| (is_suffix(a), a).cmp(&(is_suffix(b), b)));
    words
        .ranked
        .dedup_by(|later, kept| later.text == kept.text && is_suffix(later) == is_suffix(kept));
    words
}

/// Adds the later words that are commonest, shortest and most overrated by the pack so far. That
/// goes in rounds, so that a word is left out if an earlier one and an ending explain it.
fn add_overrated(pack: &mut Contents, mut words: Words, mut later: Vec<Word>) {
    for _ in 0..ROUNDS {
        let meter = meter(pack);
        later.par_sort_by_cached_key(|word| {
            let rank_log10 = f64::from(word.rank).log10();
            let size_log10 = (word.text.len().max(LEAST_BYTES) as f64).log10();
            let error = (meter.guesses_log10(&word.text) - rank_log10).min(*ERRORS.end());
            let cost = RANK_WEIGHT * rank_log10 + SIZE_WEIGHT * size_log10 - error;
            (error < *ERRORS.start(), (100.0 * cost) as i32)
        });
        words.ranked.extend(later.drain(..later.len().min(LATER_WORDS / ROUNDS)));
        // The rest stand no chance, and rating them again would take most of the time.
        later.truncate(ROUNDS * LATER_WORDS);
        pack.dictionary = Some(words.dictionary());
    }
}

fn months(names: &str) -> Dictionary {
    let mut months = DictionaryBuilder::default();
    names.lines().for_each(|name| months.word(name, Entry::new(1, WordKind::Word, 0)));
    months.finish()
}

fn keyboards(sources: Sources<'_>) -> Result<Keyboards, FileError> {
    #[derive(Deserialize)]
    struct Drawn {
        family: Family,
        plain: Vec<String>,
        shifted: Vec<String>,
    }
    let name = "core/keyboards.json";
    let drawn: Vec<Drawn> =
        serde_json::from_str(&sources.text(name)?).in_file(&sources.0.join(name))?;
    let levels: Vec<_> =
        drawn.iter().map(|it| [it.plain.join("\n"), it.shifted.join("\n")]).collect();
    let layouts = drawn
        .iter()
        .zip(&levels)
        .map(|(it, [plain, shifted])| Layout { family: it.family, levels: [plain, shifted] });
    Ok(Keyboards::new(&layouts.collect::<Vec<_>>()))
}
