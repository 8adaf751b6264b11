//! How each policy would have done, and which to recommend.
//!
//! A minimum score cannot be judged by the score, nor a breach list by breaches. The yardstick here
//! comes from the file alone: a password that several accounts have has already been chosen twice
//! or handed round, whatever a meter makes of it.

use mope_screen::PolicyFile;
use serde::Serialize;

use crate::policies::{REASONS, RULES, Rule, SINGLE_RULES};
use crate::rating::{Rating, Strength};
use crate::summary::{Category, Portion};
use crate::{Audit, Disclosure};

/// With fewer shared passwords than this, a file cannot tell the candidates apart.
const ENOUGH_SHARED: u64 = 20;
/// The place in [`RULES`] of the candidate that is recommended then.
const USUAL: usize = SINGLE_RULES + 1;
/// A milder candidate is preferred if it refuses this share of the shared passwords that the
/// strictest does.
const NEARLY_AS_MANY: f64 = 0.95;

#[derive(Clone, Serialize)]
pub(crate) struct PolicyEffect {
    code: String,
    pub text: String,
    pub refused: Portion,
    pub shared_accepted: Portion,
    pub unshared_refused: Portion,
    /// Only for a policy that does not itself check the breach list.
    pub breached_accepted: Option<Portion>,
    pub weak_accepted: Portion,
    strong_refused: Portion,
}

#[derive(Serialize)]
pub(crate) struct Recommendation {
    #[serde(flatten)]
    pub effect: PolicyEffect,
    pub toml: String,
    /// Whether the file's shared passwords chose it.
    pub measured: bool,
    #[serde(skip)]
    pub rule: Rule,
}

#[derive(Serialize)]
pub(crate) struct FileEffect {
    #[serde(flatten)]
    pub effect: PolicyEffect,
    pub reasons: Vec<Category>,
    /// Whether it refuses by the score, so that the weak passwords it accepts say nothing.
    #[serde(skip)]
    pub uses_score: bool,
}

#[derive(Serialize)]
pub(crate) struct Trial {
    pub policies: Vec<PolicyEffect>,
    pub candidates: Vec<PolicyEffect>,
    pub recommended: Recommendation,
    pub policy_file: Option<FileEffect>,
}

/// Accounts, but for `shared_passwords`, which counts each refused password once so that one
/// default on a thousand accounts does not choose the policy.
#[derive(Clone, Copy, Default)]
struct Counts {
    refused: u64,
    shared_accepted: u64,
    unshared_refused: u64,
    breached_accepted: u64,
    weak_accepted: u64,
    strong_refused: u64,
    shared_passwords: u64,
}

impl Audit {
    pub(crate) fn trial(&self) -> Trial {
        let counts: [_; RULES.len()] =
            std::array::from_fn(|rule| self.count(|rating| rating.verdicts.refused_by(rule)));
        let effects = RULES.iter().zip(counts).map(|(rule, counts)| {
            self.effect(rule.code(), rule.text(), counts, rule.standard.is_some())
        });
        let mut policies: Vec<_> = effects.collect();

        let measured = self.reuse.exact.shared().count() as u64 >= ENOUGH_SHARED;
        let enough = NEARLY_AS_MANY * counts[RULES.len() - 1].shared_passwords as f64;
        let mildest =
            (SINGLE_RULES..RULES.len()).find(|&it| counts[it].shared_passwords as f64 >= enough);
        let chosen = mildest.filter(|_| measured).unwrap_or(USUAL);
        let (rule, effect) = (RULES[chosen], policies[chosen].clone());
        Trial {
            candidates: policies.split_off(SINGLE_RULES),
            policies,
            recommended: Recommendation { effect, toml: self.toml(rule), measured, rule },
            policy_file: self.policy.map(|rule| self.file_effect(rule)),
        }
    }

    fn count(&self, refuses: impl Fn(Rating) -> bool) -> Counts {
        let mut counts = Counts::default();
        for (entry, record) in self.records.iter().enumerate() {
            let (rating, shared) = (record.rating, self.reuse.exact.shared_by(entry));
            let when = |condition: bool| if condition { record.count } else { 0 };
            if refuses(rating) {
                counts.refused += record.count;
                counts.unshared_refused += when(shared.is_none());
                counts.strong_refused += when(rating.strength() == Strength::Strong);
                counts.shared_passwords +=
                    u64::from(shared.is_some_and(|(_, group)| group.leader as usize == entry));
            } else {
                counts.shared_accepted += when(shared.is_some() && !record.is_copy);
                counts.breached_accepted += when(rating.breached);
                counts.weak_accepted += when(rating.is_weak());
            }
        }
        counts
    }

    fn effect(&self, code: String, text: String, counts: Counts, has_lists: bool) -> PolicyEffect {
        PolicyEffect {
            code,
            text,
            refused: self.portion(counts.refused),
            shared_accepted: self.portion(counts.shared_accepted),
            unshared_refused: self.portion(counts.unshared_refused),
            breached_accepted: (self.has_breached && !has_lists)
                .then(|| self.portion(counts.breached_accepted)),
            weak_accepted: self.portion(counts.weak_accepted),
            strong_refused: self.portion(counts.strong_refused),
        }
    }

    fn file_effect(&self, rule: Rule) -> FileEffect {
        let counts = self.count(|rating| rating.verdicts.refused_by_file());
        let reasons = REASONS.iter().zip(self.tally.file_reasons).filter(|it| it.1 > 0);
        let reasons = reasons.map(|((refusal, text), accounts)| Category {
            code: Some(refusal.code()),
            text: (*text).into(),
            portion: self.portion(accounts),
        });
        FileEffect {
            effect: self.effect("policy-file".into(), "Your policy file".into(), counts, true),
            reasons: reasons.collect(),
            uses_score: rule.standard.is_some() || rule.min_score.is_some(),
        }
    }

    /// The rule with the audit's lists, as a policy file. Banned words are left out, because they
    /// are often default passwords.
    fn toml(&self, Rule { standard, min_length, min_score }: Rule) -> String {
        // A folder is often a person's name.
        let [blocklist, breached] = self.lists.clone().map(|path| match self.disclosure {
            Disclosure::Figures => Some(path?.file_name()?.into()),
            _ => path,
        });
        let banned_words = Vec::new();
        PolicyFile { standard, min_length, min_score, banned_words, blocklist, breached }
            .to_string()
    }
}
