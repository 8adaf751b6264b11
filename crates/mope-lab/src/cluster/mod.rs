//! Grouping passwords by their structure (the paper's section III-A1), offline and online alike.

mod clusters;
mod features;
pub mod kmeans;

pub use self::clusters::{Clustering, Clusters};
pub use self::features::{FEATURE_NAMES, FEATURES, Structure};
