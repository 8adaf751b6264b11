//! How long the guesses take, in zxcvbn's four scenarios.

use std::fmt;

use serde::{Serialize, Serializer};

/// One value for each of zxcvbn's scenarios.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct CrackTimes<T> {
    /// A login form that limits attempts.
    pub online_throttling_100_per_hour: T,
    /// A login form that does not.
    pub online_no_throttling_10_per_second: T,
    /// A stolen hash from bcrypt, scrypt or Argon2.
    pub offline_slow_hashing_1e4_per_second: T,
    /// A stolen hash from SHA-1 or MD5.
    pub offline_fast_hashing_1e10_per_second: T,
}

impl CrackTimes<f64> {
    /// The seconds that this many guesses take. They stay finite, so that JSON can hold them.
    pub fn of(guesses_log10: f64) -> Self {
        let guesses = libm::exp10(guesses_log10.min(300.0));
        Self {
            online_throttling_100_per_hour: guesses * 36.0,
            online_no_throttling_10_per_second: guesses / 10.0,
            offline_slow_hashing_1e4_per_second: guesses / 1e4,
            offline_fast_hashing_1e10_per_second: guesses / 1e10,
        }
    }

    /// The same times, to be shown in words.
    pub fn display(&self) -> CrackTimes<CrackTime> {
        CrackTimes {
            online_throttling_100_per_hour: CrackTime(self.online_throttling_100_per_hour),
            online_no_throttling_10_per_second: CrackTime(self.online_no_throttling_10_per_second),
            offline_slow_hashing_1e4_per_second: CrackTime(
                self.offline_slow_hashing_1e4_per_second,
            ),
            offline_fast_hashing_1e10_per_second: CrackTime(
                self.offline_fast_hashing_1e10_per_second,
            ),
        }
    }
}

/// A number of seconds that displays and serialises as zxcvbn's English, such as `3 hours`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrackTime(pub f64);

const DAY: f64 = 86_400.0;
/// zxcvbn's year has twelve months of 31 days.
const YEAR: f64 = 372.0 * DAY;
const UNITS: [(f64, &str); 6] = [
    (YEAR, "year"),
    (31.0 * DAY, "month"),
    (DAY, "day"),
    (3_600.0, "hour"),
    (60.0, "minute"),
    (1.0, "second"),
];

impl fmt::Display for CrackTime {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= 100.0 * YEAR {
            return out.write_str("centuries");
        }
        let Some((seconds, unit)) = UNITS.iter().find(|(seconds, _)| self.0 >= *seconds) else {
            return out.write_str("less than a second");
        };
        let count = (self.0 / seconds + 0.5) as u32;
        write!(out, "{count} {unit}{}", if count == 1 { "" } else { "s" })
    }
}

impl Serialize for CrackTime {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_as_zxcvbn_writes_them() {
        for (seconds, text) in [
            (0.9, "less than a second"),
            (1.2, "1 second"),
            (90.0, "2 minutes"),
            (31.0 * DAY, "1 month"),
            (99.0 * YEAR, "99 years"),
            (100.0 * YEAR, "centuries"),
        ] {
            assert_eq!(CrackTime(seconds).to_string(), text);
        }
        assert!(CrackTimes::of(2000.0).online_throttling_100_per_hour.is_finite());
    }
}
