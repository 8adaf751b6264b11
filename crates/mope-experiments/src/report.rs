//! A part's results, as Markdown and figures.

use mope_report::{Align, Picture, Table};

pub struct Report {
    pub text: String,
    /// Each figure with its file's name.
    pub figures: Vec<(String, Picture)>,
}

impl Report {
    pub fn new(heading: &str) -> Self {
        Self { text: format!("## {heading}\n"), figures: Vec::new() }
    }

    pub fn paragraph(&mut self, text: &str) {
        self.text += &format!("\n{text}\n");
    }

    pub fn table(&mut self, caption: &str, table: &Table) {
        self.text += &format!("\n{caption}\n\n{}", table.markdown());
    }

    pub fn figure(&mut self, name: &str, figure: Picture) {
        self.paragraph(&format!("![{}]({name}.svg)", figure.description()));
        self.figures.push((format!("{name}.svg"), figure));
    }
}

/// A table whose first columns name the row, and whose others hold numbers.
pub fn table(names: &[&str], numbers: impl IntoIterator<Item = impl ToString>) -> Table {
    let numbers = numbers.into_iter().map(|heading| (heading.to_string(), Align::Right));
    Table::new(names.iter().map(|name| (name.to_string(), Align::Left)).chain(numbers))
}

/// A row for a [`table`].
pub fn row(names: &[&str], numbers: impl IntoIterator<Item = String>) -> Vec<String> {
    names.iter().map(|name| name.to_string()).chain(numbers).collect()
}
