//! Weighted k-means and the silhouette. Duplicate points are merged into one with a weight.

use mope_nn::vectorised;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rayon::prelude::*;

use crate::train::rng;

const MAX_ROUNDS: usize = 100;
/// The silhouette compares this many rows at most with all the others, to stay linear in the rows.
const SILHOUETTE_ROWS: usize = 4096;

/// Points of any width, stored a column at a time so that distances vectorise.
#[derive(Clone)]
pub struct Points {
    columns: Vec<Vec<f32>>,
}

impl Points {
    /// The points that are the rows of a row-major matrix.
    pub fn from_rows(rows: &[f32], width: usize) -> Self {
        Self {
            columns: (0..width)
                .map(|col| rows.iter().skip(col).step_by(width).copied().collect())
                .collect(),
        }
    }

    /// The number of points.
    pub fn count(&self) -> usize {
        self.columns[0].len()
    }

    /// One point.
    pub fn row(&self, index: usize) -> Vec<f32> {
        self.columns.iter().map(|column| column[index]).collect()
    }

    /// The Euclidean distance from `from` to each point.
    #[inline(always)]
    pub fn distances(&self, from: &[f32], out: &mut [f32]) {
        out.fill(0.0);
        for (column, from) in self.columns.iter().zip(from) {
            for (sum, value) in out.iter_mut().zip(column) {
                *sum += (value - from) * (value - from);
            }
        }
        for sum in out {
            *sum = sum.sqrt();
        }
    }
}

/// A partition of points.
pub struct Partition {
    /// The centres, a row each. None is without points.
    pub centres: Vec<Vec<f32>>,
    /// Each point's centre.
    pub labels: Vec<u32>,
}

/// For each point, the nearest of the centres added so far.
struct Nearest<'a> {
    points: &'a Points,
    labels: Vec<u32>,
    distances: Vec<f32>,
    scratch: Vec<f32>,
}

impl<'a> Nearest<'a> {
    fn new(points: &'a Points) -> Self {
        let count = points.count();
        Self {
            points,
            labels: vec![0; count],
            distances: vec![f32::MAX; count],
            scratch: vec![0.0; count],
        }
    }

    fn add_centre(&mut self, label: u32, centre: &[f32]) {
        vectorised!({
            self.points.distances(centre, &mut self.scratch);
            for ((best, held), &distance) in
                self.distances.iter_mut().zip(&mut self.labels).zip(&self.scratch)
            {
                let closer = distance < *best;
                (*best, *held) = if closer { (distance, label) } else { (*best, *held) };
            }
        });
    }
}

/// The paper's Algorithm 1, started by k-means++. There are fewer than `k` clusters where there are
/// fewer distinct points. Weights are positive.
pub fn partition(points: &Points, weights: &[f64], k: usize, seed: u64) -> Partition {
    let mut rng = rng(seed, "k-means", k as u64);
    let (mut nearest, mut centres) = (Nearest::new(points), Vec::new());
    let mut distribution = WeightedIndex::new(weights);
    while let (Ok(choice), true) = (&distribution, centres.len() < k) {
        centres.push(points.row(choice.sample(&mut rng)));
        nearest.add_centre(centres.len() as u32 - 1, &centres[centres.len() - 1]);
        distribution = WeightedIndex::new(
            weights.iter().zip(&nearest.distances).map(|(w, &d)| w * f64::from(d * d)),
        );
    }
    let mut labels = nearest.labels;
    for round in 0.. {
        centres = means(points, weights, &mut labels, centres.len());
        let mut nearest = Nearest::new(points);
        for (label, centre) in (0..).zip(&centres) {
            nearest.add_centre(label, centre);
        }
        if nearest.labels == labels || round == MAX_ROUNDS {
            break;
        }
        labels = nearest.labels;
    }
    Partition { centres, labels }
}

/// The weight of each of `k` clusters.
pub fn sizes(weights: &[f64], labels: &[u32], k: usize) -> Vec<f64> {
    sums(weights.iter().copied(), labels, k)
}

fn sums(values: impl Iterator<Item = f64>, labels: &[u32], k: usize) -> Vec<f64> {
    let mut sums = vec![0.0; k];
    for (value, &label) in values.zip(labels) {
        sums[label as usize] += value;
    }
    sums
}

