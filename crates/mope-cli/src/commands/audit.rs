//! `mope audit`: what to change first in a vault or a list, and which policy would help.

use std::fs;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::ValueEnum;
use mope_audit::{Audit, Auditor, Disclosure, Earlier, Priority, Summary};
use mope_lab::store::PrivateFile;
use mope_lists::{Options, Purpose};
use mope_report::text::counted;

use crate::input::{ListArgs, name};
use crate::meter::MeterArgs;
use crate::output::{Kind, OutputArgs};
use crate::screen::ScreenArgs;
use crate::stream::Stream;

/// Audit a password-manager export or a list: strength, reuse, policies, and what to change first
///
/// No output holds a password unless --reveal is given. It exits 0 whatever it finds, unless
/// --fail-on is given.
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
    /// How many findings to list [default: 20; on a page all, or 500 for a long list]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Show the passwords in every output
    #[arg(long)]
    reveal: bool,
    /// Leave every title, user name and site out of every output
    #[arg(long, conflicts_with = "reveal")]
    summary_only: bool,
    /// Break the figures down by this column, such as a department or a role
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<String>,
    /// Show what was fixed, what is newly weak and what is still weak since this JSON report
    #[arg(long, value_name = "EARLIER.json")]
    since: Option<PathBuf>,
    /// Exit 1 if any entry has this priority or a higher one
    #[arg(long, value_name = "PRIORITY")]
    fail_on: Option<Threshold>,
    #[command(flatten)]
    meter: MeterArgs,
    #[command(flatten)]
    screen: ScreenArgs,
    #[command(flatten)]
    list: ListArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Threshold {
    High,
    Medium,
    Low,
}

impl Threshold {
    /// Whether the audit reaches it, which standard error is told.
    fn is_reached(self, audit: &Audit) -> bool {
        let (priority, words) = match self {
            Self::High => (Priority::High, "high priority"),
            Self::Medium => (Priority::Medium, "medium priority or higher"),
            Self::Low => (Priority::Low, "low priority or higher"),
        };
        let accounts = audit.accounts_at_least(priority);
        if accounts > 0 {
            eprintln!("mope: {} {words}", counted(accounts, "account has", "accounts have"));
        }
        accounts > 0
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let screen = args.screen.open(args.meter.meter()?)?;
    let check = |path: &PathBuf| {
        let lists = screen.policy().into_iter().flat_map(|policy| policy.lists());
        let inputs = args.screen.files().chain(lists).chain(args.meter.files());
        // The earlier report is read whole first, so a scheduled job may replace it.
        let inputs = inputs.chain([&args.file]);
        args.replace.check(path, &[Kind::Page, Kind::AuditCsv, Kind::AuditJson], inputs)
    };
    let kinds = args.output.iter().map(check).collect::<Result<Vec<_>>>()?;
    let earlier = args.since.as_ref().map(|path| read_earlier(path).with_context(|| name(path)));
    let earlier = earlier.transpose()?;
    let group_by = args.group_by.clone();
    let options = Options { purpose: Purpose::Audit, group_by, ..args.list.options() };
    let mut stream = Stream::file(&args.file, options)?;
    stream.show_progress();
    let source = stream.path().to_owned();
    let disclosure = match (args.summary_only, args.reveal) {
        (true, _) => Disclosure::Figures,
        (_, true) => Disclosure::Passwords,
        _ => Disclosure::Names,
    };
    let [blocklist, breached] = args.screen.lists(&screen);
    let mut auditor = Auditor::new(&screen)
        .disclosure(disclosure)
        .grouped(args.group_by.is_some())
        .lists(blocklist, breached);
    let skipped =
        stream.for_each(|batches| Ok(batches.iter().try_for_each(|it| auditor.add(it))?))?;
    let mut audit = auditor.finish(&skipped).with_context(|| name(&source))?;
    if let Some(earlier) = earlier {
        audit = audit.since(&earlier);
    }
    let summary = audit.summary(args.top);

    for (path, kind) in args.output.iter().zip(kinds) {
        write_report(path, kind, &source, &audit, &summary).with_context(|| name(path))?;
    }
    let printed = if args.json {
        write_json(io::stdout(), &summary)
    } else {
        io::stdout().write_all(summary.to_string().as_bytes())
    };
    // A reader that stops early, such as `head`, must not turn a failed audit into a success.
    printed
        .or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })?;
    Ok(ExitCode::from(u8::from(args.fail_on.is_some_and(|it| it.is_reached(&audit)))))
}

fn read_earlier(path: &Path) -> Result<Earlier> {
    Ok(Earlier::parse(&fs::read(path)?)?)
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
        Kind::AuditJson => write_json(&mut file, summary)?,
        _ => {
            let file_name = source.file_name().unwrap_or_default().to_string_lossy();
            file.write_all(summary.html(&file_name).as_bytes())?;
        }
    }
    Ok(file.commit()?)
}

fn write_json(out: impl Write, summary: &Summary) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    serde_json::to_writer(&mut out, summary)?;
    writeln!(out)?;
    out.flush()
}
