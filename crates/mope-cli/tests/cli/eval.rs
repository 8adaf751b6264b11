//! `mope eval` and `mope inspect -o`.

use serde_json::{Value, json};

use crate::{Folder, mope};

/// A list of 300 accounts, in which no password is a word that a report might use.
pub fn made_up_list(salt: usize) -> String {
    let stems = ["zorb", "quix", "vrell", "Plonk", "7531"];
    let line = |n: usize| format!("{}\t{}{}\n", 1 + n % 2, stems[n % 5], (n * salt) % 97);
    (0..200).map(line).collect()
}

fn train(folder: &Folder, kind: &str) -> String {
    let (list, model) = (folder.write("train.tsv", made_up_list(1)), folder.path(kind));
    let epochs: &[&str] = if kind == "mope" { &["--epochs", "1"] } else { &[] };
    let command = ["train", "offline", &list, "-o", &model, "--kind", kind, "--draws", "2000"];
    mope(&[&command, epochs].concat(), "").ok();
    model
}

fn report(args: &[&str]) -> Value {
    serde_json::from_str(&mope(&[&["eval", "--json"], args].concat(), "").ok()).unwrap()
}

#[test]
fn shares_agree_with_score_and_min_auto_bounds_them() {
    let folder = Folder::new();
    let (pcfg, markov) = (train(&folder, "pcfg"), train(&folder, "markov3"));
    let test = folder.write("test.txt", "zorb5\nzorb5\nquix41\nzorbzorb\nnaïve\n");
    let report = report(&[&test, "--model", &pcfg, "--model", &markov]);
    let models = report["models"].as_array().unwrap();
    assert_eq!([&models[0]["name"], &models[2]["name"]], ["pcfg", "min-auto"]);
    assert_eq!(models[0]["guessed"].as_object().unwrap().len(), 14);
    for (path, model) in [&pcfg, &markov].into_iter().zip(models) {
        let rows = mope(&["score", &test, "--json", "--model", path], "").json_lines();
        for (budget, share) in model["guessed"].as_object().unwrap() {
            let limit = budget.parse::<f64>().unwrap().log10();
            let within = |row: &&Value| row["guesses_log10"].as_f64().is_some_and(|g| g <= limit);
            assert_eq!(*share, rows.iter().filter(within).count() as f64 / 5.0, "{budget}");
            assert!(share.as_f64() <= models[2]["guessed"][budget].as_f64());
        }
    }
    assert_eq!((&models[0]["never"], &report["accounts"]), (&json!(0.4), &json!(5)));
}

#[test]
fn trained_passwords_are_dropped_and_other_tools_get_a_curve() {
    let folder = Folder::new();
    let test = folder.write("test.tsv", "5\tzorb1\n3\tquix2\n1\tvrell3\n");
    let seen = folder.write("seen.txt", "other\nzorb1\n");
    let ordered = folder.write("ordered.txt", "\u{feff}1\r\n100\r\n-1\r\n");
    let keyed = folder.write("keyed.tsv", "vrell3\t7\n");
    let report =
        report(&[&test, "--guesses", &ordered, "--guesses", &keyed, "--exclude-train", &seen]);
    assert_eq!([&report["excluded"], &report["accounts"]], [5, 4]);
    let at = |budget: &str| [0, 1, 2].map(|n| report["models"][n]["guessed"][budget].clone());
    assert_eq!(
        (at("10"), at("100")),
        ([0.0, 0.25, 0.25].map(Value::from), [0.75, 0.25, 1.0].map(Value::from))
    );

    let all = mope(&["eval", &test, "--exclude-train", &test], "").error();
    assert!(all.contains("leaves no test password"), "{all}");
    let unrelated = mope(&["eval", &seen, "--guesses", &keyed], "").error();
    assert!(
        unrelated.contains("keyed.tsv") && unrelated.contains("none of the test"),
        "{unrelated}"
    );
}

#[test]
fn reports_hold_no_password_and_names_stay_text() {
    let folder = Folder::new();
    let (model, page) = (train(&folder, "markov4"), folder.path("report.html"));
    let test = folder.write("test.tsv", made_up_list(3));
    let other = folder.write("a&b.txt", "1e9\n".repeat(200));
    let text = mope(&["eval", &test, "--model", &model, "--guesses", &other, "-o", &page], "").ok();
    let page = std::fs::read_to_string(page).unwrap();
    assert!(text.contains("markov4 guesses more than a&b.txt") && text.contains("≥10¹⁸"), "{text}");
    assert!(page.contains("<polyline") && page.contains("a&amp;b.txt") && !page.contains("a&b"));
    assert!(!page.contains("zorb") && !text.contains("zorb"));

    assert!(mope(&["eval", &test, "-o", &test], "").error().contains("replace an input"));
    assert_eq!(std::fs::read_to_string(test).unwrap(), made_up_list(3));
}

#[test]
fn meters_are_judged_against_a_reference_by_their_own_scores() {
    let folder = Folder::new();
    // The other meter gives the second password 10⁸ + 1 guesses and still scores it 2, as zxcvbn does.
    let rows = "password\tstrength\tweight\tother_guess_number\tother_score\n\
                123456\t1\t1\t1e9\t3\n\
                t7$Kq!9zV#e2Lw^p\t999999\t1\t100000001\t2\n\
                Xj4%mRt8Bn&2qLv0Zp#w\t1e6\t1\t50\t0\n\
                qwertyuiop\t1e10\t1\t7\t0\n";
    let file = folder.write("reference.tsv", rows);
    let expected = json!({"passwords": 4, "weak": 2, "guessable": 3, "strong": 1, "meters": [
        {"name": "built-in meter", "spearman": 0.4, "weak_passed": 1, "guessable_passed": 2, "strong_refused": 1},
        {"name": "other", "spearman": -1.0, "weak_passed": 1, "guessable_passed": 1, "strong_refused": 1},
    ]});
    assert_eq!(report(&["--reference", &file]), expected);
    let text = mope(&["eval", "--reference", &file, "-o", &folder.path("page.html")], "").ok();
    for shown in [text, std::fs::read_to_string(folder.path("page.html")).unwrap()] {
        assert!(
            shown.contains("Strong refused")
                && shown.contains("0.400")
                && !shown.contains("qwerty")
        );
    }

    let ranks =
        folder.write("ranks.csv", "password,strength,weight\n123456,-9,9\nKq7#vZw2Lp,-1,1\n");
    let ours = &report(&["--reference", &ranks])["meters"][0];
    assert_eq!((&ours["spearman"], &ours["weak_passed"]), (&json!(1.0), &Value::Null));
    let guesser = mope(&["eval", "--reference", &file, "--model", &train(&folder, "pcfg")], "");
    assert!(guesser.error().contains("needs a meter"));
}

#[test]
fn a_models_page_shows_masks_and_no_password() {
    let folder = Folder::new();
    let page = |kind| {
        mope(&["inspect", &train(&folder, kind), "-o", &folder.path("page.html")], "").ok();
        std::fs::read_to_string(folder.path("page.html")).unwrap()
    };
    let (mixture, grammar) = (page("mope"), page("pcfg"));
    for part in ["Map of states", "Silhouette by k</h2>", "Typical masks"] {
        assert!(mixture.contains(part) && !grammar.contains(part), "{part}");
    }
    for page in [mixture, grammar] {
        assert!(page.contains("<code>aaaadd</code>") && !page.contains("zorb"));
    }
}
