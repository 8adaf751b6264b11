//! One table for both the terminal and the page.

use std::fmt;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::text::{percent, safe};
use crate::{Tone, badge, stacking};

/// A page wraps text that is longer than this many characters, and breaks a word that is.
const LONG: usize = 22;
/// Generous estimates in CSS pixels, since there is no font to measure with.
const CHARACTER_WIDTH: usize = 8;
const COLUMN_GAP: usize = 12;
const BAR_WIDTH: usize = 44;

/// The side that a column's cells keep to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// For text.
    Left,
    /// For numbers.
    Right,
}

/// A cell. Strings convert into one.
pub struct Cell {
    text: String,
    look: Look,
}

/// What a page adds to a cell's text.
enum Look {
    Plain,
    Code,
    Badge(Tone),
    Bar(f64, Tone),
}

impl<S: AsRef<str>> From<S> for Cell {
    fn from(text: S) -> Self {
        Self { text: safe(text.as_ref()).into_owned(), look: Look::Plain }
    }
}

impl Cell {
    /// Text that a page sets in a fixed-width face.
    pub fn code(text: &str) -> Self {
        Self { look: Look::Code, ..text.into() }
    }

    /// Text that a page sets on a colour.
    pub fn badge(text: &str, tone: Tone) -> Self {
        Self { look: Look::Badge(tone), ..text.into() }
    }

    /// A share from 0 to 1 as a percentage, which a page also draws as a bar.
    pub fn share(share: f64, tone: Tone) -> Self {
        Self { look: Look::Bar(share, tone), ..percent(share).into() }
    }

    /// The least width at which it reads well on a page.
    fn least_width(&self, wraps: bool) -> usize {
        let longest_word = self.text.split(' ').map(UnicodeWidthStr::width).max().unwrap_or(0);
        let characters = match self.text.width() {
            whole if !wraps => whole,
            whole => longest_word.max(whole / 3).min(LONG),
        };
        let extra = match self.look {
            Look::Bar(..) => BAR_WIDTH + COLUMN_GAP,
            Look::Badge(_) => 2 * CHARACTER_WIDTH,
            _ => 0,
        };
        characters * CHARACTER_WIDTH + extra
    }

    fn is_long(&self) -> bool {
        self.text.width() > LONG
    }

    fn html(&self) -> Markup {
        html! {
            @match self.look {
                Look::Plain => (self.text),
                Look::Code => code { (self.text) },
                Look::Badge(tone) => (badge(&self.text, tone)),
                Look::Bar(share, tone) => div.share.(tone.class()) {
                    span.track { span style=(format!("width:{:.1}%", share * 100.0)) {} }
                    span.figure { (self.text) }
                },
            }
        }
    }
}

/// A table. It displays as aligned text, with control characters made safe.
pub struct Table {
    aligns: Vec<Align>,
    headings: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with these headings and no rows.
    pub fn new(columns: impl IntoIterator<Item = (impl Into<Cell>, Align)>) -> Self {
        let columns = columns.into_iter().map(|(heading, align)| (heading.into(), align));
        let (headings, aligns) = columns.unzip();
        Self { aligns, headings, rows: Vec::new() }
    }

    /// Adds a row, which has a cell for each column.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<Cell>>) {
        let cells: Vec<_> = cells.into_iter().map(Into::into).collect();
        assert_eq!(cells.len(), self.aligns.len(), "a row has a cell for each column");
        self.rows.push(cells);
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The table in Markdown, for cells that the program itself wrote.
    pub fn markdown(&self) -> String {
        let line = |cells: Vec<&str>| format!("| {} |\n", cells.join(" | "));
        let row = |row: &Vec<Cell>| line(row.iter().map(|cell| &*cell.text).collect());
        let rule =
            self.aligns.iter().map(|&align| if align == Align::Left { "---" } else { "--:" });
        row(&self.headings) + &line(rule.collect()) + &self.rows.iter().map(row).collect::<String>()
    }

    /// The table for a page, which stacks its cells where its columns would not fit.
    pub fn html(&self) -> Markup {
        let right = |column: usize| self.aligns[column] == Align::Right;
        let cells = |column: usize| self.rows.iter().map(move |row| &row[column]);
        let width = |column: usize| {
            let widths = cells(column).map(|cell| cell.least_width(!right(column)));
            COLUMN_GAP + widths.fold(self.headings[column].least_width(true), usize::max)
        };
        let columns = 0..self.aligns.len();
        let long: Vec<_> = columns.clone().map(|it| cells(it).any(Cell::is_long)).collect();
        html! {
            div.table { table.(stacking::class(columns.map(width).sum())) {
                thead { tr {
                    @for (column, cell) in self.headings.iter().enumerate() {
                        th.right[right(column)].long[cell.is_long()] { (cell.html()) }
                    }
                } }
                tbody { @for row in &self.rows { tr {
                    @for (column, cell) in row.iter().enumerate() {
                        td.right[right(column)].long[long[column]]
                            data-label=(self.headings[column].text) { (cell.html()) }
                    }
                } } }
            } }
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = || [&self.headings].into_iter().chain(&self.rows);
        let widest = |column: usize| rows().map(|row| row[column].text.width()).max().unwrap_or(0);
        let widths: Vec<_> = (0..self.aligns.len()).map(widest).collect();
        for row in rows() {
            let cells = row.iter().zip(&widths).zip(&self.aligns).map(|((cell, width), align)| {
                let padding = " ".repeat(width - cell.text.width());
                match align {
                    Align::Left => format!("{}{padding}", cell.text),
                    Align::Right => format!("{padding}{}", cell.text),
                }
            });
            writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_line_up_and_stay_text() {
        let mut table = Table::new([("Name", Align::Left), ("Share", Align::Right)]);
        table.row(["日本".into(), Cell::share(0.5, Tone::Neutral)]);
        table.row(["<i>\n", "1"]);
        assert_eq!(table.to_string(), "Name   Share\n日本   50.0%\n<i>\\n      1\n");
        assert!(table.html().into_string().contains("&lt;i&gt;\\n"));
    }
}
