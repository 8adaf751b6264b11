//! `mope experiments`, at its tiny setting.

use std::fs;

use crate::eval::made_up_list;
use crate::{Folder, mope};

const PARTS: [&str; 7] =
    ["headline", "curves", "ablation", "clusters", "student", "speed", "ranks"];

#[test]
fn a_second_run_reuses_everything_but_what_the_data_changed() {
    let folder = Folder::new();
    let (data, out) = (folder.path(""), folder.path("out"));
    let run = |parts: &str| {
        mope(&["experiments", &data, "-o", &out, "--tiny", "--seeds", "1", "--only", parts], "")
    };
    assert!(run("headline").error().contains("has no sites/phpbb.tsv"));
    for inner in ["sites", "top", "reference"] {
        fs::create_dir(folder.path(inner)).unwrap();
    }
    let lists = "sites/phpbb.tsv sites/myspace.tsv sites/hotmail.tsv top/chinese.txt \
                 reference/linkedin-offline.tsv reference/rockyou-offline.tsv";
    for (salt, list) in (1..).zip(lists.split(' ')) {
        folder.write(list, made_up_list(salt));
    }

    let first = run(&PARTS.join(",")).ok();
    for part in PARTS {
        let text = fs::read_to_string(folder.path(&format!("out/{part}.md"))).unwrap();
        assert!(text.contains("| --") && first.contains(&text), "{part}");
    }
    for figure in ["curves-phpbb", "curves-chinese", "leads", "ablation", "states"] {
        let svg = fs::read_to_string(folder.path(&format!("out/{figure}.svg"))).unwrap();
        assert!(svg.starts_with("<svg") && !svg.contains("NaN") && !svg.contains("zorb"));
    }
    assert!(!first.contains("NaN") && !first.contains("zorb"));

    let second = run(&PARTS.join(","));
    assert_eq!((&*second.stderr, &second.stdout), ("", &first));

    folder.write("sites/hotmail.tsv", made_up_list(9));
    let log = run("headline").stderr;
    assert!(
        log.lines().count() == 4 && log.lines().all(|line| line.ends_with("-on-hotmail")),
        "{log}"
    );
}
