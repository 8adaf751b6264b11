//! The checks beside the meter, for `check`, `audit` and `serve` alike.

use std::collections::HashSet;

use mope::{Estimate, Refusal};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::breached::{Breached, BreachedError};
use crate::variants;

/// Refuses breached passwords and an organisation's own words. The default refuses nothing.
#[derive(Default)]
pub struct Screen {
    breached: Option<Breached>,
    /// Folded words.
    blocklist: Option<HashSet<String>>,
}

impl Screen {
    /// Also refuses the passwords in this copy of Pwned Passwords.
    #[must_use]
    pub fn with_breached(self, breached: Breached) -> Self {
        Self { breached: Some(breached), ..self }
    }

    /// Also refuses these words, whatever their case, their leet, their spaces, and the digits and
    /// symbols around them. Give them to [`mope::Meter::with_words`] too, which finds them inside
    /// longer passwords.
    #[must_use]
    pub fn with_blocklist(self, words: &[impl AsRef<str>]) -> Self {
        let words = words.iter().map(AsRef::as_ref);
        let spellings = words.flat_map(|word| [word.to_owned(), word.replace(' ', "")]);
        Self { blocklist: Some(spellings.map(|word| variants::fold(&word)).collect()), ..self }
    }

    /// Whether there is a copy of Pwned Passwords.
    pub fn has_breached(&self) -> bool {
        self.breached.is_some()
    }

    /// Whether there is a blocklist.
    pub fn has_blocklist(&self) -> bool {
        self.blocklist.is_some()
    }

    /// Adds the verdict on a password to its estimate.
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
            if variants::forms(password).any(|form| blocklist.contains(&variants::fold(form))) {
                estimate.refuse(Refusal::Blocklisted);
            }
        }
        Ok(())
    }
}
