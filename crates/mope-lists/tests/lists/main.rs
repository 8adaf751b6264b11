//! The reader, through its public interface.

mod entries;
mod layouts;
mod problems;
mod properties;
#[cfg(feature = "vaults")]
mod vaults;

use std::io::Write;

use mope_lists::{Cause, Error, Layout, Options, Purpose, Reader};

/// Password, count, title, user and site.
type Found = (String, u64, String, String, String);

const PASSWORDS: [&str; 3] = ["tulip42", " two words, \"quoted\"; ", "0012çà€"];

fn sample_bytes(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// What every sample export holds.
fn sample_entries() -> Vec<Found> {
    let titles = ["Mail", "Bank", "Café"];
    let users = ["ada", "ada@mail.example", "zoé"];
    let sites = ["https://mail.example/", "https://bank.example/login", "https://cafe.example/"];
    let entry =
        |i: usize| (PASSWORDS[i].into(), 1, titles[i].into(), users[i].into(), sites[i].into());
    (0..3).map(entry).collect()
}

fn read(bytes: &[u8], options: &Options) -> Result<Vec<Found>, Error> {
    let mut reader = Reader::new(bytes, options)?;
    let mut found = Vec::new();
    while let Some(e) = reader.next_entry()? {
        found.push((e.password.into(), e.count, e.title.into(), e.user.into(), e.site.into()));
    }
    Ok(found)
}

fn passwords(bytes: impl AsRef<[u8]>, options: &Options) -> Vec<String> {
    read(bytes.as_ref(), options).unwrap().into_iter().map(|found| found.0).collect()
}

/// Each cause of skipping, with its lines.
fn skipped(bytes: impl AsRef<[u8]>, options: &Options) -> Vec<(Cause, Vec<u64>)> {
    let mut reader = Reader::new(bytes.as_ref(), options).unwrap();
    while reader.next_entry().unwrap().is_some() {}
    reader.skipped().iter().map(|(cause, _, lines)| (cause, lines.to_vec())).collect()
}

fn for_audit() -> Options {
    Options { purpose: Purpose::Audit, ..Options::default() }
}

fn with_layout(layout: Layout) -> Options {
    Options { layout: Some(layout), ..Options::default() }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The same text as different programs save it.
fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let (head, tail) = text.as_bytes().split_at(text.len() / 2);
    vec![
        ("clean", text.into()),
        ("CRLF", crlf.into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no final newline", text.strip_suffix('\n').unwrap_or(text).into()),
        ("blank lines", format!("\n{}\n\n", text.replacen('\n', "\n\n", 1)).into()),
        ("UTF-16LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("byte-order mark", marked.into()),
        ("gzip", gzip(text.as_bytes())),
        ("gzip in two members", [gzip(head), gzip(tail)].concat()),
    ]
}
