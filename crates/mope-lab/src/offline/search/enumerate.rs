//! Passwords in order of probability: the paper's Algorithm 2.
//!
//! The paper's queue grows without bound. This is iterative deepening instead: each pass goes depth
//! first down to a probability floor, and emits the band between that floor and the last password
//! of the pass before.

use std::cmp::Ordering;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use mope_core::alphabet::{self, END};
use rayon::prelude::*;

use super::curve::GuessCurve;
use super::{Expansion, LENGTH_LIMIT, Visitor, ln, traverse};
use crate::offline::guesser::Guesser;

/// The most candidates in one band, at 40 bytes each.
const BAND_LIMIT: u64 = 12_000_000;
/// Each pass goes at most this many times as deep as the last. The passes before the last then add
/// a fifteenth to its work, and the first candidates still appear at once.
const GROWTH: f64 = 16.0;
/// A pass aims this far past its goal, since falling short means walking the tree again.
const MARGIN: f64 = 1.05;
/// [`GROWTH`] where short passwords are filtered out.
const FILTERED_GROWTH: f64 = 3.0;
/// Each pass lowers the floor by at least this many nats, so that the search always ends.
const MIN_DESCENT: f64 = 0.01;
/// Covers the rounding between a test on a probability and the same on its logarithm.
const LENIENCY: f64 = 0.999;

/// Which passwords to list.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How many.
    pub count: u64,
    /// The shortest to list; shorter ones do not count.
    pub min_length: usize,
}

/// Calls `emit` with one band of passwords after another, likeliest first and equals in byte order,
/// until it fails, there are enough, or the model has no more. The curve only plans the passes; the
/// order is exact.
pub fn enumerate<E>(
    guesser: &dyn Guesser,
    curve: &GuessCurve,
    limits: Limits,
    emit: impl FnMut(&[Candidate]) -> Result<(), E>,
) -> Result<(), E> {
    enumerate_in_bands(guesser, curve, limits, BAND_LIMIT, emit)
}

fn enumerate_in_bands<E>(
    guesser: &dyn Guesser,
    curve: &GuessCurve,
    limits: Limits,
    band_limit: u64,
    mut emit: impl FnMut(&[Candidate]) -> Result<(), E>,
) -> Result<(), E> {
    let (mut emitted, mut last) = (0, None);
    let (mut rank, mut floor) = (GROWTH, 0.0_f64);
    while emitted < limits.count && limits.min_length <= guesser.max_length() {
        let room = band_limit.min(limits.count - emitted);
        // Scaling by rank per emitted password corrects for the curve's error and the length
        // filter.
        let goal = MARGIN * rank * ((emitted + room) as f64 / emitted.max(1) as f64);
        rank = match (goal / rank).log(GROWTH).ceil() {
            passes if passes > 1.0 && limits.min_length <= 1 => goal / GROWTH.powf(passes - 1.0),
            // Long passwords grow commoner with depth, so the goal overshoots: approach it slowly.
            _ if limits.min_length > 1 => goal.min(rank * FILTERED_GROWTH),
            _ => goal,
        };
        floor = curve.log_probability_at(rank).min(floor - MIN_DESCENT);

        let band = Band {
            floor: AtomicU64::new(floor.to_bits()),
            after: last,
            min_length: limits.min_length,
            room: room as usize,
            more: AtomicBool::new(false),
            found: Mutex::default(),
        };
        traverse(guesser, &band, Candidate { log_probability: 0.0, text: [0; LENGTH_LIMIT] });
        let mut found = band.found.into_inner().expect("no thread panicked");
        found.par_sort_unstable_by(Candidate::order);
        let full = found.len() >= band.room;
        found.truncate(band.room);
        emit(&found)?;
        emitted += found.len() as u64;
        last = found.last().copied().or(last);
        if let (true, Some(last)) = (full, last) {
            floor = last.log_probability;
            rank = rank.min(curve.guesses(floor).max(emitted as f64));
        } else if !band.more.into_inner() {
            break;
        }
    }
    Ok(())
}

/// A password that was listed.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// The natural logarithm of its probability.
    pub log_probability: f64,
    /// Padded with zeros.
    text: [u8; LENGTH_LIMIT],
}

impl Candidate {
    fn order(&self, other: &Self) -> Ordering {
        other
            .log_probability
            .total_cmp(&self.log_probability)
            .then_with(|| self.text.cmp(&other.text))
    }

