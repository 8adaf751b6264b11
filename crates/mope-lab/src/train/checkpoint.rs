//! The state of a run, saved now and then so that it can resume after being killed.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use mope_core::file::{ModelFile, Writer};
use serde::{Deserialize, Serialize};

use super::Error;
use crate::store::write_private;

const KIND: &str = "checkpoint";

/// A hash that is the same in every run, to tell whether saved work came from the same inputs.
pub fn fingerprint(inputs: impl Hash) -> u64 {
    rustc_hash::FxBuildHasher.hash_one(inputs)
}

/// How far one network's training has come.
#[derive(Clone)]
pub(super) struct Stage {
    pub steps: u64,
    /// The weights, then whatever else an unfinished stage needs.
    pub vectors: Vec<Vec<f32>>,
}

#[derive(Serialize, Deserialize)]
struct Settings {
    fingerprint: u64,
    /// Each stage's steps and number of vectors.
    stages: BTreeMap<String, (u64, usize)>,
}

/// What was at a checkpoint's path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opened {
    /// Nothing.
    Fresh,
    /// This run's earlier work.
    Resumed,
    /// Something damaged or from another run, which will be replaced.
    Unusable,
}

/// A checkpoint file and the stages that it holds.
pub struct Checkpoint {
    path: PathBuf,
    fingerprint: u64,
    interval: Duration,
    stages: Mutex<BTreeMap<String, Stage>>,
    saved: Mutex<Instant>,
}

impl Checkpoint {
    /// Takes up the file at `path` if it has this fingerprint, which must cover the data, every
    /// setting and the number of threads.
    pub fn open(path: PathBuf, fingerprint: u64, interval: Duration) -> (Self, Opened) {
        let (stages, opened) = match std::fs::read(&path).map(|bytes| parse(&bytes, fingerprint)) {
            Ok(Some(stages)) => (stages, Opened::Resumed),
            Ok(None) => (BTreeMap::new(), Opened::Unusable),
            Err(_) => (BTreeMap::new(), Opened::Fresh),
        };
        (
            Self {
                path,
                fingerprint,
                interval,
                stages: stages.into(),
                saved: Instant::now().into(),
            },
            opened,
        )
    }

    /// Removes the file, once the model is safe.
    pub fn remove(self) -> std::io::Result<()> {
        match std::fs::remove_file(&self.path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }

    pub(super) fn stage(&self, name: &str) -> Option<Stage> {
        self.stages.lock().expect("no thread panicked").get(name).cloned()
    }

    pub(super) fn is_due(&self) -> bool {
        self.saved.try_lock().is_ok_and(|saved| saved.elapsed() >= self.interval)
    }

    /// Records a stage, and writes the file if it is due.
    pub(super) fn record(&self, name: &str, stage: Stage) -> Result<(), Error> {
        let mut stages = self.stages.lock().expect("no thread panicked");
        stages.insert(name.to_owned(), stage);
        if !self.is_due() {
            return Ok(());
        }
        let mut saved = self.saved.lock().expect("no thread panicked");
        let summary =
            stages.iter().map(|(name, stage)| (name.clone(), (stage.steps, stage.vectors.len())));
        let mut writer = Writer::new(
            KIND,
            &Settings { fingerprint: self.fingerprint, stages: summary.collect() },
        );
        for (name, stage) in stages.iter() {
            for (index, vector) in stage.vectors.iter().enumerate() {
                writer.put_list(&format!("{name}.{index}"), vector);
            }
        }
        write_private(&self.path, &writer.finish()).map_err(Error::Checkpoint)?;
        *saved = Instant::now();
        Ok(())
    }
}

fn parse(bytes: &[u8], fingerprint: u64) -> Option<BTreeMap<String, Stage>> {
    let file = ModelFile::parse(bytes).ok().filter(|file| file.kind() == KIND)?;
    let settings =
        file.settings::<Settings>().ok().filter(|settings| settings.fingerprint == fingerprint)?;
    let stage = |(name, (steps, vectors)): (String, (u64, usize))| {
        let vectors = (0..vectors)
            .map(|index| file.list(&format!("{name}.{index}")).ok())
            .collect::<Option<_>>()?;
        Some((name, Stage { steps, vectors }))
    };
    settings.stages.into_iter().map(stage).collect()
}
