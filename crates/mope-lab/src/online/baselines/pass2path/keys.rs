//! A password as key presses, which is how Pal et al. read it: any first capital is the same one
//! edit, and a run of capitals is two.

pub const SHIFT: u8 = 1;
pub const CAPS_LOCK: u8 = 2;
/// A run of capitals this long is typed with caps lock.
const LOCKED_RUN: usize = 3;

pub fn press(text: &[u8]) -> Vec<u8> {
    let mut keys = Vec::new();
    for run in text.chunk_by(|a, b| a.is_ascii_uppercase() && b.is_ascii_uppercase()) {
        let lower = run.iter().map(u8::to_ascii_lowercase);
        match run[0].is_ascii_uppercase() {
            false => keys.extend(run),
            true if run.len() < LOCKED_RUN => keys.extend(lower.flat_map(|key| [SHIFT, key])),
            true => keys.extend([CAPS_LOCK].into_iter().chain(lower).chain([CAPS_LOCK])),
        }
    }
    keys
}

pub fn typed(keys: &[u8]) -> Vec<u8> {
    let (mut text, mut shifted, mut locked) = (Vec::new(), false, false);
    for &key in keys {
        match key {
            SHIFT => shifted = true,
            CAPS_LOCK => locked = !locked,
            _ if std::mem::take(&mut shifted) != locked => text.push(key.to_ascii_uppercase()),
            _ => text.push(key),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_the_presses_gives_the_text() {
        assert_eq!(press(b"AbCDE1"), b"\x01ab\x02cde\x021");
        for text in [&b"AbCDE1"[..], b"ABc!D", b"", b"ABCD"] {
            assert_eq!(typed(&press(text)), text);
        }
    }
}
