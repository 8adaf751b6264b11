//! `mope eval` on pairs: how soon each model reaches the new password, given the old.

use anyhow::{Result, ensure};
use mope_lab::evaluation::{Report, Scores};
use mope_lab::online::{DECADES, ranks, too_distant};
use mope_report::text::count;
use rustc_hash::FxHashSet;

use super::Args;
use crate::input::name;
use crate::online;

/// Whether the test file is to be read as pairs.
pub fn wanted(args: &Args) -> Result<bool> {
    let is_online = |path| crate::model::open(path, |file| Ok(online::is_online(file)));
    Ok(args.pairs || args.models.first().map_or(Ok(false), |path| is_online(path))?)
}

pub fn report(args: &Args) -> Result<Report> {
    ensure!(
        args.guesses.is_empty() && args.train_layout.is_none(),
        "--guesses and --train-layout are for lists of passwords, and not for pairs"
    );
    let mut models = Vec::new();
    for path in &args.models {
        models.push((args.label(path), online::open(Some(path))?));
    }
    if models.is_empty() {
        models.push(("built-in tweak model".into(), online::open(None)?));
    }

    let mut test = args.list.pairs(&args.test)?;
    let whole = test.len();
    for path in &args.exclude_train {
        let trained: FxHashSet<_> = args.list.pairs(path)?.into_iter().collect();
        test.retain(|pair| !trained.contains(pair));
    }
    ensure!(!test.is_empty(), "--exclude-train leaves no test pair; test on another file");
    let distant = test.iter().filter(|(old, new)| too_distant(old, new)).count() as u64;
    if distant > 0 {
        let (test, distant) = (name(&args.test), count(distant));
        eprintln!("mope: {test}: pairs more than four edits apart count as misses: {distant}");
    }

    let score = |(name, model): (String, Box<_>)| Scores { name, guesses: ranks(&*model, &test) };
    let scores: Vec<_> = models.into_iter().map(score).collect();
    let excluded = (!args.exclude_train.is_empty()).then_some((whole - test.len()) as u64);
    Ok(Report { excluded, ..Report::new(&scores, &vec![1; test.len()], DECADES) })
}
