//! Knowing more never raises an estimate, and never turns a refusal into an acceptance.

use std::sync::LazyLock;

use mope::{Meter, Options, Pack, Policy, Standard};
use proptest::prelude::*;
use proptest::sample::{Index, subsequence};

use crate::{FORMAT_1, core, seeded};

/// Passwords near the thresholds, of pieces that different packs and rules compete for.
fn password() -> impl Strategy<Value = String> {
    let word = "kitty|kat|love|you|the|of|ich|liebe|dich|casa|mi|Sommer|hund|DRAGON|m0nk3y|s|ing|\
                привет|ghbdtn|猫|ねこ|incorrupt|ible|june|qwer|1qaz|one|two|ph|Tiger";
    let piece = prop_oneof![6 => word, 2 => "[ ._-]", 2 => "[0-9]{1,4}|1987|!", 1 => "[ -~]{1,3}"];
    prop::collection::vec(piece, 1..6).prop_map(|pieces| pieces.concat())
}

/// A password with some stretches of it, as they are or disguised, to be told to the meter.
fn with_stretches() -> impl Strategy<Value = (String, Vec<String>)> {
    let cuts = prop::collection::vec((any::<Index>(), 2..9_usize, 0..5_u8), 1..5);
    (password(), cuts).prop_map(|(password, cuts)| {
        let characters: Vec<_> = password.chars().collect();
        let stretch = |(start, length, disguise): (Index, usize, u8)| {
            let text: String =
                characters[start.index(characters.len())..].iter().take(length).collect();
            match disguise {
                0 => text.to_uppercase(),
                1 => text.chars().rev().collect(),
                2 => format!("{text}son@example.com"),
                _ => text,
            }
        };
        (password, cuts.into_iter().map(stretch).collect())
    })
}

/// No old password, an unrelated one, or one that shares a strong stem with the new.
fn change() -> impl Strategy<Value = Option<(&'static str, String)>> {
    prop::option::weighted(0.3, (prop::sample::select(&["", "Kx9!vQ#"]), password()))
}

fn no_higher(
    password: &str,
    change: Option<(&str, String)>,
    [less, more]: [(&Meter, &[String]); 2],
) -> Result<(), TestCaseError> {
    let previous = change.as_ref().map(|(stem, old)| format!("{stem}{old}"));
    let password = format!("{}{password}", change.map_or("", |(stem, _)| stem));
    let [less, more] = [less, more].map(|(meter, details)| {
        let options = Options {
            user_inputs: &details.iter().map(String::as_str).collect::<Vec<_>>(),
            previous: previous.as_deref(),
            policy: Policy { standard: Some(Standard::NistMfa), min_score: None },
            ..Options::default()
        };
        meter.estimate(&password, &options)
    });
    prop_assert!(more.guesses_log10 <= less.guesses_log10, "{password}: {more:?} after {less:?}");
    prop_assert!(less.accepted() || !more.accepted(), "{password}: {less:?}");
    Ok(())
}

static OTHER_ATTACKER: LazyLock<Pack> = LazyLock::new(|| Pack::from_bytes(FORMAT_1).unwrap());

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_pack_never_raises_an_estimate(
        (password, details) in with_stretches(),
        names in subsequence(vec!["passwords", "en", "de", "es", "ru", "ja", "languages"], 1..5).prop_shuffle(),
        informed: bool,
        change in change(),
    ) {
        let details = if informed { &details[..] } else { &[] };
        let [less, more] = [1, 0].map(|skipped| {
            Meter::named(&[&["core"], &names[skipped..]].concat().join(",")).unwrap()
        });
        no_higher(&password, change.clone(), [(&less, details), (&more, details)])?;
        no_higher(&password, change, [(&less, details), (&less.with_pack(OTHER_ATTACKER.clone()), details)])?;
    }

    #[test]
    fn a_word_never_raises_an_estimate((password, words) in with_stretches(), change in change()) {
        let fewer = &words[..words.len() - 1];
        let context = [fewer, &words].map(|words| core().with_words(words));
        let dictionary = [fewer, &words].map(|words| core().with_pack(Pack::from_words(words)));
        for [less, more] in [context, dictionary] {
            no_higher(&password, change.clone(), [(&less, &[]), (&more, &[])])?;
        }
    }

    #[test]
    fn an_account_detail_never_raises_an_estimate(
        (password, details) in with_stretches(),
        added: Index,
        all: bool,
        change in change(),
    ) {
        let mut fewer = details.clone();
        fewer.remove(added.index(details.len()));
        let meter = if all { Meter::builtin() } else { core() };
        no_higher(&password, change, [(meter, &fewer), (meter, &details)])?;
    }
}
