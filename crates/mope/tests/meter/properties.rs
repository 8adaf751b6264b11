use mope::{MAX_LENGTH, Meter};
use proptest::prelude::*;
use unicode_normalization::UnicodeNormalization;

use crate::rate;

/// Texts made of pieces that set every matcher and view going.
fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        "pass|Word|one|two|qwer|1qaz|abc|1987|14\\.07\\.|ß|жъь|ﬁ|한|😀",
        "[ ._1!aA-]{1,4}",
        "[\u{301}\u{200d}\u{fe0f}\0\n]",
        "[ -~]{1,6}",
        any::<char>().prop_map(String::from),
    ];
    let repeated = (piece, 1..4_usize).prop_map(|(piece, times)| piece.repeat(times));
    prop::collection::vec(repeated, 0..7).prop_map(|pieces| pieces.concat())
}

fn check(password: &str, details: &[String]) -> Result<(), TestCaseError> {
    let estimate = rate(password, &details.iter().map(String::as_str).collect::<Vec<_>>());
    let length = password.chars().count();
    prop_assert!(estimate.guesses_log10.is_finite() && estimate.guesses_log10 >= 0.0);
    prop_assert_eq!(estimate.truncated, length > MAX_LENGTH);
    prop_assert_eq!(estimate.feedback.suggestions.is_empty(), estimate.score >= 3);

    let explanation = estimate.explanation.unwrap();
    let (mut end, mut total) = (0, 0.0);
    for span in &explanation.spans {
        prop_assert!(span.start == end && span.end > end);
        (end, total) = (span.end, total + span.guesses_log10);
    }
    prop_assert_eq!([end, explanation.surprise_bits.len()], [length.min(MAX_LENGTH); 2]);
    let rounding = 0.01 * (1 + explanation.spans.len()) as f64;
    prop_assert!((total - estimate.guesses_log10).abs() <= rounding);
    prop_assert!(explanation.surprise_bits.iter().all(|bits| bits.is_finite()));
    Ok(())
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(3);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_gets_a_sound_result(password in text(), details in prop::collection::vec(text(), 0..3)) {
        check(&password, &details)?;
    }

    #[test]
    fn every_normal_form_and_entry_point_agrees(password in text()) {
        let composed: String = password.nfc().collect();
        let decomposed: String = password.nfd().collect();
        prop_assert_eq!(mope::estimate(&composed).guesses_log10, Meter::builtin().guesses_log10(&decomposed));
    }

    #[test]
    fn an_account_detail_is_no_password(password in "[ -~]{3,40}") {
        prop_assert_eq!(rate(&password, &[&password]).score, 0);
    }

    #[test]
    fn generated_passwords_get_their_due(password in "[!-~]{16}") {
        prop_assert!(mope::estimate(&password).guesses_log10 >= 18.0);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn so_does_text_past_every_limit(unit in text(), detail in text()) {
        check(&unit.repeat(300), &vec![detail.repeat(100); 150])?;
    }
}
