//! The output folder, which keeps whatever was costly to make.
//!
//! A kept file's name ends in a hash of everything it was made from, so changed data or settings
//! make a new file and never reuse a stale one.

use std::fs::File;
use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::input::name;

const MODELS: &str = "models";
const MEASUREMENTS: &str = "measurements";

pub struct Folder(PathBuf);

/// A hash that is the same in every run.
pub fn fingerprint(inputs: impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(inputs)
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        for inner in [MODELS, MEASUREMENTS] {
            std::fs::create_dir_all(path.join(inner)).with_context(|| name(path))?;
        }
        Ok(Self(path.to_owned()))
    }

    pub fn write(&self, file: &str, bytes: &[u8]) -> Result<()> {
        crate::output::write(&self.0.join(file), bytes)
    }

    /// The path of a model's file, which `train` fills if it is missing.
    pub fn model(
        &self,
        label: &str,
        inputs: impl Hash,
        train: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<PathBuf> {
        self.keep(&format!("{MODELS}/{label}-{:016x}.mope", fingerprint(inputs)), train)
    }

    /// A result that `measure` gives, unless the folder has it.
    pub fn measurement<T: Serialize + DeserializeOwned>(
        &self,
        label: &str,
        inputs: impl Hash,
        measure: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let file = format!("{MEASUREMENTS}/{label}-{:016x}.json", fingerprint(inputs));
        let path = self.keep(&file, || Ok(serde_json::to_vec(&measure()?)?))?;
        read_kept(&path, |bytes| Ok(serde_json::from_slice(bytes)?))
    }

    fn keep(&self, file: &str, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<PathBuf> {
        let path = self.0.join(file);
        if !path.exists() {
            // Runs that share a folder wait for each other, and never make a thing twice.
            let lock_path = path.with_added_extension("lock");
            let lock = File::create(&lock_path).with_context(|| name(&lock_path))?;
            lock.lock().with_context(|| name(&lock_path))?;
            if !path.exists() {
                self.write(file, &make()?)?;
            }
            // A run that we waited for has removed it already.
            std::fs::remove_file(lock_path).ok();
        }
        Ok(path)
    }
}

/// Reads a file that the folder keeps.
pub fn read_kept<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let bytes = std::fs::read(path).with_context(|| name(path))?;
    parse(&bytes).with_context(|| format!("{} (delete it to have it made again)", name(path)))
}
