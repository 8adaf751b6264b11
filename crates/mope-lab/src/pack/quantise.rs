//! Rounding a student to the meter's integer layers.

use std::f32::consts::LOG2_E;
use std::f64::consts::{LN_2, LOG2_10};

use mope_core::alphabet::{self, END};
use mope_core::integer::{Bytes, Dense, Lstm, ONE};
use mope_core::pack as model;

use crate::offline::Corpus;
use crate::offline::network::Network;
use crate::offline::search::GuessCurve;

/// The curve is stored for probabilities down to 2 to the minus this.
const CURVE_BITS: u32 = 96;
/// How many passwords show the range of the rectified layer.
const PROBES: usize = 2_000;
/// Where the largest value that they give lands, in a range that ends at 16.
const PEAK: f32 = 13.0;

pub fn quantise(student: &Network, curve: &GuessCurve, corpus: &Corpus) -> model::Network {
    let mut plain = student.inference_weights();
    let lstm = Lstm::quantise(&plain.table, &plain.recurrent, student.sizes().lstm);

    // A rectifier commutes with scaling, so each unit can be stretched to fill its byte as long as
    // the next layer shrinks it again.
    let unscaled = Dense::quantise(&plain.hidden_weight, &plain.hidden_bias, Bytes::HIDDEN);
    let gains: Vec<f32> = peaks(&lstm, &unscaled, corpus).iter().map(|peak| PEAK / peak).collect();
    for values in [&mut plain.hidden_weight, &mut plain.hidden_bias] {
        values.iter_mut().zip(gains.iter().cycle()).for_each(|(value, gain)| *value *= gain);
    }
    for (row, gain) in plain.output_weight.chunks_mut(alphabet::TOKENS).zip(&gains) {
        row.iter_mut().for_each(|weight| *weight *= LOG2_E / gain);
    }
    plain.output_bias.iter_mut().for_each(|bias| *bias *= LOG2_E);

    let guess_bits = |bits| (curve.guesses_log10(-f64::from(bits) * LN_2) * LOG2_10) as f32;
    model::Network::new(
        lstm,
        Dense::quantise(&plain.hidden_weight, &plain.hidden_bias, Bytes::HIDDEN),
        Dense::quantise(&plain.output_weight, &plain.output_bias, Bytes::RELU),
        (0..=CURVE_BITS).map(guess_bits).collect(),
    )
    .expect("a student's layers fit together")
}

/// The largest value of each of a layer's outputs, over a spread of the passwords; at least 1.
fn peaks(lstm: &Lstm, layer: &Dense, corpus: &Corpus) -> Vec<f32> {
    let (mut peaks, mut values) = (vec![ONE; layer.outputs()], vec![0; layer.outputs()]);
    let probes = corpus.iter().step_by(corpus.len() / PROBES + 1).map(|(text, _)| text.as_bytes());
    for password in probes.filter(|password| alphabet::covers(password)) {
        let mut state = lstm.start();
        for token in [END].into_iter().chain(password.iter().take(32).copied().map(alphabet::token))
        {
            lstm.step(token.into(), &mut state);
            layer.apply(state.hidden(), &mut values);
            peaks.iter_mut().zip(&values).for_each(|(peak, value)| *peak = *value.max(peak));
        }
    }
    peaks.into_iter().map(|peak| peak as f32 / ONE as f32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::offline::network::Sizes;
    use crate::offline::search::log_probabilities;
    use crate::train::Silent;

    #[test]
    fn the_integer_network_agrees_with_its_student() {
        let sizes = Sizes { embedding: 16, lstm: 32, dense: 24 };
        let student = Network::untrained(&mope_nn::Cpu, sizes, 16, 1);
        let passwords = ["a", "tulip42", "Zz~ 09", "a longer one"];
        let corpus = passwords.into_iter().zip(1..).collect();
        let rounded = quantise(&student, &GuessCurve::estimate(&student, 100, 1, &Silent), &corpus);
        let exact = log_probabilities(&student, &passwords);
        for (exact, rounded) in exact.iter().zip(log_probabilities(&rounded, &passwords)) {
            assert!((exact - rounded).abs() < 0.05, "{exact} {rounded}");
        }
    }
}
