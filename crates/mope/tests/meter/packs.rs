use mope::{Error, Meter, Options, Pack, Policy, Refusal, Standard};

use crate::{FORMAT_1, core, vectors};

/// Made-up words of a made-up language.
fn language() -> Vec<String> {
    let syllable =
        |number: usize| ["zho", "qua", "vex", "kry", "wub", "xil", "pfa", "gny"][number % 8];
    (0..4096).map(|number| [0, 3, 6, 9].map(|shift| syllable(number >> shift)).concat()).collect()
}

fn refusals(meter: &Meter, password: &str) -> Vec<Refusal> {
    let policy = Policy { standard: Some(Standard::NistMfa), min_score: None };
    meter.estimate(password, &Options { policy, ..Options::default() }).verdict.unwrap().refusals
}

fn assert_agree(a: &Meter, b: &Meter) {
    for password in
        vectors().iter().map(|vector| &vector.password).chain(&["ich liebe dich".into()])
    {
        assert_eq!(
            a.estimate(password, &Options::default()),
            b.estimate(password, &Options::default())
        );
    }
}

#[test]
fn a_dictionary_sets_a_price_and_context_words_refuse() {
    let words = language();
    let six = [17, 3001, 940, 2222, 4000, 1313].map(|at| &*words[at]).join(" ");
    let (dictionary, context) =
        (core().with_pack(Pack::from_words(&words)), core().with_words(&words));
    for meter in [&dictionary, &context] {
        assert!((18.0..26.0).contains(&meter.guesses_log10(&six)));
        assert_eq!(refusals(meter, &six), []);
    }
    let short = format!("{}.{}!", words[3001], words[940]);
    assert_eq!(refusals(&dictionary, &short), []);
    assert_eq!(refusals(&context, &short), [Refusal::UserInputs]);
}

#[test]
fn the_id_names_the_packs_whatever_their_order() {
    let id = |names| Meter::named(names).unwrap().id();
    assert_eq!(id("all"), Meter::builtin().id());
    assert_eq!(id("de,en,fr"), id("FR, core, en,de,de"));
    assert_eq!(id("core"), core().packs()[0].id());
    assert!(id("de") != id("fr") && id("de") != id("core"));
    assert_ne!(
        core().with_pack(Pack::from_words(["a"])).id(),
        core().with_pack(Pack::from_words(["b"])).id()
    );
    assert!(
        matches!(Meter::named("klingon"), Err(Error::UnknownPack(known)) if known.contains("de, "))
    );
}

#[test]
fn a_language_is_the_same_in_a_file_of_its_own() {
    let german = Meter::named("de").unwrap();
    let file = german.packs()[1].to_bytes();
    assert!(file.len() < 1_500_000);
    assert_agree(&core().with_file(&file).unwrap(), &german);
    assert!(
        german.guesses_log10("wie geht es dir heute")
            < Meter::named("fr").unwrap().guesses_log10("wie geht es dir heute")
    );
}

#[test]
fn a_saved_meter_stands_alone() {
    let saved = core().with_pack(Pack::from_words(language()));
    assert_agree(&Meter::from_bytes(&saved.to_bytes()).unwrap(), &saved);
    assert_agree(&Meter::from_bytes(include_bytes!("../../model/builtin.mope")).unwrap(), core());
    assert!(matches!(Pack::from_bytes(&saved.to_bytes()), Err(Error::SeveralPacks)));
}

#[test]
fn the_built_in_meter_of_format_1_stands_alone_and_whole() {
    let pinned = Meter::from_bytes(FORMAT_1).unwrap();
    assert_eq!((pinned.id().as_str(), pinned.packs().len()), ("69c3c88cdcc7", 1));
    // What its release gave for its table, network, words, ordered lists, keyboards and months.
    for (password, released) in [
        ("letmein", 1.77),
        ("incorruptible", 8.61),
        ("quixotic", 5.12),
        ("P6+<\"toijy", 15.59),
        ("mondaytuesdaywednesday", 4.16),
        ("фывапролджэ", 3.05),
        ("14july1989", 5.45),
    ] {
        assert!((pinned.guesses_log10(password) - released).abs() < 0.4, "{password}");
    }
}
