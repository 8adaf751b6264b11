use proptest::prelude::*;

use crate::{Estimate, Meter, Options, Pattern, Policy, Refusal, Standard, Warning};
use mope_core::tweak::moves::{self, Move};
use mope_core::tweak::path::{self, MAX_EDITS};

/// The textbook table, as the twin of the search.
fn distance(old: &[u8], new: &[u8]) -> usize {
    let mut row: Vec<_> = (0..=new.len()).collect();
    for (done, a) in old.iter().enumerate() {
        let mut next = vec![done + 1];
        for (at, b) in new.iter().enumerate() {
            next.push((row[at] + usize::from(a != b)).min(row[at + 1] + 1).min(next[at] + 1));
        }
        row = next;
    }
    row[new.len()]
}

/// The rules alone, with fresh text at a random lower-case letter's worth a character, or a word's.
fn by_rules(old: &str, new: &str) -> f64 {
    let rate = |_: &[char], text: &[char]| match &*String::from_iter(text) {
        "February" | "Badger" => 3.0,
        _ => 1.4 * text.len() as f64,
    };
    super::guesses_log10(None, old, new, &rate)
}

fn changed(old: &str, new: &str) -> Estimate {
    let policy = Policy { standard: Some(Standard::NistMfa), min_score: None };
    let options = Options { previous: Some(old), explain: true, policy, ..Options::default() };
    Meter::builtin().estimate(new, &options)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(32))]

    #[test]
    fn a_path_is_shortest_and_gives_the_new_password(old in "[aAb1]{0,9}", new in "[aAb1]{0,9}") {
        let (old, new) = (old.as_bytes(), new.as_bytes());
        let Some(path) = path::shortest(old, new, MAX_EDITS) else {
            prop_assert!(distance(old, new) > MAX_EDITS);
            return Ok(());
        };
        prop_assert_eq!(path.len(), distance(old, new));
        prop_assert_eq!(path::apply(old, &path).unwrap(), new);

        let edits = moves::along(old, &path).unwrap().into_iter().filter(|step| step.1 != Move::KEEP);
        let edits = edits.map(|(at, chosen)| {
            path::Edit { at, change: chosen.change(old.get(at).copied()).unwrap() }
        });
        prop_assert!(edits.eq(path));
    }

    #[test]
    fn small_tweaks_are_caught_at_any_length(
        stem in "[ -~äЖ猫]{12,40}|[ -~]{900,3000}",
        added in "[ -~é🙂]",
        place: prop::sample::Index,
        number in prop::sample::select(vec![0, 9, 41, 99, 1999, 2024, 99_999_999]),
    ) {
        let characters: Vec<_> = stem.chars().collect();
        let (head, tail) = characters.split_at(place.index(characters.len()));
        let (head, rest) = (String::from_iter(head), String::from_iter(&tail[1..]));
        let tail = String::from_iter(tail);
        for (old, new) in [
            (stem.clone(), stem.clone()),
            (format!("{head}{number}{tail}"), format!("{head}{}{tail}", number + 1)),
            (stem.clone(), format!("{head}{added}{tail}")),
            (stem.clone(), format!("{head}{rest}")),
            (format!("7ж{stem}"), format!("7Ж{stem}")),
            (stem.clone(), stem.chars().rev().collect()),
        ] {
            prop_assert!(by_rules(&old, &new) < 5.9, "{old} to {new}");
            prop_assert!(changed(&old, &new).score <= 1);
        }
    }

    #[test]
    fn unrelated_passwords_are_no_tweak(old in "[ -~]{0,60}", new in "[!-~]{16,60}") {
        prop_assert!(by_rules(&old, &new) > 10.0);
        prop_assert_eq!(changed(&old, &new).score, 4);
    }
}

#[test]
fn pieces_of_the_old_password_count_for_little() {
    for (old, new) in [
        ("Maple#Otter42", "MAPLE#OTTER42"),
        ("Maple#Otter42", "mAPLE#oTTER43"),
        ("Maple#Otter42", "M@pl3#0tt3r42"),
        ("Maple#Otter42", "Otter#Maple42"),
        ("Maple#Otter42", "42Maple#Otter"),
        ("Maple#Otter42", "Maple#Otter42Maple#Otter42"),
        ("Maple#Otter42", "Maple#Badger42"),
        ("Maple#Otter42", "34rettO#elpaM"),
        ("Maple#January24", "Maple#February24"),
        ("velvet anchor mosaic tundra pylon", "velvet anchor mosaic"),
        ("velvet anchor mosaic tundra", "Velvet-Anchor-Mosaic-Tundra"),
        ("velvet anchor mosaic tundra", "velvetanchormosaictundra1"),
        ("VelvetAnchorMosaicTundraPylon", "Velvet.Anchor.Mosaic.Tundra.Pylon"),
        ("Maple#Otter42", "Mapel#Otter42"),
        ("Maple#Otter42", "Mapel#Otetr42"),
        ("Maple#Otter42", "aMpel#Otetr42"),
        ("Maple#Otter42", "Mapel#Otetr43"),
        ("Maple#Otter42", "!Mapel#Otetr42"),
        ("Maple#Otter42", "Mapel#Otetr42!"),
        ("Cafe\u{301}#Cre\u{300}me#Bru\u{302}le\u{301}e", "Café#Crème#Brûlée"),
    ] {
        assert!(by_rules(old, new) < 6.0, "{old} to {new}: {}", by_rules(old, new));
    }
    assert!(by_rules("Maple#Otter42", "Maple#Otter42q7$Kz!9vW#") > 10.0);
}

#[test]
fn the_meter_names_the_tweak_and_a_standard_refuses_it() {
    assert_eq!(crate::estimate("Maple#Otter#Quay42").score, 4);
    let estimate = changed("Maple#Otter#Quay41", "Maple#Otter#Quay42");
    assert_eq!((estimate.score, estimate.feedback.warning), (0, Some(Warning::SimilarToPrevious)));
    assert_eq!(estimate.verdict.unwrap().refusals, [Refusal::Previous]);
    assert_eq!(estimate.explanation.unwrap().spans[0].pattern, Pattern::Tweak);
    assert!(changed("Kx9!vQ#Winter2024", "Kx9!vQ#Spring2025").score <= 1);
    assert!(changed("Maple#Otter#Quay41", "velvet anchor mosaic tundra").accepted());
}

#[cfg(feature = "tweak-model")]
#[test]
fn the_built_in_model_ranks_habits_first() {
    assert!(include_bytes!("../../model/tweaks.mope").len() <= 300_000);
    let rank = |new: &str| {
        let [old, new] = ["Maple#Otter41", new].map(|text| Vec::from_iter(text.chars()));
        super::TweakModel::builtin().unwrap().0.guesses_log10(&old, &new).unwrap()
    };
    let ranks = ["Maple#Otter42", "Maple#Otter87", "Map~e#Otter41", "M]ple#OQt;er41"].map(rank);
    assert!(ranks.is_sorted() && ranks[0] < 1.0 && ranks[3] > 6.0, "{ranks:?}");
}
