//! `mope distill`.

mod tweak_model;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use mope_lab::model;
use mope_lab::offline::DEFAULT_DRAWS;
use mope_lab::offline::distil::{Distillation, distil};
use mope_lab::pack::{self, Words};

use crate::input::{ListArgs, name};
use crate::output;
use crate::training::{Preset, TrainingArgs, describe, draws, read_lists, refuse};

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
    /// Ranked words to add to the meter, in the format that docs/packs.md gives
    #[arg(long, value_name = "FILE", conflicts_with_all = ["bare", "preset"])]
    words: Option<PathBuf>,
    /// Monte Carlo samples for the guess numbers [default: 100000]
    #[arg(long, value_name = "N", value_parser = draws())]
    draws: Option<u32>,
    #[command(flatten)]
    list: ListArgs,
}

impl Args {
    fn refuse_training_options(&self) -> Result<()> {
        let with = "a student, which is packed without more training";
        self.training.refuse_network_options(with)?;
        let options = [
            ("--sample", self.training.sample.is_some()),
            ("--seed", self.training.seed.is_some()),
            ("--draws", self.draws.is_some()),
        ];
        refuse(with, &options)
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let paper = args.training.preset == Some(Preset::Paper);
    let bare = args.bare || paper;
    let kind = if bare { output::Kind::OfflineModel } else { output::Kind::Distilled };
    let device =
        args.training.start(kind, args.lists.iter().chain([&args.teacher]).chain(&args.words))?;
    let teacher = model::open(&args.teacher, device)?;
    if teacher.is_online() {
        return tweak_model::run(&args, device, teacher);
    }
    let (id, teacher) = (teacher.header.id.clone(), *teacher.into_offline()?);
    if !bare && pack::is_student(&teacher) {
        args.refuse_training_options()?;
    }
    let words =
        args.words.as_ref().map(|path| read_words(path).with_context(|| name(path))).transpose()?;
    let max_length = teacher.guesser().max_length();
    let (everything, left_out) = read_lists(&args.list, &args.lists, max_length)?;

    let sample = args.training.sample.or(paper.then_some(Distillation::PAPER_SAMPLE));
    let (corpus, _) = args.training.draw(&everything, &left_out, sample, max_length)?;
    eprintln!("The network learns from {}; {left_out}", describe(&corpus));
    let recipe = if paper { Distillation::paper() } else { pack::student_recipe(corpus.len()) };
    let recipe = Distillation {
        draws: args.draws.unwrap_or(DEFAULT_DRAWS),
        ..args.training.epochs.map_or(recipe, |n| recipe.with_epochs(n))
    };

    args.training.run(device, &recipe, (&corpus, id), |run| {
        if bare {
            return Ok(distil(run, &recipe, &teacher, &corpus)?.to_bytes());
        }
        let student = pack::student(run, &recipe, teacher, &corpus)?;
        let network = student.network().expect("a student is a network");
        Ok(pack::build(network, &student.curve, &everything, words.as_ref()))
    })?;
    Ok(ExitCode::SUCCESS)
}

fn read_words(path: &Path) -> Result<Words> {
    Ok(std::fs::read_to_string(path)?.parse()?)
}
