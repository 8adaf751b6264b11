//! The decoder's output vocabulary: one token for each edit at each position.

use mope_core::file::{Error, ModelFile, Writer};
use mope_core::tweak::moves::{self, SYMBOLS};
use mope_core::tweak::path::{self, Change, Edit, MAX_EDITS};
use serde::{Deserialize, Serialize};

use super::keys;
use crate::online::{Pair, Pairs};

/// As an input this token starts a path; as a choice it ends one. Edits follow it.
pub const END: u32 = 0;
/// The encoder's tokens: the symbols, shift and caps lock.
pub const KEYS: usize = SYMBOLS + 2;
const TENSOR: &str = "edits";

/// What a password is a sequence of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Units {
    /// As in the MoPE paper.
    Characters,
    /// As in the original Pass2path.
    KeyPresses,
}

impl Units {
    pub fn split(self, text: &[u8]) -> Vec<u8> {
        if self == Self::KeyPresses { keys::press(text) } else { text.to_vec() }
    }

    pub fn join(self, units: Vec<u8>) -> Vec<u8> {
        if self == Self::KeyPresses { keys::typed(&units) } else { units }
    }

    /// A capital can take two presses, so those paths may be a little longer.
    pub fn most_edits(self) -> usize {
        if self == Self::KeyPresses { MAX_EDITS + 1 } else { MAX_EDITS }
    }

    fn path(self, pair: &Pair) -> Option<Vec<Edit<u8>>> {
        if self == Self::Characters {
            return Some(pair.path.clone());
        }
        let [old, new] = [&pair.old, &pair.new].map(|text| self.split(text.as_bytes()));
        path::shortest(&old, &new, self.most_edits())
    }
}

/// What the encoder reads: the units, and then the end.
pub fn encoder_tokens(units: &[u8]) -> Vec<u32> {
    let token = |unit| match unit {
        Some(keys::SHIFT) => SYMBOLS,
        Some(keys::CAPS_LOCK) => SYMBOLS + 1,
        _ => moves::symbol(unit),
    };
    (0..=units.len()).map(|at| token(units.get(at).copied()) as u32).collect()
}

/// The edits seen in training. The others would get almost no probability, and slow the softmax.
pub struct Vocabulary {
    pub units: Units,
    edits: Vec<Edit<u8>>,
}

impl Vocabulary {
    pub fn new(units: Units, pairs: &Pairs) -> Self {
        let paths = pairs.distinct().iter().filter_map(|pair| units.path(pair));
        Self {
            units,
            edits: paths.flatten().collect::<std::collections::BTreeSet<_>>().into_iter().collect(),
        }
    }

    /// The number of tokens, [`END`] included.
    pub fn tokens(&self) -> usize {
        self.edits.len() + 1
    }

    /// The edit of any token but [`END`].
    pub fn edit(&self, token: usize) -> Option<Edit<u8>> {
        Some(self.edits[token.checked_sub(1)?])
    }

    /// A pair's path, with its end, if every edit has a token.
    pub fn encode(&self, pair: &Pair) -> Option<Vec<u32>> {
        let token = |edit| Some(self.edits.binary_search(&edit).ok()? as u32 + 1);
        self.units.path(pair)?.into_iter().map(token).chain([Some(END)]).collect()
    }

    /// Adds a row of place, kind and unit for each edit.
    pub fn write(&self, writer: &mut Writer) {
        let row = |&Edit { at, change }: &Edit<u8>| match change {
            Change::Delete => [at as u8, b'd', 0],
            Change::Insert(unit) => [at as u8, b'i', unit],
            Change::Replace(unit) => [at as u8, b'r', unit],
        };
        writer.put_list(TENSOR, &self.edits.iter().flat_map(row).collect::<Vec<_>>());
    }

    pub fn read(file: &ModelFile, units: Units) -> Result<Self, Error> {
        let edit = |row: &[u8]| {
            let known = |unit: u8| mope_core::alphabet::covers(&units.join(vec![unit]));
            let change = match *row {
                [_, b'd', _] => Change::Delete,
                [_, b'i', unit] if known(unit) => Change::Insert(unit),
                [_, b'r', unit] if known(unit) => Change::Replace(unit),
                _ => return Err(Error::malformed(TENSOR)),
            };
            Ok(Edit { at: row[0].into(), change })
        };
        let edits = file.raw::<u8>(TENSOR)?.chunks(3).map(edit).collect::<Result<_, _>>()?;
        Ok(Self { units, edits })
    }
}
