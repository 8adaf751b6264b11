//! `mope check`: rates one password.

mod display;
mod guesser;
mod samba;

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mope::{MAX_USER_INPUT_LENGTH, MAX_USER_INPUTS, Options, Policy, Standard};
use mope_lab::model::{self, Scorer};

use crate::meter::MeterArgs;
use crate::prompt;
use crate::screen::ScreenArgs;

/// Rate one password, typed at a prompt or given on standard input
///
/// Exits 0 when it accepts the password, which it always does without --policy-file, --min-score,
/// --min-length, --policy, --breached or --blocklist, 1 when it refuses it, and 2 on an error.
#[derive(clap::Args)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Show how the password is guessed; this gives it away to whoever sees the output
    #[arg(long)]
    explain: bool,
    /// An account detail that an attacker knows, such as a name or an e-mail address; repeatable
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    user_input: Vec<String>,
    /// Read the old password first, and rate the new one against it
    #[arg(long)]
    previous: bool,
    /// A tweak model from mope distill [default: the built-in one]
    #[arg(long, value_name = "M", requires = "previous")]
    tweak_model: Option<PathBuf>,
    /// Refuse a password that scores less, from 0 to 4
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=4))]
    min_score: Option<u8>,
    /// Refuse a password of fewer characters
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,
    /// Apply NIST SP 800-63B-4, for a password alone or with a second factor
    #[arg(long, value_parser = standards())]
    policy: Option<Standard>,
    #[command(flatten)]
    meter: MeterArgs,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    stray: prompt::Stray,
}

impl Args {
    fn needs_meter(&self) -> bool {
        self.explain
            || self.previous
            || !self.user_input.is_empty()
            || self.min_score.is_some()
            || self.min_length.is_some()
            || self.policy.is_some()
            || self.screen != ScreenArgs::default()
    }
}

fn standards() -> impl TypedValueParser<Value = Standard> {
    PossibleValuesParser::new(["nist", "nist-mfa"]).try_map(|name| name.parse::<Standard>())
}

pub fn run(args: Args) -> Result<ExitCode> {
    args.stray.refuse()?;
    let user_inputs: Vec<&str> = args.user_input.iter().map(String::as_str).collect();
    ensure!(
        user_inputs.len() <= MAX_USER_INPUTS
            && user_inputs.iter().all(|input| input.chars().count() <= MAX_USER_INPUT_LENGTH),
        "give at most {MAX_USER_INPUTS} --user-input values, \
         of at most {MAX_USER_INPUT_LENGTH} characters each"
    );
    let samba_names = samba::account_names();
    let user_inputs: Vec<_> = samba_names.iter().map(String::as_str).chain(user_inputs).collect();
    let mut meter = match args.meter.scorer()? {
        Scorer::Meter(meter) => meter,
        Scorer::Offline(model, id) => {
            ensure!(
                !args.needs_meter(),
                "this model gives only a guess number; for the other options, make a meter with mope distill"
            );
            samba::expect_rule(false)?;
            let [password] = prompt::passwords(["Password: "])?;
            return print(&guesser::report(&model, &id, &password, args.json), true);
        }
    };
    if let Some(path) = &args.tweak_model {
        meter = meter.with_tweaks(model::tweaks(path)?);
    }
    let screen = args.screen.open(meter)?;
    let (previous, password) = if args.previous {
        let [previous, password] = prompt::passwords(["Old password: ", "New password: "])?;
        (Some(previous), password)
    } else {
        let [password] = prompt::passwords(["Password: "])?;
        (None, password)
    };
    let options = Options {
        user_inputs: &user_inputs,
        previous: previous.as_deref(),
        explain: args.explain,
        min_length: args.min_length,
        policy: Policy { standard: args.policy, min_score: args.min_score },
    };
    let estimate = screen.estimate(&password, &options)?;
    samba::expect_rule(estimate.verdict.is_some())?;

    let text = if args.json {
        serde_json::to_string(&estimate)? + "\n"
    } else {
        let colour = io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let reasons = screen.reasons(&estimate, &options);
        display::Report { estimate: &estimate, reasons: &reasons, colour }.to_string()
    };
    print(&text, estimate.accepted())
}

fn print(text: &str, accepted: bool) -> Result<ExitCode> {
    match io::stdout().write_all(text.as_bytes()) {
        // A caller that reads only the exit code must still see a refusal.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(!accepted))),
    }
}
