use crate::{Folder, mope};

#[test]
fn prints_the_librarys_estimate_however_the_line_ends() {
    let expected = serde_json::to_value(mope::estimate("Giraffe 2031 ")).unwrap();
    for input in ["Giraffe 2031 ", "Giraffe 2031 \n", "\u{feff}Giraffe 2031 \r\n\r\n"] {
        assert_eq!(mope(&["check", "--json"], input).json_lines(), std::slice::from_ref(&expected));
    }
    assert_eq!(mope(&["check", "--json"], "").json_lines()[0]["score"], 0);
}

#[test]
fn shows_a_bar_a_word_and_advice_but_not_the_password() {
    let text = mope(&["check", "--explain", "--user-input", "Quorvex"], "quorvex\n").ok();
    for expected in ["░", "Very weak", "Leave out your name", "account detail"] {
        assert!(text.contains(expected), "{text}");
    }
    assert!(!text.to_lowercase().contains("quorvex") && !text.contains('\x1b'));
}

#[test]
fn the_exit_code_is_the_verdict() {
    for (args, password, code) in [
        (&[][..], "password", 0),
        (&["--min-score", "3"], "password", 1),
        (&["--min-score", "3"], "vR8#kd2!Xq", 0),
        (&["--policy", "nist"], "vR8#kd2!Xq", 1),
        (&["--policy", "nist-mfa"], "vR8#kd2!Xq", 0),
    ] {
        assert_eq!(mope(&[&["check"], args].concat(), password).code, code, "{args:?}");
    }
}

#[test]
fn bad_input_gets_its_cause_and_is_not_repeated() {
    for (args, input, cause) in [
        (&["check", "hunter2"][..], &b""[..], "never an argument"),
        (&["check"], b"hunter2\nhunter3\n", "mope score"),
        (&["check"], b"hunter2\xff\n", "UTF-8"),
        (&["check", "--previous"], b"hunter2\n", "needs 2 lines"),
    ] {
        let message = mope(args, input).error();
        assert!(message.contains(cause) && !message.contains("hunter"), "{message}");
    }
}

#[test]
fn a_users_meter_knows_their_common_passwords_and_not_their_rare_ones() {
    let folder = Folder::new();
    let filler: String = (0..300).map(|number| format!("4\tstaff{number}\n")).collect();
    let list = folder.write("list.tsv", format!("50\tKq7#vZw2Lp\n2\tXj4%mRt8Bn\n{filler}"));
    let (teacher, meter) = (folder.path("teacher.mope"), folder.path("meter.mope"));
    let quick = ["--draws", "1000"];
    mope(
        &[&["train", "offline", &list, "--kind", "markov3", "-o", &teacher], &quick[..]].concat(),
        "",
    )
    .ok();
    mope(&[&["distill", &teacher, &list, "--epochs", "1", "-o", &meter], &quick[..]].concat(), "")
        .ok();

    let rate = |model: &str, password| {
        mope(&["check", "--json", "--model", model], password).json_lines().remove(0)
    };
    assert_eq!(rate(&meter, "Kq7#vZw2Lp")["feedback"]["warning"]["code"], "topTen");
    assert_eq!(rate(&meter, "Xj4%mRt8Bn")["score"], 4);
    assert_eq!(rate(&meter, "letmein")["score"], 0);
    assert!(rate(&teacher, "staff7")["log_probability"].as_f64().unwrap() < 0.0);
    assert!(
        mope(&["check", "--policy", "nist", "--model", &teacher], "").error().contains("meter")
    );
}

#[test]
fn the_built_in_meter_is_described_and_lists_a_blocklist() {
    assert!(mope(&["inspect"], "").ok().contains("words and names"));
    let text = mope(&["generate", "--count", "50", "--min-length", "8"], "").ok();
    assert_eq!(text.lines().filter(|line| line.len() >= 8).count(), 50);
    assert!(text.lines().all(|line| mope::estimate(line).score <= 1));
}

#[test]
fn a_password_among_the_arguments_is_not_echoed() {
    for args in [
        &["check", "--previous=Secret1"][..],
        &["check", "--json=Secret1"],
        &["check", "--Secret1"],
        &["check", "--policy", "Secret1"],
        &["check", "--min-score=Secret1"],
        &["tweaks", "--count", "Secret1"],
        &["Secret1"],
    ] {
        let run = mope(args, "");
        assert!(run.code == 2 && !run.stderr.contains("Secret1"), "{}", run.stderr);
    }
    assert!(mope(&["check", "--polcy"], "").stderr.contains("--policy"));
}
