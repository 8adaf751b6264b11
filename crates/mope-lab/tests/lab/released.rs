//! A file of each kind, as an earlier release saved it, still opens and says the same.
//!
//! `format-1/` holds what `tiny_models` gave at format 1. Never regenerate it: a new format gets a
//! folder of its own.

use std::path::Path;

use mope::Meter;
use mope_core::file::ModelFile;
use mope_core::tweak::TweakModel;
use mope_lab::model::Model;
use mope_lab::online;

/// One number that depends on the whole model.
fn verdict(bytes: &[u8]) -> f64 {
    let file = ModelFile::parse(bytes).unwrap();
    if file.kind() == Meter::KIND {
        Meter::from_bytes(bytes).unwrap().guesses_log10("antelkowl77")
    } else if let Ok(model) = Model::read(&file, &mope_nn::Cpu) {
        let score = model.score(&["owl12"])[0].unwrap();
        score.guesses_log10 - score.log_probability
    } else if let Ok(model) = online::Model::read(&file, &mope_nn::Cpu) {
        online::guesses(&model, "owl12", 3).concat().bytes().map(f64::from).sum()
    } else {
        let model = TweakModel::read(&file).unwrap();
        model.guesses_log10(&['o', 'w', '1'], &['O', 'w', '2']).unwrap()
    }
}

#[test]
fn format_1_files_open_and_say_the_same() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lab/format-1");
    for line in include_str!("format-1/verdicts.tsv").lines() {
        let (name, expected) = line.split_once('\t').unwrap();
        let got = verdict(&std::fs::read(folder.join(name)).unwrap());
        assert!((got - expected.parse::<f64>().unwrap()).abs() < 0.02, "{name}: {got}");
    }
}
