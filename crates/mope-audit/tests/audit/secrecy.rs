use mope_audit::Audit;

use crate::{audit, audit_with, json, no_lists};

/// The terminal text, the page, the JSON and the CSV.
fn outputs(audit: &Audit) -> [String; 4] {
    let (summary, mut csv) = (audit.summary(20), Vec::new());
    audit.write_csv(&mut csv).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    [summary.to_string(), summary.html("<b>.csv"), json(audit).to_string(), csv]
}

#[test]
fn no_output_holds_part_of_a_password_unless_revealed() {
    let vault = "name,url,username,password,note\n\
        Router,https://root:quokka@router.example/?key=quokka,Quokka,quokka,quokka\n\
        Wi-Fi (Wombat77),,,Wombat77,\n\
        Numbat,https://numbat.example,ada,Numbat1,\n\
        Mail,,ada,quokka,\n";
    for output in outputs(&audit(vault)).map(|output| output.to_lowercase()) {
        assert!(output.contains("router") && output.contains("mail"));
        assert!(!["quok", "womb", "numba"].iter().any(|part| output.contains(part)), "{output}");
    }
    for output in outputs(&audit_with(vault, &no_lists(), true)) {
        assert!(output.contains("quokka"));
    }
}

#[test]
fn names_stay_text() {
    let vault = "name,username,password\n\
        <script>x</script>,\x1b[2J\u{202e},zzz\n\
        =1+1, @SUM(A1),zzz\n\
        a;=2+2,-3,zzz\n";
    let [terminal, page, _, csv] = outputs(&audit(vault));
    assert!(terminal.contains(r"\u{1b}[2J\u{202e}") && !terminal.contains(['\x1b', '\u{202e}']));
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>"));
    assert!(csv.contains(r#"3,"'=1+1","'@SUM(A1)","#), "{csv}");
    assert!(csv.contains(r#"4,"a;=2+2","'-3","#), "{csv}");
    assert_eq!(csv.lines().count(), 4);
}
