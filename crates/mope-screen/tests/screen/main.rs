//! Screening, through the public interface.

mod blocklist;
mod breached;
mod policy;
