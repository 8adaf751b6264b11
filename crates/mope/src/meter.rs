//! The meter: the cheapest of several attackers.

use std::borrow::Cow;
use std::f64::consts::LOG2_10;
use std::fmt;
use std::sync::{Arc, LazyLock};

use crate::segment::{Guess, Segmenter};
use mope_core::file::{self, ModelFile};
use mope_core::pack::Model;

use crate::matchers::details::ContextIndex;
use crate::policy::Facts;
use crate::tuning::HEAD;
use crate::tweak::{self, TweakModel};
use crate::{Estimate, ModelId, Pattern, Policy, advice, bits, estimate, explain};
use mope_core::text::{Few, Text};

/// The most code points that are rated. Of a longer password this many are, and the result is
/// marked [`truncated`](Estimate::truncated).
pub const MAX_LENGTH: usize = mope_core::text::MAX_LENGTH;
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
    /// Whether to give an [`Explanation`](crate::Explanation).
    pub explain: bool,
    /// What the password must meet.
    pub policy: Policy,
}

/// A strength meter. It is cheap to clone, and can be shared between threads.
#[derive(Clone)]
pub struct Meter {
    id: ModelId,
    model: Arc<Model>,
    words: Arc<ContextIndex>,
    /// Takes the place of the built-in tweak model.
    tweaks: Option<Arc<TweakModel>>,
}

impl Meter {
    /// The kind of model file that holds a meter.
    pub const KIND: &str = mope_core::pack::KIND;

    /// The meter that ships with this release.
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<Meter> = LazyLock::new(|| {
            ModelFile::parse(Meter::builtin_file())
                .and_then(|file| Meter::open(&file, Cow::Borrowed))
                .expect("the built-in model is whole")
        });
        &BUILTIN
    }

    /// The built-in meter's file.
    pub fn builtin_file() -> &'static [u8] {
        static FILE: &[u8] = include_bytes!("../model/builtin.mope");
        FILE
    }

    /// Opens a meter file, as `mope distill` writes it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, file::Error> {
        Self::from_file(&ModelFile::parse(bytes)?)
    }

    /// Opens a meter file that has been parsed.
    pub fn from_file(file: &ModelFile<'_>) -> Result<Self, file::Error> {
        Self::open(file, |tensor| Cow::Owned(tensor.to_vec()))
    }

    fn open<'a>(
        file: &ModelFile<'a>,
        keep: fn(&'a [u8]) -> Cow<'static, [u8]>,
    ) -> Result<Self, file::Error> {
        let model = Arc::new(Model::get(file, keep)?);
        Ok(Self { id: ModelId::new(&file.id()), model, words: Arc::default(), tweaks: None })
    }

    /// This meter with an application's own words added, likeliest first: a site's name, its
    /// products, another language. Do this once and keep the result.
    #[must_use]
    pub fn with_words(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut meter = self.clone();
        Arc::make_mut(&mut meter.words).extend(words, false);
        meter
    }

    /// This meter with another model of how a [`previous`](Options::previous) password is changed.
    #[must_use]
    pub fn with_tweaks(&self, tweaks: TweakModel) -> Self {
        Self { tweaks: Some(Arc::new(tweaks)), ..self.clone() }
    }

    /// The model's id.
    pub fn id(&self) -> ModelId {
        self.id
    }

    /// What the meter has learned.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The [`guesses_log10`](Estimate::guesses_log10) of a password on its own, for callers that
    /// rate millions and want nothing else.
    pub fn guesses_log10(&self, password: &str) -> f64 {
        let (guess, _) = self.attack(&Text::new(password, MAX_LENGTH), &[]);
        estimate::round(bits::log10(guess.bits))
    }

    /// Rates a password. This cannot fail.
    pub fn estimate(&self, password: &str, options: &Options<'_>) -> Estimate {
        self.rate(password, options, explain::explain)
    }

    /// The same, with a choice of how much an explanation holds.
    pub(crate) fn rate(
        &self,
        password: &str,
        options: &Options<'_>,
        explain: fn(&Model, &Text, &Guess) -> crate::Explanation,
    ) -> Estimate {
        let text = Text::new(password, MAX_LENGTH);
        let (mut guess, listed) = self.attack(&text, options.user_inputs);
        let mut facts = Facts::new(&text, &guess, listed.is_some());
        if let Some(old) = options.previous.filter(|old| !old.is_empty()) {
            let log10 = self.as_tweak(old, password, options.user_inputs);
            facts.tweaked = estimate::score(log10) < 2;
            if log10 < bits::log10(guess.bits) {
                guess = Guess::whole(&text, (log10 * LOG2_10) as f32, Pattern::Tweak);
            }
        }

        let mut estimate = Estimate::new(bits::log10(guess.bits), self.id);
        estimate.truncated = text.truncated;
        if estimate.score < 3 {
            estimate.feedback = advice::advise(&text, &guess, listed);
        }
        estimate.verdict = options.policy.judge(&facts, estimate.score);
        estimate.explanation = options.explain.then(|| explain(&self.model, &text, &guess));
        estimate
    }

    /// The logarithm of the guesses that an attacker needs who starts from the old password.
    fn as_tweak(&self, old: &str, new: &str, user_inputs: &[&str]) -> f64 {
        let rate = |fresh: &str| {
            bits::log10(self.attack(&Text::new(fresh, MAX_LENGTH), user_inputs).0.bits)
        };
        tweak::guesses_log10(
            self.tweaks.as_deref().or_else(|| TweakModel::builtin()),
            old,
            new,
            &rate,
        )
    }

    /// The cheapest guess, and the password's rank if it is a common one.
    fn attack(&self, text: &Text, user_inputs: &[&str]) -> (Guess, Option<u32>) {
        if text.glyphs.is_empty() {
            return (Guess::whole(text, 0.0, Pattern::Random), None);
        }
        let raw: Few<char> = text.glyphs.iter().map(|glyph| glyph.raw).collect();
        let listed = self.model.common_bits(&raw).map(|bits| {
            let rank = bits::count(bits);
            (Guess::whole(text, bits, Pattern::Common { rank }), Some(rank))
        });
        // The table holds the very commonest passwords, whose ranks are known, and those that the
        // other attackers overrate. Only an attacker who knows the account can beat it.
        let listed = match listed {
            Some(listed) if user_inputs.is_empty() && self.words.is_empty() => return listed,
            listed => listed,
        };

        let mut details = ContextIndex::default();
        details.extend(user_inputs.iter().take(MAX_USER_INPUTS), true);
        let mut guess =
            Segmenter { model: &self.model, lexicons: [&details, &self.words] }.guess(text);
        let informed = guess.parts.iter().any(|part| part.pattern == Pattern::UserInput);
        // An attacker who tries every very short string has no need of the commonest passwords.
        if !informed && raw.len() > 2 {
            guess.bits = bits::after(HEAD, guess.bits);
        }
        match listed {
            Some((by_rank, rank)) if informed && guess.bits < by_rank.bits => (guess, rank),
            listed => listed.unwrap_or((guess, None)),
        }
    }
}

impl fmt::Debug for Meter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Meter").field("id", &self.id).finish_non_exhaustive()
    }
}
