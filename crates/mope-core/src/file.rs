//! The model file: one safetensors file for every kind of model.
//!
//! The metadata has one key, `mope`, whose JSON value holds the format version, the kind of model
//! and its settings. The last tensor is the XXH3-128 of every byte before it. It detects damage,
//! not forgery, so loaders still check every shape and index that they read.

use std::collections::{BTreeMap, HashMap};

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

const _: () = assert!(cfg!(target_endian = "little"), "tensors are little-endian");

/// The format version that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;

const HEADER_KEY: &str = "mope";
/// safetensors orders tensors by falling alignment and then by name, which puts this one last.
const CHECKSUM: &str = "~checksum";
const CHECKSUM_BYTES: usize = 16;

/// Why a model file did not open.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The bytes are something else.
    #[error("not a mope model file")]
    NotAModel,
    /// The file is not as long as its header says.
    #[error("the model file is truncated or has the wrong length; copy or train it again")]
    Truncated,
    /// The checksum does not match.
    #[error("the model file was altered: its checksum does not match; copy or train it again")]
    Altered,
    /// A later release wrote the file.
    #[error(
        "the model file has format {0}, newer than this release's {FORMAT_VERSION}; upgrade mope"
    )]
    Newer(u32),
    /// The file is whole, but holds another kind of model.
    #[error("the file holds a model of kind {found:?}, but this needs {wanted}")]
    WrongKind {
        /// The kind in the file.
        found: String,
        /// What would do, in words.
        wanted: &'static str,
    },
    /// The named part is missing or does not fit the rest.
    #[error("the model file is malformed: bad or missing {0}")]
    Malformed(String),
}

impl Error {
    /// The error for a part that is missing or does not fit the rest.
    pub fn malformed(part: impl Into<String>) -> Self {
        Self::Malformed(part.into())
    }
}

/// A number type that a tensor can hold.
pub trait Element: bytemuck::Pod {
    /// Its name in safetensors.
    const DTYPE: Dtype;
}

macro_rules! elements {
    ($($type:ty => $dtype:ident),*) => {
        $(impl Element for $type {
            const DTYPE: Dtype = Dtype::$dtype;
        })*
    };
}
elements!(u8 => U8, i8 => I8, u16 => U16, i16 => I16, u32 => U32, i32 => I32, u64 => U64, f32 => F32, f64 => F64);

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    // A newer format may drop these, and must still be reported as newer.
    #[serde(default)]
    kind: String,
    #[serde(default)]
    settings: serde_json::Value,
}

/// Builds a model file. The same contents always give the same bytes.
pub struct Writer {
    header: Header,
    tensors: BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>,
}

impl Writer {
    /// Starts a file for a model of this kind.
    pub fn new(kind: &str, settings: &impl Serialize) -> Self {
        let header = Header {
            format: FORMAT_VERSION,
            kind: kind.to_owned(),
            settings: serde_json::to_value(settings).expect("settings are plain data"),
        };
        Self { header, tensors: BTreeMap::new() }
    }

    /// Adds a tensor, whose name is ASCII and does not start with `~`.
    pub fn put<T: Element>(&mut self, name: &str, shape: &[usize], values: &[T]) {
        let bytes = bytemuck::cast_slice(values).to_vec();
        self.tensors.insert(name.to_owned(), (T::DTYPE, shape.to_vec(), bytes));
    }

    /// Adds a tensor of one dimension.
    pub fn put_list<T: Element>(&mut self, name: &str, values: &[T]) {
        self.put(name, &[values.len()], values);
    }

    /// The file's bytes.
    pub fn finish(mut self) -> Vec<u8> {
        self.put_list(CHECKSUM, &[0_u8; CHECKSUM_BYTES]);
        let views = self.tensors.iter().map(|(name, (dtype, shape, bytes))| {
            let view = TensorView::new(*dtype, shape.clone(), bytes);
            (name, view.expect("the shape fits the values"))
        });
        let header = serde_json::to_string(&self.header).expect("the header is plain data");
        let metadata = HashMap::from([(HEADER_KEY.to_owned(), header)]);
        let mut bytes =
            safetensors::serialize(views, Some(metadata)).expect("the tensors are valid");
        let body = bytes.len() - CHECKSUM_BYTES;
        let checksum = xxh3_128(&bytes[..body]);
        bytes[body..].copy_from_slice(&checksum.to_be_bytes());
        bytes
    }
}

/// A model file whose version and checksum have been checked.
pub struct ModelFile<'a> {
    header: Header,
    tensors: SafeTensors<'a>,
    checksum: u128,
    bytes: &'a [u8],
}

