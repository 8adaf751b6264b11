//! The kinds of online model, and their names.

use mope_core::file::ModelFile;

/// The kinds of online model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A mixture of experts.
    Mope,
    /// One LSTM encoder-decoder (Pal et al., 2019).
    Pass2path,
    /// A transformer (Xu et al., 2023).
    Passbert,
    /// Counts of rules (Wang et al., 2016).
    Targuess,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Mope, Self::Pass2path, Self::Passbert, Self::Targuess];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mope => "mope",
            Self::Pass2path => "pass2path",
            Self::Passbert => "passbert",
            Self::Targuess => "targuess",
        }
    }

    /// Whether it has a neural network, and does not merely count.
    pub fn has_network(self) -> bool {
        self != Self::Targuess
    }

    /// The kind with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// Its name in a file, which no offline kind has.
    pub(super) fn in_file(self) -> String {
        format!("online-{}", self.name())
    }

    /// The kind of online model in a file, if it holds one.
    pub fn of(file: &ModelFile) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.in_file() == file.kind())
    }
}
