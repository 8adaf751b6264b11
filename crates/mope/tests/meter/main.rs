//! The built-in meter, as applications use it.

mod feedback;
mod files;
mod golden;
mod policy;
mod properties;

use mope::{Estimate, Meter, Options};

fn rate(password: &str, user_inputs: &[&str]) -> Estimate {
    Meter::builtin()
        .estimate(password, &Options { user_inputs, explain: true, ..Options::default() })
}

#[test]
fn every_kind_of_case_scores_within_its_bounds() {
    let (mut bounds, mut misses) = (0..=4, Vec::new());
    for line in include_str!("cases.txt").lines() {
        if let Some((_, range)) = line.strip_prefix('[').and_then(|line| line.split_once("] ")) {
            let (low, high) = range.split_once('-').unwrap();
            bounds = low.parse().unwrap()..=high.parse().unwrap();
        } else if !line.is_empty() && !line.starts_with("# ") {
            let fields: Vec<_> = line.split('\t').collect();
            let estimate = rate(fields[0], &fields[1..]);
            if !bounds.contains(&estimate.score) {
                misses.push(format!("{line}: 10^{}", estimate.guesses_log10));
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
