use mope_screen::{Blocklist, BlocklistError};

fn open(name: &str, bytes: impl AsRef<[u8]>) -> Result<Blocklist, BlocklistError> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    Blocklist::open(&path)
}

#[test]
fn entries_are_folded_as_passwords_are() {
    for (word, refused) in [
        ("Welcome2025!", &["Welcome2025", "Welcome2026!", "welcome", "W3lc0m3#1"][..]),
        ("Acme Tools", &["Acme-Tools1", "acmetools", "Acme_T00l$2031", "Acm3#Tools", "@cme.tools"]),
        ("AcmeTools", &["Acme Tools!"]),
        ("O'Neil & Sons", &["oneilsons1", "O'Neil&Sons"]),
        ("Müller", &["Mueller1", "MULLER", "Mu\u{308}ller!"]),
        ("Århus Søfart", &["AarhusSoefart1", "arhus-sofart"]),
        ("Mueller", &["Müller2031"]),
        ("Hauptstraße 12", &["hauptstrasse1"]),
        ("Ромашка", &["РОМАШКА7", "romashka1"]),
        ("HP", &["hp2031!"]),
        ("4711", &["4711", "4711!"]),
    ] {
        let blocklist = Blocklist::new([word]);
        for password in refused {
            assert!(blocklist.contains(password), "{word} lets {password} through");
        }
    }
}

#[test]
fn only_the_whole_password_counts() {
    let blocklist = Blocklist::new(["Acme", "1996", "19a84", "!!!"]);
    for password in ["acme walrus tundra", "a7#9c$2m!1e", "acmes", "1669", "77a!", "???", ""] {
        assert!(!blocklist.contains(password), "{password}");
    }
}

#[test]
fn a_list_is_read_in_any_layout() {
    for (name, text) in [
        ("words.txt", "\u{feff}Zorblax \r\n\r\nAcme Tools\r\n4711\r\n"),
        ("words.txt", "Zorblax\rAcme Tools\r4711"),
        ("words.txt", "\"Zorblax\"\n\"Acme Tools\"\n\"4711\"\n"),
        ("words.txt", "9\tZorblax\n5\tAcme Tools\n2\t4711\n"),
        ("words.txt", "Zorblax\t9\nAcme Tools\t5\n4711\t2\n"),
        ("words.txt", "      9 Zorblax\n      5 Acme Tools\n      2 4711\n"),
        ("words.txt", "Zorblax, Acme Tools, 4711"),
        ("words.txt", "# walrus\nZorblax # product\nAcme Tools (ours)\n4711: postcode\n"),
        ("words.txt", "Zorblax，Acme Tools、4711"),
        ("words.csv", "word;why\nZorblax;product\n\"Acme Tools\";name\n4711;postcode\n"),
        ("words.csv", "password,count\nZorblax,9\nAcme Tools,5\n4711,2\n"),
    ] {
        let blocklist = open(name, text).unwrap();
        let found = ["z0rblax1", "AcmeTools", "4711", "walrus"].map(|it| blocklist.contains(it));
        assert_eq!(found, [true, true, true, false], "{text:?}");
    }
}

#[test]
fn a_word_in_a_row_may_have_two_letters() {
    let blocklist = open("words.txt", "HP, 华为, Zorblax").unwrap();
    assert!(blocklist.contains("hp2031!") && blocklist.contains("华为123"));
}

#[test]
fn a_first_word_is_not_taken_for_a_header() {
    assert!(open("words.csv", "password\nZorblax\n").unwrap().contains("Passw0rd1"));
}

#[test]
fn a_list_that_would_refuse_too_little_is_an_error() {
    for (bytes, cause) in [
        (&b""[..], "no words"),
        (b"\xef\xbb\xbf \r\n\r\n", "no words"),
        (b"# one word a line\n,,\n", "no words"),
        (b"5BAA61E4C9B93F3F0682250B6CF8331B7EE68FD8:12\n", "--breached"),
        (b"owl\ncaf\xe9\n", "line 2 is not UTF-8"),
        (b"o\0w\0l\0", "not a list"),
        (b"[\"owl\", \"elk\"]", "not a list"),
    ] {
        let message = open("words.txt", bytes).err().expect("an error").to_string();
        assert!(message.contains(cause), "{message}");
    }
}
