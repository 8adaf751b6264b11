//! `mope distill` of an online model.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use mope_lab::online::Model;
use mope_lab::online::distil::{Distillation, Teacher, distil};
use mope_nn::Device;

use super::Args;
use crate::input::name;
use crate::online::training_pairs;

pub fn run(args: &Args, device: &'static dyn Device) -> Result<ExitCode> {
    ensure!(
        !args.bare && args.training.preset.is_none(),
        "--bare and --preset are for an offline teacher; leave them out"
    );
    let (model, id) =
        crate::model::open(&args.teacher, |file| Ok((Model::read(file, device)?, file.id())))?;
    let teacher = Teacher::of(&model).with_context(|| {
        let remedy = "use `mope train online` without --kind or --preset";
        format!("{}: only the default online mixture can teach; {remedy}", name(&args.teacher))
    })?;
    let pairs = training_pairs(&args.list, &args.lists, &args.training)?;
    let mut recipe = Distillation::small(pairs.total());
    recipe.schedule.epochs = args.training.epochs.unwrap_or(recipe.schedule.epochs);
    args.training
        .run(device, &recipe, (&pairs, id), |run| Ok(distil(run, &recipe, teacher, &pairs)?))?;
    Ok(ExitCode::SUCCESS)
}
