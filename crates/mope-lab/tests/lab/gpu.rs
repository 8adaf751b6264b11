//! Training and searching on a GPU, against the same on the CPU.

use std::convert::Infallible;

use mope_core::file::ModelFile;
use mope_lab::offline::search::{Limits, enumerate, log_probabilities};
use mope_lab::offline::{self, Corpus, Kind, Model, Recipe};
use mope_lab::train::Run;
use mope_nn::Cuda;

fn on_gpu() -> Run<'static> {
    Run { device: Box::leak(Box::new(Cuda::open().unwrap())), ..Run::quiet(1) }
}

/// Made-up passwords of several structures.
fn passwords() -> Vec<String> {
    let stems = ["tulip", "Anvil", "moss", "KETTLE", "7up", ""];
    let endings = ["", "!", "x", "_ab"];
    (0..3_000).map(|at| format!("{}{}{}", stems[at % 6], at * at % 997, endings[at % 4])).collect()
}

fn trained(run: &Run, mut recipe: Recipe) -> Model {
    (recipe.pretraining.epochs, recipe.draws) = (4, 2_000);
    let passwords = passwords();
    let corpus: Corpus = passwords.iter().map(|password| (password.as_str(), 1)).collect();
    offline::train(run, Kind::Mope, &recipe, &corpus).unwrap()
}

fn scores(model: &Model) -> Vec<f64> {
    log_probabilities(model.guesser(), &Vec::from_iter(passwords().iter().map(String::as_str)))
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn a_mixture_trains_repeatably_and_as_well_as_on_the_cpu() {
    let run = on_gpu();
    for recipe in [Recipe::paper(), Recipe::best(3_000)] {
        let model = trained(&run, recipe.clone());
        assert!(model.to_bytes() == trained(&run, recipe.clone()).to_bytes());

        let reopened = Model::from_bytes(&model.to_bytes()).unwrap();
        for (gpu, cpu) in scores(&model).into_iter().zip(scores(&reopened)) {
            assert!((gpu - cpu).abs() < 0.01, "{gpu} is not {cpu}");
        }
        let [gpu, cpu] = [model, trained(&Run::quiet(1), recipe)]
            .map(|model| scores(&model).iter().sum::<f64>());
        assert!((gpu / cpu - 1.0).abs() < 0.02, "{gpu} is not {cpu}");
    }
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn enumeration_in_bands_repeats_and_skips_nothing() {
    let run = on_gpu();
    let bytes = trained(&run, Recipe::paper()).to_bytes();
    let model = Model::read(&ModelFile::parse(&bytes).unwrap(), run.device).unwrap();
    let list = |count| {
        let mut all = Vec::new();
        let Ok(()) =
            enumerate(model.guesser(), &model.curve, Limits { count, min_length: 1 }, |band| {
                all.extend(band.iter().map(|candidate| candidate.text().to_owned()));
                Ok::<_, Infallible>(())
            });
        all
    };
    // The two counts cut their bands in different places.
    let (short, mut long) = (list(7_000), list(20_000));
    assert!(short == long[..7_000]);
    long.sort_unstable();
    long.dedup();
    assert_eq!(long.len(), 20_000);
}
