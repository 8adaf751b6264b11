//! The models that the experiments compare.

use mope_lab::offline::network::Sizes;
use mope_lab::offline::{Kind, Recipe};

use crate::scale::Scale;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ModelSpec {
    /// What `mope train offline` gives with no preset.
    Recommended,
    /// The paper's mixture.
    Paper,
    /// The paper's FLA, which is that mixture's base model.
    Fla,
    /// The same LSTM, stopped early by its loss on held-out accounts.
    EarlyStopped,
    /// The paper's bare student of its mixture.
    Student,
    Markov3,
    Markov4,
    Pcfg,
}

impl ModelSpec {
    /// Its name in tables and figures.
    pub fn title(self) -> &'static str {
        match self {
            Self::Recommended => "Default",
            Self::Paper => "Paper MoPE",
            Self::Fla => "Paper FLA",
            Self::EarlyStopped => "Early-stopped LSTM",
            Self::Student => "Paper student",
            Self::Markov3 => "Markov 3",
            Self::Markov4 => "Markov 4",
            Self::Pcfg => "PCFG",
        }
    }

    /// Its name within file names.
    pub fn label(self) -> String {
        self.title().to_lowercase().replace(' ', "-")
    }

    /// The number of its colour, which is the same in every figure.
    pub fn colour(self) -> usize {
        match self {
            Self::Recommended => 0,
            Self::Paper => 1,
            Self::Fla => 2,
            Self::Student | Self::EarlyStopped => 3,
            Self::Markov3 => 4,
            Self::Markov4 => 5,
            Self::Pcfg => 6,
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Recommended | Self::Paper => Kind::Mope,
            Self::Fla | Self::EarlyStopped => Kind::Fla,
            Self::Student => Kind::Student,
            Self::Markov3 => Kind::Markov3,
            Self::Markov4 => Kind::Markov4,
            Self::Pcfg => Kind::Pcfg,
        }
    }

    /// Its recipe for a list of this many distinct passwords.
    pub fn recipe(self, scale: &Scale, distinct: usize) -> Recipe {
        let mut recipe = match self {
            Self::Recommended => Recipe::best(distinct),
            Self::Paper => Recipe { draws: scale.slow_draws, ..Recipe::paper() },
            Self::EarlyStopped => Recipe { stop_early: true, ..Recipe::paper() },
            _ => Recipe::paper(),
        };
        if scale.tiny_models {
            recipe.sizes = Sizes { embedding: 8, lstm: 16, dense: 16 };
            recipe.pretraining.epochs = 2;
            recipe.clustering.candidates = vec![3];
            recipe.draws = scale.slow_draws;
        }
        recipe
    }
}
