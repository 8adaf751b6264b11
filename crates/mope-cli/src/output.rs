//! The file that `-o` names, which replaces only an earlier output of its own kind.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use mope_lab::model::{self, AnyModel};
use mope_lab::store::{self, PrivateFile, write_private};

use crate::input::name;

/// How much of a file is read to tell its kind.
const HEAD_BYTES: u64 = 1 << 16;
/// A model may have any extension, such as `.v2`, but those that promise another format.
const OTHER_FORMATS: [&str; 16] = [
    "txt", "lst", "pot", "csv", "tsv", "json", "html", "htm", "svg", "png", "pdf", "xlsx", "kdbx",
    "gz", "zip", "onnx",
];

/// What a command writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Page,
    AuditCsv,
    AuditJson,
    OfflineModel,
    OnlineModel,
    /// A meter or a tweak model.
    Distilled,
}

impl Kind {
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Page => &["html", "htm"],
            Self::AuditCsv => &["csv"],
            Self::AuditJson => &["json"],
            Self::OfflineModel | Self::OnlineModel | Self::Distilled => &["mope"],
        }
    }

    fn is_model(self) -> bool {
        self.extensions() == ["mope"]
    }

    fn description(self) -> &'static str {
        match self {
            Self::Page => "a page from mope",
            Self::AuditCsv | Self::AuditJson => "an audit's report",
            Self::OfflineModel => "an offline model",
            Self::OnlineModel => "an online model",
            Self::Distilled => "a meter or a tweak model",
        }
    }

    /// Whether the file, which starts with `head`, is of this kind.
    fn matches(self, path: &Path, head: &[u8]) -> bool {
        let text = String::from_utf8_lossy(head);
        // A model's header follows its length. Without it, a huge list would be read whole.
        let model =
            || (head.get(8) == Some(&b'{')).then(|| model::open(path, &mope_nn::Cpu).ok())?;
        let model = || model().map(|loaded| loaded.model);
        match self {
            Self::Page => mope_report::is_page(&text),
            Self::AuditCsv => mope_audit::is_csv_report(&text),
            Self::AuditJson => mope_audit::is_json_report(&text),
            Self::OfflineModel => matches!(model(), Some(AnyModel::Offline(_))),
            Self::OnlineModel => matches!(model(), Some(AnyModel::Online(_))),
            Self::Distilled => matches!(model(), Some(AnyModel::Meter(_) | AnyModel::Tweaks(_))),
        }
    }
}

/// `--force`. Flatten it into the arguments of a command that has `-o`.
#[derive(clap::Args)]
pub struct OutputArgs {
    /// Let -o replace a file that is not an earlier output of the same kind
    #[arg(long, requires = "output")]
    pub force: bool,
}

impl OutputArgs {
    /// Checks, before any long work, that the output can be written and destroys nothing. Returns
    /// which of the command's kinds its extension asks for; with none, that is the first.
    pub fn check<'a>(
        &self,
        path: &Path,
        kinds: &[Kind],
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Kind> {
        let destination = store::destination(path).with_context(|| cannot_write(path))?;
        let is_output =
            |input: &PathBuf| input.canonicalize().is_ok_and(|it| Some(it) == destination);
        let clash = inputs.into_iter().any(is_output);
        ensure!(!clash, "{}: the output would replace an input; choose another name", name(path));
        let kind = self.choose(path, kinds)?;
        // Opening a pipe only to try it would tell its reader that the output has ended.
        let Some(destination) = destination else { return Ok(kind) };
        if !self.force && destination.exists() {
            let mut head = Vec::new();
            let read = File::open(path).and_then(|it| it.take(HEAD_BYTES).read_to_end(&mut head));
            ensure!(
                read.with_context(|| name(path))? == 0 || kind.matches(path, &head),
                "{}: the output would replace a file that is not {}; choose another name, or pass --force",
                name(path),
                kind.description()
            );
        }
        PrivateFile::create(path).with_context(|| cannot_write(path))?;
        Ok(kind)
    }

    fn choose(&self, path: &Path, kinds: &[Kind]) -> Result<Kind> {
        let Some(extension) = path.extension() else { return Ok(kinds[0]) };
        let extension = &*extension.to_string_lossy().to_lowercase();
        let fits = |kind: &&Kind| {
            kind.extensions().contains(&extension)
                || kind.is_model() && (self.force || !OTHER_FORMATS.contains(&extension))
        };
        if let Some(&kind) = kinds.iter().find(fits) {
            return Ok(kind);
        }
        let offered: Vec<_> = kinds.iter().map(|kind| kind.extensions()[0]).collect();
        bail!(
            "{}: this command cannot write .{extension}; end the name in .{}",
            name(path),
            offered.join(" or .")
        )
    }
}

/// Replaces the file whole, readable by its owner only.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_private(path, bytes).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", name(path))
}
