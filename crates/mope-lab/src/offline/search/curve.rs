//! Monte Carlo guess numbers (Dell'Amico and Filippone, 2015).
//!
//! Among `n` draws from a model, the rank of a probability `p` is `1 + Σ 1 / (n · pᵢ)` over the
//! draws that are likelier than `p`. Draws that passed the length limit still count in `n`.

use mope_core::file::{Error, ModelFile, Writer};

use super::sample::sample;
use crate::offline::guesser::Guesser;
use crate::train::Progress;

/// The number of draws unless the user asks for another.
pub const DEFAULT_DRAWS: u32 = 100_000;
/// Log-probabilities this close are a tie: another CPU may round a password's own a little lower.
pub const TIE: f64 = 2e-3;
/// The same for a count-based model, whose arithmetic is the same on every CPU. Thousands of its
/// passwords can share a probability, and the looser tie would skip them all.
pub const EXACT_TIE: f64 = 1e-5;
/// The tail's slope is measured over one in this many of the samples, and is at least this steep.
const TAIL_FRACTION: usize = 100;
const MIN_TAIL_SLOPE: f64 = 0.1;
/// Rarer samples are dropped, so that squared ranks stay finite.
const MIN_LOG_PROBABILITY: f64 = -340.0;

/// Guess number as a function of probability.
#[derive(Clone)]
pub struct GuessCurve {
    draws: u32,
    tie: f64,
    /// The distinct samples, likeliest first.
    log_probabilities: Vec<f64>,
    counts: Vec<u32>,
    /// `Σ 1 / (n · pᵢ)` and `Σ 1 / (n · pᵢ²)` before each sample, and after the last.
    sums: Vec<(f64, f64)>,
}

impl GuessCurve {
    /// Draws from a model. The result depends on the seed and not on the number of threads.
    pub fn estimate(guesser: &dyn Guesser, draws: u32, seed: u64, progress: &dyn Progress) -> Self {
        progress.begin("Sampling guess numbers", draws.into());
        let samples = sample(guesser, draws, seed, progress);
        let usable = samples.iter().filter(|sample| sample.log_probability >= MIN_LOG_PROBABILITY);
        let (log_probabilities, counts) =
            usable.map(|sample| (sample.log_probability, sample.draws)).unzip();
        Self::new(draws, log_probabilities, counts)
    }

    fn new(draws: u32, log_probabilities: Vec<f64>, counts: Vec<u32>) -> Self {
        let mut sums = vec![(0.0, 0.0)];
        for (at, (log_probability, &count)) in log_probabilities.iter().zip(&counts).enumerate() {
            let inverse = (-log_probability).exp();
            let term = inverse * f64::from(count) / f64::from(draws);
            sums.push((sums[at].0 + term, sums[at].1 + term * inverse));
        }
        Self { draws, tie: TIE, log_probabilities, counts, sums }
    }

    /// The curve with another tolerance for ties.
    #[must_use]
    pub(crate) fn with_tie(self, tie: f64) -> Self {
        Self { tie, ..self }
    }

    /// The number of draws behind the curve.
    pub fn draws(&self) -> u32 {
        self.draws
    }

    /// The base-ten logarithm of the guess number of a password with this natural log-probability.
    ///
    /// Past the rarest sample the curve continues its last slope. It never exceeds `1 / p`.
    pub fn guesses_log10(&self, log_probability: f64) -> f64 {
        let likelier = self.likelier(log_probability);
        let mut rank = self.sums[likelier].0.ln_1p();
        if likelier == self.log_probabilities.len() {
            let (rarest, slope) = self.tail();
            rank += slope * (rarest - log_probability);
        }
        rank.min(-log_probability).max(0.0) / std::f64::consts::LN_10
    }

    /// The guess number itself: infinite for a password that the model never guesses.
    pub fn guesses(&self, log_probability: f64) -> f64 {
        10_f64.powf(self.guesses_log10(log_probability))
    }

    /// The standard error of [`guesses`](Self::guesses) that comes from sampling.
    pub fn standard_error(&self, log_probability: f64) -> f64 {
        let (mean, mean_square) = self.sums[self.likelier(log_probability)];
        ((mean_square - mean * mean).max(0.0) / f64::from(self.draws)).sqrt()
    }

    /// The log-probability of the guess with this number.
    pub fn log_probability_at(&self, guesses: f64) -> f64 {
        let reached = self.sums[1..].partition_point(|&(rank, _)| rank < guesses);
        self.log_probabilities.get(reached).copied().unwrap_or_else(|| {
            let (rarest, slope) = self.tail();
            rarest - (guesses.ln() - self.sums[reached].0.ln_1p()).max(0.0) / slope
        })
    }

    fn likelier(&self, log_probability: f64) -> usize {
        self.log_probabilities.partition_point(|&sample| sample > log_probability + self.tie)
    }

    /// The rarest sample, and the slope in log-log over the last hundredth of the samples.
    fn tail(&self) -> (f64, f64) {
        let Some(&rarest) = self.log_probabilities.last() else { return (0.0, 1.0) };
        let end = self.log_probabilities.len();
        let start = end - end.div_ceil(TAIL_FRACTION).max(2).min(end);
        let rise = self.sums[end].0.ln_1p() - self.sums[start + 1].0.ln_1p();
        let run = self.log_probabilities[start] - rarest;
        (rarest, if run > TIE { (rise / run).clamp(MIN_TAIL_SLOPE, 1.0) } else { 1.0 })
    }

    /// Adds the curve to a file.
    pub fn write(&self, writer: &mut Writer) {
        writer.put_list("curve.draws", &[self.draws]);
        writer.put_list("curve.log_probabilities", &self.log_probabilities);
        writer.put_list("curve.counts", &self.counts);
    }

    /// Reads what [`write`](Self::write) added.
    pub fn read(file: &ModelFile) -> Result<Self, Error> {
        let draws = file.get::<u32>("curve.draws", &[1])?[0];
        let samples = file.list::<f64>("curve.log_probabilities")?;
        let counts = file.get("curve.counts", &[samples.len()])?;
        let possible = samples.iter().all(|sample| (MIN_LOG_PROBABILITY..=0.0).contains(sample));
        if draws == 0 || !possible || !samples.is_sorted_by(|a, b| a >= b) {
            return Err(Error::malformed("curve"));
        }
        Ok(Self::new(draws, samples, counts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_formula_and_never_passes_one_over_p() {
        // Two of ten draws were too long, and still count.
        let curve = GuessCurve::new(10, [0.5_f64, 0.1, 0.01].map(f64::ln).into(), vec![5, 2, 1]);
        for (probability, rank) in
            [(0.5_f64, 1.0), (0.2, 2.0), (0.1, 2.0), (0.05, 4.0), (0.01, 4.0)]
        {
            assert!((curve.guesses(probability.ln()) - rank).abs() < 1e-9, "{probability}");
        }
        let slope = (14.0_f64 / 4.0).log10();
        assert!(
            (curve.guesses_log10(1e-12_f64.ln()) - (14_f64.log10() + 10.0 * slope)).abs() < 1e-9
        );
        assert!((curve.guesses(curve.log_probability_at(1e6)) - 1e6).abs() < 1e-3);
        assert_eq!(curve.guesses(f64::NEG_INFINITY), f64::INFINITY);
        let overdrawn = GuessCurve::new(10, vec![0.5_f64.ln()], vec![10]);
        assert!((overdrawn.guesses(0.4_f64.ln()) - 2.5).abs() < 1e-9);
    }
}
