//! Rating many passwords without the GIL.

use std::borrow::Cow;
use std::sync::Mutex;
use std::thread;

use mope::{Meter, Rating};
use pyo3::prelude::*;

/// A thread takes this many passwords at a time: milliseconds of work, which repays starting it.
const CHUNK: usize = 256;
/// Ctrl-C is noticed after this many chunks a thread.
const CHUNKS_BETWEEN_SIGNALS: usize = 128;

/// Each password's `guesses_log10` as a native-endian `f64`, and its score as a byte.
pub type Columns = (Vec<u8>, Vec<u8>);

/// Rates on this many threads, or on one a core for 0. They are started anew for each call, since
/// a pool would not survive `fork`, which Python's servers and Spark's workers use.
pub fn rate(
    py: Python<'_>,
    meter: &Meter,
    passwords: &[Cow<'_, str>],
    threads: usize,
) -> PyResult<Columns> {
    let threads = match threads {
        _ if passwords.len() <= CHUNK => 1,
        0 => thread::available_parallelism().map_or(1, usize::from),
        _ => threads.min(passwords.len().div_ceil(CHUNK)),
    };
    let block = threads * CHUNK * CHUNKS_BETWEEN_SIGNALS;
    let mut ratings = vec![(0.0, 0); passwords.len()];
    for (passwords, ratings) in passwords.chunks(block).zip(ratings.chunks_mut(block)) {
        py.detach(|| rate_block(meter, passwords, ratings, threads));
        py.check_signals()?;
    }
    let guesses = ratings.iter().flat_map(|(guesses_log10, _)| guesses_log10.to_ne_bytes());
    Ok((guesses.collect(), ratings.iter().map(|&(_, score)| score).collect()))
}

fn rate_block(
    meter: &Meter,
    passwords: &[Cow<'_, str>],
    ratings: &mut [(f64, u8)],
    threads: usize,
) {
    let chunks = Mutex::new(passwords.chunks(CHUNK).zip(ratings.chunks_mut(CHUNK)));
    let next = || chunks.lock().ok()?.next();
    let work = || {
        while let Some((passwords, ratings)) = next() {
            for (password, rating) in passwords.iter().zip(ratings) {
                let Rating { guesses_log10, score, .. } = meter.rate(password);
                *rating = (guesses_log10, score);
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // Where no thread can be started, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

/// The strings that lie between consecutive 64-bit offsets, unless one is out of bounds.
pub fn unpack<'a>(offsets: &[u8], data: &'a [u8]) -> Option<Vec<Cow<'a, str>>> {
    let offset = |bytes| usize::try_from(i64::from_ne_bytes(bytes)).ok();
    let string = |ends: &[[u8; 8]]| data.get(offset(ends[0])?..offset(ends[1])?);
    offsets.as_chunks().0.windows(2).map(|ends| string(ends).map(String::from_utf8_lossy)).collect()
}
