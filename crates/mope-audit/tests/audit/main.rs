//! Audits, through the public interface.

mod findings;
mod secrecy;

use mope_audit::{Audit, Auditor};
use mope_lists::{Batch, Options, Purpose, Reader};
use mope_screen::Screen;
use serde_json::Value;

fn no_lists() -> Screen {
    Screen::new(mope::Meter::builtin().clone())
}

fn audit_with(text: &str, screen: &Screen, reveal: bool) -> Audit {
    let options = Options { purpose: Purpose::Audit, ..Options::default() };
    let mut reader = Reader::new(text.as_bytes(), &options).unwrap();
    let mut auditor = Auditor::new(screen).reveal(reveal);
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
    audit_with(text, &no_lists(), false)
}

fn json(audit: &Audit) -> Value {
    serde_json::to_value(audit.summary(20)).unwrap()
}
