//! Structural clusters, and the centre-distance gate over them (the paper's section III-B).

use mope_core::file::{Error, ModelFile, Writer};
use mope_nn::vectorised;
use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_vecmath::Sum;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::kmeans::{self, Points};
use super::{FEATURES, Structure};

/// There is at most one cluster for this many accounts, so that each expert has data to learn from.
const ACCOUNTS_PER_CLUSTER: f64 = 100.0;

/// A feature with less variance is constant.
const MIN_VARIANCE: f32 = 1e-12;
/// Keeps rounding from cutting every weight when all are equal and β is 1.
const CUT_TOLERANCE: f32 = 1e-5;

/// Centres are padded to a multiple of this, so that loops over them have no scalar tail.
const LANES: usize = 8;
/// The coordinates of a padding centre, which is too far away to get any weight.
const FAR: f32 = 1e9;
/// Prefixes that the gate processes together.
const GATE_ROWS: usize = 32;

/// The padded centres, stored by feature.
type Columns = [Vec<f32>; FEATURES];

/// How the number of clusters is chosen.
#[derive(Clone, Debug, Serialize)]
pub struct Clustering {
    /// The numbers to try, rising.
    pub candidates: Vec<usize>,
    /// The first whose silhouette passes this is taken, or else the best.
    pub threshold: f64,
}

impl Clustering {
    /// The paper's choice among 30, 35, … 70: its threshold is 0.7 offline and 0.5 online.
    pub fn paper(threshold: f64) -> Self {
        Self { candidates: (30..=70).step_by(5).collect(), threshold }
    }
}

/// Cluster centres among standardised features.
#[derive(Clone)]
pub struct Clusters {
    mean: [f32; FEATURES],
    /// One over the standard deviation, or zero for a feature with no variance.
    scale: [f32; FEATURES],
    centres: Columns,
    shares: Vec<f64>,
    silhouettes: Vec<(usize, f64)>,
}

