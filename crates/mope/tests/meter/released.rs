//! The programs in the first release's manual, as they stood there.

#[test]
fn the_meter_page() {
    use mope::{Meter, Options, Policy, Standard};

    assert_eq!(mope::estimate("letmein").score, 0);
    let score = mope::estimate("walrus gherkin tundra oboe").score;
    assert_eq!(score, 4);

    let meter = Meter::builtin().with_words(["Zorblax", "Zorblax Cloud"]);
    let options = Options {
        user_inputs: &["Ada Thistlewood", "ada@example.org"],
        policy: Policy { standard: Some(Standard::Nist), min_score: Some(3) },
        ..Options::default()
    };
    let estimate = meter.estimate("thistlewood1815", &options);
    assert!(!estimate.accepted());
}

#[test]
fn the_tweaks_page() {
    let (old, new) = ("Maple#Otter41", "Maple#Otter42");
    let options = mope::Options { previous: Some(old), ..Default::default() };
    let estimate = mope::Meter::builtin().estimate(new, &options);
    assert_eq!(estimate.score, 0);

    let file = include_bytes!("../../model/tweaks.mope");
    let tweaks = mope::tweak::TweakModel::from_bytes(file).unwrap();
    assert_eq!(mope::Meter::builtin().with_tweaks(tweaks).estimate(new, &options), estimate);
}
