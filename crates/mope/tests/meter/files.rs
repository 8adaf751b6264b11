use mope::{Meter, Options, Pack};
use mope_core::file::{Error, Writer};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

const CORE: &[u8] = include_bytes!("../../model/builtin.mope");

/// The meter does not check their checksums when it starts.
#[test]
fn the_built_in_packs_are_whole() {
    use mope_pack_english::{ENGLISH, PASSWORDS};
    let files = [CORE, PASSWORDS, ENGLISH, mope_pack_languages::LANGUAGES];
    let ids = files.map(|file| Pack::from_bytes(file).unwrap().id());
    assert_eq!(ids[..], Vec::from_iter(Meter::builtin().packs().iter().map(Pack::id)));
}

#[test]
fn another_kind_of_model_is_no_meter() {
    let other = Writer::new("fla", &()).finish();
    assert!(matches!(Meter::from_bytes(&other), Err(Error::WrongKind { .. })));
}

/// The checksum does not stop forgery, so no contents may make the meter panic.
#[test]
fn a_forged_file_is_refused_or_gives_finite_estimates() {
    let russian = Meter::named("ru").unwrap().packs()[1].to_bytes();
    for whole in [CORE, crate::FORMAT_1, &russian] {
        forge(whole);
    }
}

fn forge(whole: &[u8]) {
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
        let Ok(meter) = crate::core().with_model(&bytes) else { continue };
        opened += 1;
        assert!(!meter.packs().last().unwrap().to_bytes().is_empty());
        for password in ["password", "one two three 1", "Tr0ub4dor&3", "пароль"] {
            let options = Options { explain: true, ..Options::default() };
            assert!(meter.estimate(password, &options).guesses_log10.is_finite());
        }
    }
    assert!(opened >= 10, "only {opened} forgeries were tried out");
}
