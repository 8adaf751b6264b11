//! Meters' accuracy as a table, for a terminal or a page.

use mope_report::text::{count, safe};
use mope_report::{Align, Table, section};

use super::Report;

fn table(report: &Report) -> Table {
    let mistakes = ["Weak passed", "Guessable passed", "Strong refused"];
    let shown = if report.weak.is_some() { mistakes.len() } else { 0 };
    let figures = ["Weighted Spearman"].into_iter().chain(mistakes.into_iter().take(shown));
    let mut table = Table::new(
        [("Meter", Align::Left)].into_iter().chain(figures.map(|it| (it, Align::Right))),
    );
    for meter in &report.meters {
        let counts = [meter.weak_passed, meter.guessable_passed, meter.strong_refused];
        let counts = counts.map(|rows| rows.map(|rows| count(rows as u64))).into_iter().take(shown);
        let cells = [meter.spearman.map(|it| format!("{it:.3}"))].into_iter().chain(counts);
        table.row([meter.name.clone()].into_iter().chain(cells.map(|it| it.unwrap_or("–".into()))));
    }
    table
}

fn scope(report: &Report, file: &str) -> String {
    format!("{} passwords of {}", count(report.passwords as u64), safe(file))
}

fn note(report: &Report) -> String {
    let sizes = [report.weak, report.guessable, report.strong];
    match sizes.map(|rows| rows.map(|rows| count(rows as u64))) {
        [Some(weak), Some(guessable), Some(strong)] => format!(
            "A password passes when it is rated 3 or 4. By the reference, {weak} are weak (under 10⁶ \
             guesses), {guessable} are guessable (under 10⁸) and {strong} are strong (from 10¹⁰)."
        ),
        _ => "The reference has no guess numbers, so only the order is compared.".to_owned(),
    }
}

/// The report on the file of this name, for a terminal.
pub fn text(report: &Report, file: &str) -> String {
    format!("Accuracy on {}\n\n{}\n{}\n", scope(report, file), table(report), note(report))
}

/// The same as one page.
pub fn page(report: &Report, file: &str) -> String {
    let body = section("Accuracy", &note(report), table(report).html());
    mope_report::page("Evaluation", &scope(report, file), body)
}
