//! `train offline`, `distill`, `generate` and `inspect`, on a made-up list.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::{Folder, Run, command, mope};

/// 120 passwords with counts, and two that no network can learn.
fn list(folder: &Folder) -> String {
    let stems = ["fern", "Otter", "plum", "7th", "wren!", "moss"];
    let lines = (0..120).map(|at| format!("{}\t{}{}\n", 1 + 60 / (at + 1), stems[at % 6], at / 6));
    folder.write("list.tsv", lines.collect::<String>() + "3\tfärn\n2\tfernfernfernfernfern\n")
}

fn train(list: &str, model: &str, more: &[&str]) -> Run {
    mope(&[&["train", "offline", list, "-o", model, "--draws", "500"], more].concat(), "")
}

#[test]
fn every_kind_trains_scores_and_generates_in_order() {
    let folder = Folder::new();
    let (list, model) = (list(&folder), folder.path("model"));
    let recipes: [&[&str]; 7] = [
        &["--kind", "mope"],
        &["--kind", "mope", "--preset", "paper"],
        &["--kind", "mope", "--preset", "paper", "--gate", "posterior"],
        &["--kind", "fla"],
        &["--kind", "markov3"],
        &["--kind", "markov4"],
        &["--kind", "pcfg"],
    ];
    for recipe in recipes {
        let has_network = ["mope", "fla"].contains(&recipe[1]);
        let epochs: &[&str] = if has_network { &["--epochs", "20"] } else { &[] };
        let run = train(&list, &model, &[recipe, epochs].concat());
        let report =
            "left out 2 of 122 lines: 1 longer than 16 characters, 1 not in printable ASCII";
        assert!(run.stderr.contains(report) && !run.stderr.contains("fern"), "{}", run.stderr);
        run.ok();
        let described = mope(&["inspect", &model], "").ok();
        assert!(described.lines().next().unwrap().ends_with(recipe[1]), "{described}");

        let guesses =
            mope(&["generate", "--count", "30", "--min-length", "2", "--model", &model], "").ok();
        assert_eq!(
            guesses.lines().filter(|guess| guess.len() >= 2).collect::<HashSet<_>>().len(),
            30
        );
        let scored = mope(&["score", "--json", "--model", &model], guesses + "färn\n").json_lines();
        let scores: Vec<_> =
            scored[..30].iter().map(|row| row["log_probability"].as_f64().unwrap()).collect();
        assert!(scores.is_sorted_by(|a, b| *a >= b - 1e-4), "{recipe:?}");
        assert!(scored[30]["guesses_log10"].is_null());
    }
}

#[test]
fn an_option_that_the_kind_would_ignore_is_refused() {
    let folder = Folder::new();
    let (list, model) = (list(&folder), folder.path("model"));
    for [scenario, kind, option, value] in [
        ["offline", "pcfg", "--epochs", "5"],
        ["offline", "pcfg", "--gate", "distance"],
        ["offline", "markov3", "--preset", "paper"],
        ["offline", "markov4", "--checkpoint-every", "5"],
        ["offline", "markov4", "--device", "cuda"],
        ["offline", "fla", "--gate", "posterior"],
        ["online", "targuess", "--epochs", "5"],
        ["online", "targuess", "--preset", "paper"],
        ["online", "targuess", "--seed", "2"],
    ] {
        let command = ["train", scenario, &list, "-o", &model, "--kind", kind, option, value];
        let message = mope(&command, "").error();
        assert!(
            message.contains(option) && message.contains(&format!("--kind {kind}")),
            "{message}"
        );
    }
    assert!(!Path::new(&model).exists());
}

#[test]
fn without_a_gpu_only_a_demand_for_one_is_remarked_on() {
    let folder = Folder::new();
    let (list, model) = (list(&folder), folder.path("model"));
    let train = |device| {
        let options = ["--kind", "fla", "--epochs", "1", "--draws", "100", "--device", device];
        mope(&[&["train", "offline", &list, "-o", &model], &options[..]].concat(), "")
    };
    let message = train("cuda").error();
    assert!(message.contains("cannot use --device cuda"), "{message}");
    let log = train("auto").stderr;
    assert!(log.contains("Device: CPU") && !log.contains("mope:"), "{log}");
}

