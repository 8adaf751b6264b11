//! `mope distill` of an online model.

use std::process::ExitCode;

use anyhow::{Context, Result};
use mope_lab::model::Loaded;
use mope_lab::online::distil::{Distillation, Teacher, distil};
use mope_nn::Device;

use super::Args;
use crate::input::name;
use crate::training::refuse;

pub fn run(args: &Args, device: &'static dyn Device, teacher: Loaded) -> Result<ExitCode> {
    let offline_options = [
        ("--bare", args.bare),
        ("--preset", args.training.preset.is_some()),
        ("--words", args.words.is_some()),
        ("--draws", args.draws.is_some()),
    ];
    refuse("an online teacher", &offline_options)?;
    let (id, model) = (teacher.header.id.clone(), teacher.into_online()?);
    let teacher = Teacher::of(&model).with_context(|| {
        let remedy = "use `mope train online` without --kind or --preset";
        format!("{}: only the default online mixture can teach; {remedy}", name(&args.teacher))
    })?;
    let pairs = args.training.pairs(&args.list, &args.lists)?;
    let mut recipe = Distillation::small(pairs.total());
    recipe.schedule.epochs = args.training.epochs.unwrap_or(recipe.schedule.epochs);
    args.training
        .run(device, &recipe, (&pairs, id), |run| Ok(distil(run, &recipe, teacher, &pairs)?))?;
    Ok(ExitCode::SUCCESS)
}
