//! A model file with a valid checksum and wrong contents is refused or works, and never panics.

use mope_robustness::{damage, open_and_use, tiny_models};

#[test]
fn no_damage_behind_the_checksum_makes_a_loader_panic() {
    for (name, file) in tiny_models() {
        assert!(open_and_use(&file), "{name}");
        let mut opened = 0;
        for seed in 0..200 {
            // Shown only if the case fails.
            println!("{name}, seed {seed}");
            opened += u32::from(open_and_use(&damage(&file, seed).unwrap()));
        }
        // Damage must get past the checksum, and some of it must be noticed.
        assert!((1..200).contains(&opened), "{name}: {opened}");
    }
}
