//! Reruns the MoPE paper's experiments on a folder of lists.
//!
//! Each [`Part`] is a function from the [`Experiment`] to a report. The experiment trains, scores
//! and measures only what its [`Cache`] lacks.

mod ablation;
mod cache;
mod clusters;
mod curves;
mod data;
mod error;
mod experiment;
mod headline;
mod model_spec;
mod online;
mod ranks;
mod report;
mod scale;
mod speed;
mod student;

use self::error::Result;
use self::report::Report;
pub use cache::Cache;
pub use data::Data;
pub use error::Error;
pub use experiment::Experiment;
pub use scale::Scale;

/// One of the paper's tables or figures, or a comparison of our own.
#[derive(Clone, Copy)]
pub struct Part {
    /// Its name on the command line, and that of its Markdown file.
    pub name: &'static str,
    /// What it measures, in one line.
    pub summary: &'static str,
    measure: fn(&Experiment) -> Result<Report>,
}

impl Part {
    /// Every part, in the order of the docs.
    pub const ALL: [Self; 10] = [
        Self {
            name: "headline",
            summary: "Median guess numbers of the default, the paper's mixture and single LSTMs",
            measure: headline::run,
        },
        Self {
            name: "curves",
            summary: "Cross-site and cross-language guessing curves (Figure 3)",
            measure: curves::run,
        },
        Self {
            name: "ablation",
            summary: "The mixture against its base model and each expert alone (Figure 4)",
            measure: ablation::run,
        },
        Self {
            name: "clusters",
            summary: "Silhouettes of structural and LSTM-state clusters (Tables V and VIII)",
            measure: clusters::run,
        },
        Self {
            name: "student",
            summary: "The bare student's unsafe errors against FLA's (Table VII)",
            measure: student::run,
        },
        Self {
            name: "speed",
            summary: "The gate against an LSTM gate (Table VI), and the student's latency",
            measure: speed::run,
        },
        Self {
            name: "ranks",
            summary: "Monte Carlo guess numbers against true positions",
            measure: ranks::run,
        },
        Self {
            name: "online",
            summary: "The online mixture against Pass2path, PassBERT and TarGuess-II (Table IV)",
            measure: online::table::run,
        },
        Self {
            name: "online-clusters",
            summary: "Silhouettes of old passwords, and edit kinds by cluster (Table VIII and Figure 5)",
            measure: online::clusters::run,
        },
        Self {
            name: "online-ablation",
            summary: "The online mixture against its base model and each expert alone (Figure 6)",
            measure: online::ablation::run,
        },
    ];

    /// The part with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|part| part.name == name)
    }

    /// Runs it, writes its tables and figures to the cache's folder, and returns the Markdown.
    pub fn run(self, experiment: &Experiment) -> Result<String> {
        let report = (self.measure)(experiment)?;
        experiment.cache.write(&format!("{}.md", self.name), report.text.as_bytes())?;
        for (name, figure) in &report.figures {
            experiment.cache.write(name, figure.file().as_bytes())?;
        }
        Ok(report.text)
    }
}
