//! Times the change check and the search on one thread, and checks the tweak model's ranks.
//!
//! `cargo run --release --example tweaks -- PAIRS [ONLINE_MODEL]...`

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use mope::{Meter, Options};
use mope_core::tweak::TweakModel;
use mope_lab::model;
use mope_lab::online::{Guesser, MAX_GUESSES, guesses};

/// The old passwords that a search is timed on.
const SEARCHES: usize = 40;
/// The pairs that ranks are checked on.
const RANKED: usize = 300;

fn quantiles(mut values: Vec<f64>) -> String {
    values.sort_by(f64::total_cmp);
    let at = |share: f64| values[((values.len() - 1) as f64 * share).round() as usize];
    format!("5%: {:.3}, median {:.3}, 95%: {:.3}, most {:.3}", at(0.05), at(0.5), at(0.95), at(1.0))
}

/// Prints the milliseconds that each pair takes, as the lesser of two tries.
fn time<T>(what: &str, pairs: &[(&str, &str)], work: impl Fn(&str, &str) -> T) {
    let once = |&(old, new): &(&str, &str)| {
        let start = Instant::now();
        black_box(work(old, new));
        start.elapsed().as_secs_f64() * 1e3
    };
    println!("{what}, ms: {}", quantiles(pairs.iter().map(|it| once(it).min(once(it))).collect()));
}

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let mut arguments = std::env::args().skip(1);
    let text = std::fs::read_to_string(arguments.next().ok_or("give a pair file")?)?;
    let pairs: Vec<_> = text.lines().filter_map(|line| line.split_once('\t')).collect();
    let some =
        |count: usize| Vec::from_iter(pairs.iter().copied().step_by(pairs.len().div_ceil(count)));

    let check = |old: &str, new: &str| {
        Meter::builtin().estimate(new, &Options { previous: Some(old), ..Options::default() })
    };
    time("change check", &pairs, check);
    let joined: String = pairs.iter().step_by(7).map(|pair| pair.0).collect();
    for length in [64, 256, 1_024] {
        let window = |start: usize| joined.get(start..start + length);
        let shifted = (0..20).filter_map(|start| window(start * 50).zip(window(start * 50 + 3)));
        let shifted = Vec::from_iter(shifted);
        time(&format!("change check, {length} characters"), &shifted, check);
        time("  the same with no old password", &shifted, |_, new| mope::estimate(new));
    }

    let builtin =
        &TweakModel::from_bytes(mope::tweak::TweakModel::builtin_file().ok_or("no tweak model")?)?;
    let search = |name: &str, model: &dyn Guesser| {
        time(&format!("1,000 candidates, {name}"), &some(SEARCHES), |old, _| {
            guesses(model, old, 1_000)
        });
    };
    search("built-in", builtin);
    let models: Vec<_> = arguments.collect();
    for path in &models {
        search(path, &*model::online_guesser(Some(path.as_ref()))?);
    }

    if models.is_empty() {
        let error = |(old, new): (&str, &str)| {
            let place = guesses(builtin, old, MAX_GUESSES).iter().position(|guess| guess == new)?;
            let [old, new] = [old, new].map(|text| Vec::from_iter(text.chars()));
            Some(builtin.guesses_log10(&old, &new)? - (place as f64 + 1.0).log10())
        };
        let errors = some(RANKED).into_iter().filter_map(error).collect();
        println!("calibrated less true rank, in decades: {}", quantiles(errors));
    }
    Ok(())
}
