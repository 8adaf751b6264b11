use mope_audit::{Audit, Disclosure, Earlier};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::{audit, audit_with, json, no_lists};

/// The terminal text, the page, the JSON and the CSV.
fn outputs(audit: &Audit) -> [String; 4] {
    let (summary, mut csv) = (audit.summary(None), Vec::new());
    audit.write_csv(&mut csv).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    [summary.to_string(), summary.html("<b>.csv"), json(audit).to_string(), csv]
}

#[test]
fn names_are_shown_without_the_passwords_in_them() {
    let vault = "group,name,url,username,password\n\
        ,Netflix,https://www.netflix.example/in,ada,Netflix123\n\
        ,Wi-Fi (was Wombat77),ftp://ada:Old#Secret9@nas.example,Netflix123,quokka\n\
        ,Server=db;Password=Numbat1;Port=1,,quokka2,owl\n\
        Root/Recycle Bin,Wi-Fi,,,Wombat77\n";
    let audit = audit(vault);
    assert_eq!(
        Vec::from_iter(audit.entries().map(|it| [it.title, it.user, it.site])),
        [
            ["Netflix", "ada", "netflix.example"],
            ["Wi-Fi (was [hidden])", "[hidden]", "nas.example"],
            ["Server=db;Password=[hidden];Port=1", "[hidden]2", ""],
        ]
    );
    for output in outputs(&audit_with(vault, &no_lists(), Disclosure::Passwords)) {
        assert!(output.contains("quokka") && output.contains("Wombat77"));
    }
}

/// A secret with any symbols between three runs of letters. No output has such runs of its own,
/// so one that shows any of them has leaked, however it escapes or shortens text.
fn secret(rng: &mut Pcg64) -> ([String; 3], String) {
    let runs =
        [(); 3].map(|()| (0..5).map(|_| *b"JQXZjqxz".choose(rng).unwrap() as char).collect());
    let mut symbols = || -> String {
        let alphabet: Vec<_> = "@#/?:;,=&|\"'<>\\ .7é".chars().collect();
        (0..rng.random_range(0..3)).map(|_| alphabet.choose(rng).unwrap()).collect()
    };
    let [first, second, third] = &runs;
    // `;name=` would end a connection string's value.
    let text = format!("{first}{}{second}{}{third}", symbols(), symbols().replace('=', "+"));
    (runs, text)
}

#[test]
fn no_output_holds_a_password_that_was_planted_in_any_field() {
    const HEADER: [&str; 9] =
        ["password", "group", "title", "username", "email", "url", "last name", "notes", "team"];
    const AROUND_A_PASSWORD: [&str; 6] = [
        "{}",
        "Wi-Fi ({})",
        "old{}new",
        "https://{}.example/",
        "https://a.example/{}",
        "{}@a.example",
    ];
    const AROUND_A_CREDENTIAL: [&str; 6] = [
        "ftp://ada:{}@a.example/in",
        "see https://a.example, sftp://ada@b.example:{}@c.example",
        "Server=db;Password={};Port=1",
        "https://a.example/?user=ada&token={}",
        "Router, password: {}",
        "路由器密码：{}",
    ];
    for seed in 0..100 {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let secrets: Vec<_> = (0..12).map(|_| secret(rng)).collect();
        let (passwords, credentials) = secrets.split_at(6);
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(HEADER).unwrap();
        // Each password twice, so that the lists of reuse and of urgent entries name every row.
        for (index, (_, password)) in passwords.iter().chain(passwords).enumerate() {
            let mut row = HEADER.map(|_| {
                let (around, secrets) = if rng.random() {
                    (&AROUND_A_PASSWORD[..], passwords)
                } else {
                    (&AROUND_A_CREDENTIAL[..], credentials)
                };
                around.choose(rng).unwrap().replace("{}", &secrets.choose(rng).unwrap().1)
            });
            row[0].clone_from(password);
            if index % 6 == 0 {
                row[1] = "Root/Recycle Bin".into();
            }
            writer.write_record(row).unwrap();
        }
        let vault = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        // The earlier report shows everything, and has entries that have gone since.
        let earlier = json(&audit_with(&vault, &no_lists(), Disclosure::Passwords)).to_string();
        let earlier = earlier.replace(r#""title":""#, r#""title":"Old "#);
        let audit = audit(&vault).since(&Earlier::parse(earlier.as_bytes()).unwrap());
        assert_eq!(audit.entries().count(), 10);
        for output in outputs(&audit) {
            let leak = secrets.iter().find(|(runs, _)| runs.iter().any(|run| output.contains(run)));
            assert_eq!(leak, None, "seed {seed}");
        }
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
    assert!(
        page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>.csv")
    );
    assert!(csv.contains(r#"3,"'=1+1","'@SUM(A1)","#), "{csv}");
    assert!(csv.contains(r#"4,"a;=2+2","'-3","#), "{csv}");
    assert_eq!(csv.lines().count(), 4);
}

#[test]
fn a_password_far_down_a_file_is_hidden_in_a_name_at_its_top() {
    let others: String = (0..300).map(|n| format!("Shop {n},qx7#Vw2$kzR9mJt4&Lp{n}\n")).collect();
    let audit = audit(&format!("name,password\nWas 1234,owl\n{others}Was owl,1234\n"));
    let summary = json(&audit);
    for line in [2, 303] {
        let mut urgent = summary["change_first"].as_array().unwrap().iter();
        assert_eq!(urgent.find(|it| it["line"] == line).unwrap()["title"], "Was [hidden]");
    }
}

#[test]
fn a_summary_has_no_name_in_any_output() {
    let row = |n: usize| {
        let team = if n < 6 { "Sales" } else { "Vrzlak's office" };
        format!("Vrzlak {n},vrzlak{n},https://vrzlak.example,owl{},{team}\n", n / 2)
    };
    let staff = format!("name,username,url,password,team\n{}", String::from_iter((0..8).map(row)));
    let earlier = json(&audit(&staff)).to_string().replace("Vrzlak 0", "Vrzlak gone");
    let earlier = Earlier::parse(earlier.as_bytes()).unwrap();
    let audit = audit_with(&staff, &no_lists(), Disclosure::Figures).since(&earlier);
    for output in outputs(&audit) {
        assert!(output.contains("Sales") && !output.to_lowercase().contains("vrzlak"), "{output}");
    }
}
