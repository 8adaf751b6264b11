//! An audit as a page, as terminal text and as CSV. The first two show the same tables and sentences.

mod csv;
mod html;
mod tables;
mod terminal;
mod words;

/// Whether a file that starts with this text is an audit's CSV.
pub fn is_csv_report(head: &str) -> bool {
    head.starts_with("\u{feff}\"line\",\"title\",\"user\",\"site\",\"count\",\"priority\",")
}

/// Whether a file that starts with this text is an audit's JSON.
pub fn is_json_report(head: &str) -> bool {
    head.starts_with(r#"{"model":"#) && head.contains(r#","revealed":"#)
}
