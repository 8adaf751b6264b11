//! Numbers and untrusted text, made fit to show.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The text with control characters, line separators and direction overrides written as escapes,
/// so that it can neither command a terminal nor reorder what is around it.
pub fn safe(text: &str) -> Cow<'_, str> {
    let acts =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if acts(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}

/// The text cut to this many terminal columns, with an ellipsis if it was longer.
pub fn shorten(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let mut used = 0;
    let kept = text.chars().take_while(|c| {
        used += c.width().unwrap_or(1);
        used < columns
    });
    kept.chain(['…']).collect()
}

/// A whole number with commas: `12,345`.
pub fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A share from 0 to 1 as `12.3%`. Only none rounds to 0%, and only all to 100%.
pub fn percent(share: f64) -> String {
    match share {
        0.0 => "0%".into(),
        1.0 => "100%".into(),
        0.0..0.0005 => "<0.1%".into(),
        0.9995..1.0 => ">99.9%".into(),
        _ => format!("{:.1}%", share * 100.0),
    }
}

/// A number of things: `1 entry`, `1,200 entries`.
pub fn counted(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", count(number), if number == 1 { one } else { many })
}

/// A power of ten in words, as far as they are familiar: `a thousand`, `ten million`, `10¹⁵`.
pub fn power_in_words(exponent: u32) -> String {
    let (thousands, rest) = (exponent as usize / 3, exponent as usize % 3);
    match ["", "thousand", "million", "billion", "trillion"].get(thousands) {
        Some(&"") => ["one", "ten", "a hundred"][rest].into(),
        Some(unit) => format!("{} {unit}", ["a", "ten", "a hundred"][rest]),
        None => power(exponent),
    }
}

/// A power of ten: `10¹²`.
pub fn power(exponent: u32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let digits = exponent.to_string();
    "10".chars().chain(digits.bytes().map(|digit| RAISED[usize::from(digit - b'0')])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_text() {
        assert_eq!(safe("a\x1b[2J\r\n\u{9b}\u{202e}é"), r"a\u{1b}[2J\r\n\u{9b}\u{202e}é");
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!([count(999), count(1000), count(12_003_045)], ["999", "1,000", "12,003,045"]);
        let shares = [0.0, 1e-6, 0.1234, 0.99999, 1.0].map(percent);
        assert_eq!(shares, ["0%", "<0.1%", "12.3%", ">99.9%", "100%"]);
        assert_eq!(power(14), "10¹⁴");
        let words = [2, 3, 7, 14, 15].map(power_in_words);
        assert_eq!(words, ["a hundred", "a thousand", "ten million", "a hundred trillion", "10¹⁵"]);
        assert_eq!([shorten("abcd", 4), shorten("日本語です", 6)], ["abcd", "日本…"]);
    }
}
