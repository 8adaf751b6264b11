//! Tiny model files, ways to damage them, and the use that they must survive. The seeded test and
//! the fuzz target share this file.

use mope::{Meter, Options};
use mope_core::file::ModelFile;
use mope_core::tweak::TweakModel;
use mope_lab::corpus::Corpus;
use mope_lab::meter;
use mope_lab::model::{Kind, Model};
use mope_lab::network::Sizes;
use mope_lab::offline::{self, Recipe};
use mope_lab::online::{self, Architecture, BertSizes, CursorSizes, Pairs, StackSizes};
use mope_lab::training::{Run, Silent};
use mope_lab::walk;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use safetensors::SafeTensors;
use safetensors::tensor::TensorView;

const PASSWORDS: [&str; 6] = ["", "owl12", "Elk7!", "0wl.elk1987qwerty", "owlelkantlwo", "ēlk😀"];
const EDGE_NUMBERS: [&str; 9] =
    ["0", "1", "2", "17", "32", "255", "65536", "4294967296", "18446744073709551615"];

/// A file of each kind, with its name.
pub fn tiny_models() -> Vec<(String, Vec<u8>)> {
    let stems = ["owl", "Elk", "7", "a!"];
    let corpus: Corpus =
        (0..40).map(|n| (format!("{}{}", stems[n % 4], n * 3), 1 + n as u64 % 5)).collect();
    let tweaks = include_bytes!("../../../mope/model/tweaks.mope");
    let mut files = vec![("tweaks".into(), tweaks.to_vec())];
    files.extend(online_models(&corpus));
    let best = Kind::TRAINED.map(|kind| (kind, "best", Recipe::best(corpus.len())));
    for (kind, preset, mut recipe) in
        best.into_iter().chain([(Kind::Mope, "paper", Recipe::paper())])
    {
        recipe.sizes =
            Sizes { embedding: 2, lstm: 16, dense: if kind == Kind::Fla { 32 } else { 4 } };
        recipe.pretraining.epochs = 1;
        recipe.clustering.candidates = vec![2];
        (recipe.max_length, recipe.draws) = (8, 100);
        let model = offline::train(&Run::quiet(1), kind, &recipe, &corpus).unwrap();
        files.push((format!("{kind}-{preset}"), model.to_bytes()));
        if let (Kind::Fla, Some(network)) = (kind, model.network()) {
            let words = "word\t1\towl\nname\t9\telk\nlist\towl\telk\tant\n".parse().unwrap();
            files
                .push(("meter".into(), meter::build(network, &model.curve, &corpus, Some(&words))));
        }
    }
    files
}

fn online_models(corpus: &Corpus) -> Vec<(String, Vec<u8>)> {
    let changed: Vec<_> = corpus.iter().map(|(old, _)| (old, format!("{old}1"))).collect();
    let (pairs, _) = Pairs::usable(changed.iter().map(|(old, new)| (*old, new.as_str())));
    let sizes = StackSizes { embedding: 2, lstm: 16, layers: 1 };
    let architectures = [
        Architecture::Cursor(CursorSizes { embedding: 2, lstm: 16, dense: 4 }),
        Architecture::Edits { sizes, beam: 4 },
        Architecture::Pass2path(sizes),
        Architecture::Passbert(BertSizes { layers: 1, width: 4, heads: 2, feed_forward: 4 }),
        Architecture::Targuess,
    ];
    let train = |(index, architecture): (usize, Architecture)| {
        let best = online::Recipe::best(architecture.kind(), pairs.total()).with_epochs(Some(8));
        let mut recipe = online::Recipe { architecture, ..best };
        recipe.schedule.rate = 0.1;
        recipe.experts.clustering.candidates = vec![2];
        let model = online::train(&Run::quiet(1), &recipe, &pairs).unwrap();
        (format!("online-{index}"), model.to_bytes())
    };
    architectures.into_iter().enumerate().map(train).collect()
}

