//! `-o` destroys nothing.

use std::fs::{self, File};
use std::process::Stdio;

use crate::{Folder, command, mope};

const VAULT: &str = "name,password\nMail,owl\n";

fn list(folder: &Folder, name: &str) -> String {
    folder.write(name, (0..300).map(|n| format!("tulip{n}\n")).collect::<String>())
}

fn train<'a>(list: &'a str, output: &'a str) -> Vec<&'a str> {
    vec!["train", "offline", list, "--kind", "markov4", "--draws", "100", "-o", output]
}

#[test]
fn an_output_replaces_only_an_empty_file_or_its_own_kind() {
    let folder = Folder::new();
    let list = list(&folder, "list.txt");
    let [page, csv, json, model] =
        ["r.html", "r.csv", "r.json", "m.mope"].map(|it| folder.path(it));
    for args in [
        vec!["audit", &list, "-o", &page],
        vec!["audit", &list, "-o", &csv],
        vec!["audit", &list, "-o", &json],
        vec!["eval", &list, "-o", &page],
        train(&list, &model),
        vec!["inspect", &model, "-o", &page],
    ] {
        let output = args[args.len() - 1];
        fs::write(output, VAULT).unwrap();
        assert!(mope(&args, "").error().contains("--force"), "{args:?}");
        assert_eq!(fs::read_to_string(output).unwrap(), VAULT);
        mope(&[&args[..], &["--force"]].concat(), "").ok();
        let written = fs::read(output).unwrap();
        mope(&args, "").ok();
        fs::write(output, "").unwrap();
        mope(&args, "").ok();
        assert!(written != VAULT.as_bytes() && fs::read(output).unwrap() == written, "{args:?}");
    }
    let teacher = folder.write("teacher.mope", fs::read(&model).unwrap());
    let run = mope(&["distill", &teacher, &list, "-o", &model], "");
    assert!(run.error().contains("not a meter"));
    let run = mope(&["experiments", &folder.path(""), "-o", &folder.path("")], "");
    assert!(run.error().contains("--force"));
}

#[test]
fn a_report_does_not_replace_the_export_on_standard_input() {
    let folder = Folder::new();
    let export = folder.write("e.csv", VAULT);
    let run = command(&["audit", "-", "-o", &export]).stdin(File::open(&export).unwrap()).output();
    assert_eq!(run.unwrap().status.code(), Some(2));
    assert_eq!(fs::read_to_string(export).unwrap(), VAULT);
}

#[test]
fn an_extension_that_a_command_cannot_write_is_an_error() {
    let folder = Folder::new();
    let list = list(&folder, "list.txt");
    let [model, picture, text] = ["m.mope", "x.png", "a.txt"].map(|name| folder.path(name));
    for args in [
        vec!["audit", &list, "-o", &model],
        vec!["eval", &list, "-o", &picture],
        vec!["inspect", "-o", &text],
        train(&list, &text),
    ] {
        assert!(mope(&args, "").error().contains("cannot write ."), "{args:?}");
        assert!(!fs::exists(args[args.len() - 1]).unwrap());
    }
}

#[cfg(unix)]
#[test]
fn an_output_goes_through_a_link_and_to_a_device() {
    let folder = Folder::new();
    let (list, link) = (list(&folder, "list.txt"), folder.path("latest.html"));
    std::os::unix::fs::symlink("march.html", &link).unwrap();
    // First the link leads nowhere, and then to a page.
    for _ in 0..2 {
        mope(&["audit", &list, "-o", &link], "").ok();
        assert!(fs::symlink_metadata(&link).unwrap().is_symlink());
        assert!(fs::read(folder.path("march.html")).unwrap().starts_with(b"<!DOCTYPE"));
    }
    assert!(mope(&["audit", &list, "-o", "/dev/stdout"], "").ok().starts_with("<!DOCTYPE"));
    let run = command(&train(&list, "/dev/stdout")).output().unwrap();
    let model = folder.write("m.mope", run.stdout);
    assert!(mope(&["inspect", &model], "").ok().contains("markov"));
}

#[test]
fn training_outlives_a_closed_standard_error() {
    let folder = Folder::new();
    let (list, model) = (list(&folder, "list.txt"), folder.path("m.mope"));
    let (_, closed) = std::io::pipe().unwrap();
    let status = command(&train(&list, &model)).stdout(Stdio::null()).stderr(closed).status();
    assert!(status.unwrap().success() && fs::exists(model).unwrap());
}
