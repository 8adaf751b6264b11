//! `mope audit`: what to change first in a vault or a list, and which policy would help.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use mope_audit::{Audit, Auditor, Summary};
use mope_lab::store::PrivateFile;
use mope_lists::{Options, Purpose};

use crate::input::{ListArgs, name};
use crate::meter::MeterArgs;
use crate::output::{Kind, OutputArgs};
use crate::screen::ScreenArgs;
use crate::stream::Stream;

/// Audit a password-manager export or a list: strength, reuse, policies, and what to change first
///
/// No output holds a password unless --reveal is given.
#[derive(clap::Args)]
pub struct Args {
    /// A CSV or Bitwarden JSON export, a KeePass database, a workbook or a list, or - to read one from standard input
    file: PathBuf,
    /// Write a report that only you can read: a page, or, by its extension, .csv with a row for
    /// each entry or .json; repeatable
    #[arg(short, long, value_name = "REPORT.html")]
    output: Vec<PathBuf>,
    #[command(flatten)]
    replace: OutputArgs,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// How many entries to list as the first to change
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Show the passwords in every output
    #[arg(long)]
    reveal: bool,
    #[command(flatten)]
    meter: MeterArgs,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    list: ListArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let check = |path: &PathBuf| {
        let inputs = args.screen.files().chain(args.meter.files()).chain([&args.file]);
        args.replace.check(path, &[Kind::Page, Kind::AuditCsv, Kind::AuditJson], inputs)
    };
    let kinds = args.output.iter().map(check).collect::<Result<Vec<_>>>()?;
    let screen = args.screen.open(args.meter.meter()?)?;
    let mut stream =
        Stream::file(&args.file, Options { purpose: Purpose::Audit, ..args.list.options() })?;
    stream.show_progress();
    let source = stream.path().to_owned();
    let mut auditor = Auditor::new(&screen).reveal(args.reveal);
    let skipped =
        stream.for_each(|batches| Ok(batches.iter().try_for_each(|it| auditor.add(it))?))?;
    let audit = auditor.finish(&skipped).with_context(|| name(&source))?;
    let summary = audit.summary(args.top);

    for (path, kind) in args.output.iter().zip(kinds) {
        write_report(path, kind, &source, &audit, &summary).with_context(|| name(path))?;
    }
    let text = if args.json { json(&summary)? } else { summary.to_string() };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn write_report(
    path: &Path,
    kind: Kind,
    source: &Path,
    audit: &Audit,
    summary: &Summary,
) -> Result<()> {
    let mut file = PrivateFile::create(path)?;
    match kind {
        Kind::AuditCsv => audit.write_csv(&mut file)?,
        Kind::AuditJson => file.write_all(json(summary)?.as_bytes())?,
        _ => {
            let file_name = source.file_name().unwrap_or_default().to_string_lossy();
            file.write_all(summary.html(&file_name).as_bytes())?;
        }
    }
    Ok(file.commit()?)
}

fn json(summary: &Summary) -> Result<String> {
    Ok(serde_json::to_string(summary)? + "\n")
}
