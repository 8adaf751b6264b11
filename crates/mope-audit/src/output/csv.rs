//! A row for each entry.

use std::borrow::Cow;
use std::io::{self, Write};

use mope_report::text::safe;

use crate::{Audit, Entry};

impl Audit {
    /// Writes a header and a row for each entry, as UTF-8 that a spreadsheet opens safely.
    pub fn write_csv(&self, mut out: impl Write) -> io::Result<()> {
        // Without a byte-order mark, Excel reads UTF-8 as the system's code page.
        out.write_all("\u{feff}".as_bytes())?;
        // Quoting all text keeps a semicolon in a title from starting a cell, and so a formula,
        // where the spreadsheet's separator is a semicolon.
        let mut builder = csv::WriterBuilder::new();
        builder.quote_style(csv::QuoteStyle::NonNumeric).buffer_capacity(1 << 16);
        let mut writer = builder.from_writer(out);
        for entry in self.entries() {
            let [title, user, site] = [entry.title, entry.user, entry.site].map(as_text);
            let [group, password] = [entry.group, entry.password].map(|it| it.map(as_text));
            let group = group.as_deref();
            let (title, user, site, password) = (&*title, &*user, &*site, password.as_deref());
            writer.serialize(Entry { title, user, site, group, password, ..entry })?;
        }
        writer.flush()
    }
}

/// The text with an apostrophe before it if a spreadsheet would run it as a formula.
fn as_text(text: &str) -> Cow<'_, str> {
    let text = safe(text);
    let formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if formula { format!("'{text}").into() } else { text }
}
