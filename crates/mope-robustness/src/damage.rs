//! Changes to a model file that its checksum does not reveal.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use safetensors::SafeTensors;
use safetensors::tensor::TensorView;

const EDGE_NUMBERS: [&str; 9] =
    ["0", "1", "2", "17", "32", "255", "65536", "4294967296", "18446744073709551615"];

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
