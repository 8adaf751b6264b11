//! A list that is read on one thread while the others rate it.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use mope_lists::{Batch, Layout, Options, Reader, Skipped};
use mope_report::text::count;

use crate::input::{ListArgs, name, report_skipped};
use crate::prompt;

/// How many batches are read ahead. This bounds memory, at about a megabyte each.
const BATCHES_AHEAD: usize = 12;
/// How often progress is written to a log, where a bar cannot be drawn.
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// An open list.
pub struct Stream {
    path: PathBuf,
    reader: Reader<'static>,
    /// Counts the bytes read, and is drawn only on request.
    bar: ProgressBar,
    logs_progress: bool,
}

impl Stream {
    /// Opens a file, which `-` stands in for when it comes through standard input.
    pub fn file(path: &Path, options: Options) -> Result<Self> {
        if path == "-" {
            let path = Path::new("standard input");
            let options = Options { ask_password: Some(prompt::vault_password_typed), ..options };
            let reader = Reader::new(io::stdin(), &options).with_context(|| name(path))?;
            return Ok(Self::new(path, reader, ProgressBar::hidden()));
        }
        let file = File::open(path).with_context(|| name(path))?;
        let size = file.metadata().ok().map(|metadata| metadata.len()).filter(|&size| size > 0);
        let bar = ProgressBar::with_draw_target(size, ProgressDrawTarget::hidden());
        let reader = Reader::new(bar.wrap_read(file), &options.for_file(path));
        Ok(Self::new(path, reader.with_context(|| name(path))?, bar))
    }

    /// Takes standard input as one literal password a line.
    pub fn literal_stdin(list: &ListArgs) -> Result<Self> {
        ensure!(
            list.column.is_none() && matches!(list.layout, None | Some(Layout::Literal)),
            "standard input is always one literal password a line; to use --layout or --column, \
             name a file, or /dev/stdin"
        );
        let reader = Reader::literal(io::stdin(), list.encoding);
        Ok(Self::new(Path::new("standard input"), reader, ProgressBar::hidden()))
    }

    fn new(path: &Path, reader: Reader<'static>, bar: ProgressBar) -> Self {
        let bar = bar.with_finish(ProgressFinish::AndClear);
        Self { path: path.to_owned(), reader, bar, logs_progress: false }
    }

    /// Shows progress on standard error: a bar on a terminal, and otherwise a line now and then.
    pub fn show_progress(&mut self) {
        let template = match self.bar.length() {
            Some(_) => "{msg} {wide_bar} {percent}%, {eta} left",
            None => "{msg}",
        };
        self.bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        self.bar.set_draw_target(ProgressDrawTarget::stderr());
        self.logs_progress = !io::stderr().is_terminal();
    }

    /// Whether it is a file of known size, and not a pipe.
    pub fn has_size(&self) -> bool {
        self.bar.length().is_some()
    }

    /// What messages call the list.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn layout(&self) -> Layout {
        self.reader.layout()
    }

    /// Hands over the batches in order, as many at a time as are waiting, and then reports the
    /// skipped lines. The rows before an error are handed over first.
    pub fn for_each(self, mut visit: impl FnMut(&[Batch]) -> Result<()>) -> Result<Skipped> {
        let Self { path, mut reader, bar, logs_progress } = self;
        let (sender, receiver) = sync_channel(BATCHES_AHEAD);
        // Not a scoped thread: after an error in `visit` it may be waiting for input for ever.
        let reading = std::thread::spawn(move || {
            loop {
                let mut batch = Batch::default();
                let outcome = batch.fill(&mut reader);
                if batch.is_empty() || sender.send(batch).is_err() || outcome.is_err() {
                    return outcome.map(|()| reader.skipped().clone());
                }
            }
        });
        let (mut rows, mut logged) = (0, Instant::now());
        while let Ok(first) = receiver.recv() {
            let waiting = receiver.try_iter().take(BATCHES_AHEAD);
            let batches: Vec<_> = [first].into_iter().chain(waiting).collect();
            visit(&batches).inspect_err(|_| bar.finish_and_clear())?;
            rows += batches.iter().map(|batch| batch.len() as u64).sum::<u64>();
            bar.set_message(format!("{} lines", count(rows)));
            if logs_progress && logged.elapsed() > LOG_INTERVAL {
                eprintln!("mope: {} lines so far", count(rows));
                logged = Instant::now();
            }
        }
        bar.finish_and_clear();
        let skipped = reading.join().expect("the reader does not panic");
        let skipped = skipped.with_context(|| name(&path))?;
        report_skipped(&path, &skipped);
        Ok(skipped)
    }
}
