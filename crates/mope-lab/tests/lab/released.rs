//! A file of each kind, as an earlier release saved it, still opens and says the same.
//!
//! `format-1/` holds tiny models from the first release, and what that release said of them. Never
//! regenerate it: a new format gets a folder of its own.

use std::path::Path;

use mope_lab::model::{self, AnyModel, Loaded};
use mope_lab::online;

fn open(name: &str) -> Loaded {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lab/format-1");
    model::open(&folder.join(name), &mope_nn::Cpu).unwrap()
}

/// A line of `verdicts.tsv` is a file and one number that depends on its whole model.
#[test]
fn format_1_files_give_the_same_numbers() {
    for line in include_str!("format-1/verdicts.tsv").lines() {
        let (name, expected) = line.split_once('\t').unwrap();
        let got = match open(name).model {
            AnyModel::Meter(meter) => meter.guesses_log10("antelkowl77"),
            AnyModel::Offline(model) => {
                let score = model.score(&["owl12"])[0].unwrap();
                score.guesses_log10 - score.log_probability
            }
            AnyModel::Tweaks(model) => {
                model.guesses_log10(&['o', 'w', '1'], &['O', 'w', '2']).unwrap()
            }
            AnyModel::Online(_) | AnyModel::Other => panic!("{name} gives no number"),
        };
        assert!((got - expected.parse::<f64>().unwrap()).abs() < 0.02, "{name}: {got}");
    }
}

/// A line of `guesses.tsv` is a file and what `mope tweaks` listed, starting with the old password.
#[test]
fn format_1_online_models_give_the_same_guesses_in_order() {
    for line in include_str!("format-1/guesses.tsv").lines() {
        let (name, expected) = line.split_once('\t').unwrap();
        let expected: Vec<_> = expected.split('\t').collect();
        let model = open(name).into_online_guesser().unwrap();
        assert_eq!(online::guesses(&*model, expected[0], expected.len()), expected, "{name}");
    }
}
