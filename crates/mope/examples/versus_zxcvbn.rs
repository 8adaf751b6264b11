//! Times `mope::estimate` beside the zxcvbn crate, on one core, over a file with a password a line.
//!
//! ```text
//! cargo run --release -p mope --features versus-zxcvbn --example versus_zxcvbn -- LIST
//! ```

use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 3;
/// Units that are repeated to 100 characters, each hard on one matcher.
const HARD_UNITS: [&str; 8] = [
    "a",
    "1",
    "l1i!|7",
    "@4(8[{</963#&1!|/$05+%7",
    "19910102",
    "qwsa",
    "one two tree ",
    "ппаа-щщжж-1ё",
];

fn microseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e6
}

fn fastest(mut time: impl FnMut() -> f64) -> f64 {
    (0..ROUNDS).map(|_| time()).fold(f64::INFINITY, f64::min)
}

fn mean<T>(passwords: &[&str], rate: impl Fn(&str) -> T) -> f64 {
    let all = || passwords.iter().for_each(|password| drop(black_box(rate(password))));
    fastest(|| microseconds(all)) / passwords.len() as f64
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("give a file with a password a line")?;
    let text = std::fs::read_to_string(path)?;
    let passwords: Vec<&str> = text.lines().collect();
    let theirs = |password: &str| zxcvbn::zxcvbn(password, &[]);
    let row = |what: &str, ours: f64, theirs: f64| {
        println!("{what:32}{ours:>10.1}{theirs:>10.1}{:>8.1}", theirs / ours);
    };

    println!("{:32}{:>10}{:>10}{:>8}", "microseconds", "mope", "zxcvbn", "ratio");
    let first = "the first 1";
    row("first call", microseconds(|| mope::estimate(first)), microseconds(|| theirs(first)));
    let their_mean = mean(&passwords, theirs);
    for packs in ["all", "core"] {
        let (meter, options) = (mope::Meter::named(packs)?, mope::Options::default());
        let ours = mean(&passwords, |password| meter.estimate(password, &options));
        row(&format!("mean of the list, {packs}"), ours, their_mean);
    }
    for length in [100, mope::MAX_LENGTH] {
        let time = |unit: &str| {
            let password: String = unit.chars().cycle().take(length).collect();
            fastest(|| microseconds(|| mope::estimate(&password)))
        };
        let slowest = HARD_UNITS.map(time).into_iter().fold(0.0, f64::max);
        println!("{:32}{slowest:>10.1}", format!("hardest of {length} characters"));
    }
    Ok(())
}
