//! A meter together with the lists that it refuses passwords for.

use mope::{Estimate, Meter, Options, Refusal};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{Blocklist, Breached, BreachedError};

/// A meter that also refuses breached passwords and an organisation's own words.
pub struct Screen {
    meter: Meter,
    breached: Option<Breached>,
    blocklist: Option<Blocklist>,
}

impl Screen {
    /// This meter with no list, which refuses only what a policy does.
    pub fn new(meter: Meter) -> Self {
        Self { meter, breached: None, blocklist: None }
    }

    /// Also refuses the passwords in this copy of Pwned Passwords.
    #[must_use]
    pub fn with_breached(self, breached: Breached) -> Self {
        Self { breached: Some(breached), ..self }
    }

    /// Also refuses these words, and gives them to the meter, which finds them inside longer
    /// passwords.
    #[must_use]
    pub fn with_blocklist(self, blocklist: Blocklist) -> Self {
        let meter = self.meter.with_words(blocklist.words());
        Self { meter, blocklist: Some(blocklist), ..self }
    }

    /// The meter, which knows the blocklist's words.
    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    /// Whether there is a copy of Pwned Passwords, in which case a look-up reads the disk.
    pub fn has_breached(&self) -> bool {
        self.breached.is_some()
    }

    /// Whether there is a blocklist.
    pub fn has_blocklist(&self) -> bool {
        self.blocklist.is_some()
    }

    /// Rates a password, and looks it up in the lists.
    pub fn estimate(&self, password: &str, options: &Options) -> Result<Estimate, BreachedError> {
        let mut estimate = self.meter.estimate(password, options);
        self.apply(password, &mut estimate)?;
        Ok(estimate)
    }

    /// Adds the lists' verdict to an estimate that [`Self::meter`] made.
    pub fn apply(&self, password: &str, estimate: &mut Estimate) -> Result<(), BreachedError> {
        if let Some(breached) = &self.breached {
            estimate.verdict.get_or_insert_default();
            // Some systems type an accent apart from its letter; breaches mostly hold them joined.
            if breached.count(password)? > 0
                || !is_nfc(password) && breached.count(&password.nfc().collect::<String>())? > 0
            {
                estimate.refuse(Refusal::Breached);
            }
        }
        if let Some(blocklist) = &self.blocklist {
            estimate.verdict.get_or_insert_default();
            if blocklist.contains(password) {
                estimate.refuse(Refusal::Blocklisted);
            }
        }
        Ok(())
    }
}
