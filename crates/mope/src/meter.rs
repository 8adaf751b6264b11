//! The meter: a list of packs, and the cheapest attack that any of them allows.

use std::f64::consts::LOG2_10;
use std::fmt;
use std::sync::{Arc, LazyLock};

use mope_core::pack::Contents;
use mope_core::text::Text;

use crate::matchers::context::ContextIndex;
use crate::policy::Facts;
use crate::segment::{Guess, Segmenter};
use crate::tweak::{self, TweakModel};
use crate::{Error, Estimate, Explanation, ModelId, Pack, Pattern, Policy, Rating};
use crate::{advice, bits, builtin, explain};

/// The most code points that are rated. Of a longer password this many are, and the result is
/// marked [`truncated`](Estimate::truncated).
pub const MAX_LENGTH: usize = mope_core::text::MAX_LENGTH;
/// The most account details that are read.
pub const MAX_USER_INPUTS: usize = 100;
/// The most code points that are read of one account detail.
pub const MAX_USER_INPUT_LENGTH: usize = 256;

/// What is known beside the password, and what is wanted back. Later releases may add fields, so
/// end the literal with `..Options::default()`.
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
    /// Refuses a password of fewer code points, counted after NFC normalisation.
    pub min_length: Option<usize>,
}

/// A strength meter: a list of [`Pack`]s, whose estimate is the cheapest attack that any of them
/// allows. Adding a pack, a word or an account detail therefore never raises an estimate.
///
/// It is cheap to clone, and can be shared between threads.
#[derive(Clone)]
pub struct Meter {
    id: ModelId,
    packs: Arc<[Pack]>,
    words: Arc<ContextIndex>,
    /// Takes the place of the built-in tweak model.
    tweaks: Option<Arc<TweakModel>>,
}

