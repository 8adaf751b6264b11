//! `mope experiments`: reruns the paper's experiments on a data folder.
//!
//! A part is a function from the [`Study`] to a [`WriteUp`]. The study trains, scores and measures
//! only what its folder lacks.

mod ablation;
mod clusters;
mod contender;
mod curves;
mod data;
mod folder;
mod headline;
mod online;
mod ranks;
mod speed;
mod student;
mod study;
mod write_up;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;

use self::study::{Scale, Study};
use self::write_up::WriteUp;

/// Rerun the paper's experiments, and compare its recipe with ours
///
/// Each part writes its tables to FOLDER/PART.md and its figures beside them. Models and scores
/// stay in FOLDER and are reused, so a stopped run goes on where it was.
#[derive(clap::Args)]
pub struct Args {
    /// The folder of lists, laid out as docs/experiments.md says
    data: PathBuf,
    /// Where the models, scores, tables and figures go
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The parts to run [default: all]
    #[arg(long, value_delimiter = ',', value_name = "PARTS")]
    only: Vec<Part>,
    /// The headline comparison uses seeds 1 to N; every other part uses seed 1
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=100))]
    seeds: u64,
    /// Leave out the default recipe
    #[arg(long)]
    paper_only: bool,
    /// Use tiny models and samples, to try the command in seconds; the results mean nothing
    #[arg(long)]
    tiny: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Median guess numbers of the default, the paper's mixture and single LSTMs
    Headline,
    /// Cross-site and cross-language guessing curves (Figure 3)
    Curves,
    /// The mixture against its base model and each expert alone (Figure 4)
    Ablation,
    /// Silhouettes of structural and LSTM-state clusters (Tables V and VIII)
    Clusters,
    /// The bare student's unsafe errors against FLA's (Table VII)
    Student,
    /// The gate against an LSTM gate (Table VI), and the student's latency
    Speed,
    /// Monte Carlo guess numbers against true positions
    Ranks,
    /// The online mixture against Pass2path, PassBERT and TarGuess-II (Table IV)
    Online,
    /// Silhouettes of old passwords, and edit kinds by cluster (Table VIII and Figure 5)
    OnlineClusters,
    /// The online mixture against its base model and each expert alone (Figure 6)
    OnlineAblation,
}

impl Part {
    fn run(self, study: &Study) -> Result<WriteUp> {
        match self {
            Self::Headline => headline::run(study),
            Self::Curves => curves::run(study),
            Self::Ablation => ablation::run(study),
            Self::Clusters => clusters::run(study),
            Self::Student => student::run(study),
            Self::Speed => speed::run(study),
            Self::Ranks => ranks::run(study),
            Self::Online => online::table::run(study),
            Self::OnlineClusters => online::clusters::run(study),
            Self::OnlineAblation => online::ablation::run(study),
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0).into()).build_global()?;
    let progress = crate::progress::Bar::default();
    let study = Study {
        data: data::Data::open(&args.data)?,
        folder: folder::Folder::open(&args.output)?,
        scale: if args.tiny { Scale::TINY } else { Scale::FULL },
        seeds: args.seeds,
        paper_only: args.paper_only,
        progress: &progress,
    };
    for part in if args.only.is_empty() { Part::value_variants() } else { &args.only } {
        let write_up = part.run(&study)?;
        progress.finish();
        let name = part.to_possible_value().expect("no part is hidden");
        study.folder.write(&format!("{}.md", name.get_name()), write_up.text.as_bytes())?;
        for (name, figure) in &write_up.figures {
            study.folder.write(name, figure.file().as_bytes())?;
        }
        writeln!(std::io::stdout(), "{}", write_up.text)?;
    }
    Ok(ExitCode::SUCCESS)
}
