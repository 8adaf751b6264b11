//! Streams passwords out of word lists and password-manager exports.
