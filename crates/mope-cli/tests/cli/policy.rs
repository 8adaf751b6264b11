//! `--policy-file`.

use serde_json::{Value, json};

use crate::screen::served;
use crate::{Folder, command, finish, mope};

const POLICY: &str = "standard = 'nist-mfa'\nmin_length = 12\nmin_score = 3\n\
                      banned_words = ['Zorblax']\nblocklist = 'words.txt'";
const STRONG: &str = "walrus gherkin tundra oboe";

/// Passwords, each with a refusal that it must get.
const REFUSED: [(&str, &str); 5] = [
    ("qT7#vLp2x&", "minLength"),
    ("passwordpassword", "lowScore"),
    ("password", "common"),
    ("walrus gherkin Z0RBLÄX oboe", "bannedWord"),
    ("Vrzlak-Quimbrethoj-7", "blocklisted"),
];

fn policy(folder: &Folder) -> String {
    folder.write("words.txt", "Vrzlak Quimbrethoj");
    folder.write("policy.toml", POLICY)
}

fn codes(estimate: &Value) -> Vec<&str> {
    let refusals = estimate["verdict"]["refusals"].as_array().unwrap();
    refusals.iter().map(|refusal| refusal["code"].as_str().unwrap()).collect()
}

#[test]
fn check_score_and_the_server_agree_whatever_laxer_rules_they_are_given() {
    let folder = Folder::new();
    let (policy, other) = (policy(&folder), folder.write("other.txt", "Thistlewood"));
    let check = ["check", "--json", "--policy-file", &policy];
    let lax = ["--min-score", "0", "--min-length", "0", "--blocklist", &other];
    let passwords = REFUSED.map(|(password, _)| password);
    let requests = passwords.map(
        |password| json!({"password": password, "min_score": 0, "min_length": 0, "policy": null}),
    );
    let [answer] = served(&["--policy-file", &policy], [json!(requests).to_string()]);
    let answers: Value = serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap();
    let rows = mope(&["score", "--json", "--policy-file", &policy], passwords.join("\n"));

    for (index, (password, code)) in REFUSED.into_iter().enumerate() {
        let run = mope(&[&check[..], &lax].concat(), password);
        let (estimate, row) = (&run.json_lines()[0], &rows.json_lines()[index]);
        assert!(run.code == 1 && codes(estimate).contains(&code), "{code}");
        assert_ne!(estimate["feedback"]["suggestions"], json!([]), "{code}");
        assert_eq!(&answers[index], estimate);
        assert_eq!([&row["accepted"], &row["refusals"]], [&json!(false), &json!(codes(estimate))]);
    }
    assert_eq!(mope(&check, STRONG).code, 0);
    assert!(mope(&["score", "--policy-file", &policy], STRONG).ok().ends_with("\t4\ttrue\n"));
}

#[test]
fn a_flag_tightens_the_policy_and_the_length_is_told() {
    let folder = Folder::new();
    let run = mope(&["check", "--policy-file", &policy(&folder), "--min-length", "30"], STRONG);
    assert!(run.code == 1 && run.stdout.contains("at least 30 characters"), "{}", run.stdout);
}

#[test]
fn a_policy_file_is_a_rule_for_samba() {
    let folder = Folder::new();
    let mut script = command(&["check", "--policy-file", &policy(&folder)]);
    assert_eq!(finish(script.env("SAMBA_CPS_ACCOUNT_NAME", "ada"), STRONG).code, 0);
    assert_eq!(finish(&mut script, "Ada Thistlewood").code, 0);
    script.env("SAMBA_CPS_FULL_NAME", "Ada Thistlewood");
    assert_eq!(finish(&mut script, "Ada Thistlewood").code, 1);
}

#[test]
fn nothing_runs_under_a_broken_policy() {
    let folder = Folder::new();
    for (path, cause) in [
        (folder.path("missing.toml"), "missing.toml"),
        (folder.write("misspelt.toml", "min_score = 3\nminlen = 12"), "line 2 has an unknown key"),
        (folder.write("no-list.toml", POLICY), "words.txt"),
    ] {
        for start in [&["check"][..], &["score"], &["serve", "--listen", "127.0.0.1:0"]] {
            let run = mope(&[start, &["--policy-file", &path]].concat(), STRONG);
            assert!(run.stdout.is_empty() && run.error().contains(cause), "{start:?}: {cause}");
        }
    }
}
