//! Small neural networks with hand-derived gradients.
