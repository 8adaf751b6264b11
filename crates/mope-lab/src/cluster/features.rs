//! The paper's eight structural features (Table III).

/// The number of features.
pub const FEATURES: usize = 8;

/// What each feature is, in order.
pub const FEATURE_NAMES: [&str; FEATURES] = [
    "length",
    "digits",
    "lower case",
    "upper case",
    "symbols",
    "switches",
    "longest digit run",
    "longest letter run",
];

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Class {
    #[default]
    Digit,
    Letter,
    Symbol,
}

/// The structure of a prefix, kept up to date as it grows. Counts stop at 255.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Structure {
    digits: u8,
    lower: u8,
    upper: u8,
    symbols: u8,
    switches: u8,
    longest_digits: u8,
    longest_letters: u8,
    /// The class and length of the last run.
    run: (Class, u8),
}

impl Structure {
    /// The structure of a whole text.
    pub fn of(text: &[u8]) -> Self {
        text.iter().fold(Self::default(), |structure, &character| structure.then(character))
    }

    /// The structure after one more character.
    #[must_use]
    pub fn then(mut self, character: u8) -> Self {
        let (count, class) = match character {
            b'0'..=b'9' => (&mut self.digits, Class::Digit),
            b'a'..=b'z' => (&mut self.lower, Class::Letter),
            b'A'..=b'Z' => (&mut self.upper, Class::Letter),
            _ => (&mut self.symbols, Class::Symbol),
        };
        *count = count.saturating_add(1);
        let (last, run) = self.run;
        // A change of case is no switch: the paper gives `Abc123` one.
        self.switches = self.switches.saturating_add(u8::from(run > 0 && class != last));
        let run = if class == last { run.saturating_add(1) } else { 1 };
        self.run = (class, run);
        match class {
            Class::Digit => self.longest_digits = self.longest_digits.max(run),
            Class::Letter => self.longest_letters = self.longest_letters.max(run),
            Class::Symbol => {}
        }
        self
    }

    /// The same without the current run, so that passwords with equal features compare equal.
    pub(super) fn finished(self) -> Self {
        Self { run: Default::default(), ..self }
    }

    /// The feature vector. The empty prefix has length 1, as in the authors' code.
    #[inline(always)]
    pub fn features(self) -> [f32; FEATURES] {
        let [digits, lower, upper, symbols] =
            [self.digits, self.lower, self.upper, self.symbols].map(f32::from);
        let length = (digits + lower + upper + symbols).max(1.0);
        [
            length,
            digits / length,
            lower / length,
            upper / length,
            symbols / length,
            self.switches.into(),
            self.longest_digits.into(),
            self.longest_letters.into(),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_examples() {
        let features = |text: &str| Structure::of(text.as_bytes()).features();
        assert_eq!(features("Abc123"), [6.0, 0.5, 2.0 / 6.0, 1.0 / 6.0, 0.0, 1.0, 3.0, 3.0]);
        assert_eq!(features("abc#12")[4..6], [1.0 / 6.0, 2.0]);
        assert_eq!(features("ab12cd345")[5..], [3.0, 3.0, 2.0]);
        assert_eq!(features(""), [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    }
}
