use mope_audit::{Change, Disclosure, Earlier};
use mope_screen::Blocklist;
use serde_json::json;

use crate::{OTHER, STRONG, audit, audit_with, column, json, no_lists};

const HEADER: &str = "name,username,password\n";

fn report(rows: &str) -> String {
    json(&audit(&format!("{HEADER}{rows}"))).to_string()
}

fn changes(earlier: &str, rows: &str) -> Vec<Option<Change>> {
    let earlier = Earlier::parse(earlier.as_bytes()).unwrap();
    let audit = audit(&format!("{HEADER}{rows}")).since(&earlier);
    audit.entries().map(|entry| entry.change.flatten()).collect()
}

#[test]
fn entries_are_followed_by_their_names_wherever_they_move() {
    let earlier = report(&format!("Mail,ada,owl\nBank,ada,elk\nShop,ada,{OTHER}\nGym,ada,ant\n"));
    assert!(!["owl", "elk", OTHER].iter().any(|password| earlier.contains(password)));
    let now = format!("New,ada,{OTHER}\nShop,ada,bee\nBank,ada,elk2\nMail,ada,{STRONG}\n");
    let expected = [None, Some(Change::NewlyWeak), Some(Change::StillWeak), Some(Change::Fixed)];
    assert_eq!(changes(&earlier, &now), expected);

    let earlier = Earlier::parse(earlier.as_bytes()).unwrap();
    let summary = json(&audit(&format!("{HEADER}{now}")).since(&earlier));
    assert_eq!(column(&summary["since"]["missing"]["first_entries"], "title"), json!(["Gym"]));
}

#[test]
fn every_weak_entry_is_followed_however_many_a_report_lists() {
    let rows = |first: &str| -> String {
        (0..2_100)
            .map(|n| format!("Site {n},ada,{}\n", if n == 2_099 { first } else { "owl" }))
            .collect()
    };
    let changes = changes(&report(&rows("elk")), &rows(STRONG));
    assert!(changes[..2_099].iter().all(|&change| change == Some(Change::StillWeak)));
    assert_eq!(changes[2_099], Some(Change::Fixed));
}

#[test]
fn deleting_the_weak_one_of_two_namesakes_is_no_fix() {
    let earlier = report(&format!("Mail,ada,owl\nMail,ada,{STRONG}\n"));
    assert_ne!(changes(&earlier, &format!("Mail,ada,{STRONG}\n")), [Some(Change::Fixed)]);
}

#[test]
fn dropping_the_blocklist_is_no_fix() {
    let (rows, list) = ("Mail,ada,Vrzlak-Quimbrethoj\n", Blocklist::new(["Vrzlak-Quimbrethoj"]));
    let screen = no_lists().with_blocklist(list);
    let mut earlier = json(&audit_with(&format!("{HEADER}{rows}"), &screen, Disclosure::Names));
    // Only the list made it weak.
    earlier["weak_entries"][0]["score"] = 4.into();
    assert_eq!(changes(&earlier.to_string(), rows), [Some(Change::Unknown)]);
}

#[test]
fn a_report_that_names_only_some_weak_entries_claims_nothing_of_the_rest() {
    // The first release's reports have no `weak_entries`, and list only the first to change.
    let mut earlier: serde_json::Value = report("Mail,ada,123456\nBank,ada,elk\n").parse().unwrap();
    earlier.as_object_mut().unwrap().retain(|key, _| key != "weak_entries" && key != "date");
    earlier["change_first"].as_array_mut().unwrap().truncate(1);
    let now = format!("Mail,ada,{STRONG}\nBank,ada,elk\n");
    assert_eq!(changes(&earlier.to_string(), &now), [Some(Change::Fixed), Some(Change::Unknown)]);
}

#[test]
fn another_file_is_refused_without_quoting_it() {
    let error = Earlier::parse(br#"{"model": ["hunter2"]}"#).err().unwrap().to_string();
    assert!(error.contains("not the JSON of an audit") && !error.contains("hunter2"));
}
