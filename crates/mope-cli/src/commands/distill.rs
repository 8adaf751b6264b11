//! `mope distill`.

mod tweak_model;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use mope_lab::curve::DEFAULT_DRAWS;
use mope_lab::distil::{Distillation, distil};
use mope_lab::meter::{self, Words};
use mope_lab::model::{Kind, Model};
use mope_lab::network::Sizes;
use mope_lab::offline;

use crate::input::{ListArgs, name};
use crate::training::{Preset, TrainingArgs, describe, draws, read_lists};

/// The meter's network.
const STUDENT: Sizes = Sizes { embedding: 64, lstm: 96, dense: 64 };

/// Distil an offline model into a small strength meter, or an online one into a tweak model
#[derive(clap::Args)]
pub struct Args {
    /// The teacher, from `mope train`; or a student from --bare, to be packed as it is
    #[arg(value_name = "MODEL")]
    teacher: PathBuf,
    /// Lists of passwords, plain or with counts; or pair files, for an online teacher
    #[arg(required = true, value_name = "LIST")]
    lists: Vec<PathBuf>,
    #[command(flatten)]
    training: TrainingArgs,
    /// Write the student as a guesser like any other, and not as a meter, as --preset paper does
    #[arg(long)]
    bare: bool,
    /// Ranked words for a meter that stands alone [default: the built-in meter's words and common
    /// passwords]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["bare", "preset"])]
    words: Option<PathBuf>,
    /// Monte Carlo samples for the guess numbers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_DRAWS, value_parser = draws())]
    draws: u32,
    #[command(flatten)]
    list: ListArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let device =
        args.training.start(args.lists.iter().chain([&args.teacher]).chain(&args.words))?;
    let offline_teacher = crate::model::open(&args.teacher, |file| {
        if crate::online::is_online(file) {
            return Ok(None);
        }
        Ok(Some((Model::read(file, device)?, file.id())))
    })?;
    let Some((teacher, id)) = offline_teacher else { return tweak_model::run(&args, device) };
    let words =
        args.words.as_ref().map(|path| read_words(path).with_context(|| name(path))).transpose()?;
    let max_length = teacher.guesser().max_length();
    let (everything, left_out) = read_lists(&args.list, &args.lists, max_length)?;
    let usable = offline::usable(&everything, max_length)
        .map_err(|error| anyhow!("{error} ({left_out})"))?;

    let paper = args.training.preset == Some(Preset::Paper);
    let sample = args.training.sample.or(paper.then_some(Distillation::PAPER_SAMPLE));
    let (corpus, _) = args.training.draw(usable.into_owned(), sample, max_length)?;
    eprintln!("The network learns from {}; {left_out}", describe(&corpus));
    let recipe =
        if paper { Distillation::paper() } else { Distillation::small(STUDENT, corpus.len()) };
    let recipe = Distillation {
        draws: args.draws,
        ..args.training.epochs.map_or(recipe, |n| recipe.with_epochs(n))
    };

    let bare = args.bare || paper;
    args.training.run(device, &recipe, (&corpus, id), |run| {
        let ready = teacher.kind == Kind::Student
            && !bare
            && teacher.network().is_some_and(|it| it.sizes() == STUDENT);
        let student = if ready { teacher } else { distil(run, &recipe, &teacher, &corpus)? };
        let Some(network) = student.network().filter(|_| !bare) else {
            return Ok(student.to_bytes());
        };
        Ok(meter::build(network, &student.curve, &everything, words.as_ref()))
    })?;
    Ok(ExitCode::SUCCESS)
}

fn read_words(path: &Path) -> Result<Words> {
    Ok(std::fs::read_to_string(path)?.parse()?)
}
