//! Prints what crate `mope` says of each vector on standard input, as a line of JSON. The other
//! interfaces are held to this output, and the crate itself to its golden scores.
//!
//! An argument names the built-in packs.

use std::error::Error;
use std::io::Write;

use mope::zxcvbn::{self, Indices};
use mope::{Meter, Options, Policy, Standard};
use serde::Deserialize;
use serde_json::{Value, json};

/// Read apart from `mope_request`, which is among the things under test.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Vector {
    password: String,
    user_inputs: Vec<String>,
    previous: Option<String>,
    policy: Option<Standard>,
    min_score: Option<u8>,
    explain: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let meter = &Meter::named(std::env::args().nth(1).as_deref().unwrap_or("all"))?;
    let mut out = std::io::stdout().lock();
    for line in std::io::read_to_string(std::io::stdin())?.lines() {
        let vector: Vector = serde_json::from_str(line)?;
        let options = Options {
            user_inputs: &vector.user_inputs.iter().map(String::as_str).collect::<Vec<_>>(),
            previous: vector.previous.as_deref(),
            explain: vector.explain,
            policy: Policy { standard: vector.policy, min_score: vector.min_score },
            ..Options::default()
        };
        let compatible = |unit| zxcvbn::rate(meter, &vector.password, options.user_inputs, unit);
        let expected = json!({
            "request": serde_json::from_str::<Value>(line)?,
            "estimate": meter.estimate(&vector.password, &options),
            "zxcvbn_js": compatible(Indices::Utf16),
            "zxcvbn_python": compatible(Indices::CodePoints),
        });
        writeln!(out, "{expected}")?;
    }
    Ok(())
}
