//! What a meter file holds.

mod common;
mod groups;
mod network;
mod words;

use std::borrow::Cow;

pub use common::CommonTable;
pub use network::Surprise;
pub use network::{Cursor, Network};
use serde::Serialize;
pub use words::Node;
pub use words::{Dictionary, Entry, WordKind};

use crate::file::{Error, ModelFile, Writer};
pub use crate::latin::dictionary_form;

/// The kind of model file that holds a meter.
pub const KIND: &str = "meter";

/// A tensor's bytes: borrowed in the built-in model, so that opening it copies almost nothing.
type Stored = Cow<'static, [u8]>;

/// The three things that a meter has learned.
#[derive(Clone)]
pub struct Model {
    /// Tables of common passwords. A user's meter has its own and the built-in one.
    pub common: Vec<CommonTable>,
    /// The student network.
    pub network: Network,
    /// Words and names.
    pub dictionary: Dictionary,
}

#[derive(Serialize, miniserde::Deserialize)]
struct Settings {
    common_tables: u8,
}

impl Model {
    /// The meter file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let settings = Settings { common_tables: self.common.len() as u8 };
        let mut writer = Writer::new(KIND, &settings);
        for (index, table) in self.common.iter().enumerate() {
            table.put(&mut writer, &format!("common.{index}"));
        }
        self.network.put(&mut writer);
        self.dictionary.put(&mut writer);
        writer.finish()
    }

    /// Reads a meter file. `keep` borrows or copies the large tensors.
    pub fn get<'a>(file: &ModelFile<'a>, keep: fn(&'a [u8]) -> Stored) -> Result<Self, Error> {
        if file.kind() != KIND {
            return Err(file.wrong_kind("a meter; make one with mope distill"));
        }
        let table = |index| CommonTable::get(file, &format!("common.{index}"), keep);
        Ok(Self {
            common: (0..file.simple_settings::<Settings>()?.common_tables)
                .map(table)
                .collect::<Result<_, _>>()?,
            network: Network::get(file)?,
            dictionary: Dictionary::get(file, keep)?,
        })
    }

    /// The cost of a common password, in bits.
    pub fn common_bits(&self, password: &[char]) -> Option<f32> {
        self.common.iter().filter_map(|table| table.bits(password)).reduce(f32::min)
    }
}
