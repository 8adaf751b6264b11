//! Small neural networks with hand-derived gradients.
//!
//! A [`Device`] supplies the kernels, and everything else is written once on top of it. A model's
//! parameters are one flat vector, which a [`Layout`] divides among the layers. Layers hold no
//! numbers, so the same layer runs on any weights.

mod adam;
mod cpu;
#[cfg(feature = "cuda")]
mod cuda;
pub mod device;
mod layers;
mod layout;
mod loss;
mod lstm;
mod matrix;
mod prefix_batch;
mod transformer;

pub use adam::{Optimizer, OptimizerSettings};
pub use cpu::{Cpu, dispatch, softmax};
#[cfg(feature = "cuda")]
pub use cuda::Cuda;
pub use device::{Device, DeviceError, Dropout, Transform};
pub use layers::{Dense, Embedding, FrozenDense};
pub use layout::{Init, Layout, Param};
pub use loss::{Loss, SoftTargets, Targets};
pub use lstm::{Lstm, LstmTrace, PackedLstm, State};
pub use matrix::{Matrix, Storage, View, ViewMut};
pub use prefix_batch::PrefixBatch;
pub use transformer::{Sublayer, Transformer, TransformerTrace};
