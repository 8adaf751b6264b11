use mope_audit::{Disclosure, Priority};
use mope_screen::Blocklist;
use serde_json::json;

use crate::{OTHER, STRONG, audit, audit_with, column, json, no_lists};

#[test]
fn reuse_is_exact_or_near() {
    let audit = audit("tulip42\nowl\nTul1p!\ntulip42\n1669\n1996\nowl\n");
    let groups = audit.entries().map(|it| (it.accounts_sharing, it.reuse_group, it.near_group));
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
    let audit = audit_with(&text, &screen, Disclosure::Names);
    let (medium, high) = (Some(Priority::Medium), Some(Priority::High));
    let priorities = Vec::from_iter(audit.entries().map(|finding| finding.priority));
    assert_eq!(priorities, [None, medium, medium, high, high]);
    assert_eq!(column(&json(&audit)["change_first"], "line"), json!([5, 4, 2]));
    let top = serde_json::to_value(audit.summary(Some(1))).unwrap();
    assert_eq!(column(&top["change_first"], "line"), json!([5]));
}

#[test]
fn a_login_with_a_blank_password_is_the_first_finding() {
    let screen = no_lists().with_blocklist(Blocklist::new(["Zorblax"]));
    let vault = "name,username,password\nMail,ada,zorblax\nRouter,admin,\nNote,,\nCamera,root,\n";
    let summary = json(&audit_with(vault, &screen, Disclosure::Names));
    assert_eq!(column(&summary["change_first"], "title"), json!(["Router", "Camera", "Mail"]));
    assert_eq!(column(&summary["change_first"], "blank"), json!([true, true, false]));
    assert_eq!([&summary["blank"]["accounts"], &summary["reuse"]["accounts"]], [2, 0]);
    assert_eq!([&summary["entries"], &summary["distinct"]], [3, 1]);
}

#[test]
fn a_second_copy_of_an_account_is_not_reuse() {
    let vault = format!(
        "name,url,username,password\n\
         Shop,https://shop.example/,ada,{STRONG}\n\
         Shop (old),http://www.shop.example/login,Ada,{STRONG}\n\
         Bank,https://bank.example/,ada,{OTHER}\n\
         Bank,https://bank.example/,ada,{OTHER}\n\
         Bank,https://bank.example/,ben,{OTHER}\n"
    );
    let sharing =
        Vec::from_iter(audit(&vault).entries().map(|it| (it.accounts_sharing, it.reuse_group)));
    let (alone, bank) = ((1, None), (2, Some(sharing[2].1.unwrap())));
    assert_eq!(sharing, [alone, alone, bank, bank, bank]);
}

#[test]
fn a_password_made_of_any_detail_is_weak() {
    let header = "name,url,email,username,password\n";
    for (row, weak) in [
        ("Shop,https://a.example,,ada", 0),
        ("Shop,https://a.example,vrzlakquimbrethoj@b.example,ada", 1),
        ("Shop,\"https://a.example,https://vrzlakquimbrethoj.example\",,ada", 1),
    ] {
        let summary = json(&audit(&format!("{header}{row},Vrzlakquimbrethoj1\n")));
        assert_eq!(summary["weak"]["accounts"], weak, "{row}");
    }
}

#[test]
fn a_default_on_many_accounts_outranks_small_blocklist_hits() {
    let words = Vec::from_iter(
        (0..300).map(|n| format!("zorb{}lax", "qxv".repeat(n % 3 + 1)) + &"k".repeat(n / 3)),
    );
    let hits: String = words.iter().map(|word| format!("2\t{word}\n")).collect();
    let screen = no_lists().with_blocklist(Blocklist::new(&words));
    let summary = json(&audit_with(&format!("{hits}90\t{STRONG}\n"), &screen, Disclosure::Names));
    assert_eq!(summary["blocklisted"]["accounts"], 600);
    assert_eq!(summary["findings"]["listed"][0]["accounts"], 90);
}

#[test]
fn a_long_list_says_what_its_page_leaves_out() {
    let list: String = (0..2_100).map(|n| format!("{n:04}\n")).collect();
    let page = audit(&list).summary(None).html("list");
    assert!(page.contains("the first 500 of 2,100 findings") && page.contains("-o entries.csv"));
}

#[test]
fn nothing_needs_changing_only_when_that_is_true() {
    let says_so = |rows: &str| {
        let audit = audit(&format!("name,username,password\nMail,ada,{STRONG}\n{rows}"));
        audit.summary(None).html("vault").contains("Nothing needs changing")
    };
    assert!(says_so(&format!("Bank,ada,{OTHER}\n")));
    for password in ["", "owl", STRONG, &format!("{STRONG}1")] {
        assert!(!says_so(&format!("Bank,ada,{password}\n")), "{password}");
    }
}
