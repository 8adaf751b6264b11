//! `mope serve`.

use std::net::SocketAddr;
use std::process::ExitCode;

use anyhow::Context;
use mope_serve::{Config, Origin, Server};

use crate::meter::MeterArgs;
use crate::screen::ScreenArgs;

/// Rate passwords over HTTP
///
/// POST /v1/estimate takes {"password": "…"} and answers as `mope check --json` does. A request
/// can tighten --policy-file but not loosen it. A demo page is at / and the API's description at
/// /openapi.json. The server speaks plain HTTP: beyond this machine, put it behind a proxy that
/// adds TLS.
#[derive(clap::Args)]
pub struct Args {
    /// The IP address and port to listen on; port 0 takes any free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8750", value_parser = address)]
    listen: SocketAddr,
    /// Let this site's pages call the server, such as https://example.org; may be repeated
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<Origin>,
    #[command(flatten)]
    meter: MeterArgs,
    #[command(flatten)]
    screen: ScreenArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let screen = args.screen.open(args.meter.meter()?)?;
    let model = screen.meter().id();
    let config = Config { allowed_origins: args.allow_origin, ..Config::new(screen) };
    let server = Server::bind(args.listen, config).with_context(|| {
        format!("cannot listen on {}; choose another address with --listen", args.listen)
    })?;
    let address = server.address()?;
    server.run(|| {
        eprintln!("mope: serving model {model} at http://{address}/");
        if !address.ip().is_loopback() {
            eprintln!("mope: passwords reach this address unencrypted unless a proxy adds TLS");
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

/// Names other than `localhost` are not taken, since looking one up would be an outbound request.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let address = text.replacen("localhost:", "127.0.0.1:", 1).parse();
    address.map_err(|_| "give an IP address and a port, such as 127.0.0.1:8750 or [::1]:8750")
}
