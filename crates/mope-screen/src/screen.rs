//! A meter together with the policy and the lists that it refuses passwords for.

use mope::{Estimate, Meter, Options, Refusal, Standard};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::banned::BannedWords;
use crate::{Blocklist, Breached, BreachedError, PolicyError, PolicyFile};

/// A meter that also enforces a policy file, and refuses breached passwords and an organisation's
/// own words. Each list adds to the others.
pub struct Screen {
    meter: Meter,
    policy: Option<PolicyFile>,
    banned: BannedWords,
    breached: Vec<Breached>,
    blocklists: Vec<Blocklist>,
}

impl Screen {
    /// This meter with no list, which refuses only what a call's options do.
    pub fn new(meter: Meter) -> Self {
        let (banned, breached, blocklists) = Default::default();
        Self { meter, policy: None, banned, breached, blocklists }
    }

    /// This meter under a policy, whose lists are opened. A call's options can add to its rules,
    /// but never lift one.
    pub fn with_policy(meter: Meter, policy: PolicyFile) -> Result<Self, PolicyError> {
        let mut screen = Self::new(meter.with_words(&policy.banned_words));
        screen.banned = BannedWords::new(&policy.banned_words)?;
        if let Some(path) = &policy.breached {
            screen = screen.with_breached(Breached::open(path).map_err(PolicyError::Breached)?);
        }
        if let Some(path) = &policy.blocklist {
            let named = |problem| PolicyError::Blocklist { path: path.clone(), problem };
            screen = screen.with_blocklist(Blocklist::open(path).map_err(named)?);
        }
        Ok(Self { policy: Some(policy), ..screen })
    }

    /// Also refuses the passwords in this copy of Pwned Passwords.
    #[must_use]
    pub fn with_breached(mut self, breached: Breached) -> Self {
        self.breached.push(breached);
        self
    }

    /// Also refuses these words, and gives them to the meter, which finds them inside longer
    /// passwords.
    #[must_use]
    pub fn with_blocklist(mut self, blocklist: Blocklist) -> Self {
        self.meter = self.meter.with_words(blocklist.words());
        self.blocklists.push(blocklist);
        self
    }

    /// The meter, which knows the banned and the blocklisted words.
    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    /// The policy that it enforces.
    pub fn policy(&self) -> Option<&PolicyFile> {
        self.policy.as_ref()
    }

    /// Whether there is a copy of Pwned Passwords, in which case a look-up reads the disk.
    pub fn has_breached(&self) -> bool {
        !self.breached.is_empty()
    }

    /// Whether there is a blocklist.
    pub fn has_blocklist(&self) -> bool {
        !self.blocklists.is_empty()
    }

    /// Rates a password under the policy and the options' own rules, and looks it up in the lists.
    pub fn estimate(&self, password: &str, options: &Options) -> Result<Estimate, BreachedError> {
        let mut estimate = self.meter.estimate(password, &self.tighten(options));
        self.apply(password, &mut estimate)?;
        Ok(estimate)
    }

    fn tighten<'a>(&self, options: &Options<'a>) -> Options<'a> {
        self.policy.as_ref().map_or(*options, |policy| policy.tighten(options))
    }

    /// An estimate's refusals, for the person who chose the password under these options. Those
    /// for its length become one that gives the number, which only the policy knows.
    pub fn reasons(&self, estimate: &Estimate, options: &Options) -> Vec<String> {
        let Options { policy, min_length, .. } = self.tighten(options);
        let least = min_length.max(policy.standard.map(Standard::min_length));
        let refusals = estimate.verdict.iter().flat_map(|verdict| &verdict.refusals);
        let reason = |refusal: &Refusal| match (refusal, least) {
            (Refusal::TooShort | Refusal::TooShortForMfa | Refusal::MinLength, Some(least)) => {
                format!("A password needs at least {least} characters.")
            }
            _ => refusal.to_string(),
        };
        let mut reasons: Vec<_> = refusals.map(reason).collect();
        reasons.dedup();
        reasons
    }

    /// Adds the verdict of the lists and the banned words to an estimate that [`Self::meter`] made.
    /// Only [`Self::estimate`] applies the policy's standard, least length and least score.
    pub fn apply(&self, password: &str, estimate: &mut Estimate) -> Result<(), BreachedError> {
        if self.policy.is_some() || self.has_breached() || self.has_blocklist() {
            estimate.verdict.get_or_insert_default();
        }
        for breached in &self.breached {
            // Some systems type an accent apart from its letter; breaches mostly hold them joined.
            if breached.count(password)? > 0
                || !is_nfc(password) && breached.count(&password.nfc().collect::<String>())? > 0
            {
                estimate.refuse(Refusal::Breached);
            }
        }
        if self.blocklists.iter().any(|blocklist| blocklist.contains(password)) {
            estimate.refuse(Refusal::Blocklisted);
        }
        if self.banned.occur_in(password) {
            estimate.refuse(Refusal::BannedWord);
        }
        Ok(())
    }
}
