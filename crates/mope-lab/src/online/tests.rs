use mope_core::file::ModelFile;
use mope_core::tweak::TweakModel;
use mope_core::tweak::path::{self, Change, Edit, MAX_EDITS};
use mope_nn::{Cpu, Device, Optimizer, OptimizerSettings};
use rustc_hash::FxHashMap;

use super::baselines::pass2path::{self, Units, Vocabulary};
use super::baselines::passbert;
use super::cursor::{self, IntegerDecoder, Mode};
use super::mixture::Experts;
use super::search::Search;
use super::trainer::{Backward, DropoutMasks, Shard, Trainer};
use super::*;
use crate::train::{Objective, Run, Schedule, rng};

const STACK: LstmSizes = LstmSizes { embedding: 8, lstm: 16, layers: 2 };
const CURSOR: CursorSizes = CursorSizes { embedding: 8, lstm: 16, dense: 24 };
const BERT: BertSizes = BertSizes { layers: 1, width: 16, heads: 2, feed_forward: 16 };
const ARCHITECTURES: [Architecture; 5] = [
    Architecture::Cursor(CURSOR),
    Architecture::Edits { sizes: STACK, beam: 150 },
    Architecture::Pass2path(STACK),
    Architecture::Passbert(BERT),
    Architecture::Targuess,
];

/// Made-up changes: a word gets `!` or a capital, and a last `7` becomes `8` or goes.
fn synthetic_pairs() -> Pairs {
    let mut texts = Vec::new();
    for (start, end) in "bcdfgh".chars().flat_map(|a| ["ill", "ank", "ost", "ump"].map(|b| (a, b)))
    {
        let word = format!("{start}{end}");
        texts.extend(vec![(word.clone(), format!("{word}!")); 3]);
        texts.push((word.clone(), format!("{}{end}", start.to_ascii_uppercase())));
        texts.extend(vec![(format!("{word}7"), format!("{word}8")); 4]);
        texts.push((format!("{word}7"), word));
    }
    Pairs::usable(&texts).0
}

fn trained(architecture: Architecture, pairs: &Pairs) -> Model {
    let mut recipe = Recipe { architecture, ..Recipe::best(Kind::Mope, pairs.total()) };
    recipe.schedule.rate = 0.03;
    train(&Run::quiet(1), &recipe.with_epochs(Some(15)), pairs).unwrap()
}

fn found(model: &dyn Guesser, old: &str, floor: f32, width: usize) -> FxHashMap<Vec<u8>, f64> {
    let mut search = Search::new(old.as_bytes(), floor, width);
    model.propose(&mut search);
    search.found
}

#[test]
fn what_cannot_be_learned_is_counted() {
    let long = "x".repeat(MAX_LENGTH + 1);
    let texts = [
        ("ab", "ab1"),
        ("ab", "ab1"),
        ("ab", "ab"),
        ("ab", "ab12345"),
        ("ä", "ä1"),
        (&long, &long[1..]),
    ];
    let (pairs, left_out) = Pairs::usable(&texts);
    assert_eq!((pairs.total(), pairs.distinct().len(), pairs.sample(1, 1).total()), (2, 1, 1));
    assert_eq!(left_out, LeftOut { lines: 6, distant: 1, identical: 1, long: 1, non_ascii: 1 });
    assert!(pairs.check().is_err());
}

#[test]
fn every_kind_learns_the_changes_and_survives_its_file() {
    for architecture in ARCHITECTURES {
        let model = trained(architecture, &synthetic_pairs());
        let bytes = model.to_bytes();
        let reopened = Model::read(&ModelFile::parse(&bytes).unwrap(), &Cpu).unwrap();
        assert!(reopened.to_bytes() == bytes);
        for (old, new) in [("mank", "mank!"), ("post7", "post8"), ("pöst7", "pöst8")] {
            let listed = guesses(&reopened, old, 20);
            assert_eq!(listed[..2], [old, new], "{architecture:?}");
            assert_eq!(listed, guesses(&model, old, 20));
        }
        let long = "ö".repeat(20) + &"post".repeat(20) + "7";
        assert!(guesses(&model, &long, 200).iter().all(|guess| !too_distant(&long, guess)));

        let test = [("mank", "mank"), ("mank", "mank!!!!!"), ("mank", "mank!")];
        let test = test.map(|(old, new)| (old.to_owned(), new.to_owned()));
        assert_eq!(ranks(&model, &test, 1_000), [Some(1), None, Some(2)]);
    }
}

