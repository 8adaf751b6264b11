use mope_audit::Disclosure;
use mope_screen::{PolicyFile, Screen};
use serde_json::json;

use crate::{OTHER, STRONG, audit, audit_with, column, json};

fn under(toml: &str) -> Screen {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("policy.toml"), toml).unwrap();
    let policy = PolicyFile::open(&folder.path().join("policy.toml")).unwrap();
    Screen::with_policy(mope::Meter::builtin().clone(), policy).unwrap()
}

#[test]
fn an_audit_refuses_what_the_policy_itself_would() {
    let passwords = ["owl", "x7#Kq2$vW9z", "passwordpassword", "qx7#ZorblaxkzR9mJt4", STRONG];
    for toml in [
        "min_length = 12",
        "min_score = 3",
        "standard = 'nist-mfa'",
        "standard = 'nist'\nbanned_words = ['Zorblax']",
    ] {
        let screen = under(toml);
        let refuses =
            |it: &str| Some(!screen.estimate(it, &Default::default()).unwrap().accepted());
        let audit = audit_with(&(passwords.join("\n") + "\n"), &screen, Disclosure::Names);
        let refused = Vec::from_iter(audit.entries().map(|entry| entry.refused));
        assert_eq!(refused, passwords.map(refuses), "{toml}");
    }
}

#[test]
fn the_recommended_policy_refuses_what_the_report_says() {
    let list = format!("7\towl\n5\tx7#Kq2$vW9z\n3\t{STRONG}\n1\t{OTHER}\n");
    let recommended = &json(&audit(&list))["recommended"];
    assert_eq!(
        [&recommended["refused"]["accounts"], &recommended["shared_accepted"]["accounts"]],
        [12, 3]
    );
    let screen = under(recommended["toml"].as_str().unwrap());
    let enforced = json(&audit_with(&list, &screen, Disclosure::Names));
    assert_eq!(enforced["policy_file"]["refused"], recommended["refused"]);
}

#[test]
fn the_files_shared_passwords_choose_the_policy() {
    let recommended = |password: fn(usize) -> String| {
        let list: String = (0..30).map(|n| format!("2\t{}\n", password(n))).collect();
        json(&audit(&list))["recommended"]["code"].as_str().unwrap().to_owned()
    };
    assert!(recommended(|n| format!("owl{n}")).contains("min-length-8"));
    // The meter finds no fault with these, so only length stops them.
    assert!(recommended(|n| format!("x7#K{n}$vW9z")).contains("min-length-12"));
}

#[test]
fn figures_are_broken_down_by_a_column() {
    let staff = format!(
        "username,password,team\nada,{STRONG},Legal\nben,owl,Sales\ncy,owl,ｓales.\ndi,{OTHER},Sales\ned,elk,\n"
    );
    let groups = &json(&audit(&staff))["groups"];
    assert_eq!(column(groups, "name"), json!(["Sales", "(none)", "Legal"]));
    assert_eq!(column(groups, "accounts"), json!([3, 1, 1]));
    assert_eq!(column(&column(groups, "weak"), "accounts"), json!([2, 1, 0]));
}
