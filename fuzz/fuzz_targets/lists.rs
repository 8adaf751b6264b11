//! Reads any bytes as a list, under options that the last byte picks, and as a pair file.
#![no_main]

use mope_lists::{Cause, Layout, Options, PairReader, Reader, Row};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, bytes)) = data.split_last() else { return };
    let choice = usize::from(choice);
    // A final newline, as the seeds have, picks the defaults.
    let options = Options {
        layout: Layout::ALL.get(choice % 16).copied(),
        column: [None, None, Some("2"), Some("notes")][choice / 16 % 4].map(String::from),
        encoding: ["utf-8", "utf-16le", "latin1", "gbk"][choice / 64].parse().unwrap(),
        ..Options::default()
    };
    if let Ok(mut reader) = Reader::new(bytes, &options) {
        let (mut last, mut skipped) = (0, Vec::<Cause>::new());
        while let Ok(Some(row)) = reader.next_row() {
            let line = match row {
                Row::Entry(entry) => {
                    assert!(!entry.password.is_empty() && entry.count > 0);
                    entry.line
                }
                Row::Blank(line) => line,
                Row::Skipped(line, cause) => {
                    skipped.push(cause);
                    line
                }
            };
            assert!(line > last);
            last = line;
        }
        let of_rows = reader.skipped().iter().filter(|&(cause, ..)| cause != Cause::Header);
        assert_eq!(of_rows.map(|(_, count, _)| count).sum::<u64>(), skipped.len() as u64);
    }
    if let Ok(mut reader) = PairReader::new(bytes, options.encoding) {
        while let Ok(Some(pair)) = reader.next_pair() {
            assert!(!pair.old.is_empty() && !pair.new.is_empty());
        }
    }
});
