//! The built-in meter, as applications use it.

mod feedback;
mod files;
mod golden;
mod monotonic;
mod packs;
mod policy;
mod properties;
mod released;

use std::sync::LazyLock;

use mope::{Estimate, Meter, Options, Standard};
use proptest::prelude::*;
use serde::Deserialize;

/// The built-in meter of the first release. Never regenerate it.
const FORMAT_1: &[u8] = include_bytes!("format-1/builtin.mope");

#[derive(Deserialize, Default)]
#[serde(default)]
struct Vector {
    password: String,
    user_inputs: Vec<String>,
    previous: Option<String>,
    policy: Option<Standard>,
    min_score: Option<u8>,
}

fn vectors() -> Vec<Vector> {
    include_str!("vectors.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn core() -> &'static Meter {
    static CORE: LazyLock<Meter> = LazyLock::new(|| Meter::named("core").unwrap());
    &CORE
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(3);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn rate(password: &str, user_inputs: &[&str]) -> Estimate {
    Meter::builtin()
        .estimate(password, &Options { user_inputs, explain: true, ..Options::default() })
}

#[test]
fn every_kind_of_case_scores_within_its_bounds() {
    let (mut bounds, mut meters, mut misses) = (0..=4, Vec::new(), Vec::new());
    for line in include_str!("cases.txt").lines() {
        if let Some((_, range)) = line.strip_prefix('[').and_then(|line| line.split_once("] ")) {
            let (range, only_all) =
                range.strip_suffix(" all").map_or((range, false), |it| (it, true));
            meters = if only_all { vec![Meter::builtin()] } else { vec![Meter::builtin(), core()] };
            let (low, high) = range.split_once('-').unwrap();
            bounds = low.parse().unwrap()..=high.parse().unwrap();
        } else if !line.is_empty() && !line.starts_with("# ") {
            let fields: Vec<_> = line.split('\t').collect();
            let options = Options { user_inputs: &fields[1..], ..Options::default() };
            for estimate in meters.iter().map(|meter| meter.estimate(fields[0], &options)) {
                if !bounds.contains(&estimate.score) {
                    misses.push(format!(
                        "{line}: 10^{} by {}",
                        estimate.guesses_log10, estimate.model
                    ));
                }
            }
        }
    }
    assert!(misses.is_empty(), "{misses:#?}");
}

#[test]
fn an_application_adds_its_own_words() {
    let meter = Meter::builtin().with_words(["Vrellix Cloud", "żółwik"]);
    for password in ["Vr3llix2031", "vrellixcloud!", "cloud.vrellix", "zolwik-vrellix"] {
        assert!(meter.estimate(password, &Options::default()).score <= 1, "{password}");
        assert!(mope::estimate(password).score >= 3, "{password}");
    }
}

#[test]
fn deleting_a_character_gains_little() {
    for whole in [
        "purple elephant",
        "GiraffeUmbrella",
        "walrus-kitchen",
        "basketball1987",
        "tigerqwertyuiop",
    ] {
        let [cut, whole_log10] =
            [&whole[..whole.len() - 1], whole].map(|it| core().guesses_log10(it));
        assert!(cut <= whole_log10 + 0.31, "{whole}: {cut} against {whole_log10}");
    }
}

#[test]
fn long_units_and_long_passwords_are_seen_through() {
    let unit = "a".repeat(70) + "b";
    assert!(rate(&format!("x{}", unit.repeat(12)), &[]).guesses_log10 < 12.0);
    assert!(!rate(&"b".repeat(mope::MAX_LENGTH), &[]).truncated);
    let long = rate(&"b".repeat(mope::MAX_LENGTH + 1), &[]);
    assert!(long.truncated && long.score <= 1);
}

#[test]
fn no_output_holds_the_password() {
    let estimate = rate("Thistlewood-1974", &["Ingrith Thistlewood"]);
    let shown = format!("{estimate:?} {}", serde_json::to_string(&estimate).unwrap());
    assert!(!shown.to_lowercase().contains("thistle"));
    assert!(!format!("{estimate:?}").contains("surprise"));
    assert!(serde_json::to_value(mope::estimate("x")).unwrap().get("explanation").is_none());
}
