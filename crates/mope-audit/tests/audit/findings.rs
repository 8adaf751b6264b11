use mope_audit::Priority;
use mope_screen::Blocklist;
use serde_json::{Value, json};

use crate::{audit, audit_with, json, no_lists};

const STRONG: &str = "qx7#Vw2$kzR9mJt4&Lp";
const OTHER: &str = "Hd8!uy3^Bnc6*Wgf5e";

fn column(rows: &Value, name: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

#[test]
fn reuse_is_exact_or_near() {
    let audit = audit("tulip42\nowl\nTul1p!\ntulip42\n1669\n1996\nowl\n");
    let groups = audit.findings().map(|it| (it.accounts_sharing, it.reuse_group, it.near_group));
    let (tulip, owl, alone) = ((2, Some(1), Some(1)), (2, Some(2), None), (1, None, None));
    assert_eq!(Vec::from_iter(groups), [tulip, owl, (1, None, Some(1)), tulip, alone, alone, owl]);

    let summary = json(&audit);
    assert_eq!([&summary["entries"], &summary["distinct"]], [7, 5]);
    assert_eq!([&summary["reuse"]["accounts"], &summary["reuse"]["groups"]], [4, 2]);
    let family = &summary["near_reuse"]["largest"][0];
    assert_eq!([&family["accounts"], &family["distinct"]], [3, 2]);
    assert_eq!(column(&family["first_entries"], "line"), json!([1, 3, 4]));
}

#[test]
fn a_count_weighs_as_much_as_repeated_lines() {
    // Enough lines to take several batches.
    let repeated = json(&audit(&format!("{}{STRONG}\n", "abc\n".repeat(19_999))));
    let counted = json(&audit(&format!("19999\tabc\n1\t{STRONG}\n")));
    for field in ["accounts", "distinct", "weak", "scores", "guessed", "structures", "policies"] {
        assert_eq!(repeated[field], counted[field], "{field}");
    }
    for summary in [repeated, counted] {
        assert_eq!(summary["weak"], json!({"accounts": 19_999, "share": 0.99995}));
        assert_eq!(summary["reuse"]["accounts"], 19_999);
        assert_eq!(column(&summary["change_first"], "line"), json!([1]));
    }
}

#[test]
fn policies_count_what_they_refuse() {
    // Nine characters once its accents are joined to their letters, and thirteen before.
    let accents = "e\u{301}x7u\u{308}#a\u{300}Qo\u{302}9";
    let summary = json(&audit(&format!("5\tabc\n3\t{accents}\n1\t{STRONG}\n")));
    let refused = |code: &str| {
        let mut policies = summary["policies"].as_array().unwrap().iter();
        policies.find(|policy| policy["code"] == code).unwrap()["refused"]["accounts"].clone()
    };
    let codes = ["min-length-8", "min-length-10", "nist-mfa", "nist", "min-score-2"];
    assert_eq!(codes.map(refused), [5, 8, 5, 8, 5]);
}

#[test]
fn a_widely_shared_password_is_urgent_however_strong() {
    let summary = json(&audit(&format!("1\tabc\n9\t{OTHER}\n40\t{STRONG}\n")));
    assert_eq!(column(&summary["change_first"], "line"), json!([3, 1, 2]));
}

#[test]
fn listed_then_weak_then_reused_passwords_come_first() {
    let screen = no_lists().with_blocklist(Blocklist::new(["Zorblax Industries"]));
    let text = format!("{OTHER}\n{STRONG}\n{STRONG}\nabc\nZ0rblaxIndustries#2031\n");
    let audit = audit_with(&text, &screen, false);
    let (medium, high) = (Some(Priority::Medium), Some(Priority::High));
    let priorities = Vec::from_iter(audit.findings().map(|finding| finding.priority));
    assert_eq!(priorities, [None, medium, medium, high, high]);
    assert_eq!(column(&json(&audit)["change_first"], "line"), json!([5, 4, 2]));
    let top = serde_json::to_value(audit.summary(1)).unwrap();
    assert_eq!(column(&top["change_first"], "line"), json!([5]));
}