#[test]
fn a_killed_run_resumes_to_the_same_private_file() {
    let folder = Folder::new();
    let (list, whole, resumed) = (list(&folder), folder.path("whole"), folder.path("resumed"));
    let options = ["--epochs", "60", "--threads", "2"];
    train(&list, &whole, &options).ok();

    let arguments =
        ["train", "offline", &list, "-o", &resumed, "--draws", "500", "--checkpoint-every", "0"];
    let mut child = command(&[&arguments[..], &options].concat()).spawn().unwrap();
    let checkpoint = format!("{resumed}.checkpoint");
    while !Path::new(&checkpoint).exists() {
        assert!(child.try_wait().unwrap().is_none(), "it ended without a checkpoint");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!Path::new(&resumed).exists());

    let run = train(&list, &resumed, &options);
    assert!(run.stderr.contains("Resuming from"), "{}", run.stderr);
    assert!(std::fs::read(&whole).unwrap() == std::fs::read(&resumed).unwrap());
    assert!(!Path::new(&checkpoint).exists());
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(&resumed).unwrap()) & 0o077,
        0
    );
}

#[test]
fn a_student_moves_towards_its_teacher() {
    let folder = Folder::new();
    let (list, teacher, student) = (list(&folder), folder.path("teacher"), folder.path("student"));
    let fern = |model: &str| {
        mope(&["score", "--json", "--model", model], "fern0\n").json_lines()[0]["log_probability"]
            .as_f64()
            .unwrap()
    };
    let distil = |more: &[&str]| {
        mope(&[&["distill", &teacher, &list, "-o", &student, "--draws", "500"], more].concat(), "")
    };
    train(&list, &teacher, &["--kind", "pcfg"]).ok();
    assert!(distil(&["--preset", "paper"]).stderr.contains("this model has none"));
    distil(&["--bare"]).ok();
    assert!((fern(&student) - fern(&teacher)).abs() < 2.0);
    for option in ["--epochs", "--sample", "--seed", "--draws"] {
        let run =
            mope(&["distill", &student, &list, "-o", &folder.path("meter"), option, "100"], "");
        assert!(run.error().contains(&format!("{option} has no effect with a student")));
    }

    train(&list, &teacher, &["--preset", "paper", "--epochs", "2"]).ok();
    distil(&["--preset", "paper"]).ok();
    let described = mope(&["inspect", &student], "").ok();
    assert!(described.contains("student") && described.contains("LSTM 256"), "{described}");
}

#[test]
fn bad_lists_get_one_line_and_leave_the_output_whole() {
    let folder = Folder::new();
    let (model, good) = (folder.write("model", "earlier work"), list(&folder));
    let cases = [
        (folder.path("absent"), "absent"),
        (folder.write("empty", ""), "no passwords"),
        (
            folder.write("small", "tulip\nbirch\n"),
            "too few usable distinct passwords to train on: 2",
        ),
        (folder.write("foreign", "пароль\n"), "1 not in printable ASCII"),
    ];
    for (list, cause) in cases {
        assert!(train(&list, &model, &["--force"]).error().contains(cause), "{cause}");
    }
    assert!(train(&good, &model, &["--sample", "3", "--force"]).error().contains("too few"));
    assert!(train(&good, &good, &[]).error().contains("input"));
    assert!(train(&good, &folder.path("no/such/folder"), &[]).error().contains("no/such/folder"));
    assert_eq!(std::fs::read_to_string(model).unwrap(), "earlier work");
}

#[test]
fn bad_model_files_get_one_line_with_the_cause() {
    let folder = Folder::new();
    let (list, model, out) =
        (list(&folder), folder.path("model"), folder.write("out", "earlier work"));
    train(&list, &model, &["--kind", "markov3"]).ok();
    let bytes = std::fs::read(&model).unwrap();
    let changed = |at: usize, value: u8| [&bytes[..at], &[value], &bytes[at + 1..]].concat();
    let version = bytes.windows(10).position(|window| window == br#"format\":1"#).unwrap() + 9;
    let cases = [
        (bytes[..bytes.len() / 2].to_vec(), "truncated"),
        (changed(bytes.len() - 20, !bytes[bytes.len() - 20]), "altered"),
        (changed(version, b'9'), "newer"),
        (b"tulip\n".to_vec(), "not a mope model"),
    ];
    for (bytes, cause) in cases {
        let bad = folder.write("bad", bytes);
        let uses: [&[&str]; 5] = [
            &["inspect", &bad],
            &["score", "--model", &bad],
            &["check", "--model", &bad],
            &["generate", "--count", "1", "--model", &bad],
            &["distill", &bad, &list, "-o", &out, "--force"],
        ];
        for arguments in uses {
            assert!(mope(arguments, "tulip\n").error().contains(cause), "{arguments:?}: {cause}");
        }
    }
    assert_eq!(std::fs::read_to_string(out).unwrap(), "earlier work");
}

#[test]
fn generate_is_quiet_on_a_closed_pipe() {
    let folder = Folder::new();
    let model = folder.path("model");
    train(&list(&folder), &model, &["--kind", "markov3"]).ok();
    let mut child =
        command(&["generate", "--count", "100000000000", "--model", &model]).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((first.as_str(), output.status.code(), output.stderr.len()), ("fern0", Some(0), 0));
}
