//! A password's outline, such as "Capitalised + digits". It leaves out lengths, which in a small
//! vault would say too much.

use std::fmt;

/// Passwords with more runs than this share one outline.
const MAX_RUNS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Run {
    Lower,
    Upper,
    /// One capital and then lower case.
    Capitalised,
    Digits,
    Symbols,
}

/// The runs of a password, or none at all if there are too many.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Structure([Option<Run>; MAX_RUNS]);

impl Structure {
    pub fn of(password: &str) -> Self {
        let mut classes = password.chars().map(class).peekable();
        let mut runs = [None; MAX_RUNS];
        for run in &mut runs {
            let Some(first) = classes.next() else { break };
            let capitalised = first == Run::Upper && classes.peek() == Some(&Run::Lower);
            let rest = if capitalised { Run::Lower } else { first };
            while classes.next_if_eq(&rest).is_some() {}
            *run = Some(if capitalised { Run::Capitalised } else { first });
        }
        if classes.next().is_some() { Self::default() } else { Self(runs) }
    }
}

fn class(character: char) -> Run {
    match character {
        c if c.is_uppercase() => Run::Upper,
        c if c.is_alphabetic() => Run::Lower,
        c if c.is_numeric() => Run::Digits,
        _ => Run::Symbols,
    }
}

impl fmt::Display for Structure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.0.iter().flatten().map(|run| match run {
            Run::Lower => "lower case",
            Run::Upper => "CAPITALS",
            Run::Capitalised => "Capitalised",
            Run::Digits => "digits",
            Run::Symbols => "symbols",
        });
        match &names.collect::<Vec<_>>()[..] {
            [] => out.write_str("five or more parts"),
            names => out.write_str(&names.join(" + ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_named_in_order() {
        for (password, name) in [
            ("Tulip42!", "Capitalised + digits + symbols"),
            ("ÉTÉ élan", "CAPITALS + symbols + lower case"),
            ("a1b2", "lower case + digits + lower case + digits"),
            ("a1b2c", "five or more parts"),
        ] {
            assert_eq!(Structure::of(password).to_string(), name);
        }
    }
}
