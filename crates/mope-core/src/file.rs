//! The model file: one safetensors file for every kind of model.
//!
//! The metadata has one key, `mope`, whose JSON value holds the format version, the kind of model
//! and its settings. The last tensor is the XXH3-128 of every byte before it. It detects damage,
//! not forgery, so loaders still check every shape and index that they read.
//!
//! Files are written with safetensors and serde_json, but their headers are read with miniserde.
//! The other two would add a quarter to the code that a browser downloads.

use std::collections::{BTreeMap, HashMap};

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

const _: () = assert!(cfg!(target_endian = "little"), "tensors are little-endian");

/// The newest format version that this release reads.
pub const FORMAT_VERSION: u32 = 2;

const HEADER_KEY: &str = "mope";
/// What every model file has after its first eight bytes, which give the header's length.
const MAGIC: &[u8] = br#"{"__metadata__":{"mope""#;
/// safetensors orders tensors by falling alignment and then by name, which puts this one last.
const CHECKSUM: &str = "~checksum";
const CHECKSUM_BYTES: usize = 16;

/// Why a model file or a built-in pack did not open.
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
    /// The file is a saved meter, where one pack is needed.
    #[error("the file holds several packs; add them with Meter::with_file")]
    SeveralPacks,
    /// No built-in pack has the name. This holds the names that there are.
    #[error("there is no such built-in pack; this build has {0}")]
    UnknownPack(String),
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
    /// The same as a header spells it.
    const DTYPE_NAME: &str;
}

macro_rules! elements {
    ($($type:ty => $dtype:ident),*) => {
        $(impl Element for $type {
            const DTYPE: Dtype = Dtype::$dtype;
            const DTYPE_NAME: &str = stringify!($dtype);
        })*
    };
}
elements!(u8 => U8, i8 => I8, u16 => U16, i16 => I16, u32 => U32, i32 => I32, u64 => U64, f32 => F32, f64 => F64);

#[derive(Serialize)]
struct Header {
    format: u32,
    kind: String,
    settings: serde_json::Value,
}

/// Builds a model file. The same contents always give the same bytes.
pub struct Writer {
    header: Header,
    tensors: BTreeMap<String, (Dtype, Vec<usize>, Vec<u8>)>,
}

impl Writer {
    /// Starts a file for a kind of model that is unchanged since format 1, so that every release
    /// opens it.
    pub fn new(kind: &str, settings: &impl Serialize) -> Self {
        Self::in_format(1, kind, settings)
    }

    /// Starts a file that takes a release which reads this format.
    pub fn in_format(format: u32, kind: &str, settings: &impl Serialize) -> Self {
        let header = Header {
            format,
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

/// What every format's [`Header`] starts with.
#[derive(miniserde::Deserialize)]
struct Identity {
    format: u32,
    /// A newer format may drop this, and must still be reported as newer.
    kind: Option<String>,
}

/// The rest of a [`Header`].
#[derive(Deserialize, miniserde::Deserialize)]
struct WithSettings<T> {
    settings: T,
}

/// A member of the safetensors header: a tensor, or the metadata, which has only `mope`.
#[derive(miniserde::Deserialize)]
struct Entry {
    dtype: Option<String>,
    shape: Option<Vec<usize>>,
    data_offsets: Option<(usize, usize)>,
    mope: Option<String>,
}

/// A model file whose version and checksum have been checked.
pub struct ModelFile<'a> {
    format: u32,
    kind: String,
    /// The [`Header`] in JSON.
    header: String,
    entries: BTreeMap<String, Entry>,
    /// What follows the safetensors header.
    data: &'a [u8],
    checksum: u128,
    bytes: &'a [u8],
}

impl<'a> ModelFile<'a> {
    /// Checks and indexes a file's bytes, without copying the tensors.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let file = Self::parse_embedded(bytes)?;
        if xxh3_128(&bytes[..bytes.len() - CHECKSUM_BYTES]) != file.checksum {
            return Err(Error::Altered);
        }
        Ok(file)
    }

    /// Indexes a file that is part of the program. Checking its checksum would read every page of
    /// it at start-up, so a test does that.
    pub fn parse_embedded(bytes: &'a [u8]) -> Result<Self, Error> {
        let (length, rest) = bytes.split_first_chunk().ok_or(Error::NotAModel)?;
        if !rest.starts_with(MAGIC) {
            return Err(Error::NotAModel);
        }
        let length = usize::try_from(u64::from_le_bytes(*length)).unwrap_or(usize::MAX);
        let (index, data) = rest.split_at_checked(length).ok_or(Error::Truncated)?;
        let mut entries: BTreeMap<String, Entry> =
            str::from_utf8(index).ok().and_then(from_json).ok_or(Error::Altered)?;
        let ends = entries.values().filter_map(|entry| Some(entry.data_offsets?.1));
        if ends.max().unwrap_or(0) != data.len() {
            return Err(Error::Truncated);
        }
        let header = entries.get_mut("__metadata__").and_then(|entry| entry.mope.take());
        let header = header.ok_or(Error::Altered)?;
        let Identity { format, kind } = from_json(&header).ok_or(Error::Altered)?;
        if format > FORMAT_VERSION {
            return Err(Error::Newer(format));
        }
        let checksum = u128::from_be_bytes(*bytes.last_chunk().ok_or(Error::Truncated)?);
        Ok(Self { format, kind: kind.unwrap_or_default(), header, entries, data, checksum, bytes })
    }

    /// The format version that the file was written in.
    pub fn format(&self) -> u32 {
        self.format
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
        &self.kind
    }

    /// The error for a caller that cannot use this file's kind.
    pub fn wrong_kind(&self, wanted: &'static str) -> Error {
        Error::WrongKind { found: self.kind.clone(), wanted }
    }

    /// The model's id: the first twelve hexadecimal digits of its checksum.
    pub fn id(&self) -> String {
        format!("{:012x}", self.id_number())
    }

    /// The same as a number.
    pub fn id_number(&self) -> u64 {
        (self.checksum >> 80) as u64
    }

    /// The settings that the file was written with.
    pub fn settings<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let header = serde_json::from_str::<WithSettings<T>>(&self.header);
        Ok(header.map_err(|_| Error::malformed("settings"))?.settings)
    }

