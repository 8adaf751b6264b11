//! The output folder, which caches models and measurements.
//!
//! A cached file's name ends in a hash of everything it was made from, so changed data or settings
//! make a new file and never reuse a stale one.

use std::fs::File;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use mope_lab::error::{FileError, InFile};
use mope_lab::model::{self, Header, Loaded};
use mope_lab::store::write_private;
use mope_lab::train::fingerprint;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

const MODELS: &str = "models";
const MEASUREMENTS: &str = "measurements";

/// The output folder. A stopped run resumes from what it holds.
pub struct Cache(PathBuf);

/// A model in the cache. It is loaded only when something has to be measured.
pub struct CachedModel {
    /// The id of its contents, which is part of the key of anything measured on it.
    pub id: String,
    path: PathBuf,
}

impl CachedModel {
    pub fn load<T>(&self, role: fn(Loaded) -> std::result::Result<T, FileError>) -> Result<T> {
        model::open(&self.path, &mope_nn::Cpu).and_then(role).map_err(Error::Cached)
    }
}

/// A recipe in a form that can be hashed.
pub fn settings_key(recipe: &impl Serialize) -> String {
    serde_json::to_string(recipe).expect("a recipe is plain data")
}

impl Cache {
    /// Whether this folder has files, but is not one that [`Self::open`] made.
    pub fn is_foreign(path: &Path) -> bool {
        path.read_dir().is_ok_and(|mut files| files.next().is_some())
            && ![MODELS, MEASUREMENTS].iter().all(|inner| path.join(inner).is_dir())
    }

    /// Opens the folder, and makes it if need be.
    pub fn open(path: &Path) -> Result<Self> {
        for inner in [MODELS, MEASUREMENTS] {
            std::fs::create_dir_all(path.join(inner)).in_file(path)?;
        }
        Ok(Self(path.to_owned()))
    }

    pub(crate) fn write(&self, file: &str, bytes: &[u8]) -> Result<()> {
        let path = self.0.join(file);
        Ok(write_private(&path, bytes).in_file(&path)?)
    }

    /// The model whose file `train` returns, unless the cache has it.
    pub(crate) fn model(
        &self,
        label: &str,
        inputs: impl Hash,
        train: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<CachedModel> {
        let file = format!("{MODELS}/{label}-{:016x}.mope", fingerprint(inputs));
        let (path, bytes) = self.get_or_make(&file, train)?;
        let id = Header::parse(&bytes).in_file(&path).map_err(Error::Cached)?.id;
        Ok(CachedModel { id, path })
    }

    /// The result that `measure` gives, unless the cache has it.
    pub(crate) fn measurement<T: Serialize + DeserializeOwned>(
        &self,
        label: &str,
        inputs: impl Hash,
        measure: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let file = format!("{MEASUREMENTS}/{label}-{:016x}.json", fingerprint(inputs));
        let make = || Ok(serde_json::to_vec(&measure()?).expect("a measurement is plain data"));
        let (path, bytes) = self.get_or_make(&file, make)?;
        serde_json::from_slice(&bytes).in_file(&path).map_err(Error::Cached)
    }

    fn get_or_make(
        &self,
        file: &str,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<(PathBuf, Vec<u8>)> {
        let path = self.0.join(file);
        if !path.exists() {
            // Runs that share a folder wait for each other, and never make a thing twice.
            let lock_path = path.with_added_extension("lock");
            let lock = File::create(&lock_path).in_file(&lock_path)?;
            lock.lock().in_file(&lock_path)?;
            if !path.exists() {
                self.write(file, &make()?)?;
            }
            // A run that we waited for has removed it already.
            std::fs::remove_file(lock_path).ok();
        }
        let bytes = std::fs::read(&path).in_file(&path)?;
        Ok((path, bytes))
    }
}
