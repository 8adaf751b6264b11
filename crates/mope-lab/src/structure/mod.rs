//! Grouping passwords by their structure (the paper's section III-A1), offline and online alike.

mod clusters;
mod features;
pub mod kmeans;

pub use clusters::{Clustering, Clusters};
pub use features::{FEATURE_NAMES, FEATURES, Shape};