/// Every path over `old` that writes only these characters.
fn every_path(old: &[u8], characters: &[u8], path: Vec<Edit<u8>>) -> Vec<Vec<Edit<u8>>> {
    let mut all = vec![path.clone()];
    let cursor = path.last().map_or(0, |edit| edit.at + edit.change.consumed());
    for at in (cursor..=old.len()).filter(|_| path.len() < MAX_EDITS) {
        let writes = characters.iter().flat_map(|&it| [Change::Insert(it), Change::Replace(it)]);
        for change in writes.chain([Change::Delete]) {
            if at + change.consumed() <= old.len() {
                all.extend(every_path(
                    old,
                    characters,
                    [&path[..], &[Edit { at, change }]].concat(),
                ));
            }
        }
    }
    all
}

/// A path's probability by the training code, which shares nothing with the search but the weights.
fn by_training(backward: &Backward, weights: &[f32], pair: &Pair) -> f64 {
    let shard = Shard {
        device: &Cpu,
        weights: &Cpu.upload(weights, weights.len()),
        pairs: &[(pair, 1.0)],
        masks: DropoutMasks::none(),
    };
    (-backward(shard, &mut Cpu.zeros(1, weights.len())).nats()).exp()
}

#[test]
fn a_wide_beam_agrees_with_exhaustive_search() {
    // Every text of up to four of `a` and `1` becomes its neighbours, so that all edits are known.
    let texts = every_path(b"", b"a1", Vec::new());
    let texts = texts.iter().map(|it| String::from_utf8(path::apply(b"", it).unwrap()).unwrap());
    let texts: Vec<_> = texts.skip(1).collect();
    let neighbours =
        |old: &String| Vec::from_iter(texts.iter().map(|new| (old.clone(), new.clone())));
    let pairs = Pairs::usable(&Vec::from_iter(
        texts.iter().filter(|it| it.len() <= 3).flat_map(neighbours),
    ))
    .0;

    let (old, wide) = ("a1", Architecture::Edits { sizes: STACK, beam: 10_000 });
    let idle = |edit: &Edit<u8>| matches!(edit.change, Change::Replace(new) if new == old.as_bytes()[edit.at]);
    for architecture in [Architecture::Cursor(CURSOR), wide] {
        let model = trained(architecture, &pairs);
        let mixture = model.mixture().unwrap();
        let by_member = |member: usize, pair: &Pair| match &mixture.experts {
            // A cursor cannot replace a character by itself.
            Experts::Heads(..) if pair.path.iter().any(idle) => 0.0,
            Experts::Heads(network, heads) => {
                let trunk = &network.weights[..network.weights.len() - heads[0].weights.len()];
                let backward: &Backward =
                    &|shard, sum| network.layers.backward(Mode::Head, shard, sum);
                by_training(backward, &[trunk, &heads[member].weights].concat(), pair)
            }
            Experts::Networks(all, _) => {
                let (layers, weights) = (&all[member].layers, &all[member].weights);
                let known = layers.vocabulary.encode(pair).map_or(0.0, |_| 1.0);
                known * by_training(&|shard, sum| layers.backward(shard, sum), weights, pair)
            }
        };
        let (gate, mut exact) = (mixture.gate(old.as_bytes()), FxHashMap::<_, f64>::default());
        assert!(gate.len() > 1);
        for path in every_path(old.as_bytes(), b"a1", Vec::new()) {
            let text = path::apply(old.as_bytes(), &path).unwrap();
            let pair = Pair { old: old.into(), new: "".into(), path, count: 1 };
            let each =
                gate.iter().map(|&(member, weight)| f64::from(weight) * by_member(member, &pair));
            *exact.entry(text).or_default() += each.sum::<f64>();
        }
        exact.retain(|text, _| !text.is_empty() && text != old.as_bytes());
        let beam = found(&model, old, 1e-8, 20_000);
        assert!(exact.values().sum::<f64>() > 0.5);
        for (text, exact) in &exact {
            let searched = beam.get(text).copied().unwrap_or(0.0);
            assert!((searched - exact).abs() < 1e-3 * exact + 1e-6, "{searched} is not {exact}");
        }
    }
}

