//! The shared vectors' ratings by `core` and by `all` are fixed in `golden.tsv`, so that none changes unnoticed. After a
//! change that is meant, write the file again with `UPDATE_GOLDEN=1 cargo test -p mope golden`, and
//! read its diff.

use mope::{Meter, Options, Policy};

use crate::{Vector, core, vectors};

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/meter/golden.tsv");

/// The guess number, the score, and the codes of the warning and the refusals.
fn rating(meter: &Meter, vector: &Vector) -> String {
    let options = Options {
        user_inputs: &vector.user_inputs.iter().map(String::as_str).collect::<Vec<_>>(),
        previous: vector.previous.as_deref(),
        policy: Policy { standard: vector.policy, min_score: vector.min_score },
        ..Options::default()
    };
    let estimate = meter.estimate(&vector.password, &options);
    let warning = estimate.feedback.warning.map_or("-", |warning| warning.code());
    let refusals = estimate.verdict.iter().flat_map(|verdict| &verdict.refusals);
    let refusals: String = refusals.map(|refusal| format!(" {}", refusal.code())).collect();
    format!("{:.2} {} {warning}{refusals}", estimate.guesses_log10, estimate.score)
}

#[test]
fn the_vectors_keep_their_golden_ratings() {
    let row =
        |vector: &Vector| [core(), Meter::builtin()].map(|meter| rating(meter, vector)).join("\t");
    let rows: Vec<_> = vectors().iter().map(row).collect();
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(GOLDEN, rows.join("\n") + "\n").unwrap();
    }
    let golden = std::fs::read_to_string(GOLDEN).unwrap();
    assert_eq!(golden.lines().count(), rows.len());
    for (line, (expected, row)) in (1..).zip(golden.lines().zip(rows)) {
        assert_eq!(row, expected, "line {line}");
    }
}
