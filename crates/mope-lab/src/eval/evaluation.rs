//! From the files that `mope eval` is given to its [`Report`].

use std::path::{Path, PathBuf};

use mope_lists::{Layout, Options};
use mope_nn::Cpu;
use mope_report::text::count;
use rustc_hash::FxHashSet;

use super::offline::guesses;
use super::online::online_guesses;
use super::{Guess, OFFLINE_DECADES, ONLINE_DECADES, Report, Scores, guess_file};
use crate::error::FileError;
use crate::input::{Input, file_name};
use crate::model::{self, Loaded, Scorer};
use crate::offline::Corpus;
use crate::online::too_distant;

/// What reports call the built-in meter.
pub(super) const BUILTIN_METER: &str = "built-in meter";

/// Why an evaluation could not be run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The test file, a model or a file of guess numbers cannot be used.
    #[error(transparent)]
    File(#[from] FileError),
    /// A training list cannot be read.
    #[error("--exclude-train (whose layout option is --train-layout)")]
    TrainingList(#[source] FileError),
    /// Every test password was trained on.
    #[error("--exclude-train leaves no test password; test on another list")]
    NoPasswordLeft,
    /// Every test pair was trained on.
    #[error("--exclude-train leaves no test pair; test on another file")]
    NoPairLeft,
    /// An option for lists came with pairs.
    #[error("--guesses and --train-layout are for lists of passwords, and not for pairs")]
    NotForPairs,
}

/// A comparison of guessers on a test set. With no guesser, the built-in one is tested.
pub struct Evaluation<'a> {
    /// The passwords to guess, or pairs for online models.
    pub test: &'a Path,
    /// How to read it.
    pub input: Input,
    /// Whether it has pairs. An online first model implies this.
    pub pairs: bool,
    /// Model files.
    pub models: &'a [PathBuf],
    /// Files of other tools' guess numbers.
    pub guess_files: &'a [PathBuf],
    /// Files whose passwords or pairs are left out of the test set.
    pub exclude_train: &'a [PathBuf],
    /// The layout of those.
    pub train_layout: Option<Layout>,
}

/// Each model's label, and the model. One is opened at a time, since some are large.
type Models<'a> = dyn Iterator<Item = Result<(String, Loaded), FileError>> + 'a;

