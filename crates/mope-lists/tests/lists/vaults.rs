use mope_lists::{Cause, Error, Options, Reader};

use crate::{for_audit, passwords, read, sample_bytes, sample_entries, saved_forms, skipped};

fn with_password(ask: fn() -> std::io::Result<String>) -> Options {
    Options { ask_password: Some(ask), ..Options::default() }
}

fn first_details(bytes: &[u8], options: &Options) -> String {
    let mut reader = Reader::new(bytes, options).unwrap();
    reader.next_entry().unwrap().unwrap().account_details().join(" ")
}

#[test]
fn bitwardens_json_is_read_however_it_is_saved() {
    let export = String::from_utf8(sample_bytes("bitwarden.json")).unwrap();
    let items = &export[export.find("\"items\": ").unwrap() + 9..export.rfind('}').unwrap()];
    for text in [&export, &export.replace('\n', ""), items] {
        for (form, bytes) in saved_forms(text) {
            assert_eq!(read(&bytes, &Options::default()).unwrap(), sample_entries(), "{form}");
        }
    }
    let causes = [(Cause::NoPassword, vec![2, 5]), (Cause::Deleted, vec![6])];
    assert_eq!(skipped(&export, &for_audit()), causes);
    let details = first_details(export.as_bytes(), &Options::default());
    assert_eq!(details, "Mail ada mail.example webmail.example");
}

#[test]
fn a_vault_that_no_spreadsheet_saved_may_hold_any_password() {
    let items = r##"[{"type": 1, "name": "Mail", "login": {"password": "#N/A"}}]"##;
    assert_eq!(passwords(items, &for_audit()), ["#N/A"]);
}

#[test]
fn other_json_and_other_archives_are_refused() {
    let export = sample_bytes("bitwarden.json");
    for (bytes, cause) in [
        (&br#"{"encrypted": true, "passwordProtected": true, "data": "s3cret"}"#[..], "encrypted"),
        (br#"{"items": [{"title": "s3cret", "fields": []}]}"#, "not Bitwarden's"),
        (br#"{"items": [{"type": "s3cret", "name": "Mail"}]}"#, "not Bitwarden's"),
        (&export[..export.len() / 2], "cut short"),
        (&sample_bytes("workbook.xlsx")[..900], ".xlsx"),
    ] {
        let message = read(bytes, &Options::default()).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains("s3cret"), "{message}");
    }
}

#[test]
fn a_keepass_database_opens_with_its_password() {
    let (database, right) =
        (sample_bytes("keepass.kdbx"), with_password(|| Ok("open sesame".into())));
    assert_eq!(read(&database, &right).unwrap(), sample_entries());
    assert_eq!(
        skipped(&database, &right),
        [(Cause::NoPassword, vec![4]), (Cause::Deleted, vec![5])]
    );
    assert_eq!(first_details(&database, &right), "Mail ada mail.example webmail.example");
    let wrong = read(&database, &with_password(|| Ok("open barley".into())));
    assert!(matches!(wrong, Err(Error::WrongKey)));
}

#[test]
fn a_keepass_database_opens_with_a_key_file_alone() {
    let key_file = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/key-file.key").into());
    let options = Options { key_file, ..with_password(|| Ok(String::new())) };
    assert_eq!(passwords(sample_bytes("key-file.kdbx"), &options), ["tulip42"]);
}

#[test]
fn every_sheet_with_a_password_column_is_read() {
    let workbook = sample_bytes("workbook.xlsx");
    let mut expected = sample_entries();
    expected.push(("123456".into(), 1, "Door".into(), String::new(), String::new()));
    assert_eq!(read(&workbook, &Options::default()).unwrap(), expected);
    // The last password was typed as a date.
    let causes = [(Cause::Overwritten, vec![10]), (Cause::OtherSheet, vec![6])];
    assert_eq!(skipped(&workbook, &Options::default()), causes);
    assert!(matches!(read(&workbook, &for_audit()), Err(Error::Overwritten(10))));
}
