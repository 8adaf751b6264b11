//! A file of each kind, as an earlier release saved it, still opens and says the same.
//!
//! `format-1/` holds tiny models from the first release, and what that release said of them. Never
//! regenerate it: a new format gets a folder of its own.

use std::path::Path;

use mope::Meter;
use mope_core::pack::Contents;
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
            AnyModel::Offline(model) => {
                let score = model.score(&["owl12"])[0].unwrap();
                score.guesses_log10 - score.log_probability
            }
            AnyModel::Tweaks(model) => {
                model.guesses_log10(&['o', 'w', '1'], &['O', 'w', '2']).unwrap()
            }
            _ => panic!("{name} gives no number"),
        };
        assert!((got - expected.parse::<f64>().unwrap()).abs() < 0.02, "{name}: {got}");
    }
}

/// Rules may change a rating, so this checks what the file holds: its network to the last bit, its
/// table and its words.
#[test]
fn a_users_meter_of_format_1_opens_whole_and_adds_to_the_built_in_packs() {
    let AnyModel::Meter(file) = open("meter.mope").model else { panic!("it is no meter") };
    assert_eq!(file.meter.packs().len(), Meter::builtin().packs().len() + 1);
    assert_eq!(file.meter.rate("Password1").score, 0);

    let alone = Meter::from_bytes(&Contents::list_to_bytes(file.packs.into_iter())).unwrap();
    let explain = mope::Options { explain: true, ..Default::default() };
    let explanation = alone.estimate("antelkowl77", &explain).explanation.unwrap();
    assert_eq!(
        explanation.surprise_bits,
        [6.27, 6.75, 6.47, 6.51, 6.8, 6.43, 6.25, 6.35, 6.8, 6.59, 6.55]
    );
    assert_eq!(
        (explanation.spans[0].pattern.name(), explanation.spans[0].end),
        ("ordered_list", 9)
    );
    assert_eq!(alone.guesses_log10("owl12"), 0.6);
}

#[test]
fn a_saved_meter_of_format_2_opens_whole() {
    let meter = Meter::from_bytes(include_bytes!("format-2/meter.mope")).unwrap();
    crate::packs::assert_knows_every_part(&meter);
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
