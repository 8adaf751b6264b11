//! A result as a list of numbers, which `js/tape.ts` turns into objects faster than it could
//! parse JSON.
//!
//! Each value is a [`Tag`] and what follows it. Text that is part of the module, such as a field's
//! name, is given by its address, so that the reader decodes it only once. All other text is joined
//! into one string.

use std::fmt;

use mope_sink::{Item, Sink, pour};
use serde::Serialize;

/// What comes next on the tape.
enum Tag {
    Null,
    False,
    True,
    /// And its value.
    Number,
    /// And its address and length in bytes.
    Constant,
    /// And how many UTF-16 units of the joined text it takes.
    Text,
    /// And values up to an `End`.
    List,
    /// And keys and values in turn, up to an `End`.
    Object,
    End,
}

/// The first two numbers are the address and the length of the joined text.
#[derive(Default)]
pub struct Tape {
    numbers: Vec<f64>,
    text: String,
}

impl Tape {
    /// Replaces what is on the tape.
    pub fn record(&mut self, value: &impl Serialize) -> fmt::Result {
        self.text.clear();
        self.numbers.clear();
        self.numbers.extend([0.0; 2]);
        pour(value, self)?;
        self.numbers[0] = self.text.as_ptr().addr() as f64;
        self.numbers[1] = self.text.len() as f64;
        Ok(())
    }

    pub fn address(&self) -> *const f64 {
        self.numbers.as_ptr()
    }

    fn push<const COUNT: usize>(&mut self, tag: Tag, numbers: [f64; COUNT]) {
        self.numbers.push(f64::from(tag as u8));
        self.numbers.extend(numbers);
    }
}

impl Sink for Tape {
    #[inline(never)]
    fn take(&mut self, item: Item<'_>) -> fmt::Result {
        match item {
            Item::Null => self.push(Tag::Null, []),
            Item::Boolean(value) => self.push(if value { Tag::True } else { Tag::False }, []),
            Item::Integer(value) => self.push(Tag::Number, [value as f64]),
            Item::Float(value) => self.push(Tag::Number, [value]),
            Item::Text(text) if is_constant(text) => {
                self.push(Tag::Constant, [text.as_ptr().addr() as f64, text.len() as f64]);
            }
            Item::Text(text) => {
                self.text.push_str(text);
                self.push(Tag::Text, [text.encode_utf16().count() as f64]);
            }
            Item::List => self.push(Tag::List, []),
            Item::Object => self.push(Tag::Object, []),
            Item::End => self.push(Tag::End, []),
        }
        Ok(())
    }
}

/// Whether a text lies among the module's constants, and so never changes and is no one's secret.
fn is_constant(text: &str) -> bool {
    unsafe extern "C" {
        /// The linker puts the stack before this and the heap after `__data_end`.
        static __global_base: u8;
        static __data_end: u8;
    }
    (&raw const __global_base..&raw const __data_end).contains(&text.as_ptr())
}
