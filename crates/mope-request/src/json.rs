//! Reads requests from JSON.
//!
//! The visitors are written out because a derived reader's errors quote the input, which holds a
//! password.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use mope::Policy;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{Error, Request, replace_surrogates};

impl<'a> Request<'a> {
    /// Reads a JSON object with `password` and, if wanted, `user_inputs`, `previous`, `policy`,
    /// `min_score`, `min_length` and `explain`. A misspelt field is an error, not a check that
    /// silently lapses.
    pub fn from_json(json: &'a str) -> Result<Self, Error> {
        let fault = Cell::new(Error::Shape);
        read(json, RequestVisitor { fault: &fault }, &fault)
    }

    /// Reads a JSON array of at most `limit` such objects. An error comes with the number of
    /// requests that were read before it.
    pub fn batch_from_json(json: &'a str, limit: usize) -> Result<Vec<Self>, (usize, Error)> {
        let (fault, mut requests) = (Cell::new(Error::Shape), Vec::new());
        match read(json, BatchVisitor { fault: &fault, requests: &mut requests, limit }, &fault) {
            Ok(()) => Ok(requests),
            Err(error) => Err((requests.len(), error)),
        }
    }
}

/// Runs a visitor. serde's error is dropped for the `fault` that the visitor recorded.
fn read<'a, R: DeserializeSeed<'a>>(
    json: &'a str,
    reader: R,
    fault: &Cell<Error>,
) -> Result<R::Value, Error> {
    let mut input = serde_json::Deserializer::from_str(json);
    let result = reader.deserialize(&mut input).and_then(|value| input.end().map(|()| value));
    result.map_err(|_| match serde_json::from_str::<IgnoredAny>(json) {
        Ok(_) => fault.get(),
        Err(error) => Error::Syntax { line: error.line(), column: error.column() },
    })
}

struct RequestVisitor<'s> {
    fault: &'s Cell<Error>,
}

impl RequestVisitor<'_> {
    fn fail<E: de::Error>(&self, error: Error) -> E {
        self.fault.set(error);
        E::custom("")
    }

    fn field<'a, T: Deserialize<'a>, M: MapAccess<'a>>(
        &self,
        map: &mut M,
        slot: &mut Option<T>,
        error: Error,
    ) -> Result<(), M::Error> {
        if slot.is_some() {
            return Err(self.fail(Error::RepeatedField));
        }
        *slot = map.next_value().map_err(|_| self.fail::<M::Error>(error))?;
        Ok(())
    }
}

impl<'a> DeserializeSeed<'a> for RequestVisitor<'_> {
    type Value = Request<'a>;

    fn deserialize<D: Deserializer<'a>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_map(self)
    }
}

impl<'a> Visitor<'a> for RequestVisitor<'_> {
    type Value = Request<'a>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let (mut password, mut previous) = (None::<Text<'a>>, None::<Text<'a>>);
        let (mut user_inputs, mut explain) = (None::<Vec<Text<'a>>>, None);
        let (mut policy, mut min_length) = (Policy::default(), None);
        while let Some(Text(name)) = map.next_key()? {
            match name.as_ref() {
                "password" => self.field(&mut map, &mut password, Error::Password),
                "user_inputs" => self.field(&mut map, &mut user_inputs, Error::UserInputs),
                "previous" => self.field(&mut map, &mut previous, Error::Previous),
                "policy" => self.field(&mut map, &mut policy.standard, Error::Policy),
                "min_score" => self.field(&mut map, &mut policy.min_score, Error::MinScore),
                "min_length" => self.field(&mut map, &mut min_length, Error::MinLength),
                "explain" => self.field(&mut map, &mut explain, Error::Explain),
                _ => Err(self.fail(Error::UnknownField)),
            }?;
        }
        Ok(Request {
            password: password.ok_or_else(|| self.fail::<M::Error>(Error::Password))?.0,
            user_inputs: user_inputs.into_iter().flatten().map(|text| text.0).collect(),
            previous: previous.map(|text| text.0),
            policy,
            min_length,
            explain: explain.unwrap_or(false),
        })
    }
}

