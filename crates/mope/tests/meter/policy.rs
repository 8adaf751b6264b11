use mope::{Meter, Options, Policy, Refusal, Standard};

fn refusals(password: &str, standard: Option<Standard>, min_score: Option<u8>) -> Vec<Refusal> {
    let policy = Policy { standard, min_score };
    let options = Options { user_inputs: &["Ingrith Thistlewood"], policy, ..Options::default() };
    let verdict = Meter::builtin().estimate(password, &options).verdict.unwrap();
    assert_eq!(verdict.accepted, verdict.refusals.is_empty());
    verdict.refusals
}

#[test]
fn nist_gives_every_reason_and_has_no_composition_rules() {
    use Refusal::*;
    for (password, alone, with_second_factor) in [
        ("walrus gherkin tundra", &[][..], &[][..]),
        ("vR8#kd2!Xq", &[TooShort], &[]),
        ("vR8#kd2", &[TooShort], &[TooShortForMfa]),
        ("password", &[TooShort, Common], &[Common]),
        ("passwordpassword", &[Common], &[Common]),
        ("thistlewood.ingrith2031", &[UserInputs], &[UserInputs]),
        ("Incomprehensibilities", &[Common], &[Common]),
        ("Gone-With-The-Wind", &[Common], &[Common]),
        // Only the whole password is compared.
        ("password ingrith vR8#kd2!Xq", &[], &[]),
        // Fifteen code points, but fourteen after NFC.
        ("e\u{301}vR8#kd2!Xqm4z", &[TooShort], &[]),
    ] {
        assert_eq!(refusals(password, Some(Standard::Nist), None), alone, "{password}");
        assert_eq!(refusals(password, Some(Standard::NistMfa), None), with_second_factor);
    }
}

#[test]
fn a_least_length_counts_code_points() {
    let options = Options { min_length: Some(11), ..Options::default() };
    let verdict = |password| Meter::builtin().estimate(password, &options).verdict.unwrap();
    assert_eq!(verdict("e\u{301}vR8#kd2!X").refusals, [Refusal::MinLength]);
    assert!(verdict("😀vR8#kd2!Xq").accepted);
}

#[test]
fn a_least_score_and_a_callers_refusal_stand_alone() {
    assert_eq!(refusals("password", None, Some(1)), [Refusal::LowScore]);
    assert_eq!(refusals("password", None, Some(0)), []);

    let mut estimate = mope::estimate("vR8#kd2!Xq");
    assert!(estimate.verdict.is_none() && estimate.accepted());
    estimate.refuse(Refusal::Breached);
    assert!(!estimate.accepted());
}
