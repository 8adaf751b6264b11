//! Rows that outlive the reader's buffer, so that several threads can work on them.

use crate::{Entry, Error, MAX_LINE_BYTES, Reader, Row};

const MAX_ROWS: usize = 8192;

/// Consecutive rows of a list: a few thousand, in about a megabyte at most.
#[derive(Default)]
pub struct Batch {
    text: String,
    /// Each row, without its text, and the bounds in `text` of its password, title, user, site,
    /// details and group.
    rows: Vec<(Row<'static>, [u32; 7])>,
}

impl Batch {
    /// Adds rows until the batch is full or the reader would have to wait for more, so that a line
    /// typed or piped in alone is handled at once. It adds none only at the end of the input.
    /// After an error the batch holds the rows before it.
    pub fn fill(&mut self, reader: &mut Reader) -> Result<(), Error> {
        while let Some(row) = reader.next_row()? {
            self.push(row);
            if self.len() >= MAX_ROWS || self.text.len() >= MAX_LINE_BYTES || !reader.is_ready() {
                break;
            }
        }
        Ok(())
    }

    fn push(&mut self, row: Row) {
        let mut bounds = [self.text.len() as u32; 7];
        let bare = match row {
            Row::Entry(Entry {
                password,
                count,
                line,
                title,
                user,
                site,
                details,
                group,
                account,
                deleted,
            }) => {
                for (field, end) in
                    [password, title, user, site, details, group].iter().zip(&mut bounds[1..])
                {
                    self.text.push_str(field);
                    *end = self.text.len() as u32;
                }
                Row::Entry(Entry { count, line, account, deleted, ..Entry::default() })
            }
            Row::Blank(line) => Row::Blank(line),
            Row::Skipped(line, cause) => Row::Skipped(line, cause),
        };
        self.rows.push((bare, bounds));
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The rows, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.rows.iter().map(|&(row, bounds)| {
            let Row::Entry(bare) = row else { return row };
            let field = |index: usize| bounds[index] as usize..bounds[index + 1] as usize;
            let [password, title, user, site, details, group] =
                std::array::from_fn(|index| &self.text[field(index)]);
            Row::Entry(Entry { password, title, user, site, details, group, ..bare })
        })
    }
}
