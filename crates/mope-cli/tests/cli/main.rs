//! The `mope` command, run as users run it.

mod audit;
mod check;
mod eval;
mod experiments;
mod manual;
mod online;
mod output;
mod policy;
mod samba;
mod score;
mod screen;
mod train;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A finished command.
struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    /// Standard output, which must have come with exit code 0.
    #[track_caller]
    fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}", self.stderr);
        self.stdout
    }

    /// The message, which must be one line with exit code 2.
    #[track_caller]
    fn error(self) -> String {
        assert_eq!((self.code, self.stderr.lines().count()), (2, 1), "{}", self.stderr);
        self.stderr
    }

    /// Standard output, as one JSON value a line.
    fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// `mope` with these arguments and its three streams piped.
fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mope"));
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // So that every machine gives the same results.
    command.env("CUDA_VISIBLE_DEVICES", "-1");
    command
}

fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // A command may stop before it has read everything.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let code = output.status.code().unwrap();
    Run { code, stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Runs `mope` with these arguments and this standard input.
fn mope(args: &[&str], input: impl AsRef<[u8]>) -> Run {
    finish(&mut command(args), input)
}

/// A temporary folder, which goes when this is dropped.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file and returns its path.
    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}
