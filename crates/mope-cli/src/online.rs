//! What the commands that work on password changes share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use mope_core::file::ModelFile;
use mope_core::tweak::TweakModel;
use mope_lab::online::{Kind, LeftOut, MAX_LENGTH, Model, Pairs, Tweaker};
use mope_report::text::count;

use crate::input::ListArgs;
use crate::training::TrainingArgs;

/// Whether a file holds a model of password changes.
pub fn is_online(file: &ModelFile) -> bool {
    Kind::of(file).is_some() || file.kind() == TweakModel::KIND
}

/// The online model or tweak model in a file, or else the built-in tweak model.
pub fn open(path: Option<&Path>) -> Result<Box<dyn Tweaker>> {
    let Some(path) = path else {
        let builtin = mope::tweak::TweakModel::builtin_file()
            .context("this build has no tweak model; give --model")?;
        return Ok(Box::new(TweakModel::from_bytes(builtin)?));
    };
    crate::model::open(path, |file| -> Result<Box<dyn Tweaker>, _> {
        Ok(match file.kind() {
            TweakModel::KIND => Box::new(TweakModel::read(file)?),
            _ => Box::new(Model::read(file, &mope_nn::Cpu)?),
        })
    })
}

/// The pairs of a file that a model can learn from, and the number of the others.
pub fn usable(pairs: &[(String, String)]) -> (Pairs, LeftOut) {
    Pairs::usable(pairs.iter().map(|(old, new)| (&**old, &**new)))
}

/// The pairs to train on, having told the user what was left out.
pub fn training_pairs(
    list: &ListArgs,
    paths: &[PathBuf],
    training: &TrainingArgs,
) -> Result<Pairs> {
    let all = paths.iter().map(|path| list.pairs(path)).collect::<Result<Vec<_>>>()?.concat();
    let (mut pairs, LeftOut { distant, identical, long, foreign }) = usable(&all);
    let [lines, left_out, distant, identical, long, foreign] =
        [all.len() as u64, all.len() as u64 - pairs.total(), distant, identical, long, foreign]
            .map(count);
    let left_out = format!(
        "left out {left_out} of {lines} pairs: {distant} more than four edits apart, {identical} \
         unchanged, {long} longer than {MAX_LENGTH} characters, {foreign} not in printable ASCII"
    );
    if let Some(total) = training.sample {
        pairs = pairs.sample(total, training.seed);
    }
    pairs.check().map_err(|error| anyhow!("{error} ({left_out})"))?;
    eprintln!("Training on {} pairs; {left_out}", count(pairs.total()));
    Ok(pairs)
}
