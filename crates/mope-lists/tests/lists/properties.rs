use mope_lists::{Encoding, Layout, Options, Reader, Row};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{passwords, read, saved_forms, with_layout};

/// Text rich in the characters that layouts give a meaning to.
const FIELD: &str = "[ \t]?[ab1,;:\"'$é😀][ab1 ,;:\t\"'$é😀]{0,7}";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn lists_round_trip(entries in vec((1..20_000_000_u64, FIELD), 1..12)) {
        for layout in [Layout::Plain, Layout::Counted, Layout::CountLast, Layout::Uniq] {
            let line = |(count, password): &(u64, String)| match layout {
                Layout::Counted => format!("{count}\t{password}\n"),
                Layout::CountLast => format!("{password}\t{count}\n"),
                Layout::Uniq => format!("{count:7} {password}\n"),
                _ => format!("{password}\n"),
            };
            let expected: Vec<_> = entries.iter().map(|entry| entry.1.clone()).collect();
            for (form, bytes) in saved_forms(&entries.iter().map(line).collect::<String>()) {
                prop_assert_eq!(&passwords(bytes, &with_layout(layout)), &expected, "{}", form);
            }
        }
    }

    #[test]
    fn exports_round_trip(
        rows in vec((FIELD, "[a,;\"\n]{0,12}", FIELD), 1..12),
        delimiter in prop::sample::select(&b",;\t"[..]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        writer.write_record(["Title", "Notes", "Password"]).unwrap();
        for (title, notes, password) in &rows {
            writer.write_record([title, notes, password]).unwrap();
        }
        let expected: Vec<_> = rows.into_iter().map(|row| row.2).collect();
        prop_assert_eq!(passwords(writer.into_inner().unwrap(), &Options::default()), expected);
    }

    #[test]
    fn every_line_of_any_bytes_gives_one_row(lines in vec(vec(11..0xfe_u8, 0..6), 0..12)) {
        let bytes: Vec<u8> = lines.iter().flat_map(|line| [line, &b"\n"[..]].concat()).collect();
        let mut reader = Reader::literal(&bytes[..], Encoding::default());
        for (line, number) in lines.iter().zip(1..) {
            let text = str::from_utf8(line).map(|text| text.trim_end_matches('\r'));
            match reader.next_row().unwrap().unwrap() {
                Row::Entry(entry) => prop_assert!(text == Ok(entry.password) && entry.line == number),
                Row::Blank(at) => prop_assert!(text == Ok("") && at == number),
                Row::Skipped(at, _) => prop_assert!(text.is_err() && at == number),
            }
        }
        prop_assert!(reader.next_row().unwrap().is_none());
    }

    #[test]
    fn any_text_gives_sound_entries_or_an_error(text in "(password|name|count|[1a ,;:\t\"\r\n]){0,40}") {
        for layout in Layout::ALL.map(Some).into_iter().chain([None]) {
            let found = read(text.as_bytes(), &Options { layout, ..Options::default() });
            prop_assert!(found.iter().flatten().all(|entry| !entry.0.is_empty() && entry.1 > 0));
        }
    }
}