struct BatchVisitor<'s, 'a> {
    fault: &'s Cell<Error>,
    requests: &'s mut Vec<Request<'a>>,
    limit: usize,
}

impl<'a> DeserializeSeed<'a> for BatchVisitor<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_seq(self)
    }
}

impl<'a> Visitor<'a> for BatchVisitor<'_, 'a> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an array")
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut items: S) -> Result<(), S::Error> {
        let fault = self.fault;
        while let Some(request) = items.next_element_seed(RequestVisitor { fault })? {
            if self.requests.len() == self.limit {
                return Err(RequestVisitor { fault }.fail(Error::BatchTooLong(self.limit)));
            }
            self.requests.push(request);
        }
        Ok(())
    }
}

/// A JSON string in which a lone surrogate, which JavaScript and Python can write, becomes U+FFFD.
struct Text<'a>(Cow<'a, str>);

impl<'a> Deserialize<'a> for Text<'a> {
    fn deserialize<D: Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        // Asked for a string, serde_json refuses lone surrogates. Asked for bytes, it encodes them.
        input.deserialize_bytes(TextVisitor).map(Text)
    }
}

struct TextVisitor;

impl<'a> Visitor<'a> for TextVisitor {
    type Value = Cow<'a, str>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_borrowed_bytes<E: de::Error>(self, bytes: &'a [u8]) -> Result<Self::Value, E> {
        Ok(replace_surrogates(bytes))
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(replace_surrogates(bytes).into_owned().into())
    }
}

#[cfg(test)]
mod tests {
    use mope::{Meter, Standard};

    use super::*;

    #[test]
    fn every_field_is_read() {
        let json = r#"{"password": "a\ud800b\ud83d\ude00\udc00", "user_inputs": ["x", "\u00e9"],
            "previous": "old", "policy": "nist-mfa", "min_score": 3, "min_length": 12,
            "explain": true}"#;
        let request = Request::from_json(json).unwrap();
        assert_eq!(request.password, "a\u{FFFD}b😀\u{FFFD}");
        assert_eq!(request.user_inputs, ["x", "é"]);
        assert_eq!(request.previous.as_deref(), Some("old"));
        assert_eq!(
            request.policy,
            Policy { standard: Some(Standard::NistMfa), min_score: Some(3) }
        );
        assert_eq!(request.min_length, Some(12));
        assert!(request.explain);
    }

    #[test]
    fn each_fault_is_named() {
        for (json, expected) in [
            (r#"{"password": "a"} x"#, Error::Syntax { line: 1, column: 19 }),
            (r#""secret""#, Error::Shape),
            (r#"{"secret": 1}"#, Error::UnknownField),
            (r#"{"password": "a", "password": "b"}"#, Error::RepeatedField),
            (r#"{"password": 123456}"#, Error::Password),
            (r#"{"password": [49]}"#, Error::Password),
            (r#"{"password": null}"#, Error::Password),
            (r#"{"password": "a", "user_inputs": "b"}"#, Error::UserInputs),
            (r#"{"password": "a", "previous": 1}"#, Error::Previous),
            (r#"{"password": "a", "policy": "strict"}"#, Error::Policy),
            (r#"{"password": "a", "min_score": -1}"#, Error::MinScore),
            (r#"{"password": "a", "min_score": 5}"#, Error::MinScore),
            (r#"{"password": "a", "min_length": "8"}"#, Error::MinLength),
            (r#"{"password": "a", "min_length": 1025}"#, Error::MinLength),
            (r#"{"password": "a", "explain": "yes"}"#, Error::Explain),
        ] {
            let result = Request::from_json(json).and_then(|r| r.estimate(Meter::builtin()));
            assert_eq!(result.err(), Some(expected), "{json}");
        }
    }

    #[test]
    fn a_batch_says_where_it_fails() {
        let batch = r#"[{"password": "a"}, {"password": "b"}, "c"]"#;
        assert_eq!(Request::batch_from_json(batch, 9).err(), Some((2, Error::Shape)));
        assert_eq!(Request::batch_from_json(batch, 1).err(), Some((1, Error::BatchTooLong(1))));
    }
}
