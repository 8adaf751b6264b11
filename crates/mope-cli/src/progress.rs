//! Progress of a long run on standard error: a bar on a terminal, and now and then a line elsewhere.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use mope_lab::train::Progress;

/// How often a log gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(15);
/// The loss shown is a running mean over about this many batches.
const SMOOTHING: f64 = 200.0;

/// Shows each stage's share done, loss and time left.
#[derive(Default)]
pub struct Bar(Mutex<Option<Stage>>);

struct Stage {
    name: String,
    bar: ProgressBar,
    /// The decayed sums of the losses and of their number.
    losses: (f64, f64),
    started: Instant,
    logged: Instant,
}

impl Stage {
    fn loss(&self) -> String {
        let (sum, count) = self.losses;
        if count > 0.0 { format!(", loss {:.2} bits", sum / count) } else { String::new() }
    }
}

impl Bar {
    /// Ends the last stage.
    pub fn finish(&self) {
        if let Some(stage) = self.0.lock().expect("no thread panicked").take() {
            stage.bar.finish_and_clear();
            eprintln!(
                "{}: done in {:.2} s{}",
                stage.name,
                stage.started.elapsed().as_secs_f64(),
                stage.loss()
            );
        }
    }

    fn with(&self, act: impl FnOnce(&mut Stage)) {
        self.0.lock().expect("no thread panicked").as_mut().map(act);
    }
}

impl Progress for Bar {
    fn begin(&self, name: &str, total: u64) {
        self.finish();
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}%{msg}, {eta} left");
        let bar = ProgressBar::new(total)
            .with_style(style.expect("the template is valid"))
            .with_prefix(name.to_owned());
        let (name, now) = (name.to_owned(), Instant::now());
        *self.0.lock().expect("no thread panicked") =
            Some(Stage { name, bar, losses: (0.0, 0.0), started: now, logged: now });
    }

    fn advance(&self, units: u64, loss: Option<f64>) {
        self.with(|stage| {
            if let Some(loss) = loss {
                let kept = 1.0 - SMOOTHING.recip();
                stage.losses = (kept * stage.losses.0 + loss, kept * stage.losses.1 + 1.0);
                stage.bar.set_message(stage.loss());
            }
            stage.bar.inc(units);
            if stage.bar.is_hidden() && stage.logged.elapsed() >= LOG_INTERVAL {
                stage.logged = Instant::now();
                let percent = 100 * stage.bar.position() / stage.bar.length().unwrap_or(1).max(1);
                eprintln!(
                    "{}: {percent}%{}, {} left",
                    stage.name,
                    stage.loss(),
                    HumanDuration(stage.bar.eta())
                );
            }
        });
    }

    fn skip(&self, units: u64) {
        self.with(|stage| {
            stage.bar.inc(units);
            stage.bar.reset_eta();
        });
    }

    fn note(&self, text: &str) {
        match &*self.0.lock().expect("no thread panicked") {
            Some(stage) => stage.bar.suspend(|| eprintln!("{text}")),
            None => eprintln!("{text}"),
        }
    }
}
