//! Hands a result to a binding, one value at a time, in the order that JSON would have them.
//!
//! Going through JSON, or through a general converter, spends most of its time making the same few
//! names afresh on every call. A [`Sink`] can keep them. The shared vectors test this.

use std::fmt::{self, Display, Write};

use serde::ser::{self, Impossible, Serialize};

/// A value, or the edge of one.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "most are JSON's own")]
pub enum Item<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    Text(&'a str),
    /// Values follow, up to an `End`.
    List,
    /// Keys and values follow in turn, up to an `End`.
    Object,
    End,
}

/// Builds a result in another language.
pub trait Sink {
    /// Takes the next item. An error stops the result there.
    fn take(&mut self, item: Item<'_>) -> fmt::Result;
}

/// Gives `sink` the items of `value`.
pub fn pour(value: &impl Serialize, sink: &mut impl Sink) -> fmt::Result {
    value.serialize(&mut Pourer { sink, text: String::with_capacity(32) })
}

struct Pourer<'s, S> {
    sink: &'s mut S,
    /// Room to format a value in.
    text: String,
}

impl<S: Sink> Pourer<'_, S> {
    fn open(&mut self, item: Item<'_>) -> Result<&mut Self, fmt::Error> {
        self.sink.take(item).map(|()| self)
    }
}

/// Implements the methods whose value is one item.
macro_rules! items {
    ($($name:ident($($value:tt: $type:ty),*) => $item:expr;)*) => {
        $(fn $name(self, $($value: $type),*) -> fmt::Result {
            self.sink.take($item)
        })*
    };
}

/// Implements the methods for what no result has.
macro_rules! refused {
    ($($name:ident($($type:ty),*) -> $result:ty;)*) => {
        $(fn $name(self, $(_: $type),*) -> Result<$result, fmt::Error> {
            Err(fmt::Error)
        })*
    };
}

impl<S: Sink> ser::Serializer for &mut Pourer<'_, S> {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTuple = Impossible<(), fmt::Error>;
    type SerializeTupleStruct = Impossible<(), fmt::Error>;
    type SerializeTupleVariant = Impossible<(), fmt::Error>;
    type SerializeStructVariant = Impossible<(), fmt::Error>;

    items! {
        serialize_none() => Item::Null;
        serialize_unit() => Item::Null;
        serialize_bool(value: bool) => Item::Boolean(value);
        serialize_i8(value: i8) => Item::Integer(value.into());
        serialize_i16(value: i16) => Item::Integer(value.into());
        serialize_i32(value: i32) => Item::Integer(value.into());
        serialize_i64(value: i64) => Item::Integer(value);
        serialize_u8(value: u8) => Item::Integer(value.into());
        serialize_u16(value: u16) => Item::Integer(value.into());
        serialize_u32(value: u32) => Item::Integer(value.into());
        serialize_u64(value: u64) => Item::Integer(value.try_into().or(Err(fmt::Error))?);
        serialize_f32(value: f32) => Item::Float(value.into());
        serialize_f64(value: f64) => Item::Float(value);
        serialize_char(value: char) => Item::Text(value.encode_utf8(&mut [0; 4]));
        serialize_str(value: &str) => Item::Text(value);
        serialize_unit_variant(_: &str, _: u32, variant: &str) => Item::Text(variant);
    }

    refused! {
        serialize_bytes(&[u8]) -> ();
        serialize_unit_struct(&str) -> ();
        serialize_tuple(usize) -> Self::SerializeTuple;
        serialize_tuple_struct(&str, usize) -> Self::SerializeTupleStruct;
        serialize_tuple_variant(&str, u32, &str, usize) -> Self::SerializeTupleVariant;
        serialize_struct_variant(&str, u32, &str, usize) -> Self::SerializeStructVariant;
    }

    fn collect_str<T: Display + ?Sized>(self, value: &T) -> fmt::Result {
        self.text.clear();
        write!(self.text, "{value}")?;
        self.sink.take(Item::Text(&self.text))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> fmt::Result {
        Err(fmt::Error)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.open(Item::List)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.open(Item::Object)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, fmt::Error> {
        self.open(Item::Object)
    }
}

/// Implements one of serde's traits for the inside of a list or an object.
macro_rules! inside {
    ($trait:ident: $($method:ident($($key:ident)?)),*) => {
        impl<S: Sink> ser::$trait for &mut Pourer<'_, S> {
            type Ok = ();
            type Error = fmt::Error;

            $(fn $method<T>(&mut self, $($key: &'static str,)? value: &T) -> fmt::Result
            where
                T: Serialize + ?Sized,
            {
                $($key.serialize(&mut **self)?;)?
                value.serialize(&mut **self)
            })*

            fn end(self) -> fmt::Result {
                self.sink.take(Item::End)
            }
        }
    };
}

inside!(SerializeSeq: serialize_element());
inside!(SerializeMap: serialize_key(), serialize_value());
inside!(SerializeStruct: serialize_field(key));
