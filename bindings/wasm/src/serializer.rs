//! Serialises a result as a flat list of numbers, from which `js/deserialize.ts` builds objects.
//!
//! JSON would be simpler, but it adds about a fifth to a call of `estimate` and a third to one of
//! `zxcvbn`, and printing floats adds to the download.
//!
//! The list starts with the address and the length of one string, which joins all of the result's
//! variable text. Then each value is a [`Tag`] and its operands. Constant text, such as a field's
//! name, is given by its address, so that JavaScript decodes it once and caches it.

use std::fmt::{self, Display, Write};

use serde::ser::{self, Impossible, Serialize};

/// The type of the next value.
enum Tag {
    Null,
    False,
    True,
    /// Followed by its value.
    Number,
    /// Followed by its address and its length in bytes.
    Constant,
    /// Followed by how many UTF-16 units of the joined text it takes.
    Text,
    /// Followed by values up to an `End`.
    List,
    /// Followed by keys and values in turn, up to an `End`.
    Object,
    End,
}

/// Holds the latest result, and keeps its buffers for the next.
#[derive(Default)]
pub struct Serializer {
    numbers: Vec<f64>,
    text: String,
}

impl Serializer {
    /// Replaces the result.
    pub fn write(&mut self, value: &impl Serialize) -> fmt::Result {
        self.text.clear();
        self.numbers.clear();
        self.numbers.extend([0.0; 2]);
        value.serialize(&mut *self)?;
        self.numbers[0] = self.text.as_ptr().addr() as f64;
        self.numbers[1] = self.text.len() as f64;
        Ok(())
    }

    /// Where the list of numbers starts.
    pub fn address(&self) -> *const f64 {
        self.numbers.as_ptr()
    }

    // Inlined, this and `push_text` would be copied into every field of every result.
    #[inline(never)]
    fn push(&mut self, tag: Tag, operands: &[f64]) {
        self.numbers.push(f64::from(tag as u8));
        operands.iter().for_each(|&operand| self.numbers.push(operand));
    }

    #[inline(never)]
    fn push_text(&mut self, text: &str) {
        if is_constant(text) {
            self.push(Tag::Constant, &[text.as_ptr().addr() as f64, text.len() as f64]);
        } else {
            self.text.push_str(text);
            self.tag_text_from(self.text.len() - text.len());
        }
    }

    /// Makes a value of the joined text from this byte on.
    fn tag_text_from(&mut self, start: usize) {
        self.push(Tag::Text, &[self.text[start..].encode_utf16().count() as f64]);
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

/// Implements the methods for numbers, which JavaScript has in one type.
macro_rules! numbers {
    ($($method:ident($type:ty)),*) => {
        $(fn $method(self, value: $type) -> fmt::Result {
            self.serialize_f64(value as f64)
        })*
    };
}

/// Implements the methods for the types that no result has.
macro_rules! unsupported {
    ($($method:ident($($type:ty),*) -> $result:ty;)*) => {
        $(fn $method(self, $(_: $type),*) -> Result<$result, fmt::Error> {
            Err(fmt::Error)
        })*
    };
}

impl ser::Serializer for &mut Serializer {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTuple = Impossible<(), fmt::Error>;
    type SerializeTupleStruct = Impossible<(), fmt::Error>;
    type SerializeTupleVariant = Impossible<(), fmt::Error>;
    type SerializeStructVariant = Impossible<(), fmt::Error>;

    numbers! {
        serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64),
        serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64),
        serialize_f32(f32)
    }

    unsupported! {
        serialize_bytes(&[u8]) -> ();
        serialize_unit_struct(&str) -> ();
        serialize_tuple(usize) -> Self::SerializeTuple;
        serialize_tuple_struct(&str, usize) -> Self::SerializeTupleStruct;
        serialize_tuple_variant(&str, u32, &str, usize) -> Self::SerializeTupleVariant;
        serialize_struct_variant(&str, u32, &str, usize) -> Self::SerializeStructVariant;
    }

    fn serialize_unit(self) -> fmt::Result {
        self.push(Tag::Null, &[]);
        Ok(())
    }

    fn serialize_none(self) -> fmt::Result {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_bool(self, value: bool) -> fmt::Result {
        self.push(if value { Tag::True } else { Tag::False }, &[]);
        Ok(())
    }

    fn serialize_f64(self, value: f64) -> fmt::Result {
        self.push(Tag::Number, &[value]);
        Ok(())
    }

    fn serialize_str(self, value: &str) -> fmt::Result {
        self.push_text(value);
        Ok(())
    }

    fn serialize_char(self, value: char) -> fmt::Result {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> fmt::Result {
        let start = self.text.len();
        write!(self.text, "{value}")?;
        self.tag_text_from(start);
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> fmt::Result {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> fmt::Result {
        Err(fmt::Error)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.push(Tag::List, &[]);
        Ok(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.push(Tag::Object, &[]);
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.serialize_map(None)
    }
}

/// Implements one of serde's traits for the members of a list or an object.
macro_rules! members {
    ($trait:ident: $($method:ident($($key:ident)?)),*) => {
        impl ser::$trait for &mut Serializer {
            type Ok = ();
            type Error = fmt::Error;

            $(fn $method<T>(&mut self, $($key: &'static str,)? value: &T) -> fmt::Result
            where
                T: Serialize + ?Sized,
            {
                $(self.push_text($key);)?
                value.serialize(&mut **self)
            })*

            fn end(self) -> fmt::Result {
                self.push(Tag::End, &[]);
                Ok(())
            }
        }
    };
}

members!(SerializeSeq: serialize_element());
members!(SerializeMap: serialize_key(), serialize_value());
members!(SerializeStruct: serialize_field(key));
