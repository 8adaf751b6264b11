//! Times the training of the paper's LSTM on a GPU, and prints accounts a second for each batch size.
//!
//! `cargo run --release --features cuda --example training_rate -- LIST BATCH...`
//!
//! The clock covers all of a step: drawing the batch, building its prefix tree, the copy to the card,
//! both passes and Adam. It starts after a warm-up, in which kernels are compiled and graphs captured.

use std::error::Error;
use std::sync::Mutex;
use std::time::Instant;

use mope_lab::input::Input;
use mope_lab::offline::Recipe;
use mope_lab::offline::network::{Examples, Network, TrainSettings};
use mope_lab::train::{Progress, Run, Schedule};
use mope_nn::Cuda;

const WARM_UP_STEPS: usize = 1_000;
const TIMED_STEPS: usize = 2_000;

/// When each step's loss reached the host.
#[derive(Default)]
struct Clock(Mutex<Vec<Instant>>);

impl Progress for Clock {
    fn begin(&self, _: &str, _: u64) {}

    fn advance(&self, _: u64, _: Option<f64>) {
        self.0.lock().expect("no thread panicked").push(Instant::now());
    }

    fn note(&self, _: &str) {}
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let input = Input { options: Default::default(), warn: |_, remark| eprintln!("{remark}") };
    let (corpus, recipe) =
        (input.corpus(&[arguments.next().ok_or("give a list")?])?, Recipe::paper());
    let corpus = corpus.usable(recipe.max_length)?;
    let examples = Examples::new(&corpus, recipe.exponent);
    let device = Box::leak(Box::new(Cuda::open()?));
    for batch in arguments {
        let schedule = Schedule { batch: batch.parse()?, ..recipe.pretraining };
        let epoch = schedule.steps_per_epoch(examples.total()) as usize;
        let epochs = (WARM_UP_STEPS + TIMED_STEPS + 1).div_ceil(epoch) as u32;
        let clock = Clock::default();
        let run = Run { device, progress: &clock, ..Run::quiet(1) };
        let training = TrainSettings::new(&run, Schedule { epochs, ..schedule }, recipe.dropouts);
        Network::untrained(device, recipe.sizes, recipe.max_length, run.seed)
            .train(&run, "base", training, &examples)?;

        let times = clock.0.into_inner()?;
        let seconds = (times[WARM_UP_STEPS + TIMED_STEPS] - times[WARM_UP_STEPS]).as_secs_f64();
        let accounts = examples.total() / epoch as f64 * TIMED_STEPS as f64;
        println!("{:.0}", accounts / seconds);
    }
    Ok(())
}
