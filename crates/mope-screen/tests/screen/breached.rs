use std::fs;

use mope_screen::{Breached, BreachedError, Screen};
use sha1::{Digest, Sha1};

/// The published hashes of `P@ssw0rd` and of `password`.
const SHA1: &str = "21BD12DC183F740EE76F27B78EB39C8AD972A757";
const NTLM: &str = "8846F7EAEE8FB117AD06BDD830B7586C";

fn sha1(text: &str) -> String {
    format!("{:X}", Sha1::digest(text))
}

/// Sorted lines in which the password `n` has the count n.
fn lines(size: u64, digits: usize) -> Vec<String> {
    let line = |n: u64| format!("{}:{n}", &sha1(&n.to_string())[..digits]);
    sorted((1..=size).map(line).collect())
}

fn sorted(mut lines: Vec<String>) -> Vec<String> {
    lines.sort();
    lines
}

fn open(text: &str) -> (tempfile::NamedTempFile, Result<Breached, BreachedError>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let opened = Breached::open(file.path());
    (file, opened)
}

fn problem<T>(outcome: Result<T, BreachedError>) -> String {
    outcome.err().expect("an error").to_string()
}

#[test]
fn every_hash_of_a_sorted_file_is_found_and_no_other() {
    for size in [1, 3, 500, 30_000] {
        let lines = lines(size, 40);
        let marked = format!("\u{feff}{}\n\n", lines.join("\n").to_lowercase());
        for text in [lines.join("\r\n"), marked] {
            let (_file, breached) = open(&text);
            let breached = breached.unwrap();
            for n in 1..=size + 500 {
                assert_eq!(breached.count(&n.to_string()).unwrap(), if n > size { 0 } else { n });
            }
        }
    }
}

#[test]
fn both_algorithms_work_in_a_file_and_in_a_folder() {
    for (hash, password) in [(SHA1, "P@ssw0rd"), (NTLM, "password")] {
        let with =
            |hash: &str| sorted([lines(900, hash.len()), vec![format!("{hash}:7")]].concat());
        assert_eq!(open(&with(hash).join("\r\n")).1.unwrap().count(password).unwrap(), 7);

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(format!("{}.txt", &hash[..5]));
        let suffixes = with(&hash[5..]);
        fs::write(folder.path().join("sha1.index"), "00000\ttag\n").unwrap();
        fs::write(&path, suffixes.join("\r\n")).unwrap();
        let breached = Breached::open(folder.path()).unwrap();
        assert_eq!(breached.count(password).unwrap(), 7);

        let missing = problem(breached.count("another"));
        assert!(missing.contains("prefix") && !missing.contains(&sha1("another")[..5]));
        fs::write(&path, lines(900, hash.len() - 5).join("\r\n")).unwrap();
        assert_eq!(breached.count(password).unwrap(), 0);
        for cut in [0, 400] {
            fs::write(&path, suffixes[..cut].join("\r\n")).unwrap();
            assert!(problem(breached.count(password)).contains("cut short"));
        }
    }
}

#[test]
fn a_damaged_file_does_not_open() {
    for size in [1000, 40_000] {
        let lines = lines(size, 40);
        let (whole, tenth) = (lines.join("\r\n"), lines.len() / 10);
        let by_count = Vec::from_iter((1..=size).map(|n| format!("{}:{n}", sha1(&n.to_string()))));
        for (text, cause) in [
            (by_count.join("\r\n"), "not in order"),
            (lines[..9 * tenth].join("\r\n"), "cut short"),
            (lines[tenth..].join("\r\n"), "cut short"),
            (whole[..whole.len() - 20].into(), "cut short"),
            (String::new(), "cut short"),
            ("tulip42\nowl\n".into(), "not a copy"),
        ] {
            let message = problem(open(&text).1);
            assert!(message.contains(cause), "{size}: {message}");
        }
    }
}

#[test]
fn a_hole_in_a_large_file_is_an_error_for_the_passwords_in_it() {
    let mut lines = lines(40_000, 40);
    let lost: Vec<_> = lines.drain(20_000..20_100).collect();
    let (_file, breached) = open(&lines.join("\r\n"));
    let breached = breached.unwrap();
    for line in lost {
        assert!(problem(breached.count(&line[41..])).contains("lacks a range"));
    }
}

#[test]
fn an_accent_typed_apart_is_still_found() {
    let (_file, breached) = open(&format!("{}:2", sha1("café")));
    let screen = Screen::new(mope::Meter::builtin().clone()).with_breached(breached.unwrap());
    for (password, accepted) in [("café", false), ("cafe\u{301}", false), ("cafe", true)] {
        let estimate = screen.estimate(password, &mope::Options::default()).unwrap();
        assert_eq!(estimate.verdict.unwrap().accepted, accepted);
    }
}
