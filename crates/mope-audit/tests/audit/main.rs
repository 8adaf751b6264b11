//! Audits, through the public interface.

mod findings;
mod policies;
mod secrecy;
mod since;

use mope_audit::{Audit, Auditor, Disclosure};
use mope_lists::{Batch, Options, Purpose, Reader};
use mope_screen::Screen;
use serde_json::Value;

const STRONG: &str = "qx7#Vw2$kzR9mJt4&Lp";
const OTHER: &str = "Hd8!uy3^Bnc6*Wgf5e";

fn no_lists() -> Screen {
    Screen::new(mope::Meter::builtin().clone())
}

/// A column named `team` groups the entries.
fn audit_with(text: &str, screen: &Screen, disclosure: Disclosure) -> Audit {
    let grouped = text.lines().next().is_some_and(|header| header.ends_with(",team"));
    let group_by = grouped.then(|| "team".into());
    let options = Options { purpose: Purpose::Audit, group_by, ..Options::default() };
    let mut reader = Reader::new(text.as_bytes(), &options).unwrap();
    let mut auditor = Auditor::new(screen).disclosure(disclosure).grouped(grouped);
    loop {
        let mut batch = Batch::default();
        batch.fill(&mut reader).unwrap();
        if batch.is_empty() {
            return auditor.finish(reader.skipped()).unwrap();
        }
        auditor.add(&batch).unwrap();
    }
}

fn audit(text: &str) -> Audit {
    audit_with(text, &no_lists(), Disclosure::Names)
}

fn json(audit: &Audit) -> Value {
    serde_json::to_value(audit.summary(None)).unwrap()
}

fn column(rows: &Value, name: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}
