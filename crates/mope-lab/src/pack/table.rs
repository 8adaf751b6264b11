//! Choosing the passwords for a pack's table.

use std::cmp::Reverse;

use mope::Rating;
use mope_core::pack::{CommonTable, Contents, Width};
use rayon::prelude::*;

use crate::offline::Corpus;

/// A password that fewer accounts have stays out of the table, since it points to its owner.
pub const MIN_COUNT: u64 = 3;
/// This many of the commonest passwords always get their own rank.
const ALWAYS_LISTED: usize = 8_000;
/// Later passwords are not considered: their rank would no longer make them weak.
const MAX_PASSWORDS: usize = 700_000;

/// The passwords that may enter a table, commonest first. Equal counts share their middle rank.
pub fn ranked(corpus: &Corpus) -> Vec<(&str, u32)> {
    let mut counted: Vec<_> = corpus.iter().filter(|&(_, count)| count >= MIN_COUNT).collect();
    counted.sort_by_key(|&(_, count)| Reverse(count));
    counted.truncate(MAX_PASSWORDS);
    let mut ranked = Vec::with_capacity(counted.len());
    for tied in counted.chunk_by(|a, b| a.1 == b.1) {
        let rank = (ranked.len() + tied.len().div_ceil(2)) as u32;
        ranked.extend(tied.iter().map(|&(password, _)| (password, rank)));
    }
    ranked
}

/// Gives a pack a table of the commonest passwords, and of each later one that is `overrated`, by
/// its rank and by the rating that it gets without.
pub fn add_pruned(
    pack: &mut Contents,
    mut listed: Vec<(&str, u32)>,
    overrated: impl Fn(u32, Rating) -> bool + Sync,
) {
    let mut rest = listed.split_off(listed.len().min(ALWAYS_LISTED));
    // A false match in one table can hide a password that the next table no longer matches.
    loop {
        pack.common = vec![CommonTable::new(listed.iter().copied(), Width::TwoBytes)];
        let meter = super::meter(pack);
        let missed: Vec<_>;
        (missed, rest) = rest
            .into_par_iter()
            .partition(|&(password, rank)| overrated(rank, meter.rate(password)));
        if missed.is_empty() {
            return;
        }
        listed.extend(missed);
    }
}
