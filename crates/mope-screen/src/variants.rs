//! When two passwords are near each other.

use mope_core::fold::skeleton;

/// A shorter stem, as in `7#ab91`, says too little about a password to tie it to another.
const MIN_STEM: usize = 3;

/// The forms of a password, of which near passwords share one once [`skeleton`] has folded case
/// and leet: the whole, and the stem inside its outer digits and symbols. Since `$unshine1` and
/// `purpl3!` lose a letter that way, the third form is the stem with such a letter kept.
pub fn forms(password: &str) -> impl Iterator<Item = &str> {
    let outer = |c: char| !c.is_alphabetic();
    let (start, end) = (
        password.len() - password.trim_start_matches(outer).len(),
        password.trim_end_matches(outer).len(),
    );
    let stem = password.get(start..end).filter(|stem| stem.chars().nth(MIN_STEM - 1).is_some());
    let widened = stem.map(|_| {
        let before = is_leet(password[..start].bytes().rev());
        let after = is_leet(password[end..].bytes());
        &password[start - usize::from(before)..end + usize::from(after)]
    });
    let widened = widened.filter(|&widened| widened != password && Some(widened) != stem);
    [Some(password), stem.filter(|&stem| stem != password), widened].into_iter().flatten()
}

/// Whether the first of these bytes, going away from a stem, is likely to stand for a letter.
/// `1` and `!` are too common as decoration, and so is a digit that is part of a number.
fn is_leet(mut outward: impl Iterator<Item = u8>) -> bool {
    match outward.next() {
        Some(b'@' | b'$') => true,
        Some(b'0' | b'3' | b'4' | b'5') => !outward.next().is_some_and(|b| b.is_ascii_digit()),
        _ => false,
    }
}

/// A form with case and leet folded. A text with no letter stays as it is: it has no leet, and
/// `1` and `!`, or `6` and `9`, would fold together.
pub fn fold(form: &str) -> String {
    if form.contains(char::is_alphabetic) { skeleton(form).collect() } else { form.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn near(one: &str, other: &str) -> bool {
        forms(one).any(|form| forms(other).map(fold).any(|folded| folded == fold(form)))
    }

    #[test]
    fn case_leet_and_outer_decoration_do_not_count() {
        for variant in ["Sunshine", "sun5h1ne!", "2024sunshine#7", "$unshine1", "sunshin3!"] {
            assert!(near(variant, "sunshine42"), "{variant}");
        }
        assert!(near("b0$$", "Boss1"));
        assert!(near("Überall1", "uberall2"));
    }

    #[test]
    fn an_empty_or_tiny_stem_ties_nothing_together() {
        for (one, other) in [("1669", "1996"), ("19a84", "77a!"), ("sunshine", "sunshines")] {
            assert!(!near(one, other), "{one}");
        }
    }
}
