use std::fs;
use std::path::Path;

use mope::{Meter, Options, Policy, Refusal, Standard, Suggestion};
use mope_screen::{Blocklist, PolicyFile, Screen};

const EVERY_KEY: &str = r#"standard = "nist-mfa"
min_length = 12
min_score = 3
banned_words = ["Zorblax", "Müller"]
blocklist = "lists/words.txt"
breached = "pwned.txt"
"#;

/// The SHA-1 of `P@ssw0rd`.
const BREACHES: &str = "21BD12DC183F740EE76F27B78EB39C8AD972A757:9\r\n";

fn read(text: impl AsRef<[u8]>) -> Result<PolicyFile, String> {
    PolicyFile::from_bytes(text.as_ref(), Path::new("/etc")).map_err(|error| error.to_string())
}

fn screen(text: &str) -> Screen {
    Screen::with_policy(Meter::named("core").unwrap(), read(text).unwrap()).unwrap()
}

fn refusals(screen: &Screen, password: &str, options: Options) -> Vec<Refusal> {
    screen.estimate(password, &options).unwrap().verdict.unwrap().refusals
}

#[test]
fn every_key_is_read_and_printed() {
    let expected = PolicyFile {
        standard: Some(Standard::NistMfa),
        min_length: Some(12),
        min_score: Some(3),
        banned_words: vec!["Zorblax".into(), "Müller".into()],
        blocklist: Some(Path::new("/etc").join("lists/words.txt")),
        breached: Some(Path::new("/etc").join("pwned.txt")),
    };
    assert_eq!(read(EVERY_KEY).unwrap(), expected);
    assert_eq!(read(expected.to_string()).unwrap(), expected);
    assert!(!format!("{expected:?}").contains("Zorblax"));
}

#[test]
fn a_file_from_windows_reads_as_a_clean_one() {
    let text = format!("\u{feff}{}", EVERY_KEY.replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(read(bytes).unwrap(), read(EVERY_KEY).unwrap());
    }
}

#[test]
fn each_fault_is_named_and_nothing_is_quoted() {
    for (text, cause) in [
        (&b"min_score = 3\nhunter2 = 1"[..], "line 2 has an unknown key"),
        (b"[hunter2]\nmin_score = 3", "line 1 has an unknown key"),
        (b"min_score = 3\nhunter2", "line 2 is not valid TOML"),
        (b"min_score = 3\nmin_score = 0", "line 2 is not valid TOML: duplicate key"),
        (b"banned_words = [hunter2]", "line 1 is not valid TOML"),
        (b"min_score = 5", "min_score must be a whole number from 0 to 4"),
        (b"min_score = 259", "min_score must be a whole number from 0 to 4"),
        (b"min_length = -1", "min_length must be a whole number from 0 to 1024"),
        (b"min_length = \"12\"", "without quotes"),
        (b"standard = \"hunter2\"", r#"standard must be "nist" or "nist-mfa""#),
        (b"banned_words = \"hunter2\"", "banned_words must be a list"),
        (b"\nbanned_words = [\"hunter2\", \"HP\"]", "line 2: word 2 of banned_words"),
        (b"banned_words = [\"\"]", "word 1 of banned_words"),
        (b"blocklist = [\"hunter2\"]", "blocklist must be one path"),
        (b"breached = \"\"", "breached must be one path"),
        (b"banned_words = [\"M\xfcller\"]", "save the file as UTF-8"),
        (b"# min_score = 3", "no rule"),
        (b"min_score = 0\nmin_length = 0\nbanned_words = []", "no rule"),
        (&[b'#'; (1 << 20) + 1], "too large"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(cause) && !message.contains("hunter2"), "{cause}: {message}");
    }
}

#[test]
fn lists_lie_beside_the_policy_and_others_add_to_them() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    let open = || {
        let policy = PolicyFile::open(&folder.path().join("policy.toml"))?;
        Screen::with_policy(Meter::named("core").unwrap(), policy)
    };
    let fault = || open().err().unwrap().to_string();
    assert!(fault().contains("policy.toml"));
    write("policy.toml", "blocklist = 'words.txt'\nbreached = 'pwned.txt'");
    assert!(fault().contains("breach list") && fault().contains("pwned.txt"));
    write("pwned.txt", BREACHES);
    assert!(fault().contains("blocklist") && fault().contains("words.txt"));
    write("words.txt", "Zorblax");

    let screen = open().unwrap().with_blocklist(Blocklist::new(["Quimbreth"]));
    let refusals = |password| refusals(&screen, password, Options::default());
    assert_eq!(refusals("P@ssw0rd"), [Refusal::Breached]);
    assert_eq!(refusals("z0rblax2031!"), [Refusal::Blocklisted]);
    assert_eq!(refusals("Quimbreth1"), [Refusal::Blocklisted]);
    assert_eq!(refusals("owl"), []);
}

#[test]
fn a_banned_word_is_found_in_any_disguise() {
    let screen =
        screen(r#"banned_words = ["Zorblax", "Müller", "Acme Tools", "华为", "2031", "Straße"]"#);
    let padding = "é".repeat(2000);
    for word in [
        "zorblax",
        "ZORBLAX",
        "z0rb1@x",
        "20r874%",
        "zórbláx",
        "zo\u{301}rblax",
        "ｚｏｒｂｌａｘ",
        "z.o.r.b!l-a x",
        "zor\u{200b}blax",
        "zоrblах",
        "zzorblax",
        "muller",
        "MUELLER",
        "acmetools",
        "Acme_T00l$",
        "华为",
        "2031",
        "strasse",
        &format!("{padding}zorblax"),
    ] {
        for password in [word.to_owned(), format!("walrus{word}gherkin")] {
            let estimate = screen.estimate(&password, &Options::default()).unwrap();
            assert_eq!(estimate.verdict.unwrap().refusals, [Refusal::BannedWord], "{word}");
            assert!(estimate.feedback.suggestions.contains(&Suggestion::AvoidBannedWords));
        }
    }
    for password in ["", "zorbla", "orblax", "zorbflax", "acme", "华", "zoei", "20381"] {
        assert_eq!(refusals(&screen, password, Options::default()), [], "{password}");
    }
}

#[test]
fn options_tighten_a_policy_and_never_loosen_it() {
    let asking = |standard, min_score, min_length| Options {
        policy: Policy { standard: Some(standard), min_score: Some(min_score) },
        min_length: Some(min_length),
        ..Options::default()
    };
    let (lax, strict) = (asking(Standard::NistMfa, 0, 0), asking(Standard::Nist, 4, 20));
    let all = [Refusal::TooShort, Refusal::MinLength, Refusal::Common, Refusal::LowScore];
    let strict_file = screen("standard = 'nist'\nmin_score = 4\nmin_length = 20");
    let lax_file = screen("standard = 'nist-mfa'\nmin_score = 0\nmin_length = 1");
    assert_eq!(refusals(&strict_file, "password", Options::default()), all);
    assert_eq!(refusals(&strict_file, "password", lax), all);
    assert_eq!(refusals(&lax_file, "password", strict), all);
    assert_eq!(refusals(&lax_file, "password", lax), [Refusal::Common]);
}

#[test]
fn the_reasons_give_one_least_length() {
    let (screen, options) = (screen("standard = 'nist-mfa'\nmin_length = 12"), Options::default());
    let reasons = screen.reasons(&screen.estimate("owl", &options).unwrap(), &options);
    assert_eq!(reasons, ["A password needs at least 12 characters.", Refusal::Common.text()]);
}