impl<'a> ModelFile<'a> {
    /// Checks and indexes a file's bytes, without copying the tensors.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let explain = |error| unreadable(bytes, &error);
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(explain)?;
        let text = metadata.metadata().as_ref().and_then(|map| map.get(HEADER_KEY));
        let header: Header =
            serde_json::from_str(text.ok_or(Error::NotAModel)?).map_err(|_| Error::Altered)?;
        if header.format > FORMAT_VERSION {
            return Err(Error::Newer(header.format));
        }
        let (body, stored) = bytes.split_last_chunk::<CHECKSUM_BYTES>().ok_or(Error::Truncated)?;
        let checksum = xxh3_128(body);
        if checksum.to_be_bytes() != *stored {
            return Err(Error::Altered);
        }
        let tensors = SafeTensors::deserialize(bytes).map_err(explain)?;
        Ok(Self { header, tensors, checksum, bytes })
    }

    /// The format version that the file was written in.
    pub fn format(&self) -> u32 {
        self.header.format
    }

    /// The file's length in bytes.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// The whole file.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The kind of model, such as `meter` or `mope`.
    pub fn kind(&self) -> &str {
        &self.header.kind
    }

    /// The error for a caller that cannot use this file's kind.
    pub fn wrong_kind(&self, wanted: &'static str) -> Error {
        Error::WrongKind { found: self.header.kind.clone(), wanted }
    }

    /// The model's id: the first twelve hexadecimal digits of its checksum.
    pub fn id(&self) -> String {
        format!("{:012x}", self.checksum >> 80)
    }

    /// The settings that the file was written with.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T, Error> {
        T::deserialize(&self.header.settings).map_err(|_| Error::malformed("settings"))
    }

    /// Whether the file has this tensor.
    pub fn has(&self, name: &str) -> bool {
        self.tensors.tensor(name).is_ok()
    }

    /// The bytes of a tensor of `T`, in place and not aligned.
    pub fn raw<T: Element>(&self, name: &str) -> Result<&'a [u8], Error> {
        match self.tensors.tensor(name) {
            Ok(view) if view.dtype() == T::DTYPE => Ok(view.data()),
            _ => Err(Error::malformed(name)),
        }
    }

    /// A tensor's values, whatever its shape.
    pub fn list<T: Element>(&self, name: &str) -> Result<Vec<T>, Error> {
        self.raw::<T>(name).map(bytemuck::pod_collect_to_vec)
    }

    /// The values of a tensor that must have this shape.
    pub fn get<T: Element>(&self, name: &str, shape: &[usize]) -> Result<Vec<T>, Error> {
        match self.tensors.tensor(name) {
            Ok(view) if view.shape() == shape => self.list(name),
            _ => Err(Error::malformed(name)),
        }
    }
}

/// Names the likely cause of a file that safetensors refuses.
fn unreadable(bytes: &[u8], error: &SafeTensorError) -> Error {
    let ours =
        bytes.get(8..).is_some_and(|header| header.starts_with(br#"{"__metadata__":{"mope""#));
    match error {
        _ if !ours => Error::NotAModel,
        SafeTensorError::InvalidHeaderLength | SafeTensorError::MetadataIncompleteBuffer => {
            Error::Truncated
        }
        _ => Error::Altered,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn writer() -> Writer {
        let mut writer = Writer::new("test", &("width", 2));
        writer.put("weights", &[2, 2], &[1.0_f32, 2.0, 3.0, 4.0]);
        writer.put_list("zeta", &[7_u8, 8, 9]);
        writer.put_list("signed", &[-1_i8]);
        writer
    }

    #[test]
    fn round_trips_with_the_checksum_last() {
        let bytes = writer().finish();
        assert_eq!(bytes, writer().finish());
        let file = ModelFile::parse(&bytes).unwrap();
        assert_eq!(file.kind(), "test");
        assert_eq!(file.settings::<(String, u32)>().unwrap(), ("width".into(), 2));
        assert_eq!(file.get::<f32>("weights", &[2, 2]).unwrap(), [1.0, 2.0, 3.0, 4.0]);
        assert_eq!(file.list::<u8>("zeta").unwrap(), [7, 8, 9]);
        assert_eq!(file.list::<i8>("signed").unwrap(), [-1]);
        assert!(file.get::<f32>("weights", &[4]).is_err());
        assert!(file.list::<u32>("weights").is_err());
    }

    #[test]
    fn any_changed_byte_or_cut_is_refused() {
        let bytes = writer().finish();
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            assert!(ModelFile::parse(&changed).is_err(), "byte {at}");
            let cut = ModelFile::parse(&bytes[..at]).err().unwrap();
            assert!(at < 32 || matches!(cut, Error::Truncated), "cut at {at}: {cut}");
        }
    }

    #[test]
    fn a_newer_format_says_so() {
        let mut writer = writer();
        writer.header.format += 1;
        assert!(matches!(ModelFile::parse(&writer.finish()), Err(Error::Newer(_))));
    }
}
