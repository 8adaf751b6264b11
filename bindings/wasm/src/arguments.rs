//! Reads an operation's arguments, as `js/engine.ts` writes them.
//!
//! Each is its length in four little-endian bytes, then that many bytes: a file, or text in UTF-8.
//! Numbers and booleans come as text. A JSON parser would add a tenth to the module's code.

use std::str::FromStr;

/// The length of an argument that was left out.
const ABSENT: u32 = u32::MAX;

/// The arguments that are still to be read.
pub struct Arguments<'a>(pub &'a [u8]);

impl<'a> Arguments<'a> {
    /// The next argument, unless it is absent or there are no more.
    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = u32::from_le_bytes(self.0.split_off(..4)?.try_into().ok()?);
        if length == ABSENT { None } else { self.0.split_off(..length as usize) }
    }

    /// The same as text, which `TextEncoder` always makes valid.
    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }

    /// The same as a value.
    pub fn parse<T: FromStr>(&mut self) -> Result<Option<T>, T::Err> {
        self.text().map(str::parse).transpose()
    }

    /// The texts up to the next absent argument, or to the end.
    pub fn texts(&mut self) -> Vec<&'a str> {
        std::iter::from_fn(|| self.text()).collect()
    }
}
