//! The options and the steps that every command which trains shares.

use std::hash::Hash;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use mope_lab::model::Header;
use mope_lab::offline::{Corpus, LeftOut};
use mope_lab::online::Pairs;
use mope_lab::store;
use mope_lab::train::{Checkpoint, Opened, Run, fingerprint};
use mope_nn::Device;
use mope_report::text::count;

use crate::compute::ComputeArgs;
use crate::input::{ListArgs, name};
use crate::output::{self, OutputArgs};
use crate::progress::Bar;

const DEFAULT_SEED: u64 = 1;
const CHECKPOINT_SECONDS: u64 = 30;

/// A named recipe.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    /// The paper's sizes, epochs, gate and rates
    Paper,
}

/// How to train. Flatten it into a command's arguments.
#[derive(clap::Args)]
pub struct TrainingArgs {
    /// The model file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    replace: OutputArgs,
    /// Use this recipe, and not the best that we have measured
    #[arg(long, value_enum)]
    pub preset: Option<Preset>,
    /// Train on this many accounts or pairs, drawn at random
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub sample: Option<u64>,
    /// Passes over the data [default: the recipe's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub epochs: Option<u32>,
    /// The same seed and number of threads give the same file [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How often to save FILE.checkpoint, from which the same command resumes [default: 30]
    #[arg(long, value_name = "SECONDS")]
    checkpoint_every: Option<u64>,
    #[command(flatten)]
    compute: ComputeArgs,
}

/// Fails on the first option that was given, since it would be ignored. `with` says when, and why.
pub fn refuse(with: &str, options: &[(&str, bool)]) -> Result<()> {
    match options.iter().find(|(_, given)| *given) {
        Some((option, _)) => bail!("{option} has no effect with {with}; leave it out"),
        None => Ok(()),
    }
}

impl TrainingArgs {
    /// [Refuses](refuse) the options that only matter when a network is trained.
    pub fn refuse_network_options(&self, with: &str) -> Result<()> {
        let options = [
            ("--preset", self.preset.is_some()),
            ("--epochs", self.epochs.is_some()),
            ("--checkpoint-every", self.checkpoint_every.is_some()),
            ("--device cuda", self.compute.demands_gpu()),
        ];
        refuse(with, &options)
    }

    fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    /// Opens the device, having checked that the output can be written and destroys nothing.
    pub fn start<'a>(
        &self,
        kind: output::Kind,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<&'static dyn Device> {
        self.replace.check(&self.output, &[kind], inputs)?;
        self.compute.start()
    }

    /// As [`start`](Self::start), for a model that has no network.
    pub fn start_on_cpu(
        &self,
        kind: output::Kind,
        inputs: &[PathBuf],
    ) -> Result<&'static dyn Device> {
        self.replace.check(&self.output, &[kind], inputs)?;
        self.compute.start_on_cpu()
    }

    /// Runs `train` with progress and a checkpoint, and writes the file that it returns. `job` is
    /// the data and whatever else decides the result besides the recipe and these options.
    pub fn run(
        &self,
        device: &'static dyn Device,
        recipe: &impl serde::Serialize,
        job: impl Hash,
        train: impl FnOnce(&Run) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let everything = (
            job,
            serde_json::to_string(recipe)?,
            self.seed(),
            device.name(),
            env!("CARGO_PKG_VERSION"),
        );
        let path = self.output.with_added_extension("checkpoint");
        let interval = Duration::from_secs(self.checkpoint_every.unwrap_or(CHECKPOINT_SECONDS));
        let (checkpoint, opened) =
            Checkpoint::open(path.clone(), fingerprint(everything), interval);
        eprintln!("Device: {}", device.name());
        match opened {
            Opened::Fresh => {}
            Opened::Resumed => eprintln!("Resuming from {}", name(&path)),
            Opened::Unusable => eprintln!(
                "Starting afresh: {} is damaged, or from other data or options",
                name(&path)
            ),
        }
        let progress = Bar::default();
        let bytes = train(&Run {
            device,
            seed: self.seed(),
            progress: &progress,
            // A device has no folder to keep one in.
            checkpoint: store::destination(&self.output)?.map(|_| &checkpoint),
        })?;
        progress.finish();
        output::write(&self.output, &bytes)?;
        checkpoint.remove().with_context(|| name(&path))?;
        let Header { kind, id, .. } = Header::parse(&bytes)?;
        eprintln!(
            "Wrote {}: {kind}, {} bytes, id {id}",
            name(&self.output),
            count(bytes.len() as u64)
        );
        Ok(())
    }

    /// The usable passwords of a corpus, or a `sample` of them, and the accounts that are left over.
    pub fn draw(
        &self,
        corpus: &Corpus,
        left_out: &LeftOut,
        sample: Option<u64>,
        max_length: usize,
    ) -> Result<(Corpus, Corpus)> {
        let usable = corpus.usable(max_length).map_err(|error| anyhow!("{error} ({left_out})"))?;
        let (drawn, rest) = match sample {
            Some(accounts) => usable.sample(accounts, self.seed()),
            None => (usable.into_owned(), Corpus::default()),
        };
        drawn.usable(max_length)?;
        Ok((drawn, rest))
    }

    /// The pairs to train on, having told the user what was left out.
    pub fn pairs(&self, list: &ListArgs, paths: &[PathBuf]) -> Result<Pairs> {
        let files = paths.iter().map(|path| list.input().pairs(path));
        let (mut pairs, left_out) = Pairs::usable(&files.collect::<Result<Vec<_>, _>>()?.concat());
        if let Some(total) = self.sample {
            pairs = pairs.sample(total, self.seed());
        }
        pairs.check().map_err(|error| anyhow!("{error} ({left_out})"))?;
        eprintln!("Training on {} pairs; {left_out}", count(pairs.total()));
        Ok(pairs)
    }
}

/// The passwords of some lists, and the number of lines that a model cannot learn from.
pub fn read_lists(
    list: &ListArgs,
    paths: &[PathBuf],
    max_length: usize,
) -> Result<(Corpus, LeftOut)> {
    let entries = list.input().entries(paths)?;
    let left_out = LeftOut::count(entries.iter().map(|(password, _)| &**password), max_length);
    Ok((entries.into_iter().collect(), left_out))
}

/// A corpus's size, in words.
pub fn describe(corpus: &Corpus) -> String {
    format!(
        "{} accounts with {} distinct passwords",
        count(corpus.accounts()),
        count(corpus.len() as u64)
    )
}

/// The parser of `--draws`.
pub fn draws() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(100..=100_000_000)
}
