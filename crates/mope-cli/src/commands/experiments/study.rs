//! The samples, models and scores that the parts share.

use std::path::PathBuf;

use anyhow::{Context, Result};
use mope_core::file::ModelFile;
use mope_lab::corpus::Corpus;
use mope_lab::distil::{Distillation, distil};
use mope_lab::evaluation::{OFFLINE_DECADES, Scores, Summary};
use mope_lab::model::{Body, Model};
use mope_lab::offline::{self, Recipe};
use mope_lab::training::{Progress, Run, rng};

use super::contender::Contender;
use super::data::{Data, List};
use super::folder::{Folder, read_kept};

/// The seed of every part but the headline comparison.
pub const SEED: u64 = 1;

/// How large the samples are.
pub struct Scale {
    pub training_accounts: u64,
    pub test_accounts: u64,
    /// Monte Carlo draws for the paper's mixture, which runs some fifty LSTMs on every prefix.
    pub slow_draws: u32,
    /// Monte Carlo draws for each expert alone.
    pub expert_draws: u32,
    /// Ranks are checked up to ten to this power.
    pub rank_decades: u32,
    pub tiny_models: bool,
}

impl Scale {
    pub const FULL: Self = Self {
        training_accounts: 100_000,
        test_accounts: 5_000,
        slow_draws: 30_000,
        expert_draws: 5_000,
        rank_decades: 6,
        tiny_models: false,
    };
    pub const TINY: Self = Self {
        training_accounts: 1_000,
        test_accounts: 100,
        slow_draws: 1_000,
        expert_draws: 200,
        rank_decades: 4,
        tiny_models: true,
    };
}

pub struct Study<'a> {
    pub data: Data,
    pub folder: Folder,
    pub scale: Scale,
    pub seeds: u64,
    pub paper_only: bool,
    pub progress: &'a dyn Progress,
}

/// A model in the folder. It is loaded only when something has to be measured.
pub struct Trained {
    pub contender: Contender,
    /// Its name within file names.
    pub label: String,
    /// The id of its contents, which anything made from it is kept under.
    pub id: String,
    path: PathBuf,
}

impl Trained {
    pub fn load(&self) -> Result<Model> {
        read_kept(&self.path, |bytes| Ok(Model::from_bytes(bytes)?))
    }
}

/// The accounts that models are tested on.
pub struct Test {
    pub list: List,
    pub sample: Corpus,
}

impl Test {
    pub fn passwords(&self) -> Vec<&str> {
        self.sample.iter().map(|(password, _)| password).collect()
    }

    pub fn counts(&self) -> Vec<u64> {
        self.sample.iter().map(|(_, count)| count).collect()
    }

    pub fn summary(&self, scores: &Scores) -> Summary {
        Summary::new(scores, &self.counts(), OFFLINE_DECADES)
    }
}

impl Study<'_> {
    pub fn run(&self, seed: u64) -> Run<'_> {
        Run { progress: self.progress, ..Run::quiet(seed) }
    }

    /// The accounts that every contender learns from: those of `train offline --sample`.
    pub fn training(&self, list: List, seed: u64) -> Result<Corpus> {
        let usable = offline::usable(self.data.corpus(list), Recipe::paper().max_length);
        Ok(offline::sample(&*usable.context(list.title)?, self.scale.training_accounts, seed).0)
    }

    /// A sample of a list, with the passwords that no model can guess left in.
    pub fn test(&self, list: List, seed: u64) -> Test {
        let whole = self.data.corpus(list);
        Test { list, sample: whole.split(self.scale.test_accounts, &mut rng(seed, "test", 0)).0 }
    }

    /// A contender trained on a list, now or earlier.
    pub fn trained(&self, contender: Contender, list: List, seed: u64) -> Result<Trained> {
        let corpus = self.training(list, seed)?;
        let recipe = contender.recipe(&self.scale, corpus.len());
        let distillation = Distillation { draws: recipe.draws, ..Distillation::paper() };
        let mixture = matches!(contender, Contender::Fla | Contender::Student)
            .then(|| self.trained(Contender::Paper, list, seed))
            .transpose()?;
        let settings = match contender {
            Contender::Student => serde_json::to_string(&distillation)?,
            _ => serde_json::to_string(&recipe)?,
        };
        let label = format!("{}-{}-seed{seed}", contender.label(), list.label());
        let inputs = (&corpus, seed, settings, mixture.as_ref().map(|mixture| &mixture.id));
        let path = self.folder.model(&label, inputs, || {
            self.progress.note(&format!("training {label}"));
            let (run, kind) = (&self.run(seed), contender.kind());
            let model = match mixture.as_ref().map(Trained::load).transpose()? {
                None => offline::train(run, kind, &recipe, &corpus),
                Some(teacher) if contender == Contender::Student => {
                    let some = offline::sample(&corpus, Distillation::PAPER_SAMPLE, seed).0;
                    distil(run, &distillation, &teacher, &some)
                }
                Some(mixture) => {
                    let base = mixture.network().context("the mixture has no base model")?.clone();
                    let body = Body::Network(base.into());
                    offline::finish(run, kind, body, recipe.draws, &corpus, &recipe)
                }
            };
            Ok(model?.to_bytes())
        })?;
        let id = read_kept(&path, |bytes| Ok(ModelFile::parse(bytes)?.id()))?;
        Ok(Trained { contender, label, id, path })
    }

    /// These contenders trained on a list, less the default if it is to be left out.
    pub fn each_trained(
        &self,
        contenders: &[Contender],
        list: List,
        seed: u64,
    ) -> Result<Vec<Trained>> {
        let wanted = |&&contender: &&Contender| !self.paper_only || contender != Contender::Ours;
        contenders
            .iter()
            .filter(wanted)
            .map(|&contender| self.trained(contender, list, seed))
            .collect()
    }

    pub fn scores(&self, trained: &Trained, test: &Test) -> Result<Scores> {
        let label = format!("{}-on-{}", trained.label, test.list.label());
        let guesses = self.folder.measurement(&label, (&trained.id, &test.sample), || {
            self.progress.note(&format!("scoring {label}"));
            let model = trained.load()?;
            Ok(mope_lab::evaluation::guesses(model.guesser(), &model.curve, &test.passwords()))
        })?;
        Ok(Scores { name: trained.contender.title().to_owned(), guesses })
    }
}
