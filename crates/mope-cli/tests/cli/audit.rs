use std::fs;

use crate::{Folder, mope};

const VAULT: &str = "name,url,username,password\n\
    Mail,https://mail.example/,ada,tulip42\n\
    Shop (was tulip42),https://shop.example/,ada,Tulip43!\n\
    Bank,https://bank.example/,ada,qx7#Vw2$kzR9mJt4\n";

#[test]
fn a_vault_gives_private_reports_with_no_password() {
    let folder = Folder::new();
    let [page, csv, json] = ["r.html", "r.CSV", "r.json"].map(|name| folder.path(name));
    fs::write(&page, "").unwrap();
    let vault = folder.write("vault.csv", VAULT);
    let text = mope(&["audit", &vault, "-o", &page, "-o", &csv, "-o", &json], "").ok();
    let reports = [&page, &csv, &json].map(|path| fs::read_to_string(path).unwrap());
    assert!(text.starts_with("3 entries") && reports[0].starts_with("<!DOCTYPE html>"));
    assert_eq!(reports[1].lines().count(), 4);
    assert_eq!(reports[2], mope(&["audit", "-", "--json"], VAULT).ok());
    for entry in VAULT.lines().skip(1) {
        let password = entry.split(',').nth(3).unwrap();
        assert!(!reports.iter().chain([&text]).any(|it| it.contains(password)), "{password}");
    }
    #[cfg(unix)]
    for path in [page, csv, json] {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(fs::metadata(path).unwrap().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_report_never_replaces_the_vault() {
    let folder = Folder::new();
    let vault = folder.write("vault.csv", "name,password\nMail,owl\n");
    let run = mope(&["audit", &vault, "-o", &folder.path("./vault.csv")], "");
    assert!(run.error().contains("would replace"));
    assert_eq!(fs::read_to_string(vault).unwrap(), "name,password\nMail,owl\n");
}

#[test]
fn a_file_that_cannot_be_audited_is_named_with_the_cause() {
    let folder = Folder::new();
    for (text, cause) in [("", "no passwords"), ("aa:owl\nbb:elk\n", "--layout potfile")] {
        let run = mope(&["audit", &folder.write("list", text), "-o", &folder.path("r.html")], "");
        let message = run.error();
        assert!(message.contains("list: ") && message.contains(cause), "{message}");
        assert!(!fs::exists(folder.path("r.html")).unwrap());
    }
}

#[test]
fn a_database_takes_its_password_from_standard_input() {
    let database = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/keepass.kdbx");
    let run = mope(&["audit", database, "--json"], "open sesame\r\n");
    assert_eq!(run.json_lines()[0]["entries"], 3);
    assert!(mope(&["audit", database], "open barley").error().contains("password is wrong"));
}

#[test]
fn fail_on_exits_1_and_still_writes_the_report() {
    let folder = Folder::new();
    let reused = "name,password\nMail,qx7#Vw2$kzR9mJt4\nBank,qx7#Vw2$kzR9mJt4\n";
    for (priority, code) in [("high", 0), ("medium", 1), ("low", 1)] {
        let report = folder.path(&format!("{priority}.json"));
        assert_eq!(mope(&["audit", "-", "--fail-on", priority, "-o", &report], reused).code, code);
        assert!(fs::exists(report).unwrap());
    }
}

#[test]
fn a_scheduled_audit_compares_with_the_report_that_it_replaces() {
    let folder = Folder::new();
    let report = folder.path("last.json");
    mope(&["audit", "-", "-o", &report], VAULT.replace("ada,tulip42", "ada,123456")).ok();
    let mended = VAULT.replace("ada,tulip42", "ada,Hd8!uy3^Bnc6*Wgf5e");
    let run = mope(&["audit", "-", "--json", "--since", &report, "-o", &report], mended);
    assert_eq!(run.json_lines()[0]["since"]["fixed"]["first_entries"][0]["title"], "Mail");
    assert_eq!(fs::read_to_string(report).unwrap(), run.ok());
}