impl Evaluation<'_> {
    /// Reads the files and runs every guesser.
    pub fn run(&self) -> Result<Report, Error> {
        let open = |path: &PathBuf| Ok((self.label(path), model::open(path, &Cpu)?));
        let mut models = self.models.iter().map(open);
        let first = models.next().transpose()?;
        let pairs = self.pairs || first.as_ref().is_some_and(|(_, first)| first.is_online());
        let models = &mut first.map(Ok).into_iter().chain(models);
        if pairs { self.on_pairs(models) } else { self.on_passwords(models) }
    }

    fn on_passwords(&self, models: &mut Models) -> Result<Report, Error> {
        let entries = self.input.entries(&[self.test])?;
        let in_order: Vec<_> = entries.iter().map(|(password, _)| &**password).collect();
        let whole: Corpus = entries.iter().cloned().collect();
        let test = self.without_training(&whole)?;
        let (passwords, counts): (Vec<_>, Vec<_>) = test.iter().unzip();

        let mut guessers = Vec::new();
        if self.models.is_empty() && self.guess_files.is_empty() {
            let guesses = scorer_guesses(&model::scorer(None, &Cpu)?, &passwords);
            guessers.push(Scores { name: BUILTIN_METER.into(), guesses });
        }
        for model in models {
            let (name, model) = model?;
            guessers
                .push(Scores { name, guesses: scorer_guesses(&model.into_scorer()?, &passwords) });
        }
        for path in self.guess_files {
            let guesses = self.listed_guesses(path, &in_order, &test)?;
            guessers.push(Scores { name: self.label(path), guesses });
        }
        let excluded = (!self.exclude_train.is_empty()).then(|| whole.accounts() - test.accounts());
        Ok(Report { excluded, ..Report::new(&guessers, &counts, OFFLINE_DECADES) })
    }

    /// The test set less the passwords of the training lists, which are streamed since they may be
    /// huge.
    fn without_training(&self, test: &Corpus) -> Result<Corpus, Error> {
        let mut unseen: FxHashSet<_> = test.iter().map(|(password, _)| password).collect();
        let options =
            Options { layout: self.train_layout, column: None, ..self.input.options.clone() };
        let input = Input { options, ..self.input };
        for path in self.exclude_train {
            input
                .for_each(path, |entry| _ = unseen.remove(entry.password))
                .map_err(Error::TrainingList)?;
        }
        if unseen.is_empty() {
            return Err(Error::NoPasswordLeft);
        }
        Ok(test.filter(|password| unseen.contains(password)))
    }

    fn listed_guesses(
        &self,
        path: &Path,
        in_order: &[&str],
        test: &Corpus,
    ) -> Result<Vec<Option<Guess>>, FileError> {
        let numbers = guess_file::read(path, &self.input, in_order)?;
        let absent = test.filter(|password| !numbers.contains_key(password)).accounts();
        if absent == test.accounts() {
            return Err(FileError::new(path, "the file has none of the test passwords"));
        }
        if absent > 0 {
            let note = "test accounts are not listed, so count as never guessed";
            (self.input.warn)(path, &format_args!("{} {note}", count(absent)));
        }
        let log10 = |password| numbers.get(password).copied().filter(|log10| log10.is_finite());
        Ok(test.iter().map(|(password, _)| log10(password).map(Guess::exact)).collect())
    }

    fn on_pairs(&self, models: &mut Models) -> Result<Report, Error> {
        if !self.guess_files.is_empty() || self.train_layout.is_some() {
            return Err(Error::NotForPairs);
        }
        let mut guessers = Vec::new();
        for model in models {
            let (name, model) = model?;
            guessers.push((name, model.into_online_guesser()?));
        }
        if guessers.is_empty() {
            guessers.push(("built-in tweak model".into(), model::online_guesser(None)?));
        }

        let mut test = self.input.pairs(self.test)?;
        let whole = test.len();
        for path in self.exclude_train {
            let trained: FxHashSet<_> = self.input.pairs(path)?.into_iter().collect();
            test.retain(|pair| !trained.contains(pair));
        }
        if test.is_empty() {
            return Err(Error::NoPairLeft);
        }
        let distant = test.iter().filter(|(old, new)| too_distant(old, new)).count() as u64;
        if distant > 0 {
            let note = "pairs more than four edits apart count as misses";
            (self.input.warn)(self.test, &format_args!("{note}: {}", count(distant)));
        }

        let scores: Vec<_> = (guessers.into_iter())
            .map(|(name, model)| Scores { name, guesses: online_guesses(&*model, &test) })
            .collect();
        let excluded = (!self.exclude_train.is_empty()).then_some((whole - test.len()) as u64);
        Ok(Report { excluded, ..Report::new(&scores, &vec![1; test.len()], ONLINE_DECADES) })
    }

    fn label(&self, path: &Path) -> String {
        label(path, self.models.iter().chain(self.guess_files))
    }
}

/// What a report calls a guesser: its file's name, or its path if another of `all` has that name.
pub(super) fn label<'a>(path: &Path, mut all: impl Iterator<Item = &'a PathBuf>) -> String {
    let shared = all.any(|other| other != path && other.file_name() == path.file_name());
    if shared { path.display().to_string() } else { file_name(path) }
}

fn scorer_guesses(scorer: &Scorer, passwords: &[&str]) -> Vec<Option<Guess>> {
    match scorer {
        Scorer::Offline(model, _) => guesses(model.guesser(), &model.curve, passwords),
        Scorer::Meter(_) => (scorer.rate(passwords, |_| []).into_iter())
            .map(|rating| rating.map(|rating| Guess::exact(rating.guesses_log10)))
            .collect(),
    }
}
