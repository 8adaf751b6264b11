//! Excel workbooks. Each sheet is a table, and rows are numbered on from one sheet to the next.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx};

use super::{Loaded, MAX_BYTES, TOO_LARGE};
use crate::detect::table::{self, Found, Numbered};
use crate::entry::EntryBuffer;
use crate::{Cause, Error, Layout, Options};

/// The most cells that are read, with the empty ones to their left.
const MAX_CELLS: usize = 20_000_000;
const NOT_A_WORKBOOK: Error = Error::OtherFormat {
    what: "a ZIP archive, but not a whole .xlsx workbook",
    remedy: "unpack it, or save it as .xlsx or CSV",
};

pub fn read(bytes: &[u8], options: &Options) -> Result<Vec<Loaded>, Error> {
    if !matches!(options.layout, None | Some(Layout::Csv | Layout::Keeper)) {
        let remedy = "it has columns and no lines, so pass --column in place of --layout";
        return Err(Error::OtherFormat { what: "a workbook", remedy });
    }
    let sheets = sheets(bytes)?;
    let tables = sheets.iter().map(|records| table::find(records, options));
    let mut tables = tables.collect::<Result<Vec<_>, _>>()?;
    if tables.iter().all(Option::is_none) {
        table::expect_no_demand(options)?;
        options.expect_no_groups()?;
        if sheets.iter().flatten().any(|it| it.record.width() > 1) {
            return Err(Error::NoSuchColumn("password".into()));
        }
        let single = sheets.iter().map(|records| table::single_column(records).map(Some));
        tables = single.collect::<Result<_, _>>()?;
    }
    let mut loaded = Vec::new();
    for (records, mut table) in sheets.iter().zip(tables) {
        let header = table.as_ref().and_then(|it| it.header).map_or(0, |it| it.line);
        for &Numbered { line, ref record, .. } in records {
            let mut buffer = EntryBuffer::default();
            let outcome = match &mut table {
                None => Err(Cause::OtherSheet),
                Some(Found { doubtful: true, .. }) if line == header => Err(Cause::Header),
                Some(_) if line <= header => continue,
                Some(Found { columns, .. }) => columns.read(record, line, &mut buffer)?,
            };
            loaded.push(Loaded { line, outcome, buffer });
        }
    }
    Ok(loaded)
}

/// The rows that are not blank, each as wide as the widest of its sheet.
fn sheets(bytes: &[u8]) -> Result<Vec<Vec<Numbered>>, Error> {
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| NOT_A_WORKBOOK)?;
    if archive.decompressed_size() > Some(MAX_BYTES as u128) {
        return Err(TOO_LARGE);
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|_| NOT_A_WORKBOOK)?;
    let worksheets =
        workbook.sheets_metadata().iter().filter(|it| it.typ == calamine::SheetType::WorkSheet);
    let names: Vec<_> = worksheets.map(|sheet| sheet.name.clone()).collect();
    let (mut sheets, mut lines_before, mut size) = (Vec::new(), 0, 0);
    for name in &names {
        // calamine's ranges are dense, so one far cell would take gigabytes.
        let mut reader = workbook.worksheet_cells_reader(name).map_err(|_| NOT_A_WORKBOOK)?;
        let mut cells = Vec::new();
        while let Some(cell) = reader.next_cell().map_err(|_| NOT_A_WORKBOOK)? {
            let text = text(cell.get_value());
            size += text.len();
            if size > MAX_BYTES {
                return Err(TOO_LARGE);
            }
            cells.extend((!text.is_empty()).then_some((cell.get_position(), text)));
        }
        let width = cells.iter().map(|((_, column), _)| *column as usize + 1).max().unwrap_or(0);
        let rows = cells.chunk_by(|one, other| one.0.0 == other.0.0);
        if rows.clone().count() * width > MAX_CELLS {
            return Err(Error::TooLarge("20 million cells on a sheet"));
        }
        let records = rows.map(|cells| {
            let mut fields = vec![""; width];
            cells.iter().for_each(|((_, column), text)| fields[*column as usize] = text);
            let line = lines_before + u64::from(cells[0].0.0) + 1;
            Numbered { line, last_line: line, record: fields.into_iter().collect() }
        });
        let records: Vec<_> = records.filter(|it| !it.record.is_blank()).collect();
        lines_before = records.last().map_or(lines_before, |last| last.line);
        sheets.push(records);
    }
    if names.is_empty() { Err(NOT_A_WORKBOOK) } else { Ok(sheets) }
}

/// A cell as it was typed. Where Excel has not kept that, it is Excel's own mark of an error.
fn text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        // Excel keeps fifteen digits.
        DataRef::Float(number) if number.abs() < 1e15 => number.to_string(),
        DataRef::Bool(value) => value.to_string(),
        _ => "#VALUE!".into(),
    }
}
