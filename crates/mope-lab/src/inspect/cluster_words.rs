//! A cluster's centre as a phrase.

use mope_report::text::counted;

use crate::cluster::FEATURES;

/// Such as "About 8 characters: 6 lower-case letters and 2 digits, in 2 runs".
pub fn in_words(centre: [f32; FEATURES]) -> String {
    const NAMES: [(&str, &str); 4] = [
        ("lower-case letter", "lower-case letters"),
        ("capital", "capitals"),
        ("digit", "digits"),
        ("symbol", "symbols"),
    ];
    let [length, digits, lower, upper, symbols, switches, ..] = centre;
    let shares = [lower, upper, digits, symbols];
    let whole = length.round().max(1.0) as u64;
    // The largest remainder method, so that the parts add up to the length.
    let exact = shares.map(|share| share.max(0.0) * whole as f32);
    let mut counts = exact.map(|it| it as u64);
    let mut by_remainder = [0, 1, 2, 3];
    by_remainder.sort_by(|&a, &b| exact[b].fract().total_cmp(&exact[a].fract()));
    let left = whole.saturating_sub(counts.iter().sum()) as usize;
    by_remainder.into_iter().take(left).for_each(|class| counts[class] += 1);

    let present: Vec<_> = (0..NAMES.len()).filter(|&class| counts[class] > 0).collect();
    let part = |&class: &usize| counted(counts[class], NAMES[class].0, NAMES[class].1);
    let size = counted(whole, "character", "characters");
    let parts = match &present[..] {
        [] => return format!("About {size}"),
        &[only] => {
            let degree = if shares[only] > 0.995 { "all" } else { "nearly all" };
            return format!("About {size}, {degree} {}", NAMES[only].1);
        }
        [others @ .., last] => {
            format!("{} and {}", Vec::from_iter(others.iter().map(part)).join(", "), part(last))
        }
    };
    // A change of case is no switch, so letters of both cases are one run.
    match switches.round() as u64 {
        0 => format!("About {size}: {parts}"),
        switches => format!("About {size}: {parts}, in {} runs", switches + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::Structure;

    #[test]
    fn a_centre_reads_as_its_passwords_look() {
        for (password, words) in [
            ("123456", "About 6 characters, all digits"),
            ("Tulips", "About 6 characters: 5 lower-case letters and 1 capital"),
            (
                "owl42!",
                "About 6 characters: 3 lower-case letters, 2 digits and 1 symbol, in 3 runs",
            ),
        ] {
            assert_eq!(in_words(Structure::of(password.as_bytes()).features()), words);
        }
        let mixed = in_words([7.4, 0.33, 0.34, 0.33, 0.0, 1.2, 2.0, 4.0]);
        assert_eq!(
            mixed,
            "About 7 characters: 3 lower-case letters, 2 capitals and 2 digits, in 2 runs"
        );
    }
}
