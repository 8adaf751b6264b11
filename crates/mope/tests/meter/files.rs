use mope::{Meter, Options};
use mope_core::file::{Error, Writer};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

#[test]
fn the_built_in_model_is_an_ordinary_meter_file() {
    let meter = Meter::from_bytes(Meter::builtin_file()).unwrap();
    assert_eq!(meter.estimate("Giraffe2031", &Options::default()), mope::estimate("Giraffe2031"));
    let other = Writer::new("fla", &()).finish();
    assert!(matches!(Meter::from_bytes(&other), Err(Error::WrongKind { .. })));
}

/// The checksum does not stop forgery, so no contents may make the meter panic.
#[test]
fn a_forged_file_is_refused_or_gives_finite_estimates() {
    let whole = Meter::builtin_file();
    let header = 8 + u64::from_le_bytes(*whole.first_chunk().unwrap()) as usize;
    let (body, mut opened) = (whole.len() - 16, 0);
    for seed in 0..40_u64 {
        let mut bytes = whole.to_vec();
        // Half of the rounds aim at the small tensors, which come first.
        let (span, changes) = if seed % 2 == 0 { (14_000, 60) } else { (body - header, 30_000) };
        for change in 0..changes {
            let hash = xxh3_64(bytemuck::bytes_of(&[seed, change]));
            let at = header + (hash >> 8) as usize % span;
            // Weights keep to their range, or every file would be refused for that.
            bytes[at] = if seed % 2 == 0 { hash as u8 } else { hash as u8 & 63 };
        }
        let checksum = xxh3_128(&bytes[..body]);
        bytes[body..].copy_from_slice(&checksum.to_be_bytes());
        let Ok(meter) = Meter::from_bytes(&bytes) else { continue };
        opened += 1;
        for password in ["password", "one two three 1", "Tr0ub4dor&3", "пароль"] {
            let options = Options { explain: true, ..Options::default() };
            assert!(meter.estimate(password, &options).guesses_log10.is_finite());
        }
    }
    assert!(opened >= 10, "only {opened} forgeries were tried out");
}
