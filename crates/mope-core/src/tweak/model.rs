//! The small network that knows which tweaks people favour.

use std::fmt;

use serde::Serialize;

use super::moves::{self, MOVES, OUTCOMES, START, SYMBOLS};
use super::path::{self, Change, Edit, MAX_EDITS};
use crate::file::{Error, ModelFile, Writer};
use crate::integer::{self, Dense, Lstm, ONE, State};

/// Longer passwords are left to the rules.
const LONGEST: usize = 64;
/// The byte that stands for any character outside ASCII.
const FOREIGN: u8 = 0x80;

/// An LSTM encoder-decoder over a cursor's [`moves`].
#[derive(Clone)]
pub struct Layers {
    /// Reads the old password from its end to its start.
    pub encoder: Lstm,
    /// Starts where the encoder stopped, and reads the moves.
    pub decoder: Lstm,
    /// From the decoder's output, followed by the encoder's at the cursor.
    pub hidden: Dense,
    /// To each move's logit, in bits.
    pub output: Dense,
}

/// The encoder's output at each place of an old password.
pub struct Reading(Vec<u8>);

impl Layers {
    /// Encodes an old password, and gives the decoder's state before its first move.
    pub fn read(&self, old: &[u8]) -> (Reading, State) {
        let (mut state, width) = (self.encoder.start(), self.encoder.width());
        let mut outputs = vec![0; (old.len() + 1) * width];
        for (at, output) in outputs.chunks_exact_mut(width).enumerate().rev() {
            self.encoder.step(moves::symbol(old.get(at).copied()), &mut state);
            output.copy_from_slice(state.hidden());
        }
        self.decoder.step(START, &mut state);
        (Reading(outputs), state)
    }

    /// The surprise of each move with the cursor `at` a place, in bits times [`ONE`].
    pub fn surprises(&self, reading: &Reading, state: &State, at: usize) -> [i32; MOVES] {
        let width = self.encoder.width();
        let input = [state.hidden(), &reading.0[at * width..][..width]].concat();
        let mut hidden = vec![0; self.output.inputs()];
        self.hidden.apply_rectified(&input, &mut hidden);
        let mut logits = [0; MOVES];
        self.output.apply(&hidden, &mut logits);
        let total = integer::log2_sum_exp2(&logits);
        logits.map(|logit| total.saturating_sub(logit).max(0))
    }

    fn fit_together(&self) -> bool {
        let width = self.encoder.width();
        (self.encoder.tokens(), self.decoder.tokens()) == (SYMBOLS, OUTCOMES * SYMBOLS)
            && (self.decoder.width(), self.hidden.inputs()) == (width, 2 * width)
            && (self.output.inputs(), self.output.outputs()) == (self.hidden.outputs(), MOVES)
    }
}

/// A network that scores an edit path, and a curve that turns the score into a rank.
#[derive(Clone)]
pub struct TweakModel {
    id: u64,
    layers: Layers,
    ranks: Vec<f32>,
}

impl TweakModel {
    /// The kind of model file that holds one.
    pub const KIND: &str = "tweaks";

    /// The file of a model. `ranks` has the base-ten logarithm of the rank of a path whose surprise
    /// is 0, 1, 2 … bits; `origin` says how the model was made.
    pub fn file(layers: &Layers, ranks: &[f32], origin: &impl Serialize) -> Vec<u8> {
        let mut writer = Writer::new(Self::KIND, origin);
        layers.encoder.put(&mut writer, "encoder");
        layers.decoder.put(&mut writer, "decoder");
        layers.hidden.put(&mut writer, "hidden");
        layers.output.put(&mut writer, "output");
        writer.put_list("ranks", ranks);
        writer.finish()
    }

    /// Opens a file that `mope distill` made of an online model.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(&ModelFile::parse(bytes)?)
    }

    /// As [`from_bytes`](Self::from_bytes), for a file that is already parsed.
    pub fn read(file: &ModelFile<'_>) -> Result<Self, Error> {
        if file.kind() != Self::KIND {
            return Err(file.wrong_kind("a tweak model; distil an online model to make one"));
        }
        let layers = Layers {
            encoder: Lstm::get(file, "encoder")?,
            decoder: Lstm::get(file, "decoder")?,
            hidden: Dense::get(file, "hidden")?,
            output: Dense::get(file, "output")?,
        };
        if !layers.fit_together() {
            return Err(Error::malformed("layer sizes"));
        }
        let ranks = file.list::<f32>("ranks")?;
        if ranks.is_empty() || !ranks.iter().all(|rank| rank.is_finite()) || !ranks.is_sorted() {
            return Err(Error::malformed("ranks"));
        }
        Ok(Self { id: file.id_number(), layers, ranks })
    }

    /// The model's id.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// The network.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// The base-ten logarithm of the new password's rank among the tweaks of the old, if the model
    /// can make it at all.
    pub fn guesses_log10(&self, old: &[char], new: &[char]) -> Option<f64> {
        let bits = self.surprise(old, new)?;
        let rank = |bits: usize| f64::from(self.ranks[bits.min(self.ranks.len() - 1)]);
        let whole = bits as usize;
        Some(rank(whole) + (rank(whole + 1) - rank(whole)) * (bits - whole as f64))
    }

    /// The surprise of the shortest path, in bits.
    fn surprise(&self, old: &[char], new: &[char]) -> Option<f64> {
        if old.len() > LONGEST {
            return None;
        }
        let byte = |character: char| if character.is_ascii() { character as u8 } else { FOREIGN };
        let narrow = |Edit { at, change }| match change {
            Change::Delete => Edit { at, change: Change::Delete },
            Change::Insert(new) => Edit { at, change: Change::Insert(byte(new)) },
            Change::Replace(new) => Edit { at, change: Change::Replace(byte(new)) },
        };
        let path: Vec<_> = path::shortest(old, new, MAX_EDITS)?.into_iter().map(narrow).collect();
        let old: Vec<_> = old.iter().copied().map(byte).collect();
        let moves = moves::along(&old, &path)?;
        let (reading, mut state) = self.layers.read(&old);
        let mut total = 0.0;
        for (at, chosen) in moves {
            total += f64::from(self.layers.surprises(&reading, &state, at)[usize::from(chosen.0)]);
            self.layers.decoder.step(chosen.token(old.get(at).copied()), &mut state);
        }
        Some(total / f64::from(ONE))
    }
}

impl fmt::Debug for TweakModel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("TweakModel").field("id", &self.id).finish_non_exhaustive()
    }
}