/// Opens the file with every loader, uses what opens, and says whether anything did.
pub fn open_and_use(bytes: &[u8]) -> bool {
    let Ok(file) = ModelFile::parse(bytes) else { return false };
    if let Ok(meter) = Meter::from_bytes(bytes) {
        for password in PASSWORDS {
            let guesses = meter
                .estimate(password, &Options { explain: true, ..Options::default() })
                .guesses_log10;
            assert!(guesses.is_finite() && guesses >= 0.0);
        }
    } else if let Ok(model) = Model::read(&file, &mope_nn::Cpu) {
        assert_eq!(model.score(&PASSWORDS).len(), PASSWORDS.len());
        walk::sample(model.guesser(), 2, 1, &Silent);
    } else if let Ok(model) = online::Model::read(&file, &mope_nn::Cpu) {
        // Asking for more would search on until a flat, damaged model had filled its beam.
        assert_eq!(online::guesses(&model, "owl12", 1), ["owl12"]);
    } else if let Ok(model) = TweakModel::read(&file) {
        let rank = model.guesses_log10(&['o', 'w', '1'], &['O', 'w', '2', '!']);
        assert!(rank.is_none_or(|rank| !rank.is_nan()));
    } else {
        return false;
    }
    true
}

/// Makes the checksum match whatever comes before it.
pub fn repair_checksum(bytes: &mut [u8]) {
    if let Some((body, checksum)) = bytes.split_last_chunk_mut() {
        *checksum = xxhash_rust::xxh3::xxh3_128(body).to_be_bytes();
    }
}

/// The file with one setting or one tensor changed, and still valid as safetensors.
pub fn damage(bytes: &[u8], seed: u64) -> Option<Vec<u8>> {
    let rng = &mut rand_pcg::Pcg64Mcg::seed_from_u64(seed);
    let mut metadata = SafeTensors::read_metadata(bytes).ok()?.1.metadata().clone()?;
    let tensors = SafeTensors::deserialize(bytes).ok()?.tensors().into_iter();
    let mut tensors: Vec<_> = tensors
        .map(|(name, view)| (name, view.dtype(), view.shape().to_vec(), view.data().to_vec()))
        .collect();
    tensors.sort_by(|a, b| a.0.cmp(&b.0));
    // The checksum sorts last, and is left alone.
    let chosen = rng.random_range(0..tensors.len().checked_sub(1).filter(|&count| count > 0)?);
    let (_, dtype, shape, data) = &mut tensors[chosen];
    let width = (dtype.bitsize() / 8).max(1);
    match rng.random_range(0..4) {
        0 => replace_a_number(metadata.get_mut("mope")?, rng),
        1 if !shape.is_empty() => {
            let axis = rng.random_range(0..shape.len());
            let size = shape[axis].min(1 << 16);
            shape[axis] = *[0, 1, size.saturating_sub(1), size + 1, size * 2].choose(rng)?;
            let length = shape.iter().try_fold(width, |length, &size| length.checked_mul(size));
            data.resize(length.filter(|&length| length < 1 << 20)?, 0);
        }
        _ => {
            let value = edge_value(width, rng);
            let elements = data.len() / width;
            let first = rng.random_range(0..elements.max(1));
            let (skip, take) = *[(first, 1), (first, elements), (0, elements)].choose(rng)?;
            let overwritten = data.chunks_exact_mut(width).skip(skip).take(take);
            overwritten.for_each(|element| element.copy_from_slice(&value));
        }
    }
    let views = tensors.iter().map(|(name, dtype, shape, data)| {
        Some((name, TensorView::new(*dtype, shape.clone(), data).ok()?))
    });
    let mut bytes =
        safetensors::serialize(views.collect::<Option<Vec<_>>>()?, Some(metadata)).ok()?;
    repair_checksum(&mut bytes);
    Some(bytes)
}

fn replace_a_number(json: &mut String, rng: &mut impl Rng) {
    let starts_number = |&at: &usize| json.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let values = json.match_indices([':', '[', ',']).map(|(at, _)| at + 1);
    if let Some(&start) = values.filter(starts_number).collect::<Vec<_>>().choose(rng) {
        let end = json[start..].find([',', ']', '}']).map_or(json.len(), |length| start + length);
        json.replace_range(start..end, EDGE_NUMBERS.choose(rng).unwrap());
    }
}

/// Little-endian bytes that are small, huge, negative or not a number, whatever the type.
fn edge_value(width: usize, rng: &mut impl Rng) -> Vec<u8> {
    let mut value = vec![*[0, 0, 0xff, 0x7f].choose(rng).unwrap(); width];
    match rng.random_range(0..4) {
        0 => value[0] = rng.random(),
        1 => value[width - 1] = *[0x7f, 0x80, 0xfe].choose(rng).unwrap(),
        2 => rng.fill(&mut value[..]),
        _ => {}
    }
    value
}
