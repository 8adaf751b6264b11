//! Screening, through the public interface.

mod breached;
