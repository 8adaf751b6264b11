//! The kinds of offline model, and their names.

use std::fmt;

use mope_core::file::ModelFile;

/// The kinds of offline model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A mixture of experts.
    Mope,
    /// One LSTM (Melicher et al., 2016).
    Fla,
    /// A Markov model of 3-grams.
    Markov3,
    /// A Markov model of 4-grams.
    Markov4,
    /// A probabilistic context-free grammar (Weir et al., 2009).
    Pcfg,
    /// One LSTM, distilled from another model.
    Student,
}

impl Kind {
    /// The kinds that are trained from a list alone.
    pub const TRAINED: [Self; 5] =
        [Self::Mope, Self::Fla, Self::Markov3, Self::Markov4, Self::Pcfg];

    /// Its name in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mope => "mope",
            Self::Fla => "fla",
            Self::Markov3 => "markov3",
            Self::Markov4 => "markov4",
            Self::Pcfg => "pcfg",
            Self::Student => "student",
        }
    }

    /// Whether it has a neural network, and does not merely count.
    pub fn has_network(self) -> bool {
        matches!(self, Self::Mope | Self::Fla | Self::Student)
    }

    /// The kind with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::TRAINED.into_iter().chain([Self::Student]).find(|kind| kind.name() == name)
    }

    /// The kind of offline model in a file, if it holds one.
    pub fn of(file: &ModelFile) -> Option<Self> {
        Self::named(file.kind())
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
