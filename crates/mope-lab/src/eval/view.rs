//! An evaluation as tables, sentences and a page.

use std::fmt::Write;

use maud::html;
use mope_report::lines::{Axis, Panel, Series, chart};
use mope_report::text::{count, percent, power, safe};
use mope_report::{Align, Table, section};

use super::{BAND_WIDTH, BANDS, Comparison, Difference, MIN_AUTO, Report, Summary};

/// The number of the page's grey, which Min-auto takes.
const GREY: usize = 7;

const SHARES_NOTE: &str = "The share of accounts guessed within each budget. The 95% intervals \
    cover the size of the test set and the error of estimated guess numbers.";
const TOTALS_NOTE: &str = "Bits are the mean surprise of the passwords that a model can guess, so \
    compare them only where the shares never guessed are close.";

fn budget_text(budget: u64) -> String {
    power(budget.ilog10())
}

/// A guess number, from its logarithm, to two figures: `3,400` or `3.4×10⁷`.
pub fn guesses_text(log10: f64) -> String {
    if log10 < 4.0 {
        return count(10_f64.powf(log10).round() as u64);
    }
    // 9.96 would print as 10.0.
    let exponent = (log10 + (10.0_f64 / 9.95).log10()).floor();
    format!("{:.1}×{}", 10_f64.powf(log10 - exponent), power(exponent as u32))
}

fn by_model(corner: &str, report: &Report) -> Table {
    let names = report.models.iter().map(|model| (&*model.name, Align::Right));
    Table::new([(corner, Align::Left)].into_iter().chain(names))
}

fn shares(report: &Report) -> Table {
    let mut table = by_model("Guesses", report);
    for budget in report.models[0].guessed.keys() {
        let cell = |model: &Summary| {
            let [least, most] = model.intervals[budget].map(|share| share * 100.0);
            format!("{} ({least:.1}–{most:.1})", percent(model.guessed[budget]))
        };
        table.row([budget_text(*budget)].into_iter().chain(report.models.iter().map(cell)));
    }
    table
}

fn totals(report: &Report) -> Table {
    let mut table = by_model("Figure", report);
    let mut row = |heading: &str, cell: fn(&Summary) -> Option<String>| {
        let cells: Vec<_> = report.models.iter().map(cell).collect();
        if cells.iter().any(Option::is_some) {
            let cells = cells.iter().map(|cell| cell.as_deref().unwrap_or("–"));
            table.row([heading].into_iter().chain(cells));
        }
    };
    row("Median guess number", |model| model.median_guesses_log10.map(guesses_text));
    row("Bits a guessable password", |model| model.bits.map(|bits| format!("{bits:.2}")));
    row("Never guessed", |model| Some(percent(model.never)));
    table
}

/// Says where each of two guessers is clearly ahead.
fn verdict(comparison: &Comparison) -> String {
    let (first, second) = (safe(&comparison.first), safe(&comparison.second));
    let lead = |sign: f64, ahead: &str, behind: &str| {
        let clear = |(_, lead): &(&u64, &Difference)| lead.is_clear() && lead.share * sign > 0.0;
        let wins: Vec<_> = comparison.lead.iter().filter(clear).collect();
        let &(&at, most) =
            wins.iter().max_by(|a, b| a.1.share.abs().total_cmp(&b.1.share.abs()))?;
        let span = |run: &[(&u64, _)]| match run {
            [first, .., last] => format!("{} to {}", budget_text(*first.0), budget_text(*last.0)),
            _ => budget_text(*run[0].0),
        };
        let spans: Vec<_> = wins.chunk_by(|a, b| a.0 * 10 == *b.0).map(span).collect();
        Some(format!(
            "{ahead} guesses more than {behind} at {} guesses, by as much as {:.1} ± {:.1} points \
             (at {}).",
            spans.join(", "),
            most.share.abs() * 100.0,
            most.margin * 100.0,
            budget_text(at),
        ))
    };
    let leads = [lead(1.0, &first, &second), lead(-1.0, &second, &first)];
    (leads.into_iter().flatten().reduce(|one, other| format!("{one} {other}")))
        .unwrap_or_else(|| format!("{first} and {second} do not clearly differ at any budget."))
}

