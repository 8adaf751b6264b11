use mope::{MAX_LENGTH, Meter, Options, Policy, Refusal, Standard, Warning};
use proptest::prelude::*;
use unicode_normalization::UnicodeNormalization;

use crate::{rate, seeded};

/// Texts made of pieces that set every matcher and view going.
fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        "pass|Word|\\[|\\]|www\\.|@gmail\\.com|\\|-\\||7月|1989年|juli|I'm|one|two|qwer|1qaz|abc|1987|14\\.07\\.|ß|жъь|ﬁ|한|😀",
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
    fn a_short_password_scores_at_most_2(password in "[!-~à-ÿ😀-😏]{1,7}") {
        let estimate = mope::estimate(&password);
        prop_assert!(estimate.score <= 2 && Meter::builtin().rate(&password).score == estimate.score);
        prop_assert!(estimate.guesses_log10 < 8.0 || estimate.feedback.warning == Some(Warning::Short));
    }

    #[test]
    fn every_refusal_comes_with_advice(password in text(), detail in text(), min_score in 0..=4_u8) {
        let policy = Policy { standard: Some(Standard::Nist), min_score: Some(min_score) };
        let options = Options { user_inputs: &[&detail], policy, min_length: Some(20), ..Options::default() };
        let mut estimate = Meter::builtin().estimate(&password, &options);
        prop_assert!(estimate.accepted() || !estimate.feedback.suggestions.is_empty());
        estimate.refuse(Refusal::Breached);
        prop_assert!(!estimate.feedback.suggestions.is_empty());
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn generated_passwords_get_their_due(passwords in prop::collection::vec("[!-~]{16}", 200)) {
        let ratings = Vec::from_iter(passwords.iter().map(|it| mope::Meter::builtin().rate(it)));
        prop_assert!(ratings.iter().all(|rating| rating.score == 4));
        // A false match in a table of fingerprints lowers a few.
        prop_assert!(ratings.iter().filter(|rating| rating.guesses_log10 < 18.0).count() <= 2);
    }

    #[test]
    fn so_does_text_past_every_limit(unit in text(), detail in text()) {
        check(&unit.repeat(300), &vec![detail.repeat(100); 150])?;
    }
}
