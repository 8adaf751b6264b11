//! A server on a thread, and just enough of a client to send it anything.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use mope_serve::{Config, Server};
use tokio::sync::oneshot;

/// The server stops when this is dropped.
pub struct Running {
    pub address: SocketAddr,
    stop: Option<oneshot::Sender<()>>,
}

impl Running {
    pub fn start(config: Config) -> Self {
        let server = Server::bind(([127, 0, 0, 1], 0).into(), config).unwrap();
        let address = server.address().unwrap();
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.unwrap().block_on(server.run_until(async { stopped.await.unwrap_or(()) }))
        });
        Self { address, stop: Some(stop) }
    }

    pub fn stop(&mut self) {
        self.stop = None;
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream
    }

    pub fn send(&self, line: &str, headers: &str, body: &str) -> Answer {
        let mut stream = self.connect();
        let framing = format!("Connection: close\r\nContent-Length: {}\r\n", body.len());
        let request = format!("{line} HTTP/1.1\r\n{headers}{framing}\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        Answer::read(stream)
    }

    pub fn post(&self, body: &str) -> Answer {
        self.send("POST /v1/estimate", "", body)
    }
}

pub struct Answer {
    pub status: u16,
    pub body: String,
    head: String,
}

impl Answer {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self { status: head[9..12].parse().unwrap(), body: body.into(), head: head.into() }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn json(&self) -> serde_json::Value {
        assert_eq!(self.header("content-type"), Some("application/json"));
        serde_json::from_str(&self.body).unwrap()
    }
}
