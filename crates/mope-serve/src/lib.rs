//! The meter behind HTTP.
