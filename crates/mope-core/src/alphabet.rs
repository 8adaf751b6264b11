//! The 95 printable ASCII characters and the token that starts and ends a password.

/// The number of tokens.
pub const TOKENS: usize = 96;
/// As an input this token starts a password; as an output it ends one.
pub const END: u8 = 0;

/// The token of a printable ASCII character. Tokens sort as their characters do.
pub const fn token(character: u8) -> u8 {
    character - 31
}

/// The character of any token but [`END`].
pub const fn character(token: u8) -> u8 {
    token + 31
}

/// Whether every character of `text` has a token.
pub fn covers(text: &[u8]) -> bool {
    text.iter().all(|byte| (b' '..=b'~').contains(byte))
}
