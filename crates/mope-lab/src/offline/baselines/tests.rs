//! Each model against a plain count written the long way.

use mope_core::alphabet::{END, TOKENS, token};
use mope_core::file::{ModelFile, Writer};
use proptest::prelude::*;

use super::{Markov, Pcfg, Table};
use crate::offline::corpus::Corpus;
use crate::offline::guesser::{Guesser, Step};

/// Also checks that each row on the way sums to one, or to zero once the prefix is out of reach.
fn probability(model: &dyn Guesser, password: &str) -> f64 {
    let (mut prefixes, mut product) = (model.root(), 1.0);
    for token in password.bytes().map(token).chain([END]) {
        let sum: f32 = prefixes.next().iter().sum();
        assert!((sum - f32::from(product > 0.0)).abs() < 1e-4, "a row sums to {sum}");
        product *= f64::from(prefixes.next()[usize::from(token)]);
        if token != END {
            prefixes = prefixes.extend(&[Step { parent: 0, token }]);
        }
    }
    product
}

fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-3 * expected, "{found} is not {expected}");
}

fn corpus(entries: &[(&str, u64)]) -> Corpus {
    entries.iter().copied().collect()
}

const PASSWORD: &str = "[abA12!]{1,5}";

fn entries() -> impl Strategy<Value = Vec<(String, u64)>> {
    prop::collection::vec((PASSWORD, 1_u64..5), 1..60)
}

fn runs(password: &str) -> Vec<&[u8]> {
    password.as_bytes().chunk_by(|a, b| shape(&[*a]) == shape(&[*b])).collect()
}

fn shape(run: &[u8]) -> (bool, bool, usize) {
    (run[0].is_ascii_alphabetic(), run[0].is_ascii_digit(), run.len())
}

fn plain_pcfg(entries: &[(String, u64)], password: &str) -> f64 {
    let structure = |text| runs(text).into_iter().map(shape).collect::<Vec<_>>();
    let mask = |run: &[u8]| run.iter().map(u8::is_ascii_uppercase).collect::<Vec<_>>();
    let same = entries.iter().filter(|(other, _)| structure(other) == structure(password));
    let accounts: u64 = entries.iter().map(|entry| entry.1).sum();
    let mut product = same.map(|entry| entry.1).sum::<u64>() as f64 / accounts as f64;
    for run in runs(password) {
        let count = |alike: &dyn Fn(&[u8]) -> bool| -> f64 {
            let all = entries.iter().flat_map(|(text, n)| runs(text).into_iter().map(|r| (r, *n)));
            all.filter(|(r, _)| shape(r) == shape(run) && alike(r)).map(|(_, n)| n as f64).sum()
        };
        product *= count(&|other| other.eq_ignore_ascii_case(run))
            * count(&|other| mask(other) == mask(run))
            / count(&|_| true).max(1.0).powi(2);
    }
    product
}

fn plain_markov(entries: &[(String, u64)], order: usize, constant: f64, password: &str) -> f64 {
    let pad = |text: &str| format!("{}{text}\n", "\t".repeat(order - 1)).into_bytes();
    let count = |start: &[u8]| -> f64 {
        let within = |text| pad(text).windows(order).filter(|w| w.starts_with(start)).count();
        entries.iter().map(|(text, count)| within(text) as f64 * *count as f64).sum()
    };
    let step = |gram: &[u8]| {
        (count(gram) + constant) / (count(&gram[..order - 1]) + TOKENS as f64 * constant)
    };
    pad(password).windows(order).map(step).product()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]

    #[test]
    fn the_grammar_gives_the_plain_product(
        entries in entries(),
        others in prop::collection::vec(PASSWORD, 20),
    ) {
        let model = Pcfg::fit(&entries.iter().cloned().collect(), 16);
        for password in entries.iter().map(|entry| &entry.0).chain(&others) {
            assert_close(probability(&model, password), plain_pcfg(&entries, password));
        }
    }

    #[test]
    fn additive_smoothing_gives_the_plain_product(
        entries in entries(),
        others in prop::collection::vec("[abA12!z]{0,6}", 10),
        order in 2_usize..6,
    ) {
        let corpus: Corpus = entries.iter().cloned().collect();
        let model = Markov::fit(&corpus, 16, order);
        // A first character that was never seen gives the constant away.
        let unseen = f64::from(model.root().next()[usize::from(token(b'z'))]);
        let constant = unseen * corpus.accounts() as f64 / (1.0 - TOKENS as f64 * unseen);
        for password in &others {
            let expected = plain_markov(&entries, order, constant, password);
            assert_close(probability(&model, password), expected);
        }
    }

    #[test]
    fn kneser_ney_gives_every_password_a_chance(
        entries in entries(),
        password in "[abA12!z]{0,9}",
        order in 1_usize..9,
        exponent in 0.0_f32..1.0,
    ) {
        let model = Markov::kneser_ney(&entries.into_iter().collect(), 16, order, exponent);
        prop_assert!(probability(&model, &password) > 0.0);
    }
}