impl Clusters {
    /// Clusters at least one password, each with its number of accounts.
    pub fn fit<'a>(
        passwords: impl Iterator<Item = (&'a str, u64)>,
        clustering: &Clustering,
        seed: u64,
    ) -> Self {
        let mut counts = FxHashMap::<Structure, f64>::default();
        for (password, count) in passwords {
            *counts.entry(Structure::of(password.as_bytes()).finished()).or_default() +=
                count as f64;
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_unstable_by_key(|(structure, _)| *structure);
        let (rows, weights): (Vec<_>, Vec<_>) =
            counts.iter().map(|(structure, count)| (structure.features(), *count)).unzip();
        let total: f64 = weights.iter().sum();

        let average = |value: &dyn Fn(&[f32; FEATURES]) -> f32| {
            (rows
                .iter()
                .zip(&weights)
                .map(|(row, weight)| f64::from(value(row)) * weight)
                .sum::<f64>()
                / total) as f32
        };
        let mean = std::array::from_fn(|at| average(&|row| row[at]));
        let scale = std::array::from_fn(|at| match average(&|row| (row[at] - mean[at]).powi(2)) {
            variance if variance > MIN_VARIANCE => variance.sqrt().recip(),
            _ => 0.0,
        });
        let rows: Vec<_> =
            rows.into_iter().flat_map(|row| standardise(row, &mean, &scale)).collect();
        let points = Points::from_rows(&rows, FEATURES);

        let most = ((total / ACCOUNTS_PER_CLUSTER) as usize).max(2).min(weights.len());
        let mut candidates: Vec<_> = clustering.candidates.iter().map(|&k| k.min(most)).collect();
        candidates.dedup();
        let partitions: Vec<_> =
            candidates.par_iter().map(|&k| kmeans::partition(&points, &weights, k, seed)).collect();
        let scores = kmeans::silhouettes(&points, &weights, &partitions);
        let best = (0..scores.len())
            .max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
            .expect("there is a candidate");
        let chosen = &partitions
            [scores.iter().position(|&score| score > clustering.threshold).unwrap_or(best)];
        let sizes = kmeans::sizes(&weights, &chosen.labels, chosen.centres.len());
        Self {
            mean,
            scale,
            centres: columns(&chosen.centres.concat()),
            shares: sizes.iter().map(|size| size / total).collect(),
            silhouettes: candidates.into_iter().zip(scores).collect(),
        }
    }

    /// The number of clusters.
    pub fn count(&self) -> usize {
        self.shares.len()
    }

    /// Each cluster's share of the accounts.
    pub fn shares(&self) -> &[f64] {
        &self.shares
    }

    /// Each number of clusters that was tried, with its silhouette.
    pub fn silhouettes(&self) -> &[(usize, f64)] {
        &self.silhouettes
    }

    /// A cluster's mean features, in their own units.
    pub fn centre(&self, cluster: usize) -> [f32; FEATURES] {
        let centre = self.standard_centre(cluster);
        std::array::from_fn(|at| {
            self.mean[at] + if self.scale[at] > 0.0 { centre[at] / self.scale[at] } else { 0.0 }
        })
    }

    fn standard_centre(&self, cluster: usize) -> [f32; FEATURES] {
        self.centres.each_ref().map(|column| column[cluster])
    }

    /// The cluster whose centre is nearest.
    pub fn assign(&self, password: &str) -> usize {
        let mut negative_distances = vec![0.0; self.centres[0].len()];
        vectorised!({
            self.negative_distances(Structure::of(password.as_bytes()), &mut negative_distances)
        });
        (0..self.count())
            .min_by(|&a, &b| negative_distances[b].total_cmp(&negative_distances[a]))
            .expect("there is a cluster")
    }

    /// The centre-distance gate: for each prefix, a row of weights for the clusters that sums to
    /// one. Weights below `1 / (k · beta)` are cut to zero; `beta` is at least 1, so one always
    /// remains.
    pub fn gate(&self, structures: &[Structure], beta: f32, weights: &mut [f32]) {
        let cut = (self.count() as f32 * beta).recip() * (1.0 - CUT_TOLERANCE);
        let (count, width) = (self.count(), self.centres[0].len());
        let mut padded = vec![0.0; width * structures.len().min(GATE_ROWS)];
        vectorised!({
            for (structures, weights) in
                structures.chunks(GATE_ROWS).zip(weights.chunks_mut(GATE_ROWS * count))
            {
                let padded = &mut padded[..width * structures.len()];
                for (&structure, row) in structures.iter().zip(padded.chunks_exact_mut(width)) {
                    self.negative_distances(structure, row);
                }
                mope_nn::softmax(padded, width);
                for weight in &mut *padded {
                    *weight = if *weight < cut { 0.0 } else { *weight };
                }
                for (row, weights) in
                    padded.chunks_exact(width).zip(weights.chunks_exact_mut(count))
                {
                    let scale = Sum::new(row).dispatch().recip();
                    for (weight, kept) in weights.iter_mut().zip(row) {
                        *weight = kept * scale;
                    }
                }
            }
        });
    }

    /// Minus the distance to each centre.
    #[inline(always)]
    fn negative_distances(&self, structure: Structure, out: &mut [f32]) {
        let point = standardise(structure.features(), &self.mean, &self.scale);
        let columns: [&[f32]; FEATURES] = std::array::from_fn(|at| &self.centres[at][..out.len()]);
        for centre in 0..out.len() {
            let mut sum = 0.0_f32;
            for (column, value) in columns.iter().zip(point) {
                sum += (column[centre] - value) * (column[centre] - value);
            }
            out[centre] = -sum.sqrt();
        }
    }

    /// Adds the clusters to a file.
    pub fn write(&self, writer: &mut Writer) {
        let centres: Vec<_> =
            (0..self.count()).flat_map(|cluster| self.standard_centre(cluster)).collect();
        let (tried, scores): (Vec<_>, Vec<_>) =
            self.silhouettes.iter().map(|&(k, score)| (k as u32, score)).unzip();
        writer.put_list("clusters.mean", &self.mean);
        writer.put_list("clusters.scale", &self.scale);
        writer.put("clusters.centres", &[self.count(), FEATURES], &centres);
        writer.put_list("clusters.shares", &self.shares);
        writer.put_list("clusters.tried", &tried);
        writer.put_list("clusters.silhouettes", &scores);
    }

    /// Reads what [`write`](Self::write) added.
    pub fn read(file: &ModelFile) -> Result<Self, Error> {
        let vector = |name| file.list::<f32>(name)?.try_into().map_err(|_| Error::malformed(name));
        let shares = file.list::<f64>("clusters.shares")?;
        if shares.is_empty() || !shares.iter().all(|share| (0.0..=1.0).contains(share)) {
            return Err(Error::malformed("clusters.shares"));
        }
        let tried = file.list::<u32>("clusters.tried")?;
        let scores = file.get::<f64>("clusters.silhouettes", &[tried.len()])?;
        Ok(Self {
            mean: vector("clusters.mean")?,
            scale: vector("clusters.scale")?,
            centres: columns(&file.get("clusters.centres", &[shares.len(), FEATURES])?),
            shares,
            silhouettes: tried.into_iter().map(|k| k as usize).zip(scores).collect(),
        })
    }
}

/// Transposes and pads row-major centres.
fn columns(centres: &[f32]) -> Columns {
    let padded = (centres.len() / FEATURES).next_multiple_of(LANES);
    std::array::from_fn(|at| {
        (0..padded).map(|row| centres.get(row * FEATURES + at).copied().unwrap_or(FAR)).collect()
    })
}

#[inline(always)]
fn standardise(
    features: [f32; FEATURES],
    mean: &[f32; FEATURES],
    scale: &[f32; FEATURES],
) -> [f32; FEATURES] {
    std::array::from_fn(|at| (features[at] - mean[at]) * scale[at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gate_follows_the_papers_formula() {
        let passwords = [
            ("1234", 300),
            ("123456", 100),
            ("abcdef", 200),
            ("abc123", 100),
            ("ab12ab12ab12", 100),
        ];
        let clusters = Clusters::fit(passwords.into_iter(), &Clustering::paper(0.7), 1);
        assert_eq!(clusters.count(), 5);
        assert_eq!(clusters.shares()[clusters.assign("9876")], 0.375);
        assert_eq!(clusters.scale[3..5], [0.0, 0.0], "no password has a capital or a symbol");

        let structure = Structure::of(b"12345");
        let near = |cluster| {
            let terms = (0..FEATURES).map(|at| {
                (structure.features()[at] - clusters.centre(cluster)[at]) * clusters.scale[at]
            });
            (-terms.map(|term| term * term).sum::<f32>().sqrt()).exp()
        };
        let total: f32 = (0..5).map(near).sum();
        let kept: Vec<_> = (0..5)
            .map(near)
            .map(|p| if p / total < 1.0 / (5.0 * 10.0) { 0.0 } else { p })
            .collect();
        assert!(kept.contains(&0.0));
        let mut weights = [0.0; 5];
        clusters.gate(&[structure], 10.0, &mut weights);
        for (weight, p) in weights.iter().zip(&kept) {
            assert!((weight - p / kept.iter().sum::<f32>()).abs() < 1e-5, "{weights:?}");
        }
    }
}
