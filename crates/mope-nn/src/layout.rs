//! How a flat vector of weights is divided among layers.

use std::ops::Range;

use rand::{Rng, SeedableRng};

/// Where one matrix lies in the flat vector.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// Its first element.
    pub offset: usize,
    /// The number of rows.
    pub rows: usize,
    /// The length of a row.
    pub cols: usize,
}

impl Param {
    /// Its elements.
    ///
    /// # Panics
    /// If their end overflows.
    #[inline]
    pub fn span(self) -> Range<usize> {
        let end = self.rows.checked_mul(self.cols).and_then(|size| size.checked_add(self.offset));
        self.offset..end.expect("the parameter is too large")
    }
}

/// A parameter's values before training.
#[derive(Clone, Copy, Debug)]
pub enum Init {
    /// Uniform between minus and plus this bound.
    Uniform(f32),
    /// This value throughout.
    Constant(f32),
}

impl Init {
    /// PyTorch's default: uniform within one over the root of the fan-in.
    pub fn for_inputs(inputs: usize) -> Self {
        Self::Uniform((inputs as f32).sqrt().recip())
    }
}

/// The named parameters of a model, in order.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    params: Vec<(String, Param, Init)>,
}

impl Layout {
    /// Appends a parameter.
    pub fn add(&mut self, name: &str, rows: usize, cols: usize, init: Init) -> Param {
        let param = Param { offset: self.size(), rows, cols };
        self.params.push((name.to_owned(), param, init));
        param
    }

    /// The number of weights.
    pub fn size(&self) -> usize {
        self.params.last().map_or(0, |(_, param, _)| param.span().end)
    }

    /// Each parameter with its name.
    pub fn params(&self) -> impl Iterator<Item = (&str, Param)> {
        self.params.iter().map(|(name, param, _)| (name.as_str(), *param))
    }

    /// Weights to start training from.
    pub fn initial(&self, seed: u64) -> Vec<f32> {
        let mut rng = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
        let mut weights = vec![0.0; self.size()];
        for (_, param, init) in &self.params {
            weights[param.span()].fill_with(|| match *init {
                Init::Uniform(bound) => rng.random_range(-bound..bound),
                Init::Constant(value) => value,
            });
        }
        weights
    }
}
