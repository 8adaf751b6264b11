//! Tiny packs from the made-up files in `pack-sources/`, built as the built-in ones are.

use std::path::Path;

use mope::{Meter, Options};
use mope_core::pack::Contents;
use mope_lab::{model, pack};

/// Checks that a meter has every part of the tiny packs, by a password that only that part knows.
pub fn assert_knows_every_part(meter: &Meter) {
    for (password, pattern) in [
        ("owlowl12", "common"),
        ("Zq8#vexing-Wub", "common"),
        ("Zq8#vexing-Wu", "common"),
        ("quaxolotlishly", "word"),
        ("owlelkant", "ordered_list"),
        ("18brumaire1999", "date"),
        ("xq7zjw3kv", "keyboard"),
        ("Fjords-Vex-My-Quartz", "phrase"),
        ("wombatjuggleskumquats", "phrase"),
        ("жвукщ", "word"),
        ("krywubxil", "word"),
        ("vekt qorz miwj", "phrase"),
        ("nekozu", "user_input"),
    ] {
        let options = Options { user_inputs: &["ねこず"], explain: true, ..Options::default() };
        let spans = meter.estimate(password, &options).explanation.unwrap().spans;
        assert_eq!(
            Vec::from_iter(spans.iter().map(|it| it.pattern.name())),
            [pattern],
            "{password}"
        );
    }
}

#[test]
fn the_packs_hold_their_sources() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lab");
    let student = model::open(&folder.join("format-1/fla-best.mope"), &mope_nn::Cpu).unwrap();
    let packs =
        pack::builtin::build(&folder.join("pack-sources"), &student.into_offline().unwrap());
    let saved = Contents::list_to_bytes(packs.unwrap().into_iter());
    assert_knows_every_part(&Meter::from_bytes(&saved).unwrap());
}
