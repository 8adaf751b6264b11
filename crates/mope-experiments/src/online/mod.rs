//! The paper's online experiments (section IV-C), and the pairs and models that they share.

pub mod ablation;
pub mod clusters;
pub mod table;

use mope_lab::eval::{ONLINE_DECADES, Scores, Summary, online_guesses};
use mope_lab::model::Loaded;
use mope_lab::online::{self, Architecture, Guesser, Kind, Model, Pairs, Recipe};

use crate::cache::{CachedModel, settings_key};
use crate::error::Result;
use crate::experiment::{Experiment, SEED};

type Test = [(String, String)];

#[derive(Clone, Copy, PartialEq, Eq)]
enum ModelSpec {
    /// What `mope train online` gives with no preset.
    Recommended,
    /// The paper's network, clusters, experts and beam, at the size and schedule of Pass2path's.
    Paper,
    Pass2path,
    Passbert,
    Targuess,
}

impl ModelSpec {
    fn title(self) -> &'static str {
        match self {
            Self::Recommended => "Default",
            Self::Paper => "Small paper MoPE",
            Self::Pass2path => "Pass2path",
            Self::Passbert => "PassBERT",
            Self::Targuess => "TarGuess-II",
        }
    }

    fn recipe(self, experiment: &Experiment, pairs: u64) -> Recipe {
        let mut recipe = match self {
            Self::Recommended => Recipe::best(Kind::Mope, pairs),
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
        recipe.with_epochs(experiment.scale.tiny_models.then_some(1))
    }

    /// The mixture that the cluster and ablation parts examine.
    fn mixture(experiment: &Experiment) -> Self {
        if experiment.paper_only { Self::Paper } else { Self::Recommended }
    }
}

fn training(experiment: &Experiment) -> Result<Pairs> {
    let pairs = Pairs::usable(&experiment.data.pairs("pairs/train.tsv")?).0;
    pairs.check()?;
    Ok(pairs.sample(experiment.scale.training_accounts, SEED))
}

fn test(experiment: &Experiment) -> Result<Vec<(String, String)>> {
    let mut pairs = experiment.data.pairs("pairs/test.tsv")?;
    if experiment.scale.tiny_models {
        pairs.truncate(experiment.scale.test_accounts as usize);
    }
    Ok(pairs)
}

fn summary(scores: &Scores) -> Summary {
    Summary::new(scores, &vec![1; scores.guesses.len()], ONLINE_DECADES)
}

fn percentages(summary: &Summary) -> impl Iterator<Item = String> {
    summary.guessed.values().map(|share| format!("{:.1}", share * 100.0))
}

/// A cached online model.
struct Trained {
    label: String,
    file: CachedModel,
}

impl Trained {
    fn new(experiment: &Experiment, spec: ModelSpec, pairs: &Pairs) -> Result<Self> {
        let recipe = spec.recipe(experiment, pairs.total());
        let label = format!("online-{}", spec.title().to_lowercase().replace(' ', "-"));
        let file = experiment.cache.model(&label, (pairs, settings_key(&recipe)), || {
            experiment.progress.note(&format!("training {label}"));
            Ok(online::train(&experiment.run(SEED), &recipe, pairs)?.to_bytes())
        })?;
        Ok(Self { label, file })
    }

    fn load(&self) -> Result<Model> {
        self.file.load(Loaded::into_online).map(|model| *model)
    }

    /// The ranks under each guesser that `parts` makes of the model. `what` names them in the
    /// cache.
    fn ranks(
        &self,
        experiment: &Experiment,
        what: &str,
        test: &Test,
        parts: impl Fn(&Model) -> Vec<Box<dyn Guesser + '_>>,
    ) -> Result<Vec<Scores>> {
        let label = format!("{}-{what}", self.label);
        let all: Vec<_> = experiment.cache.measurement(&label, (&self.file.id, test), || {
            experiment.progress.note(&format!("scoring {label}"));
            Ok(parts(&self.load()?).iter().map(|part| online_guesses(&**part, test)).collect())
        })?;
        Ok(all.into_iter().map(|guesses| Scores { name: what.to_owned(), guesses }).collect())
    }

    fn scores(&self, experiment: &Experiment, test: &Test) -> Result<Scores> {
        Ok(self.ranks(experiment, "whole", test, |model| vec![Box::new(model)])?.remove(0))
    }
}

/// By how many points one guesser leads another at each budget, with 95% margins.
fn leads(first: &Scores, second: &Scores) -> impl Iterator<Item = String> + use<> {
    let counts = vec![1; first.guesses.len()];
    let (one, other) = (summary(first), summary(second));
    let comparison = mope_lab::eval::Comparison::new((first, &one), (second, &other), &counts);
    let leads = comparison.lead.into_values();
    leads.map(|lead| format!("{:+.1} ± {:.1}", lead.share * 100.0, lead.margin * 100.0))
}

/// The headings of the [`percentages`] and then of the [`leads`].
const HEADINGS: [&str; 6] =
    ["% at 10", "% at 100", "% at 1,000", "Lead at 10", "Lead at 100", "Lead at 1,000"];