#[test]
fn each_gradient_matches_finite_differences() {
    let (pairs, run) = (synthetic_pairs().sample(12, 1), Run::quiet(1));
    let trainer = Trainer {
        run: &run,
        name: "test",
        schedule: Schedule::constant(1, 16, 0.0),
        dropout: 0.2,
        workers: 1,
        pairs: &pairs,
        held_out: &Pairs::default(),
    };
    let cursor = cursor::Layers::new(CURSOR);
    let flat = pass2path::Layers::new(STACK, Vocabulary::new(Units::KeyPresses, &pairs));
    let bert = passbert::Layers::for_pairs(BERT, &pairs);
    let networks: [(_, &Backward); 3] = [
        (&cursor.layout, &|shard, sum| cursor.backward(Mode::Whole, shard, sum)),
        (&flat.layout, &|shard, sum| flat.backward(shard, sum)),
        (&bert.layout, &|shard, sum| {
            [bert.unmask(shard.clone(), sum), bert.backward(shard, sum)].into_iter().sum()
        }),
    ];
    for (layout, backward) in networks {
        let evaluate = |weights: &[f32]| {
            let (mut optimizer, optimizer_settings) =
                (Optimizer::new(&Cpu, weights), OptimizerSettings { rate: 0.0, weight_decay: 0.0 });
            let loss = trainer.objective(backward).step(0, &mut optimizer, optimizer_settings);
            // After one step, Adam's first moment is a tenth of the gradient.
            (loss.nats(), Cpu.download(optimizer.moments()[0].view()))
        };
        let start = layout.initial(1);
        let moment = evaluate(&start).1;
        for (name, param) in layout.params() {
            let norm = moment[param.span()].iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let [up, down] = [4e-3, -4e-3].map(|distance| {
                let mut weights = start.clone();
                param.span().for_each(|at| weights[at] += distance * moment[at] / norm);
                evaluate(&weights).0
            });
            let (slope, expected) = ((up - down) / 8e-3, 10.0 * f64::from(norm));
            assert!(
                (slope - expected).abs() < 0.03 * expected + 1e-3,
                "{name}: {slope}, {expected}"
            );
        }
    }
}

#[test]
fn a_student_follows_its_teacher_and_its_ranks_count_paths() {
    let (pairs, teacher) = (synthetic_pairs(), trained(ARCHITECTURES[0], &synthetic_pairs()));
    let mut recipe = distil::Distillation { sizes: CURSOR, ..distil::Distillation::small(20) };
    recipe.schedule.rate = 0.03;
    let bytes =
        distil::distil(&Run::quiet(1), &recipe, distil::Teacher::of(&teacher).unwrap(), &pairs);
    let student = TweakModel::from_bytes(&bytes.unwrap()).unwrap();
    assert_eq!(guesses(&student, "post7", 3), guesses(&teacher, "post7", 3));
    let rank =
        |new: &str| student.guesses_log10(&['p', 'o', 's', 't', '7'], &Vec::from_iter(new.chars()));
    assert!(
        rank("post8").unwrap() < 1.0
            && rank("p%~t7#").unwrap() > 4.0
            && rank("elsewhere").is_none()
    );

    let mut decoder = IntegerDecoder::new(student.layers(), b"post7");
    let estimated = distil::ranks_by_bits(&mut decoder, 6_000, &mut rng(1, "test", 0))[24];
    let counted = found(&student, "post7", 0.5_f32.powi(24), 100_000).len() as f64;
    assert!(counted > 100.0 && (estimated / counted).log10().abs() < 0.3, "{estimated}, {counted}");
}