/// The means of the clusters that have points, with the labels renumbered to match.
fn means(points: &Points, weights: &[f64], labels: &mut [u32], k: usize) -> Vec<Vec<f32>> {
    let sizes = sizes(weights, labels, k);
    let total = |column: &Vec<f32>| {
        sums(column.iter().zip(weights).map(|(&x, w)| f64::from(x) * w), labels, k)
    };
    let totals: Vec<_> = points.columns.iter().map(total).collect();
    let kept: Vec<_> = (0..k).filter(|&cluster| sizes[cluster] > 0.0).collect();
    if kept.len() < k {
        for label in labels {
            *label = kept.partition_point(|&cluster| cluster < *label as usize) as u32;
        }
    }
    kept.iter()
        .map(|&cluster| {
            totals.iter().map(|total| (total[cluster] / sizes[cluster]) as f32).collect()
        })
        .collect()
}

/// The mean silhouette (the paper's Appendix B) of each partition, a weight being a number of equal
/// points. It is exact up to 4,096 distinct points, and from a weighted sample of them beyond.
pub fn silhouettes(points: &Points, weights: &[f64], partitions: &[Partition]) -> Vec<f64> {
    let sizes: Vec<_> =
        partitions.iter().map(|p| sizes(weights, &p.labels, p.centres.len())).collect();
    let sample = systematic_sample(weights);
    let scores: Vec<Vec<f64>> = sample
        .par_iter()
        .map(|&(point, weight)| {
            let mut distances = vec![0.0; points.count()];
            vectorised!({ points.distances(&points.row(point), &mut distances) });
            let score = |(partition, sizes): (&Partition, &Vec<f64>)| {
                let weighted = distances.iter().zip(weights).map(|(&d, w)| f64::from(d) * w);
                let (sums, own) = (
                    sums(weighted, &partition.labels, sizes.len()),
                    partition.labels[point] as usize,
                );
                if sizes[own] <= 1.0 || sizes.len() < 2 {
                    return 0.0;
                }
                let within = sums[own] / (sizes[own] - 1.0);
                let others = (0..sizes.len()).filter(|&cluster| cluster != own);
                let between =
                    others.map(|cluster| sums[cluster] / sizes[cluster]).fold(f64::MAX, f64::min);
                weight * (between - within) / within.max(between)
            };
            partitions.iter().zip(&sizes).map(score).collect()
        })
        .collect();
    let total: f64 = sample.iter().map(|(_, weight)| weight).sum();
    (0..partitions.len()).map(|at| scores.iter().map(|row| row[at]).sum::<f64>() / total).collect()
}

/// A weighted sample of at most [`SILHOUETTE_ROWS`] points, with a probability in proportion to
/// weight.
fn systematic_sample(weights: &[f64]) -> Vec<(usize, f64)> {
    if weights.len() <= SILHOUETTE_ROWS {
        return weights.iter().copied().enumerate().collect();
    }
    let stride = weights.iter().sum::<f64>() / SILHOUETTE_ROWS as f64;
    let mut carried = 0.5;
    let draws = weights.iter().map(|weight| {
        let reached = carried + weight / stride;
        carried = reached.fract();
        reached.floor()
    });
    draws.enumerate().filter(|&(_, draws)| draws > 0.0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_count_as_repeated_points() {
        // As five points 0, 0, 1, 10 and 12, whose silhouettes can be worked out on paper.
        let (points, weights) =
            (Points::from_rows(&[0.0, 1.0, 10.0, 12.0], 1), [2.0, 1.0, 1.0, 1.0]);
        let found = partition(&points, &weights, 2, 1);
        assert_eq!(found.centres[found.labels[0] as usize], [1.0 / 3.0]);
        assert_eq!(found.centres[found.labels[3] as usize], [11.0]);
        let each =
            [10.5 / 11.0, 10.5 / 11.0, 9.0 / 10.0, 1.0 - 2.0 * 3.0 / 29.0, 1.0 - 2.0 * 3.0 / 35.0];
        let score = silhouettes(&points, &weights, &[found])[0];
        assert!((score - each.iter().sum::<f64>() / 5.0).abs() < 1e-9, "{score}");
    }

    #[test]
    fn there_are_no_more_clusters_than_points() {
        assert_eq!(
            partition(&Points::from_rows(&[1.0, 2.0, 3.0], 1), &[1.0; 3], 30, 1).centres.len(),
            3
        );
    }
}
