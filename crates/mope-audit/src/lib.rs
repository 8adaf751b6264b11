//! Audits a collection of passwords.
