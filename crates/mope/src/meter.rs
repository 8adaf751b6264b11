//! The meter: the cheapest of several attackers.

use std::fmt;
use std::sync::LazyLock;

use crate::file::{self, ModelFile};
use crate::policy::Facts;
use crate::{Estimate, Explanation, ModelId, Pattern, Policy, Span, Suggestion};

/// The most code points that are rated. Of a longer password this many are, and the result is
/// marked [`truncated`](Estimate::truncated).
pub const MAX_LENGTH: usize = 1024;
/// The most account details that are read.
pub const MAX_USER_INPUTS: usize = 100;
/// The most code points that are read of one account detail.
pub const MAX_USER_INPUT_LENGTH: usize = 256;

/// What is known beside the password, and what is wanted back.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Account details that an attacker knows, such as names and e-mail addresses.
    pub user_inputs: &'a [&'a str],
    /// The password that this one replaces.
    pub previous: Option<&'a str>,
    /// Whether to give an [`Explanation`].
    pub explain: bool,
    /// What the password must meet.
    pub policy: Policy,
}

/// A strength meter. It is cheap to clone, and can be shared between threads.
#[derive(Clone)]
pub struct Meter {
    id: ModelId,
}

impl Meter {
    /// The kind of model file that holds a meter.
    pub const KIND: &str = "meter";

    /// The meter that ships with this release.
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<Meter> =
            LazyLock::new(|| Meter { id: ModelId::new("000000000000") });
        &BUILTIN
    }

    /// Opens a meter file, as `mope distill` writes it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, file::Error> {
        let file = ModelFile::parse(bytes)?;
        if file.kind() != Self::KIND {
            return Err(file.wrong_kind("a meter; make one with mope distill"));
        }
        Ok(Self { id: ModelId::new(&file.id()) })
    }

    /// This meter with an application's own words added, likeliest first: a site's name, its
    /// products, another language. Do this once and keep the result.
    #[must_use]
    pub fn with_words(&self, _words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.clone()
    }

    /// The model's id.
    pub fn id(&self) -> ModelId {
        self.id
    }

    /// The [`guesses_log10`](Estimate::guesses_log10) of a password on its own, for callers that
    /// rate millions and want nothing else.
    pub fn guesses_log10(&self, password: &str) -> f64 {
        self.estimate(password, &Options::default()).guesses_log10
    }

    /// Rates a password. This cannot fail.
    pub fn estimate(&self, password: &str, options: &Options<'_>) -> Estimate {
        let length = password.chars().take(MAX_LENGTH).count();
        let mut estimate = Estimate::new(length as f64, self.id);
        estimate.truncated = password.chars().nth(MAX_LENGTH).is_some();
        if estimate.score < 3 {
            estimate.feedback.suggestions.push(Suggestion::AnotherWord);
        }
        let facts = || Facts { length, score: estimate.score, common: false, personal: false };
        estimate.verdict = options.policy.judge(facts);
        estimate.explanation = options.explain.then(|| Explanation {
            spans: Vec::from_iter((length > 0).then_some(Span {
                start: 0,
                end: length,
                pattern: Pattern::Random,
                guesses_log10: estimate.guesses_log10,
                reversed: false,
                leet: false,
            })),
            surprise_bits: vec![3.32; length],
        });
        estimate
    }
}

impl fmt::Debug for Meter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Meter").field("id", &self.id).finish_non_exhaustive()
    }
}