#[test]
fn kneser_ney_backs_off_to_what_follows_many_contexts() {
    let entries = [("ax", 1), ("bx", 1), ("cx", 1), ("dx", 1), ("qu", 500)];
    let model = Markov::kneser_ney(&corpus(&entries), 16, 2, 1.0);
    assert!(probability(&model, "zx") > 2.0 * probability(&model, "zu"));
    assert!(probability(&model, "qu") > 0.9);
}

#[test]
fn the_table_discounts_counts_and_skips_what_it_cannot_learn() {
    let entries = [("ab", 4), ("abc", 2), ("b", 1), ("toolong", 9), ("é", 9)];
    let model = Table::fit(&corpus(&entries), 5, 1.0);
    for (password, expected) in [("ab", 0.75), ("abc", 0.25), ("a", 0.0), ("b", 0.0), ("zz", 0.0)] {
        assert_close(probability(&model, password), expected);
    }
}

#[test]
fn models_survive_their_file_even_when_empty() {
    for entries in [&[("Pass12", 3), ("word!", 1), ("pass12", 2)][..], &[]] {
        let corpus = corpus(entries);
        let markov = Markov::kneser_ney(&corpus, 9, 4, 0.5);
        let (pcfg, table) = (Pcfg::fit(&corpus, 9), Table::fit(&corpus, 9, 0.5));
        let mut writer = Writer::new("test", &());
        markov.write(&mut writer, "markov");
        pcfg.write(&mut writer, "pcfg");
        table.write(&mut writer, "table");
        let bytes = writer.finish();
        let file = ModelFile::parse(&bytes).unwrap();
        let pairs: [(&dyn Guesser, &dyn Guesser); 3] = [
            (&markov, &Markov::read(&file, "markov").unwrap()),
            (&pcfg, &Pcfg::read(&file, "pcfg").unwrap()),
            (&table, &Table::read(&file, "table").unwrap()),
        ];
        for (written, read) in pairs {
            assert_eq!(read.max_length(), 9);
            for password in ["pass12", "Word12", "word!"] {
                assert_eq!(probability(written, password), probability(read, password));
            }
        }
    }
}

#[test]
fn a_forged_tree_is_refused() {
    let opens = |labels: &[u8], children: &[u8], probabilities: &[f32]| {
        let mut writer = Writer::new("test", &());
        writer.put_list("m.max_length", &[9_u16]);
        writer.put_list("m.labels", labels);
        writer.put_list("m.children", children);
        writer.put_list("m.probabilities", probabilities);
        Markov::read(&ModelFile::parse(&writer.finish()).unwrap(), "m").is_ok()
    };
    assert!(opens(&[0, 1, 2], &[2, 0, 0], &[0.0, 0.5, 0.5]));
    assert!(!opens(&[], &[], &[]), "no root");
    assert!(!opens(&[0, 1, 96], &[2, 0, 0], &[0.0, 0.5, 0.5]), "no such token");
    assert!(!opens(&[0, 2, 1], &[2, 0, 0], &[0.0, 0.5, 0.5]), "out of order");
    assert!(!opens(&[0, 1, 2], &[3, 0, 0], &[0.0, 0.5, 0.5]), "a child past the end");
    assert!(!opens(&[0, 1, 2], &[0, 2, 0], &[0.0, 0.5, 0.5]), "its own child");
    assert!(!opens(&[0, 1, 2], &[2, 0, 0], &[0.0, 0.9, 0.5]), "more than certain");
    assert!(!opens(&[0, 1, 2], &[2, 0, 0], &[0.0, f32::NAN, 0.5]), "not a number");
}