/// The paper's Table VII, and a note on how to read it.
pub fn matrix(comparison: &Comparison) -> (String, Table) {
    let band = |index: usize| format!("≥{}", power((index * BAND_WIDTH) as u32));
    let bands = (0..BANDS).map(|index| (band(index), Align::Right));
    let mut table = Table::new([(String::new(), Align::Left)].into_iter().chain(bands));
    for (index, row) in comparison.matrix.iter().enumerate() {
        table.row([band(index)].into_iter().chain(row.map(count)));
    }
    let (first, second) = (safe(&comparison.first), safe(&comparison.second));
    let note = format!(
        "Accounts by their guess number under {first} (rows) and {second} (columns). Weak is below \
         a million and strong is from 10¹⁴: {first} puts {} accounts at a higher level than the other \
         does, and {second} puts {}.",
        count(comparison.unsafe_errors.first),
        count(comparison.unsafe_errors.second),
    );
    (note, table)
}

/// The comparisons that have a matrix: all, if the budgets reach past the weak level.
fn with_matrices(report: &Report) -> impl Iterator<Item = &Comparison> {
    report.comparisons.iter().filter(|it| it.lead.keys().any(|&budget| budget > 1_000_000))
}

/// A guesser's curve with its interval.
pub fn curve(model: &Summary, colour: usize) -> Series {
    let dashed = model.name == MIN_AUTO;
    let points = || model.curve.iter();
    let band = points().map(|point| [point.budget_log10, point.interval[0], point.interval[1]]);
    Series {
        name: model.name.clone(),
        colour: if dashed { GREY } else { colour },
        dashed,
        line: points().map(|point| [point.budget_log10, point.share]).collect(),
        band: if dashed { Vec::new() } else { band.collect() },
    }
}

/// Guessing curves on axes that fit them.
pub fn panel(title: &str, series: Vec<Series>) -> Panel {
    let most = |axis: usize| {
        series.iter().flat_map(|series| &series.line).map(|point| point[axis]).fold(0.0, f64::max)
    };
    let x = Axis::powers("Guesses", most(0).round() as u32);
    Panel { title: title.to_owned(), x, y: Axis::shares("Accounts guessed", most(1)), series }
}

fn scope(report: &Report, test: &str) -> String {
    let tested = format!("{} accounts of {}", count(report.accounts), safe(test));
    match report.excluded {
        Some(left_out) => format!("{tested}, without {} that were trained on", count(left_out)),
        None => tested,
    }
}

/// The report for a terminal.
pub fn text(report: &Report, test: &str) -> String {
    let mut text = format!("Share guessed (95% interval) of {}\n\n", scope(report, test));
    let mut add = |part: &dyn std::fmt::Display| write!(text, "{part}").expect("a string grows");
    add(&format_args!("{}\n{}", shares(report), totals(report)));
    for comparison in &report.comparisons {
        add(&format_args!("\n{}\n", verdict(comparison)));
    }
    for (note, table) in with_matrices(report).map(matrix) {
        add(&format_args!("\n{note}\n\n{table}"));
    }
    text
}

/// The report as one page.
pub fn page(report: &Report, test: &str) -> String {
    let series = report.models.iter().enumerate().map(|(index, model)| curve(model, index));
    let curves = chart("Guessing curves", &[panel("", series.collect())]);
    let body = html! {
        (section("Guessing curves", SHARES_NOTE, curves.html()))
        @if !report.comparisons.is_empty() {
            (section("Which is better", "Every pair, compared on the same accounts, with 95% margins.", html! {
                @for comparison in &report.comparisons { p { (verdict(comparison)) } }
            }))
        }
        (section("Share guessed", "With its 95% interval.", shares(report).html()))
        (section("Totals", TOTALS_NOTE, totals(report).html()))
        @for pair in with_matrices(report) {
            @let (note, table) = matrix(pair);
            @let names = format!("{} and {}", safe(&pair.first), safe(&pair.second));
            (section(&format!("Unsafe errors: {names}"), &note, table.html()))
        }
    };
    mope_report::page("Evaluation", &scope(report, test), body)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guess_numbers_keep_two_figures() {
        let texts = [1.0_f64, 3400.0, 3.4e7, 9.97e7].map(|number| guesses_text(number.log10()));
        assert_eq!(texts, ["1", "3,400", "3.4×10⁷", "1.0×10⁸"]);
    }
}
