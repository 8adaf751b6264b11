//! The three models that the paper compares its online mixture with.

pub(super) mod pass2path;
pub(super) mod passbert;
pub(super) mod targuess;
