use rand::{Rng, SeedableRng};

use super::*;
use crate::offline::baselines::Table;
use crate::offline::search::GuessCurve;
use crate::offline::{self, Kind, Model, Recipe};
use crate::train::{Run, Silent};

fn scores(name: &str, numbers: &[Option<f64>]) -> Scores {
    let guesses = numbers.iter().map(|number| number.map(|n| Guess::exact(n.log10()))).collect();
    Scores { name: name.into(), guesses }
}

fn report() -> Report {
    let first = scores("a", &[Some(10.0), Some(1e3), Some(1e7), None]);
    let second = scores("b", &[Some(11.0), Some(1e15), Some(500.0), Some(1e20)]);
    Report::new(&[first, second], &[400, 300, 200, 100], OFFLINE_DECADES)
}

#[test]
fn shares_count_accounts_and_include_the_last_guess_of_a_budget() {
    let report = report();
    let [a, b, least] = &report.models[..] else { panic!("two guessers and Min-auto") };
    assert_eq!((a.guessed[&10], a.guessed[&1000], a.guessed[&10_u64.pow(14)]), (0.4, 0.7, 0.9));
    assert_eq!((b.guessed[&10], b.guessed[&1000]), (0.0, 0.6));
    assert_eq!((&*least.name, least.guessed[&1000], least.never), (MIN_AUTO, 0.9, 0.0));
    assert_eq!(a.median_guesses_log10, Some(3.0));
    assert!((a.never - 0.1).abs() < 1e-12);
    // Wilson's interval for 400 of 1,000.
    let [low, high] = a.intervals[&10];
    assert!((low - 0.3701).abs() < 1e-4 && (high - 0.4307).abs() < 1e-4);
}

#[test]
fn the_matrix_and_the_unsafe_errors_follow_the_paper() {
    let report = report();
    let Comparison { matrix, unsafe_errors, lead, .. } = &report.comparisons[0];
    assert_eq!([matrix[0][0], matrix[1][5], matrix[2][0], matrix[6][6]], [400, 300, 200, 100]);
    assert_eq!((unsafe_errors.first, unsafe_errors.second), (200, 300));
    assert!(lead[&10].is_clear() && !lead[&100].is_clear());
}

#[test]
fn uncertain_guess_numbers_widen_the_interval() {
    let guess = Guess { log10: 2.9, error: 0.1, bits: Some(12.0) };
    let unsure = Scores { name: "a".into(), guesses: vec![Some(guess), None] };
    let summary = Summary::new(&unsure, &[9000, 1000], 4);
    assert_eq!((summary.guessed[&1000], summary.intervals[&1000][0]), (0.9, 0.0));
    assert!(summary.intervals[&10_000][0] > 0.89);
    assert_eq!(summary.bits, Some(12.0));
}

#[test]
fn equally_good_guessers_seldom_look_different() {
    let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let mut draw = || {
        let guesses = (0..200).map(|_| Some(Guess::exact(rng.random_range(0.0..2.0)))).collect();
        Scores { name: String::new(), guesses }
    };
    let (mut clear, mut covered) = (0, 0);
    for _ in 0..1000 {
        let report = Report::new(&[draw(), draw()], &[1; 200], 1);
        let [low, high] = report.models[0].intervals[&10];
        clear += usize::from(report.comparisons[0].lead[&10].is_clear());
        covered += usize::from((low..=high).contains(&0.5));
    }
    assert!((20..=70).contains(&clear), "{clear}");
    assert!((925..=975).contains(&covered), "{covered}");
}

#[test]
fn a_curve_is_held_to_the_true_positions() {
    let table = |passwords: u64| {
        let corpus = (1..=passwords).map(|number| (number.to_string(), number / 10 + 50)).collect();
        Table::fit(&corpus, 9, 0.0)
    };
    let (model, other) = (table(500), table(250));
    let curve = |model| GuessCurve::estimate(model, 100_000, 1, &Silent);
    let errors = rank_errors(&model, &curve(&model), &[10, 100, 400, 501]);
    assert!(errors.len() == 3 && errors.iter().all(|error| error.abs() < 0.05), "{errors:?}");
    assert!(rank_errors(&model, &curve(&other), &[100])[0] > 1.0);

    let [Some(last), None] = guesses(&model, &curve(&model), &["1", "x"])[..] else { panic!() };
    assert!((last.log10 - 492_f64.log10()).abs() < 4.0 * last.error && last.error < 0.01);
    assert!((last.bits.unwrap() - (37_300.0_f64 / 50.0).log2()).abs() < 1e-4);
}

#[test]
fn a_password_just_after_a_large_tie_is_ranked_after_it() {
    let tied = (100..600).map(|number| (number.to_string(), 1000));
    let corpus = tied.chain([("999".to_owned(), 999)]).collect();
    let trained = offline::train(&Run::quiet(1), Kind::Pcfg, &Recipe::paper(), &corpus).unwrap();
    for model in [&Model::from_bytes(&trained.to_bytes()).unwrap(), &trained] {
        assert!(rank_errors(model.guesser(), &model.curve, &[501])[0].abs() < 0.01);
    }
}
