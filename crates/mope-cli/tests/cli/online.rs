//! `mope train online`, `tweaks`, `eval` on pairs, and distilling a tweak model.

use crate::{Folder, mope};

/// Invented habits: a word gets `!`, and a number loses its last digit.
fn pairs(starts: &str) -> String {
    let words =
        starts.chars().flat_map(|a| ["ill", "ank", "ost", "ump"].map(|b| format!("{a}{b}")));
    words.map(|word| format!("{word}\t{word}!\n{word}77\t{word}7\n")).collect()
}

#[test]
fn every_kind_trains_guesses_and_is_evaluated() {
    let folder = Folder::new();
    let train = folder.write("train.tsv", pairs("bcdfghjk") + "same\tsame\nmaple\twholly other\n");
    let test =
        folder.write("test.tsv", "mank\tmank!\nsame\tsame\nmill77\tmill7\nmank\tmank!!!!!\n");
    for kind in ["mope", "pass2path", "passbert", "targuess"] {
        let model = folder.path(kind);
        let epochs: &[&str] = if kind == "targuess" { &[] } else { &["--epochs", "10"] };
        let command = ["train", "online", &train, "-o", &model, "--kind", kind];
        let run = mope(&[&command, epochs].concat(), "");
        assert!(run.stderr.contains("1 more than four edits apart, 1 unchanged"), "{}", run.stderr);
        run.ok();
        assert_eq!(
            mope(&["tweaks", "--count", "2", "--model", &model], "most\n").ok(),
            "most\nmost!\n"
        );
        let report = &mope(&["eval", &test, "--model", &model, "--json"], "").json_lines()[0];
        let expected = serde_json::json!({"10": 0.75, "100": 0.75, "1000": 0.75});
        assert_eq!(report["models"][0]["guessed"], expected, "{kind}");
        assert!(mope(&["inspect", &model], "").ok().contains(&format!("online-{kind}")));
    }

    let (teacher, student) = (folder.path("mope"), folder.path("student"));
    mope(&["distill", &teacher, &train, "-o", &student, "--epochs", "10"], "").ok();
    assert!(std::fs::metadata(&student).unwrap().len() < 300_000);
    assert_eq!(
        mope(&["tweaks", "--count", "2", "--model", &student], "most").ok(),
        "most\nmost!\n"
    );
    let check = |own: &[&str]| {
        let run = mope(&[&["check", "--previous", "--json"], own].concat(), "qzvkw77\nqzvkw7\n");
        run.json_lines()[0]["guesses_log10"].as_f64().unwrap()
    };
    assert!(check(&["--tweak-model", &student]) < check(&[]));
    let words = folder.write("words.tsv", "word\t1\tmost\n");
    for option in
        [&["--draws", "500"][..], &["--words", &words], &["--bare"], &["--preset", "paper"]]
    {
        let run = mope(
            &[&["distill", &teacher, &train, "-o", &folder.path("refused")], option].concat(),
            "",
        );
        assert!(run.error().contains(&format!("{} has no effect with an online", option[0])));
    }
    let baseline = mope(&["distill", &folder.path("targuess"), &train, "-o", &student], "");
    assert!(baseline.error().contains("only the default online mixture"));
    assert!(mope(&["check", "--model", &teacher], "x").error().contains("online-mope"));
}

#[test]
fn a_pair_file_has_exactly_two_columns() {
    let folder = Folder::new();
    let (bad, model) = (folder.write("bad.tsv", "a\tb\nsecret\tx\ty\n"), folder.path("model"));
    for command in [&["train", "online", &bad, "-o", &model][..], &["eval", &bad, "--pairs"]] {
        let message = mope(command, "").error();
        assert!(message.contains("line 2") && !message.contains("secret"), "{message}");
    }
    let quoted = folder.write("quoted.tsv", "\"a\"\t\"b\"\n");
    assert!(mope(&["eval", &quoted, "--pairs"], "").error().contains("quotes"));
    let few = folder.write("few.tsv", "a\tb\n");
    assert!(mope(&["train", "online", &few, "-o", &model], "").error().contains("too few"));
}

#[test]
fn the_built_in_model_lists_distinct_tweaks() {
    let listed = mope(&["tweaks", "--count", "1000"], "Mäple#Otter41\r\n").ok();
    let lines: Vec<_> = listed.lines().collect();
    assert_eq!(lines[0], "Mäple#Otter41");
    assert!(lines[..10].contains(&"Mäple#Otter42"));
    assert_eq!(std::collections::HashSet::<_>::from_iter(&lines).len(), 1000);
    assert!(!mope(&["tweaks", "--count", "5", "secret"], "").error().contains("secret"));
    assert!(mope(&["tweaks", "--count", "5"], "").error().contains("no password"));
}

#[test]
fn the_online_experiments_run() {
    let folder = Folder::new();
    for inner in ["sites", "top", "reference", "pairs"] {
        std::fs::create_dir(folder.path(inner)).unwrap();
    }
    for list in [
        "sites/phpbb.tsv",
        "sites/myspace.tsv",
        "sites/hotmail.tsv",
        "top/chinese.txt",
        "reference/linkedin-offline.tsv",
        "reference/rockyou-offline.tsv",
    ] {
        folder.write(list, "unused\n");
    }
    folder.write("pairs/train.tsv", pairs("bcdfg"));
    folder.write("pairs/test.tsv", "mank\tmank!\n");
    let (data, output, parts) =
        (folder.path(""), folder.path("out"), "online,online-clusters,online-ablation");
    let text = mope(&["experiments", &data, "-o", &output, "--tiny", "--only", parts], "").ok();
    let targuess = text.lines().find(|line| line.contains("TarGuess-II")).unwrap();
    assert!(targuess.contains("100.0") && text.contains("Insert") && text.contains("Base model"));
    assert!(std::fs::exists(folder.path("out/online-ablation.svg")).unwrap());
}
