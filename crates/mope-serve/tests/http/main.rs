//! The server as a client sees it, over a real socket on loopback.

mod client;

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use client::{Answer, Running};
use mope::{Meter, Options, Policy, Standard};
use mope_screen::{Breached, Screen};
use mope_serve::{Config, MAX_BATCH, MAX_BODY};
use serde_json::json;

fn config() -> Config {
    Config::new(Screen::new(Meter::builtin().clone()))
}

#[test]
fn one_password_and_a_batch_get_the_meters_answer() {
    let server = Running::start(config());
    let options = Options {
        user_inputs: &["Marlowe"],
        previous: Some("marlowe1"),
        explain: true,
        policy: Policy { standard: Some(Standard::Nist), min_score: Some(3) },
        min_length: Some(20),
    };
    let full = json!({"password": "marlowe2", "user_inputs": ["Marlowe"], "previous": "marlowe1",
        "policy": "nist", "min_score": 3, "min_length": 20, "explain": true});
    let expected = json!(Meter::builtin().estimate("marlowe2", &options));

    let answer = server.post(&full.to_string());
    assert_eq!((answer.status, answer.json()), (200, expected.clone()));
    assert_eq!(answer.header("cache-control"), Some("no-store"));
    let batch = json!([{"password": ""}, full]);
    assert_eq!(
        server.post(&format!("\u{FEFF} {batch}")).json(),
        json!([mope::estimate(""), expected])
    );
    assert_eq!(server.post("[]").json(), json!([]));
}

#[test]
fn bad_requests_get_a_cause_that_does_not_quote_them() {
    let server = Running::start(config());
    let many = |count| json!(vec![json!({"password": "hunter2"}); count]).to_string();
    assert_eq!(server.post(&many(MAX_BATCH)).status, 200);
    for (body, status, cause) in [
        ("", 400, "not valid JSON"),
        ("password=hunter2", 400, "not valid JSON"),
        (r#""hunter2""#, 400, "an object"),
        (r#"{"hunter2": 1}"#, 400, "unknown"),
        (r#"{"password": "a", "policy": "hunter2"}"#, 400, "policy must"),
        (r#"[{"password": "a"}, "hunter2"]"#, 400, "at index 1"),
        (&"[".repeat(100_000), 400, "not valid JSON"),
        (&many(MAX_BATCH + 1), 413, "at most 1000"),
        (&" ".repeat(MAX_BODY + 1), 413, "bytes"),
    ] {
        let answer = server.post(body);
        let error = answer.json()["error"].to_string();
        assert_eq!(answer.status, status, "{error}");
        assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
        assert_eq!(answer.header("cache-control"), Some("no-store"));
    }
    for (line, status) in [("GET /hunter2", 404), ("GET /v1/estimate?password=hunter2", 405)] {
        let answer = server.send(line, "", "");
        assert_eq!(answer.status, status);
        assert!(answer.json()["error"].is_string() && !answer.body.contains("hunter2"));
    }
}

#[test]
fn only_allowed_origins_are_served() {
    let allowed_origins = vec!["https://app.example".parse().unwrap()];
    let server = Running::start(Config { allowed_origins, ..config() });
    let from = |method: &str, origin: &str, host: &str| {
        let headers = format!("Origin: {origin}\r\nHost: {host}\r\n");
        let answer = server.send(&format!("{method} /v1/estimate"), &headers, "[]");
        (answer.status, answer.header("access-control-allow-origin").map(str::to_owned))
    };
    let granted = Some("https://app.example".to_owned());
    assert_eq!(from("POST", "https://app.example", "localhost"), (200, granted.clone()));
    assert_eq!(from("OPTIONS", "https://app.example", "localhost"), (204, granted));
    assert_eq!(from("POST", "http://[::1]:8750", "[::1]:8750"), (200, None));
    assert_eq!(from("OPTIONS", "https://other.example", "localhost"), (403, None));
    assert_eq!(from("POST", "http://localhost:3000", "localhost:8750"), (403, None));
    assert_eq!(from("POST", "http://rebound.example", "rebound.example"), (403, None));
    assert_eq!(from("POST", "null", "localhost"), (403, None));
}

#[test]
fn a_screen_refuses_passwords_and_its_failure_fails_the_request() {
    // A copy of Pwned Passwords with one prefix, which holds the SHA-1 of `P@ssw0rd`.
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("21BD1.txt"), "2DC183F740EE76F27B78EB39C8AD972A757:9")
        .unwrap();
    let screen = config().screen.with_breached(Breached::open(folder.path()).unwrap());
    let server = Running::start(Config::new(screen));
    assert_eq!(server.post(r#"{"password": "P@ssw0rd"}"#).json()["verdict"]["accepted"], false);
    let failed = server.post(r#"{"password": "hunter2"}"#);
    assert!(failed.status == 500 && !failed.body.contains(folder.path().to_str().unwrap()));
}

#[test]
fn slow_clients_are_cut_off() {
    let server = Running::start(Config { timeout: Duration::from_millis(500), ..config() });
    let mut silent = server.connect();
    let mut stalled = server.connect();
    stalled.write_all(b"POST /v1/estimate HTTP/1.1\r\nContent-Length: 9\r\n\r\n{").unwrap();
    assert_eq!(Answer::read(stalled).status, 408);
    assert_eq!(silent.read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_request_under_way_is_finished_on_stopping() {
    let mut server = Running::start(config());
    let mut stream = server.connect();
    let head = "POST /v1/estimate HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n";
    stream.write_all(head.as_bytes()).unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

    server.stop();
    let closed = (0..2000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        TcpStream::connect(server.address).is_err_and(|e| e.kind() == ErrorKind::ConnectionRefused)
    });
    assert!(closed);
    stream.write_all(b"[]").unwrap();
    assert_eq!(Answer::read(stream).json(), json!([]));
}

#[test]
fn health_and_the_api_document_are_served() {
    let server = Running::start(config());
    assert_eq!(server.send("GET /healthz", "", "").json()["model"], json!(Meter::builtin().id()));
    let document = server.send("GET /openapi.json", "", "").json();
    assert_eq!(document["components"]["schemas"]["Batch"]["maxItems"], MAX_BATCH);
}
