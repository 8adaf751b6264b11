//! The arguments of a binding's `Meter` constructor.

use mope::{Error, Meter, Pack};

/// What to make a meter of. The default gives the built-in meter.
#[derive(Default)]
pub struct MeterOptions<'a> {
    /// Names of built-in packs. With none, the meter has all that are built in.
    pub names: Vec<&'a str>,
    /// A saved meter, which takes the place of the built-in packs, or a user's, which adds to them.
    pub model: Option<&'a [u8]>,
    /// Pack files, which always add.
    pub files: Vec<&'a [u8]>,
    /// Words that only set a price, likeliest first.
    pub dictionary: Vec<&'a str>,
    /// Context words, for which a policy may refuse a password.
    pub words: Vec<&'a str>,
}

impl MeterOptions<'_> {
    /// Makes the meter.
    pub fn open(&self) -> Result<Meter, Error> {
        let mut meter = match self.names[..] {
            [] => Meter::builtin().clone(),
            _ => Meter::named(&self.names.join(","))?,
        };
        if let Some(model) = self.model {
            meter = meter.with_model(model)?;
        }
        for file in &self.files {
            meter = meter.with_file(file)?;
        }
        if !self.dictionary.is_empty() {
            meter = meter.with_pack(Pack::from_words(&self.dictionary));
        }
        Ok(meter.with_words(&self.words))
    }
}
