//! A call to the meter from another language or over the network.
//!
//! Every interface checks its arguments here, so that all accept and refuse the same things.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::{Estimate, MAX_USER_INPUTS, Meter, Options, Policy};

/// A password with what is known beside it. It has no `Debug`, since it holds the password.
#[derive(Clone, Default)]
pub struct Request<'a> {
    /// The password.
    pub password: Cow<'a, str>,
    /// Account details that an attacker knows.
    pub user_inputs: Vec<Cow<'a, str>>,
    /// The password that this one replaces.
    pub previous: Option<Cow<'a, str>>,
    /// What the password must meet.
    pub policy: Policy,
    /// Whether to give an explanation.
    pub explain: bool,
}

/// What is wrong with a request. It cannot quote the request, as serde's own errors would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum Error {
    #[error("the request is not valid JSON (line {line}, column {column})")]
    Syntax { line: usize, column: usize },
    #[error("a request must be an object with a password")]
    Shape,
    #[error(
        "a field is unknown; there are password, user_inputs, previous, policy, min_score and \
         explain, and a batch is an array of such objects"
    )]
    UnknownField,
    #[error("a field is given twice")]
    RepeatedField,
    #[error("password must be a string")]
    Password,
    #[error("user_inputs must be a list of at most {MAX_USER_INPUTS} strings")]
    UserInputs,
    #[error("previous must be a string")]
    Previous,
    #[error("policy must be nist or nist-mfa")]
    Policy,
    #[error("min_score must be a whole number from 0 to 4")]
    MinScore,
    #[error("explain must be true or false")]
    Explain,
    #[error("a batch holds at most {0} requests; send several")]
    BatchTooLong(usize),
}

impl<'a> Request<'a> {
    /// Reads a JSON object with `password` and, if wanted, `user_inputs`, `previous`, `policy`,
    /// `min_score` and `explain`. A misspelt field is an error, not a check that silently lapses.
    pub fn from_json(json: &'a str) -> Result<Self, Error> {
        let suspect = Cell::new(Error::Shape);
        read(json, One { suspect: &suspect }, &suspect)
    }

    /// Reads a JSON array of at most `limit` such objects. An error comes with the number of
    /// requests that were read before it.
    pub fn batch_from_json(json: &'a str, limit: usize) -> Result<Vec<Self>, (usize, Error)> {
        let (suspect, mut requests) = (Cell::new(Error::Shape), Vec::new());
        match read(json, Many { suspect: &suspect, requests: &mut requests, limit }, &suspect) {
            Ok(()) => Ok(requests),
            Err(error) => Err((requests.len(), error)),
        }
    }

    /// Rates the password, unless the request passes the meter's limits.
    pub fn estimate(&self, meter: &Meter) -> Result<Estimate, Error> {
        if self.user_inputs.len() > MAX_USER_INPUTS {
            return Err(Error::UserInputs);
        }
        if self.policy.min_score.is_some_and(|score| score > 4) {
            return Err(Error::MinScore);
        }
        let options = Options {
            user_inputs: &self.user_inputs.iter().map(AsRef::as_ref).collect::<Vec<_>>(),
            previous: self.previous.as_deref(),
            explain: self.explain,
            policy: self.policy,
        };
        Ok(meter.estimate(&self.password, &options))
    }
}

/// Runs a reader, which notes in `suspect` what is to blame should its next step fail.
fn read<'a, R: DeserializeSeed<'a>>(
    json: &'a str,
    reader: R,
    suspect: &Cell<Error>,
) -> Result<R::Value, Error> {
    let mut input = serde_json::Deserializer::from_str(json);
    let result = reader.deserialize(&mut input).and_then(|value| input.end().map(|()| value));
    result.map_err(|_| match serde_json::from_str::<IgnoredAny>(json) {
        Ok(_) => suspect.get(),
        Err(error) => Error::Syntax { line: error.line(), column: error.column() },
    })
}

struct One<'s> {
    suspect: &'s Cell<Error>,
}

impl One<'_> {
    fn blame<E: de::Error>(&self, error: Error) -> E {
        self.suspect.set(error);
        E::custom("")
    }

    fn field<'a, T: Deserialize<'a>, M: MapAccess<'a>>(
        &self,
        map: &mut M,
        slot: &mut Option<T>,
        error: Error,
    ) -> Result<(), M::Error> {
        if slot.is_some() {
            return Err(self.blame(Error::RepeatedField));
        }
        *slot = map.next_value().map_err(|_| self.blame::<M::Error>(error))?;
        Ok(())
    }
}

impl<'a> DeserializeSeed<'a> for One<'_> {
    type Value = Request<'a>;

    fn deserialize<D: Deserializer<'a>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_map(self)
    }
}

impl<'a> Visitor<'a> for One<'_> {
    type Value = Request<'a>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let (mut password, mut previous) = (None::<Text<'a>>, None::<Text<'a>>);
        let (mut user_inputs, mut explain) = (None::<Vec<Text<'a>>>, None);
        let mut policy = Policy::default();
        while let Some(Text(name)) = map.next_key()? {
            match name.as_ref() {
                "password" => self.field(&mut map, &mut password, Error::Password),
                "user_inputs" => self.field(&mut map, &mut user_inputs, Error::UserInputs),
                "previous" => self.field(&mut map, &mut previous, Error::Previous),
                "policy" => self.field(&mut map, &mut policy.standard, Error::Policy),
                "min_score" => self.field(&mut map, &mut policy.min_score, Error::MinScore),
                "explain" => self.field(&mut map, &mut explain, Error::Explain),
                _ => Err(self.blame(Error::UnknownField)),
            }?;
        }
        Ok(Request {
            password: password.ok_or_else(|| self.blame::<M::Error>(Error::Password))?.0,
            user_inputs: user_inputs.into_iter().flatten().map(|text| text.0).collect(),
            previous: previous.map(|text| text.0),
            policy,
            explain: explain.unwrap_or(false),
        })
    }
}

struct Many<'s, 'a> {
    suspect: &'s Cell<Error>,
    requests: &'s mut Vec<Request<'a>>,
    limit: usize,
}

impl<'a> DeserializeSeed<'a> for Many<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_seq(self)
    }
}

impl<'a> Visitor<'a> for Many<'_, 'a> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an array")
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut items: S) -> Result<(), S::Error> {
        let suspect = self.suspect;
        while let Some(request) = items.next_element_seed(One { suspect })? {
            if self.requests.len() == self.limit {
                return Err(One { suspect }.blame(Error::BatchTooLong(self.limit)));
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

/// Reads UTF-8 in which surrogates are encoded like characters, and gives one U+FFFD for each, as
/// a browser does. `String::from_utf8_lossy` would give three, and so another rating.
pub fn replace_surrogates(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
        let chunks = bytes.utf8_chunks();
        chunks
            .flat_map(|c| [c.valid(), if c.invalid() == [0xED] { "\u{FFFD}" } else { "" }])
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Standard;

    #[test]
    fn every_field_is_read() {
        let json = r#"{"password": "a\ud800b\ud83d\ude00\udc00", "user_inputs": ["x", "\u00e9"],
            "previous": "old", "policy": "nist-mfa", "min_score": 3, "explain": true}"#;
        let request = Request::from_json(json).unwrap();
        assert_eq!(request.password, "a\u{FFFD}b😀\u{FFFD}");
        assert_eq!(request.user_inputs, ["x", "é"]);
        assert_eq!(request.previous.as_deref(), Some("old"));
        assert_eq!(
            request.policy,
            Policy { standard: Some(Standard::NistMfa), min_score: Some(3) }
        );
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
