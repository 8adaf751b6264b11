//! The hashes and the `HASH:COUNT` lines of Pwned Passwords.

use md4::Md4;
use sha1::{Digest, Sha1};

use super::Problem;

pub const PREFIX_DIGITS: usize = 5;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The first 128 bits of a hash or a suffix, which settle equality as well as all of them do.
pub type Key = u128;

#[derive(Clone, Copy)]
pub enum Algorithm {
    Sha1,
    Ntlm,
}

impl Algorithm {
    /// The algorithm of a text whose hashes leave out this many digits.
    pub fn of(text: &[u8], left_out: usize) -> Result<Self, Problem> {
        let text = trim(text);
        match text.iter().take_while(|byte| byte.is_ascii_hexdigit()).count() + left_out {
            40 => Ok(Self::Sha1),
            32 => Ok(Self::Ntlm),
            _ if text.is_empty() => Err(Problem::Incomplete),
            _ => Err(Problem::Malformed),
        }
    }

    pub fn digits(self) -> usize {
        match self {
            Self::Sha1 => 40,
            Self::Ntlm => 32,
        }
    }

    /// The password's hash, padded with zeros.
    pub fn hash(self, password: &str) -> [u8; 20] {
        match self {
            Self::Sha1 => Sha1::digest(password).into(),
            Self::Ntlm => {
                let units: Vec<_> = password.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let mut hash = [0; 20];
                hash[..16].copy_from_slice(&Md4::digest(units));
                hash
            }
        }
    }
}

pub fn key(hash: [u8; 20]) -> Key {
    Key::from_be_bytes(std::array::from_fn(|index| hash[index]))
}

/// A hash's prefix, and the key of its suffix.
pub fn split(hash: [u8; 20]) -> (u32, Key) {
    let tail = u32::from_be_bytes([hash[16], hash[17], hash[18], hash[19]]);
    ((key(hash) >> 108) as u32, key(hash) << 20 | Key::from(tail >> 12))
}

#[derive(Clone, Copy)]
pub struct Line {
    pub key: Key,
    /// Zero in the padding that the online service can add.
    pub count: u64,
}

/// The value of each hexadecimal digit, and 0xff for other bytes.
const NIBBLES: [u8; 256] = {
    let (mut table, mut byte) = ([0xff; 256], 0);
    while byte < 256 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            table[byte] = value as u8;
        }
        byte += 1;
    }
    table
};

impl Line {
    pub fn parse(line: &[u8], digits: usize) -> Result<Self, Problem> {
        let Some((hash, [b':', count @ ..])) = trim(line).split_at_checked(digits) else {
            return Err(Problem::Malformed);
        };
        let kept = &hash[..digits.min(32)];
        let nibble = |&byte: &u8| NIBBLES[usize::from(byte)];
        let key = kept.iter().fold(0, |key: Key, byte| key << 4 | Key::from(nibble(byte)));
        match str::from_utf8(count).map(str::parse) {
            Ok(Ok(count)) if hash.iter().map(nibble).fold(0, |all, one| all | one) < 16 => {
                Ok(Self { key: key << (4 * (32 - kept.len())), count })
            }
            _ => Err(Problem::Malformed),
        }
    }
}

fn trim(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).trim_ascii()
}

/// Whole lines, which must be in order.
pub fn parse_run(text: &[u8], digits: usize) -> Result<Vec<Line>, Problem> {
    let mut lines = Vec::with_capacity(text.len() / digits);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text).chain([text.len()]) {
        let line = &text[std::mem::replace(&mut start, end + 1)..end];
        if !trim(line).is_empty() {
            let last = end == text.len();
            let cut = |problem| if last { Problem::Incomplete } else { problem };
            lines.push(Line::parse(line, digits).map_err(cut)?);
        }
    }
    if lines.is_sorted_by_key(|line| line.key) { Ok(lines) } else { Err(Problem::Unordered) }
}

/// A whole file's lines, which must be in order and leave no gap.
pub fn parse_whole(text: &[u8], digits: usize) -> Result<Vec<Line>, Problem> {
    let lines = parse_run(text, digits)?;
    if lines.is_empty() {
        return Err(Problem::Incomplete);
    }
    let keys = lines.iter().map(|line| line.key);
    expect_no_gap([0].into_iter().chain(keys).chain([Key::MAX]), lines.len() as u64)?;
    Ok(lines)
}

/// Refuses neighbours that are too far apart for a file of `total` hashes.
///
/// Hashes are uniform, so a gap that is a share g of all keys has probability (1 − g)^total. The
/// limit is e⁻³⁰: in a complete copy, one look-up in 10¹¹ would meet such a gap.
pub fn expect_no_gap(keys: impl Iterator<Item = Key> + Clone, total: u64) -> Result<(), Problem> {
    let widest = keys.clone().zip(keys.skip(1)).map(|(low, high)| high.abs_diff(low)).max();
    let share = widest.unwrap_or(0) as f64 / Key::MAX as f64;
    if total as f64 * (-share).ln_1p() < -30.0 { Err(Problem::Incomplete) } else { Ok(()) }
}
