use mope::{Suggestion, Warning};

use crate::rate;

#[test]
fn the_warning_names_the_main_weakness() {
    for (password, warning) in [
        ("123456", Warning::TopTen),
        ("P@ssw0rd2031", Warning::SimilarToCommon),
        ("jjjjjjjjjjjjjjjjjjjjjjj", Warning::SimpleRepeat),
        ("vk7vk7vk7vk7", Warning::ExtendedRepeat),
        ("klmnopqrstu", Warning::Sequences),
        ("thursdayfridaysaturday", Warning::Sequences),
        ("ertyuiop[]", Warning::StraightRow),
        ("5tgbnhy67ujm", Warning::KeyPattern),
        ("2041-03-09", Warning::Dates),
        ("Thistlewood7", Warning::UserInputs),
        ("x7q", Warning::Short),
        ("k#9Zq!", Warning::Short),
        ("to be or not to be", Warning::Phrase),
        ("Giraffes2027!", Warning::CommonWords),
    ] {
        let feedback = rate(password, &["Ingrith Thistlewood"]).feedback;
        assert_eq!(feedback.warning, Some(warning), "{password}");
    }
}

#[test]
fn suggestions_name_only_what_is_there() {
    use Suggestion::*;
    for (password, expected) in [
        ("", &[UseWords, NoNeed][..]),
        ("x7q", &[AnotherWord]),
        ("Giraffe2031", &[AnotherWord, AssociatedYears, Capitalization]),
        ("g1r@ff3", &[AnotherWord, Leet]),
        ("EFFARIG", &[AnotherWord, ReverseWords, AllUppercase]),
    ] {
        assert_eq!(rate(password, &[]).feedback.suggestions, expected, "{password}");
    }
}

#[test]
fn advice_blames_no_chance_match() {
    let feedback = rate("comet77", &["ada@example.com"]).feedback;
    assert!(
        feedback.warning != Some(Warning::UserInputs)
            && !feedback.suggestions.contains(&Suggestion::AvoidUserInputs)
    );
    let warning = rate("Sommer2027!", &[]).feedback.warning;
    assert!(matches!(warning, Some(Warning::CommonWords | Warning::SimilarToCommon)));
    for password in ["Tiger5", "walrus3", "Orchid5", "velvet0"] {
        assert!(
            !rate(password, &[]).feedback.suggestions.contains(&Suggestion::Leet),
            "{password}"
        );
    }
}

#[test]
fn spans_point_into_the_password_as_it_was_given() {
    let explanation = rate("wa\u{308}lrus-2041", &[]).explanation.unwrap();
    let spans: Vec<_> =
        explanation.spans.iter().map(|span| (span.start, span.end, span.pattern.name())).collect();
    assert_eq!(spans, [(0, 7, "word"), (7, 8, "separator"), (8, 12, "year")]);
}