impl Meter {
    /// The meter with every built-in pack: `all`, or `core` if the cargo feature `all-packs` is off.
    pub fn builtin() -> &'static Self {
        static BUILTIN: LazyLock<Meter> = LazyLock::new(|| Meter::of(builtin::packs().cloned()));
        &BUILTIN
    }

    /// The meter with `core` and the built-in packs that are named, with commas between: `all`,
    /// `passwords`, or a language's code such as `en` or `de`.
    ///
    /// ```
    /// // What a browser has by default.
    /// let meter = mope::Meter::named("core")?;
    /// assert_eq!(meter.packs().len(), 1);
    /// # Ok::<(), mope::Error>(())
    /// ```
    pub fn named(names: &str) -> Result<Self, Error> {
        let mut packs = Vec::new();
        for name in names.split(',') {
            packs.extend(builtin::named(&name.trim().to_ascii_lowercase())?);
        }
        Ok(Self::of(builtin::packs().take(1).cloned().chain(packs)))
    }

    /// Opens a meter file. One from `mope distill` adds to the built-in packs. One that was saved
    /// to pin its scores, by [`to_bytes`](Self::to_bytes) or `mope packs`, stands alone.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::builtin().with_model(bytes)
    }

    /// As [`from_bytes`](Self::from_bytes), with this meter's packs in place of the built-in ones.
    pub fn with_model(&self, bytes: &[u8]) -> Result<Self, Error> {
        let packs = Pack::all_in(bytes)?;
        let alone = packs.iter().any(|pack| pack.contents.standalone && pack.is_attacker());
        let kept = if alone { &[] } else { &self.packs[..] };
        Ok(self.with_only(kept.iter().cloned().chain(packs)))
    }

    /// This meter with one more pack.
    #[must_use]
    pub fn with_pack(&self, pack: Pack) -> Self {
        self.with_only(self.packs.iter().cloned().chain([pack]))
    }

    /// This meter with the packs of any meter file added, even one that could stand alone.
    pub fn with_file(&self, bytes: &[u8]) -> Result<Self, Error> {
        Ok(self.with_only(self.packs.iter().cloned().chain(Pack::all_in(bytes)?)))
    }

    /// This meter with an application's context words added, likeliest first: its name, its
    /// products. They count as account details do, so a policy refuses a password that is little
    /// more than one of them. For a language's words, use [`Pack::from_words`].
    ///
    /// Do this once and keep the result.
    #[must_use]
    pub fn with_words(&self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut meter = self.clone();
        Arc::make_mut(&mut meter.words).add_words(words);
        meter
    }

    /// This meter with another model of how a [`previous`](Options::previous) password is changed.
    #[must_use]
    pub fn with_tweaks(&self, tweaks: TweakModel) -> Self {
        Self { tweaks: Some(Arc::new(tweaks)), ..self.clone() }
    }

    fn of(packs: impl IntoIterator<Item = Pack>) -> Self {
        let (words, tweaks) = Default::default();
        Self { id: ModelId::of([]), packs: Arc::new([]), words, tweaks }.with_only(packs)
    }

    fn with_only(&self, packs: impl IntoIterator<Item = Pack>) -> Self {
        let (mut kept, mut ids) = (Vec::<Pack>::new(), Vec::new());
        for pack in packs {
            let new: Vec<_> = pack.components().filter(|id| !ids.contains(id)).collect();
            // Languages of one file are searched together.
            match kept.iter_mut().find(|other| Arc::ptr_eq(&other.contents, &pack.contents)) {
                Some(other) => other.selection.0 |= pack.selection.0,
                None if new.is_empty() => {}
                None => kept.push(pack),
            }
            ids.extend(new);
        }
        Self { id: ModelId::of(ids), packs: kept.into(), ..self.clone() }
    }

    /// The id of its packs together, whatever their order. Meters with the same id and the same
    /// context words agree on every password.
    pub fn id(&self) -> ModelId {
        self.id
    }

    /// Its packs.
    pub fn packs(&self) -> &[Pack] {
        &self.packs
    }

    /// A file of its packs, which pins them across releases. Context words are not saved.
    pub fn to_bytes(&self) -> Vec<u8> {
        Contents::list_to_bytes(self.packs.iter().map(Pack::selected))
    }

    /// The guess number and score of a password on its own, for callers that rate millions and
    /// want nothing else.
    pub fn rate(&self, password: &str) -> Rating {
        let text = Text::new(password, MAX_LENGTH);
        Rating::new(self.segmenter(&ContextIndex::default()).guess(&text).bits, text.length)
    }

    /// The [`guesses_log10`](Estimate::guesses_log10) of a password on its own.
    pub fn guesses_log10(&self, password: &str) -> f64 {
        self.rate(password).guesses_log10
    }

    /// Rates a password. This cannot fail.
    pub fn estimate(&self, password: &str, options: &Options<'_>) -> Estimate {
        self.estimate_with(password, options, &self.details(options.user_inputs), explain::explain)
    }

    pub(crate) fn details(&self, user_inputs: &[&str]) -> ContextIndex {
        ContextIndex::of_details(
            &user_inputs[..user_inputs.len().min(MAX_USER_INPUTS)],
            &self.packs,
        )
    }

    pub(crate) fn segmenter<'a>(&'a self, details: &'a ContextIndex) -> Segmenter<'a> {
        Segmenter { packs: &self.packs, contexts: [details, &self.words] }
    }

    /// Rates a password, with the account details indexed and a choice of how much to explain.
    pub(crate) fn estimate_with(
        &self,
        password: &str,
        options: &Options<'_>,
        details: &ContextIndex,
        explain: fn(&[Pack], &Text, &Guess) -> Explanation,
    ) -> Estimate {
        let (text, segmenter) = (Text::new(password, MAX_LENGTH), self.segmenter(details));
        let mut guess = segmenter.guess(&text);
        let mut facts = Facts::new(&text, &guess);
        if let Some(old) = options.previous.filter(|old| !old.is_empty()) {
            let model = self.tweaks.as_deref().or_else(|| TweakModel::builtin());
            let log10 = tweak::guesses_log10(model, old, password, &|before, fresh| {
                bits::log10(segmenter.bits_after(before, fresh))
            });
            facts.tweaked = crate::score(log10) < 2;
            if log10 < bits::log10(guess.bits) {
                guess.replace_with_whole(&text, (log10 * LOG2_10) as f32, Pattern::Tweak);
            }
        }

        let mut estimate = Estimate::new(Rating::new(guess.bits, text.length), self.id);
        estimate.truncated = text.truncated;
        estimate.verdict = facts.judge(options, estimate.score);
        estimate.feedback = advice::advise(&text, &guess, &estimate);
        estimate.explanation = options.explain.then(|| explain(&self.packs, &text, &guess));
        estimate
    }
}

impl fmt::Debug for Meter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Meter").field("id", &self.id).finish_non_exhaustive()
    }
}
