use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::{Folder, command, mope};

fn row(line: usize, password: &str) -> serde_json::Value {
    let estimate = mope::estimate(password);
    json!({"line": line, "guesses_log10": estimate.guesses_log10, "score": estimate.score})
}

#[test]
fn standard_input_gives_a_row_for_each_literal_line() {
    let lines = ["name,password", "", "3\towl", "$HEX[6f776c]", " owl "];
    let run = mope(&["score", "--json"], [lines.join("\r\n").as_bytes(), b"\n\xff"].concat());
    let mut expected = Vec::from_iter((1..).zip(lines).map(|(line, text)| row(line, text)));
    expected
        .push(json!({"line": 6, "guesses_log10": null, "score": null, "skipped": "undecodable"}));
    assert_eq!(run.json_lines(), expected);
    assert!(run.code == 0 && run.stderr.contains("line 6"));
}

#[test]
fn a_long_list_keeps_its_order() {
    let passwords = Vec::from_iter((0..10_000).map(|n| &"123456"[..n % 7]));
    let folder = Folder::new();
    let rows = mope(&["score", &folder.write("list", passwords.join("\n") + "\n"), "--json"], "");
    let expected = (1..).zip(passwords).map(|(line, password)| row(line, password));
    assert!(rows.json_lines().into_iter().eq(expected));
}

#[test]
fn a_counted_file_is_taken_apart() {
    let folder = Folder::new();
    let path = folder.write("list", "30\towl\n");
    let mut expected = row(1, "owl");
    let text = format!("1\t{}\t{}\n", expected["guesses_log10"], expected["score"]);
    assert_eq!(mope(&["score", &path], "").ok(), text);
    expected["count"] = 30.into();
    assert_eq!(mope(&["score", &path, "--json"], "").json_lines(), [expected]);
}

#[test]
fn a_line_is_answered_before_the_next_arrives() {
    let mut child = command(&["score"]).spawn().unwrap();
    let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
    for line in 1..=3 {
        child.stdin.as_ref().unwrap().write_all(b"owl\n").unwrap();
        assert!(rows.next().unwrap().unwrap().starts_with(&format!("{line}\t")));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_line_past_the_limit_is_refused_after_the_rows_before_it() {
    let run = mope(&["score"], format!("owl\n{}", "x".repeat(2 << 20)));
    assert_eq!(run.stdout.lines().count(), 1);
    assert!(run.error().contains("line 2 is over the limit"));
}

#[test]
fn an_offline_model_gives_its_own_numbers_or_null() {
    let folder = Folder::new();
    let list = folder.write("list", String::from_iter((0..40).map(|n| format!("owl{n}\n"))));
    let path = folder.path("model");
    mope(&["train", "offline", &list, "-o", &path, "--kind", "pcfg", "--draws", "1000"], "").ok();
    let model = mope_lab::offline::Model::from_bytes(&std::fs::read(&path).unwrap()).unwrap();
    let score = model.score(&["owl7"])[0].unwrap();

    let rows = mope(&["score", "--json", "--model", &path], "é\nowl7\n").json_lines();
    let never = json!({"line": 1, "guesses_log10": null, "score": null, "log_probability": null});
    assert_eq!(rows[0], never);
    assert_eq!(rows[1]["guesses_log10"], score.guesses_log10);
    assert_eq!(rows[1]["log_probability"], score.log_probability);
}
