//! Opens any bytes as a model file, with the checksum repaired, and uses the model.
#![no_main]

use std::fs;

use mope_robustness::{damage, open_and_use, repair_checksum, tiny_models};

libfuzzer_sys::fuzz_target!(init: write_seeds(), |data: &[u8]| {
    let mut bytes = data.to_vec();
    repair_checksum(&mut bytes);
    open_and_use(&bytes);
});

// Changing bytes at random nearly always breaks the header's offsets or merely moves a weight, so
// two mutations in three change a whole setting or tensor.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let damaged = (!seed.is_multiple_of(3)).then(|| damage(&data[..size], seed.into()));
    match damaged.flatten().filter(|bytes| bytes.len() <= max_size) {
        Some(bytes) => {
            data[..bytes.len()].copy_from_slice(&bytes);
            bytes.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});

fn write_seeds() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/models");
    fs::create_dir_all(corpus).unwrap();
    for (name, bytes) in tiny_models() {
        fs::write(format!("{corpus}/{name}"), bytes).unwrap();
    }
}