    /// The password.
    pub fn text(&self) -> &str {
        super::unpadded(&self.text)
    }
}

/// One pass.
struct Band {
    /// The bits of the least log-probability of interest. It rises if the band overflows.
    floor: AtomicU64,
    after: Option<Candidate>,
    min_length: usize,
    room: usize,
    /// Whether anything lay below the floor.
    more: AtomicBool,
    found: Mutex<Vec<Candidate>>,
}

impl Visitor for Band {
    type Node = Candidate;
    type Found = Candidate;

    fn visit(
        &self,
        prefix: &Candidate,
        depth: usize,
        next: &[f32],
        out: &mut Expansion<Candidate, Candidate>,
    ) {
        let floor = f64::from_bits(self.floor.load(Relaxed));
        // A slightly lenient test on the probability saves taking most of the logarithms.
        let least =
            ((LENIENCY * (floor - prefix.log_probability).exp()) as f32).max(f32::MIN_POSITIVE);
        let mut kept = 0;
        for (token, &probability) in
            (0..).zip(next).filter(|(_, probability)| **probability >= least)
        {
            let mut child =
                Candidate { log_probability: prefix.log_probability + ln(probability), ..*prefix };
            if child.log_probability < floor {
                continue;
            }
            kept += 1;
            if token == END {
                if depth >= self.min_length.max(1)
                    && self.after.is_none_or(|after| after.order(&child).is_lt())
                {
                    out.found.push(child);
                }
            } else if let Some(place) = child.text.get_mut(depth) {
                *place = alphabet::character(token);
                out.descend(token, child);
            }
        }
        if !self.more.load(Relaxed)
            && kept < next.iter().filter(|&&p| p >= f32::MIN_POSITIVE).count()
        {
            self.more.store(true, Relaxed);
        }
    }

    fn keep(&self, new: Vec<Candidate>) {
        let mut found = self.found.lock().expect("no thread panicked");
        found.extend(new);
        if found.len() > self.room + self.room / 4 {
            let (_, worst, _) = found.select_nth_unstable_by(self.room - 1, Candidate::order);
            self.floor.store(worst.log_probability.to_bits(), Relaxed);
            found.truncate(self.room);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::offline::baselines::{Markov, Table};
    use crate::offline::corpus::Corpus;
    use crate::train::Silent;

    fn list(guesser: &dyn Guesser, limits: Limits, band_limit: u64) -> Vec<(String, f64)> {
        let (curve, mut all) = (GuessCurve::estimate(guesser, 1_000, 1, &Silent), Vec::new());
        let _ = enumerate_in_bands::<()>(guesser, &curve, limits, band_limit, |band| {
            all.extend(band.iter().map(|found| (found.text().to_owned(), found.log_probability)));
            Ok(())
        });
        all
    }

    fn corpus() -> Corpus {
        [("ab", 9), ("b1", 4), ("a", 2), ("c", 2), ("abc", 1)].into_iter().collect()
    }

    #[test]
    fn bands_of_any_size_give_the_exact_order() {
        // Smoothing leaves thousands of ties, which no floor can split.
        let markov = Markov::fit(&corpus(), 2, 3);
        let singles = || (' '..='~').map(String::from);
        let every: Vec<_> = singles()
            .chain(singles().flat_map(|a| singles().map(move |b| a.clone() + &b)))
            .collect();
        let scores = crate::offline::search::log_probabilities(
            &markov,
            &every.iter().map(String::as_str).collect::<Vec<_>>(),
        );
        let mut expected: Vec<_> = every.into_iter().zip(scores).collect();
        expected.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        for (count, band_limit) in [(1, 100), (500, 7), (5_000, 1_000), (u64::MAX, 100_000)] {
            for min_length in [0, 2] {
                let long = expected.iter().filter(|(password, _)| password.len() >= min_length);
                let got = list(&markov, Limits { count, min_length }, band_limit);
                assert!(got.iter().eq(long.take(count as usize)), "{count} of length {min_length}");
            }
        }
    }

    #[test]
    fn a_finite_model_runs_out() {
        let table = Table::fit(&corpus(), 16, 0.0);
        assert_eq!(list(&table, Limits { count: 100, min_length: 0 }, 2).len(), 5);
        assert_eq!(list(&table, Limits { count: 100, min_length: 4 }, 100).len(), 0);
    }
}