    /// Whether the file has this tensor.
    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    /// The bytes of a tensor of `T`, in place and not aligned.
    pub fn raw<T: Element>(&self, name: &str) -> Result<&'a [u8], Error> {
        Ok(self.tensor(name, T::DTYPE_NAME, size_of::<T>())?.1)
    }

    /// A tensor's values, whatever its shape.
    pub fn list<T: Element>(&self, name: &str) -> Result<Vec<T>, Error> {
        self.raw::<T>(name).map(bytemuck::pod_collect_to_vec)
    }

    /// The values of a tensor that must have this shape.
    pub fn get<T: Element>(&self, name: &str, shape: &[usize]) -> Result<Vec<T>, Error> {
        if self.tensor(name, T::DTYPE_NAME, size_of::<T>())?.0 != shape {
            return Err(Error::malformed(name));
        }
        self.list(name)
    }

    /// The shape and the bytes of a tensor whose elements have this type and size.
    fn tensor(&self, name: &str, dtype: &str, size: usize) -> Result<(&[usize], &'a [u8]), Error> {
        let checked = self.entries.get(name).and_then(|entry| {
            let (shape, (start, end)) = (entry.shape.as_deref()?, entry.data_offsets?);
            let bytes = self.data.get(start..end)?;
            let expected = shape.iter().try_fold(size, |size, &side| size.checked_mul(side))?;
            (entry.dtype.as_deref()? == dtype && bytes.len() == expected).then_some((shape, bytes))
        });
        checked.ok_or_else(|| Error::malformed(name))
    }
}

fn from_json<T: miniserde::Deserialize>(json: &str) -> Option<T> {
    miniserde::json::from_str(json).ok()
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
    fn a_tensor_that_does_not_fit_its_header_is_refused() {
        let bytes = writer().finish();
        for (right, wrong) in [("[2,2]", "[2,3]"), ("[0,16]", "[16,0]"), ("F32", "I32")] {
            let at = bytes.windows(right.len()).position(|text| text == right.as_bytes()).unwrap();
            let mut forged = bytes[..bytes.len() - CHECKSUM_BYTES].to_vec();
            forged[at..at + wrong.len()].copy_from_slice(wrong.as_bytes());
            forged.extend(xxh3_128(&forged).to_be_bytes());
            let read = ModelFile::parse(&forged).unwrap().list::<f32>("weights");
            assert!(matches!(read, Err(Error::Malformed(_))), "{wrong}");
        }
    }

    #[test]
    fn a_newer_format_says_so() {
        let mut writer = writer();
        writer.header.format = FORMAT_VERSION + 1;
        assert!(matches!(ModelFile::parse(&writer.finish()), Err(Error::Newer(_))));
    }
}
