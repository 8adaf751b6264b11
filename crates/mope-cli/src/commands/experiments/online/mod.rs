//! The paper's online experiments (section IV-C), and the pairs and models that they share.

pub mod ablation;
pub mod clusters;
pub mod table;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use mope_core::file::ModelFile;
use mope_lab::evaluation::{Scores, Summary};
use mope_lab::online::{self, Architecture, DECADES, Kind, Model, Pairs, Recipe, Tweaker};

use super::folder::read_kept;
use super::study::{SEED, Study};
use crate::input::{ListArgs, name};

type Test = [(String, String)];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Contender {
    /// What `mope train online` gives with no preset.
    Ours,
    /// The paper's network, clusters, experts and beam, at the size and schedule of Pass2path's.
    Paper,
    Pass2path,
    Passbert,
    Targuess,
}

impl Contender {
    fn title(self) -> &'static str {
        match self {
            Self::Ours => "Default",
            Self::Paper => "Small paper MoPE",
            Self::Pass2path => "Pass2path",
            Self::Passbert => "PassBERT",
            Self::Targuess => "TarGuess-II",
        }
    }

    fn recipe(self, study: &Study, pairs: u64) -> Recipe {
        let mut recipe = match self {
            Self::Ours => Recipe::best(Kind::Mope, pairs),
            Self::Paper | Self::Pass2path => Recipe::best(Kind::Pass2path, pairs),
            Self::Passbert => Recipe::best(Kind::Passbert, pairs),
            Self::Targuess => Recipe::best(Kind::Targuess, pairs),
        };
        let paper = Recipe::paper(Kind::Mope);
        if let (Self::Paper, Architecture::Pass2path(sizes), Architecture::Edits { beam, .. }) =
            (self, recipe.architecture, paper.architecture)
        {
            recipe.architecture = Architecture::Edits { sizes, beam };
            recipe.experts.clustering = paper.experts.clustering;
        }
        recipe.with_epochs(study.scale.tiny_models.then_some(1))
    }

    /// The mixture that is under study.
    fn mixture(study: &Study) -> Self {
        if study.paper_only { Self::Paper } else { Self::Ours }
    }
}

fn read(study: &Study, file: &str) -> Result<Vec<(String, String)>> {
    let (folder, path) = (&study.data.folder, study.data.folder.join(file));
    ensure!(path.exists(), "{} has no {file}; see docs/online-experiments.md", name(folder));
    ListArgs::default().pairs(&path)
}

fn training(study: &Study) -> Result<Pairs> {
    let pairs = crate::online::usable(&read(study, "pairs/train.tsv")?).0;
    pairs.check()?;
    Ok(pairs.sample(study.scale.training_accounts, SEED))
}

fn test(study: &Study) -> Result<Vec<(String, String)>> {
    let mut pairs = read(study, "pairs/test.tsv")?;
    if study.scale.tiny_models {
        pairs.truncate(study.scale.test_accounts as usize);
    }
    Ok(pairs)
}

fn summary(scores: &Scores) -> Summary {
    Summary::new(scores, &vec![1; scores.guesses.len()], DECADES)
}

fn percentages(summary: &Summary) -> impl Iterator<Item = String> {
    summary.guessed.values().map(|share| format!("{:.1}", share * 100.0))
}

/// A model in the folder. It is loaded only when something has to be measured.
struct Trained {
    label: String,
    id: String,
    path: PathBuf,
}

impl Trained {
    fn new(study: &Study, contender: Contender, pairs: &Pairs) -> Result<Self> {
        let recipe = contender.recipe(study, pairs.total());
        let label = format!("online-{}", contender.title().to_lowercase().replace(' ', "-"));
        let path = study.folder.model(&label, (pairs, serde_json::to_string(&recipe)?), || {
            study.progress.note(&format!("training {label}"));
            Ok(online::train(&study.run(SEED), &recipe, pairs)?.to_bytes())
        })?;
        let id = read_kept(&path, |bytes| Ok(ModelFile::parse(bytes)?.id()))?;
        Ok(Self { label, id, path })
    }

    fn load(&self) -> Result<Model> {
        read_kept(&self.path, |bytes| Ok(Model::read(&ModelFile::parse(bytes)?, &mope_nn::Cpu)?))
    }

    /// The ranks under each guesser that `parts` makes of the model. `what` names them in the folder.
    fn ranks(
        &self,
        study: &Study,
        what: &str,
        test: &Test,
        parts: impl Fn(&Model) -> Vec<Box<dyn Tweaker + '_>>,
    ) -> Result<Vec<Scores>> {
        let label = format!("{}-{what}", self.label);
        let all: Vec<_> = study.folder.measurement(&label, (&self.id, test), || {
            study.progress.note(&format!("scoring {label}"));
            Ok(parts(&self.load()?).iter().map(|part| online::ranks(&**part, test)).collect())
        })?;
        Ok(all.into_iter().map(|guesses| Scores { name: what.to_owned(), guesses }).collect())
    }

    fn scores(&self, study: &Study, test: &Test) -> Result<Scores> {
        Ok(self.ranks(study, "whole", test, |model| vec![Box::new(model)])?.remove(0))
    }
}

/// By how many points one guesser leads another at each budget, with 95% margins.
fn leads(first: &Scores, second: &Scores) -> impl Iterator<Item = String> + use<> {
    let counts = vec![1; first.guesses.len()];
    let (one, other) = (summary(first), summary(second));
    let comparison =
        mope_lab::evaluation::Comparison::new((first, &one), (second, &other), &counts);
    let leads = comparison.lead.into_values();
    leads.map(|lead| format!("{:+.1} ± {:.1}", lead.share * 100.0, lead.margin * 100.0))
}

/// The headings of the [`percentages`] and then of the [`leads`].
const HEADINGS: [&str; 6] =
    ["% at 10", "% at 100", "% at 1,000", "Lead at 10", "Lead at 100", "Lead at 1,000"];
