//! Every setting of online training.

use serde::{Deserialize, Serialize};

use super::{BertSizes, CursorSizes, Kind, LstmSizes};
use crate::cluster::Clustering;
use crate::train::{Decay, Schedule};

/// The paper's β for the online gate.
const BETA: f32 = 2.5;
/// The silhouette at which the paper stops adding clusters.
const SILHOUETTE: f64 = 0.5;
/// No beam in a file is wider, which bounds what a damaged one can ask for.
const MAX_BEAM: usize = 10_000;
/// The default epochs are for this many pairs, and scale with the ratio to this power.
const REFERENCE_PAIRS: f64 = 1e5;
const EPOCH_EXPONENT: f64 = 0.3;
const MAX_EPOCH_FACTOR: f64 = 4.0;
/// A small file gets smaller batches, so that an epoch has about this many.
const MIN_STEPS_PER_EPOCH: u64 = 50;
const MIN_BATCH: u64 = 16;
const MAX_BATCH: u64 = 256;

/// What kind of network a model is, and how large.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "network", rename_all = "snake_case")]
pub enum Architecture {
    /// An LSTM encoder-decoder that moves a cursor. Its experts are output layers.
    Cursor(CursorSizes),
    /// The paper's LSTM encoder-decoder, which picks whole edits. Its experts are whole networks.
    Edits {
        /// The encoder's and the decoder's sizes.
        #[serde(flatten)]
        sizes: LstmSizes,
        /// The width of each expert's beam for 1,000 guesses.
        beam: usize,
    },
    /// The same over key presses, without experts.
    Pass2path(LstmSizes),
    /// A transformer that labels each character.
    Passbert(BertSizes),
    /// No network, but counts of rules.
    Targuess,
}

impl Architecture {
    /// The kind of model that has it.
    pub fn kind(self) -> Kind {
        match self {
            Self::Cursor(_) | Self::Edits { .. } => Kind::Mope,
            Self::Pass2path(_) => Kind::Pass2path,
            Self::Passbert(_) => Kind::Passbert,
            Self::Targuess => Kind::Targuess,
        }
    }

    pub(super) fn is_valid(self) -> bool {
        match self {
            Self::Cursor(sizes) => sizes.are_valid(),
            Self::Edits { sizes, beam } => sizes.are_valid() && (1..=MAX_BEAM).contains(&beam),
            Self::Pass2path(sizes) => sizes.are_valid(),
            Self::Passbert(sizes) => sizes.are_valid(),
            Self::Targuess => true,
        }
    }
}

/// How a mixture gets its experts.
#[derive(Clone, Debug, Serialize)]
pub struct ExpertSettings {
    /// The choice of their number.
    pub clustering: Clustering,
    /// Each one's schedule.
    pub tuning: Schedule,
    /// The gate cuts weights below `1 / (k · beta)` to zero.
    pub beta: f32,
}

/// How to train an online model. Each kind uses the settings that concern it.
#[derive(Clone, Debug, Serialize)]
pub struct Recipe {
    /// The network.
    pub architecture: Architecture,
    /// The schedule of the network, or of a mixture's base model.
    pub schedule: Schedule,
    /// The dropout rate.
    pub dropout: f32,
    /// Whether some stems are held out, to report their loss after each epoch.
    pub hold_out: bool,
    /// PassBERT's schedule on masked passwords, which comes first.
    pub masking: Schedule,
    /// A mixture's experts.
    pub experts: ExpertSettings,
}

impl Recipe {
    /// The paper's (sections IV-A and IV-C).
    pub fn paper(kind: Kind) -> Self {
        let sizes = LstmSizes { embedding: 256, lstm: 256, layers: 3 };
        let bert = BertSizes { layers: 4, width: 256, heads: 2, feed_forward: 512 };
        // The paper gives no rate for its mixture, and no epochs or dropout for PassBERT.
        let (architecture, rate, dropout) = match kind {
            Kind::Mope => (Architecture::Edits { sizes, beam: 150 }, 1e-3, 0.4),
            Kind::Pass2path => (Architecture::Pass2path(sizes), 1e-2, 0.4),
            Kind::Passbert => (Architecture::Passbert(bert), 1e-5, 0.1),
            Kind::Targuess => (Architecture::Targuess, 0.0, 0.0),
        };
        Self {
            architecture,
            schedule: Schedule::constant(25, 128, rate),
            dropout,
            hold_out: false,
            masking: Schedule::constant(5, 128, 1e-4),
            experts: ExpertSettings {
                clustering: Clustering::paper(SILHOUETTE),
                tuning: Schedule::constant(10, 128, 1e-4),
                beta: BETA,
            },
        }
    }

    /// This recipe with another number of epochs, if one is given. No other stage then has more.
    #[must_use]
    pub fn with_epochs(mut self, epochs: Option<u32>) -> Self {
        self.schedule.epochs = epochs.unwrap_or(self.schedule.epochs);
        for stage in [&mut self.masking, &mut self.experts.tuning] {
            stage.epochs = stage.epochs.min(self.schedule.epochs);
        }
        self
    }

    /// The best that we have measured, for this many pairs. Each network gets about the same time.
    pub fn best(kind: Kind, pairs: u64) -> Self {
        let sizes = LstmSizes { embedding: 48, lstm: 144, layers: 1 };
        let bert = BertSizes { layers: 2, width: 64, heads: 2, feed_forward: 128 };
        let cursor = CursorSizes { embedding: 32, lstm: 112, dense: 128 };
        let (architecture, epochs, rate, dropout) = match kind {
            Kind::Mope => (Architecture::Cursor(cursor), 16, 6e-3, 0.1),
            Kind::Pass2path => (Architecture::Pass2path(sizes), 18, 8e-3, 0.2),
            Kind::Passbert => (Architecture::Passbert(bert), 10, 5e-3, 0.0),
            Kind::Targuess => (Architecture::Targuess, 1, 0.0, 0.0),
        };
        let tuning = Schedule { weight_decay: 0.0, ..linear_decay(1, 5e-4, pairs) };
        Self {
            architecture,
            schedule: linear_decay(epochs, rate, pairs),
            dropout,
            hold_out: true,
            masking: linear_decay(1, 3e-3, pairs),
            experts: ExpertSettings {
                clustering: Clustering { candidates: vec![8, 12, 16], threshold: SILHOUETTE },
                tuning: Schedule { epochs: 1, ..tuning },
                beta: BETA,
            },
        }
    }
}

/// A decaying schedule of about `epochs` for 100,000 pairs: more for fewer, and fewer for more.
pub(super) fn linear_decay(epochs: u32, rate: f32, pairs: u64) -> Schedule {
    let scale = (REFERENCE_PAIRS / pairs.max(1) as f64).powf(EPOCH_EXPONENT).min(MAX_EPOCH_FACTOR);
    let epochs = (f64::from(epochs) * scale).round().max(1.0) as u32;
    let batch = (pairs / MIN_STEPS_PER_EPOCH).clamp(MIN_BATCH, MAX_BATCH) as u32;
    Schedule {
        run: 4,
        decay: Decay::Linear,
        weight_decay: 0.1,
        ..Schedule::constant(epochs, batch, rate)
    }
}
