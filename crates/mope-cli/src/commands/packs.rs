//! `mope packs`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use mope::Meter;

use crate::meter::MeterArgs;
use crate::output::{self, Kind, OutputArgs};

/// List a meter's packs, or save them to pin their scores or to load them in a browser
#[derive(clap::Args)]
pub struct Args {
    /// Save the meter as one file, which stands alone as --model
    #[arg(short, long, value_name = "FILE.mope")]
    output: Option<PathBuf>,
    #[command(flatten)]
    replace: OutputArgs,
    /// Save just this built-in pack, such as de, to add to another meter
    #[arg(long, value_name = "NAME", requires = "output", conflicts_with = "MeterArgs")]
    only: Option<String>,
    #[command(flatten)]
    meter: MeterArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let meter =
        args.only.as_deref().map_or_else(|| args.meter.meter(), |name| Ok(Meter::named(name)?))?;
    let packs = match (&args.only, meter.packs()) {
        (None, packs) => packs,
        (Some(_), [pack] | [_, pack]) => std::slice::from_ref(pack),
        (Some(_), _) => bail!("--only takes one pack; save the others to files of their own"),
    };
    if let Some(path) = &args.output {
        args.replace.check(path, &[Kind::Distilled], args.meter.files())?;
        output::write(
            path,
            &if args.only.is_some() { packs[0].to_bytes() } else { meter.to_bytes() },
        )?;
    }
    let mut out = std::io::stdout().lock();
    if args.only.is_none() {
        writeln!(out, "{}  the meter", meter.id())?;
    }
    for pack in packs {
        writeln!(out, "{}  {}", pack.id(), pack.name().replace(char::is_control, " "))?;
    }
    Ok(ExitCode::SUCCESS)
}
