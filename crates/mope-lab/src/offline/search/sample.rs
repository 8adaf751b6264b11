//! Ancestral sampling from a model. Draws that share a prefix are split by one multinomial draw, so
//! the model runs once for each distinct prefix.

use std::sync::Mutex;

use mope_core::alphabet::{self, END, TOKENS};
use rand::{Rng, SeedableRng};

use super::{Expansion, LENGTH_LIMIT, Visitor, ln, traverse, unpadded};
use crate::offline::guesser::Guesser;
use crate::train::{Progress, rng};

/// A password that was drawn.
#[derive(Clone, Copy)]
pub struct Sample {
    /// The natural logarithm of its probability.
    pub log_probability: f64,
    /// How many of the draws gave it.
    pub draws: u32,
    /// Padded with zeros.
    text: [u8; LENGTH_LIMIT],
}

impl Sample {
    /// The password.
    pub fn password(&self) -> &str {
        unpadded(&self.text)
    }
}

/// Makes `draws` draws and returns what they gave, likeliest first. A draw that passes the length
/// limit gives nothing. The result depends on the seed and not on the number of threads.
pub fn sample(
    guesser: &dyn Guesser,
    draws: u32,
    seed: u64,
    progress: &dyn Progress,
) -> Vec<Sample> {
    let sampling = Sampling { samples: Mutex::default(), progress };
    traverse(
        guesser,
        &sampling,
        (
            Sample { log_probability: 0.0, draws, text: [0; LENGTH_LIMIT] },
            rng(seed, "samples", 0).random(),
        ),
    );
    let mut samples = sampling.samples.into_inner().expect("no thread panicked");
    samples.sort_unstable_by(|a, b| {
        b.log_probability.total_cmp(&a.log_probability).then(a.draws.cmp(&b.draws))
    });
    samples
}

struct Sampling<'a> {
    samples: Mutex<Vec<Sample>>,
    progress: &'a dyn Progress,
}

impl Visitor for Sampling<'_> {
    /// The draws that have this prefix, and the seed of their next choice.
    type Node = (Sample, u64);
    type Found = Sample;

    fn visit(
        &self,
        (prefix, seed): &Self::Node,
        depth: usize,
        next: &[f32],
        out: &mut Expansion<Self::Node, Sample>,
    ) {
        let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(*seed);
        let mut total = 0.0;
        let bounds: [f64; TOKENS] = std::array::from_fn(|token| {
            total += f64::from(next[token]);
            total
        });
        // The extra place takes the draws from a row of zeros.
        let mut counts = [0; TOKENS + 1];
        for _ in 0..prefix.draws {
            let point = rng.random::<f64>() * total;
            counts[bounds.partition_point(|&bound| bound <= point)] += 1;
        }
        for (token, (draws, &probability)) in (0..).zip(counts.into_iter().zip(next)) {
            if draws > 0 && probability > 0.0 {
                let log_probability = prefix.log_probability + ln(probability);
                let mut sample = Sample { log_probability, draws, ..*prefix };
                if token == END {
                    out.found.push(sample);
                } else if let Some(place) = sample.text.get_mut(depth) {
                    *place = alphabet::character(token);
                    out.descend(token, (sample, rng.random()));
                }
            }
        }
    }

    fn keep(&self, found: Vec<Sample>) {
        self.progress.advance(found.iter().map(|sample| u64::from(sample.draws)).sum(), None);
        self.samples.lock().expect("no thread panicked").extend(found);
    }
}
