//! `--breached` and `--blocklist`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use crate::{Folder, command, mope};

/// The SHA-1 of `P@ssw0rd`.
const BREACHES: &str = "21BD12DC183F740EE76F27B78EB39C8AD972A757:9\r\n";

#[test]
fn check_and_audit_refuse_listed_passwords() {
    let folder = Folder::new();
    let breaches = folder.write("pwned.txt", BREACHES);
    let words = folder.write("words.txt", "\u{feff}Zorblax \r\n\r\n");
    let lists = ["--json", "--breached", &breaches, "--blocklist", &words];
    for (password, code) in
        [("P@ssw0rd", Some("pwned")), ("z0rblax2031!", Some("blocklisted")), ("owl", None)]
    {
        let run = mope(&[&["check"], &lists[..]].concat(), password);
        assert_eq!(run.code, i32::from(code.is_some()));
        assert_eq!(run.json_lines()[0]["verdict"]["refusals"][0]["code"].as_str(), code);
    }
    let run = mope(&[&["audit", "-"], &lists[..]].concat(), "3\tP@ssw0rd\n2\tZorblax\n1\towl\n");
    let summary = &run.json_lines()[0];
    assert_eq!([&summary["breached"]["accounts"], &summary["blocklisted"]["accounts"]], [3, 2]);
}

#[test]
fn a_list_that_cannot_answer_is_an_error() {
    let folder = Folder::new();
    folder.write("21BD1.txt", &BREACHES[5..]);
    for start in [&["check"][..], &["audit", "-"]] {
        let run = mope(&[start, &["--breached", &folder.path("")]].concat(), "owl");
        assert!(run.stdout.is_empty() && run.error().contains("lacks the file of a prefix"));
    }
    let run = mope(&["check", "--blocklist", &folder.write("words", b"owl\ncaf\xe9\n")], "owl");
    assert!(run.error().contains("line 2"));
}

#[test]
fn the_server_refuses_a_breached_password_and_fails_without_an_answer() {
    let folder = Folder::new();
    folder.write("21BD1.txt", &BREACHES[5..]);
    let bodies = ["P@ssw0rd", "owl"].map(|password| format!(r#"{{"password":"{password}"}}"#));
    let [breached, unknown] = served(&["--breached", &folder.path("")], bodies);
    assert!(breached.contains(r#""accepted":false"#) && breached.contains("pwned"), "{breached}");
    assert!(unknown.starts_with("HTTP/1.1 5"), "{unknown}");
}

/// The whole answers of a server with these arguments to these requests.
pub fn served<const N: usize>(args: &[&str], bodies: [String; N]) -> [String; N] {
    let args = [&["serve", "--listen", "127.0.0.1:0"], args].concat();
    let mut server = command(&args).spawn().unwrap();
    let mut log = BufReader::new(server.stderr.take().unwrap()).lines();
    let greeting = log.next().unwrap().unwrap();
    let address = greeting.rsplit("http://").next().unwrap().trim_end_matches('/');
    let answers = bodies.map(|body| {
        let mut stream = TcpStream::connect(address)?;
        write!(
            stream,
            "POST /v1/estimate HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )?;
        std::io::read_to_string(stream)
    });
    server.kill().unwrap();
    server.wait().unwrap();
    answers.map(Result::unwrap)
}
