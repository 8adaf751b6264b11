//! Taking apart the lines of the layouts that are not tables.

use crate::{Cause, Encoding, Layout};

/// Twelve digits are more accounts than any list has, and leave room to add counts up.
const MAX_COUNT_DIGITS: usize = 12;
/// The `$format$` hashes that never hold a colon: those of crypt(3), and John the Ripper's own.
const FORMATS_WITHOUT_COLON: [&str; 22] = [
    "1$", "2a$", "2b$", "2x$", "2y$", "5$", "6$", "7$", "y$", "gy$", "P$", "H$", "S$", "apr1$",
    "argon2", "pbkdf2", "dynamic_", "NT$", "LM$", "NET", "SHA", "DCC2$",
];

/// The count and the password, still escaped, of a line that fits the layout.
pub fn split(layout: Layout, line: &[u8]) -> Option<(u64, &[u8])> {
    match layout {
        Layout::Plain | Layout::Literal | Layout::Csv | Layout::Keeper => Some((1, line)),
        Layout::Counted => {
            let tab = memchr::memchr(b'\t', line)?;
            Some((count(&line[..tab])?, &line[tab + 1..]))
        }
        Layout::CountLast => {
            let line = line.trim_ascii_end();
            let gap = memchr::memrchr2(b'\t', b' ', line)?;
            let password = &line[..gap];
            let padded = line[gap] == b' ';
            let password = if padded { password.trim_ascii_end() } else { password };
            Some((count(&line[gap + 1..])?, password))
        }
        Layout::Uniq => {
            let line = line.trim_ascii_start();
            let space = memchr::memchr(b' ', line)?;
            Some((count(&line[..space])?, &line[space + 1..]))
        }
        Layout::Potfile => {
            // hashcat puts colons between hash and salt, and escapes those in passwords. John the
            // Ripper escapes nothing. In doubt the last colon is the safe one: it may shorten a
            // password, but never adds a salt to it.
            let format = line.strip_prefix(b"$").unwrap_or_default();
            let has_no_colon =
                FORMATS_WITHOUT_COLON.iter().any(|tag| format.starts_with(tag.as_bytes()));
            let find = if has_no_colon { memchr::memchr } else { memchr::memrchr };
            Some((1, &line[find(b':', line)? + 1..]))
        }
        Layout::UserPassword => Some((1, &line[memchr::memchr(b':', line)? + 1..])),
    }
}

/// Whether a line of `user:password` pairs is a comment.
pub fn is_comment(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"#")
}

/// A count: digits, with any padding.
pub fn count(field: &[u8]) -> Option<u64> {
    let digits = field.trim_ascii();
    let valid =
        (1..=MAX_COUNT_DIGITS).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    valid.then(|| digits.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0')))
}

/// Replaces `out` with the text of a field.
pub fn copy(field: &[u8], out: &mut String) -> Result<(), Cause> {
    out.clear();
    out.push_str(str::from_utf8(field).map_err(|_| Cause::Undecodable)?);
    Ok(())
}

/// Replaces `out` with the text of a password, decoding hashcat's `$HEX[…]` once.
pub fn unescape(field: &[u8], encoding: Encoding, out: &mut String) -> Result<(), Cause> {
    let Some(bytes) = hex_bytes(field) else { return copy(field, out) };
    // `output_encoding` turns UTF-16 into UTF-8: saving a list as UTF-16 leaves its escapes alone.
    let encoding = encoding.0.output_encoding();
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
    *out = text.ok_or(Cause::Undecodable)?.into_owned();
    Ok(())
}

fn hex_bytes(field: &[u8]) -> Option<Vec<u8>> {
    let (pairs, odd) = field.strip_prefix(b"$HEX[")?.strip_suffix(b"]")?.as_chunks();
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let bytes = pairs.iter().map(|&[high, low]| Some((digit(high)? * 16 + digit(low)?) as u8));
    if odd.is_empty() { bytes.collect() } else { None }
}
