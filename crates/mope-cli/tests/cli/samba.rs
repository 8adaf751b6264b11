use crate::{command, finish};

#[test]
fn samba_passes_names_in_the_environment_and_no_newline() {
    let password = "Vrzlak.Quimbrethoj";
    let script = || command(&["check", "--min-score", "3", "--policy", "nist-mfa"]);
    assert_eq!(finish(&mut script(), password).code, 0);
    assert_eq!(finish(&mut script(), "abc").code, 1);
    for (variable, name) in [
        ("SAMBA_CPS_ACCOUNT_NAME", "vrzlak.quimbrethoj"),
        ("SAMBA_CPS_USER_PRINCIPAL_NAME", "vrzlak.quimbrethoj@corp.example"),
        ("SAMBA_CPS_FULL_NAME", "Vrzlak Quimbrethoj"),
    ] {
        let run = finish(script().env(variable, name), password);
        assert_eq!(run.code, 1, "{variable}");
        assert!(!run.stdout.contains("Vrzlak") && run.stderr.is_empty());
    }
}

#[test]
fn a_script_with_no_rule_is_an_error() {
    let run = finish(command(&["check"]).env("SAMBA_CPS_ACCOUNT_NAME", "ada"), "abc");
    assert!(run.error().contains("--policy"));
}
