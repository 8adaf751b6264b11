//! `mope distill` of an online model.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use mope_lab::model::Loaded;
use mope_lab::online::distil::{Distillation, Teacher, distil};
use mope_nn::Device;

use super::Args;
use crate::input::name;

pub fn run(args: &Args, device: &'static dyn Device, teacher: Loaded) -> Result<ExitCode> {
    ensure!(
        !args.bare && args.training.preset.is_none(),
        "--bare and --preset are for an offline teacher; leave them out"
    );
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
