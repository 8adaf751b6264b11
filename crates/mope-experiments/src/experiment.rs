//! The samples, models and scores that the parts share.

use mope_lab::error::InFile;
use mope_lab::eval::{OFFLINE_DECADES, Scores, Summary};
use mope_lab::model::Loaded;
use mope_lab::offline::distil::{Distillation, distil};
use mope_lab::offline::{self, Body, Corpus, Model, Recipe};
use mope_lab::train::{Progress, Run, rng};

use crate::cache::{Cache, CachedModel, settings_key};
use crate::data::{Data, List};
use crate::error::{Error, Result};
use crate::model_spec::ModelSpec;
use crate::scale::Scale;

/// The seed of every part but the headline comparison.
pub const SEED: u64 = 1;

/// What every part runs on.
pub struct Experiment<'a> {
    /// The lists.
    pub data: Data,
    /// The output folder.
    pub cache: Cache,
    /// The sizes of the samples.
    pub scale: Scale,
    /// The headline comparison uses the seeds from 1 to this.
    pub seeds: u64,
    /// Whether to leave out the default recipe.
    pub paper_only: bool,
    /// Takes the progress reports.
    pub progress: &'a dyn Progress,
}

/// A cached model, with what it was trained as.
pub struct Trained {
    pub spec: ModelSpec,
    /// Its name within file names.
    pub label: String,
    pub file: CachedModel,
}

impl Trained {
    pub fn load(&self) -> Result<Model> {
        self.file.load(Loaded::into_offline).map(|model| *model)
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

impl Experiment<'_> {
    pub(crate) fn run(&self, seed: u64) -> Run<'_> {
        Run { progress: self.progress, ..Run::quiet(seed) }
    }

    /// The accounts that every model learns from: those of `train offline --sample`.
    pub(crate) fn training(&self, list: List, seed: u64) -> Result<Corpus> {
        let usable = self.data.corpus(list).usable(Recipe::paper().max_length);
        Ok(usable.in_file(&self.data.path(list))?.sample(self.scale.training_accounts, seed).0)
    }

    /// A sample of a list, with the passwords that no model can guess left in.
    pub(crate) fn test(&self, list: List, seed: u64) -> Test {
        let whole = self.data.corpus(list);
        Test { list, sample: whole.split(self.scale.test_accounts, &mut rng(seed, "test", 0)).0 }
    }

    /// A model trained on a list, from the cache if it is there.
    pub(crate) fn trained(&self, spec: ModelSpec, list: List, seed: u64) -> Result<Trained> {
        let corpus = self.training(list, seed)?;
        let recipe = spec.recipe(&self.scale, corpus.len());
        let distillation = Distillation { draws: recipe.draws, ..Distillation::paper() };
        let mixture = matches!(spec, ModelSpec::Fla | ModelSpec::Student)
            .then(|| self.trained(ModelSpec::Paper, list, seed))
            .transpose()?;
        let settings = match spec {
            ModelSpec::Student => settings_key(&distillation),
            _ => settings_key(&recipe),
        };
        let label = format!("{}-{}-seed{seed}", spec.label(), list.label());
        let inputs = (&corpus, seed, settings, mixture.as_ref().map(|mixture| &mixture.file.id));
        let file = self.cache.model(&label, inputs, || {
            self.progress.note(&format!("training {label}"));
            let (run, kind) = (&self.run(seed), spec.kind());
            let model = match mixture.as_ref().map(Trained::load).transpose()? {
                None => offline::train(run, kind, &recipe, &corpus),
                Some(teacher) if spec == ModelSpec::Student => {
                    let some = corpus.sample(Distillation::PAPER_SAMPLE, seed).0;
                    distil(run, &distillation, &teacher, &some)
                }
                Some(mixture) => {
                    let base = mixture.network().ok_or(Error::ModelLacks("LSTM"))?.clone();
                    let body = Body::Network(base.into());
                    offline::finish(run, kind, body, recipe.draws, &corpus, &recipe)
                }
            };
            Ok(model?.to_bytes())
        })?;
        Ok(Trained { spec, label, file })
    }

    /// These models trained on a list, less the default if it is to be left out.
    pub(crate) fn each_trained(
        &self,
        specs: &[ModelSpec],
        list: List,
        seed: u64,
    ) -> Result<Vec<Trained>> {
        let wanted = |&&spec: &&ModelSpec| !self.paper_only || spec != ModelSpec::Recommended;
        specs.iter().filter(wanted).map(|&spec| self.trained(spec, list, seed)).collect()
    }

    pub(crate) fn scores(&self, trained: &Trained, test: &Test) -> Result<Scores> {
        let label = format!("{}-on-{}", trained.label, test.list.label());
        let guesses = self.cache.measurement(&label, (&trained.file.id, &test.sample), || {
            self.progress.note(&format!("scoring {label}"));
            let model = trained.load()?;
            Ok(mope_lab::eval::guesses(model.guesser(), &model.curve, &test.passwords()))
        })?;
        Ok(Scores { name: trained.spec.title().to_owned(), guesses })
    }
}
