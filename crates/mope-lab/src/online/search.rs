//! Beam search and branch-and-bound for a model's likeliest candidates.
//!
//! Every search takes a probability floor, and prunes any path below it. The caller lowers it until
//! there are enough candidates, which costs far less than keeping a wide beam full of paths that
//! cannot make the list.

use mope_core::tweak::path::{self, Edit, MAX_EDITS};
use rustc_hash::FxHashMap;

/// The beam's width for each guess that is wanted.
pub(super) const BEAM_PER_GUESS: usize = 2;
/// The beam is never narrower than for this many guesses, which is the paper's budget.
pub(super) const BEAM_GUESSES: usize = 1_000;
/// [`Search::product`] stops after this many texts for each path that a beam could keep.
/// Only a model whose
/// choices are all about as likely gets there, or one whose texts are nearly all too distant.
const TEXTS_PER_PATH: usize = 100;

/// A model of how passwords change.
pub trait Guesser: Send + Sync {
    /// Adds the candidates whose paths reach the search's floor.
    fn propose(&self, search: &mut Search);
}

impl<T: Guesser> Guesser for &T {
    fn propose(&self, search: &mut Search) {
        (**self).propose(search);
    }
}

/// One search, and what it has found.
pub struct Search<'a> {
    pub(super) old: &'a [u8],
    /// Paths that are less likely are dropped.
    pub(super) floor: f32,
    /// The most unfinished paths that a beam keeps.
    pub(super) width: usize,
    /// Whether a lower floor could find more.
    pub(super) pruned: bool,
    pub(super) found: FxHashMap<Vec<u8>, f64>,
    /// The texts that [`product`](Self::product) has made.
    filled: usize,
}

/// An unfinished edit path in the beam.
#[derive(Clone, Default)]
pub(super) struct Hypothesis {
    pub edits: Vec<Edit<u8>>,
    /// The first character of the old password that has not been dealt with.
    pub cursor: usize,
}

impl Hypothesis {
    pub fn with(&self, edit: Edit<u8>) -> Self {
        let edits = self.edits.iter().copied().chain([edit]).collect();
        Self { edits, cursor: edit.at + edit.change.consumed() }
    }
}

/// What a choice makes of a [`Hypothesis`].
pub(super) enum Extension {
    /// It goes on, and the decoder reads this token.
    Open(Hypothesis, u32),
    /// It ends in this password.
    Finished(Vec<u8>),
}

/// A path that stays in the beam.
pub(super) struct Step {
    /// The row of the path that it continues.
    pub parent: u32,
    pub choice: usize,
    pub token: u32,
    pub hypothesis: Hypothesis,
}

/// A network that is working on one old password, with a row for each path. It starts with one row.
pub(super) trait Decoder {
    /// For each row, the probability of every choice.
    fn probabilities(&self) -> &[f32];

    /// Where a choice leads, if it is possible.
    fn follow(&self, hypothesis: &Hypothesis, choice: usize) -> Option<Extension>;

    /// Makes these the rows. Siblings are adjacent.
    fn advance(&mut self, steps: &[Step]);
}

/// The texts that one part of a candidate can be, likeliest first.
pub(super) type Slot = Vec<(Vec<u8>, f32)>;

impl<'a> Search<'a> {
    pub(super) fn new(old: &'a [u8], floor: f32, width: usize) -> Self {
        Self { old, floor, width, pruned: false, found: FxHashMap::default(), filled: 0 }
    }

    /// Paths that give the same text add up. What is more than four edits away is dropped, so that
    /// no model spends a guess on what would count as a miss.
    pub(super) fn add(&mut self, text: Vec<u8>, probability: f64) {
        if let Some(sum) = self.found.get_mut(&text) {
            *sum += probability;
        } else if !text.is_empty()
            && text != self.old
            && path::shortest(self.old, &text, MAX_EDITS).is_some()
        {
            self.found.insert(text, probability);
        }
    }

    /// Whether a path reaches the floor.
    pub(super) fn admits(&mut self, probability: f32) -> bool {
        self.pruned |= probability > 0.0 && probability <= self.floor;
        probability > self.floor
    }

    /// Beam search, a choice at a time.
    pub(super) fn beam(&mut self, decoder: &mut dyn Decoder) {
        let mut paths = vec![(1.0, Hypothesis::default())];
        loop {
            let (mut children, mut least) = (Vec::new(), 0.0);
            let rows = decoder.probabilities();
            let rows = rows.chunks_exact(rows.len() / paths.len());
            for (parent, ((so_far, hypothesis), row)) in (0..).zip(paths.iter().zip(rows)) {
                for (choice, conditional) in row.iter().enumerate() {
                    let probability = so_far * conditional;
                    if !self.admits(probability) || probability < least {
                        continue;
                    }
                    match decoder.follow(hypothesis, choice) {
                        Some(Extension::Open(hypothesis, token)) => {
                            children
                                .push((probability, Step { parent, choice, token, hypothesis }));
                        }
                        Some(Extension::Finished(text)) => self.add(text, probability.into()),
                        None => {}
                    }
                }
                if children.len() / 2 > self.width {
                    least = keep_best(&mut children, self.width);
                }
            }
            if children.is_empty() {
                return;
            }
            keep_best(&mut children, self.width);
            children.sort_unstable_by_key(|(_, step)| (step.parent, step.choice));
            let (probabilities, steps): (Vec<_>, Vec<_>) = children.into_iter().unzip();
            decoder.advance(&steps);
            paths =
                probabilities.into_iter().zip(steps.into_iter().map(|it| it.hypothesis)).collect();
        }
    }

    /// The Cartesian product of independent slots, with probabilities times `scale`, by
    /// branch-and-bound.
    pub(super) fn product(&mut self, slots: &[&Slot], scale: f32) {
        // An upper bound on the probability of the slots from each one on.
        let mut best = vec![1.0; slots.len() + 1];
        for (at, slot) in slots.iter().enumerate().rev() {
            best[at] = best[at + 1] * slot.first().map_or(0.0, |option| option.1);
        }
        self.fill(slots, &best[1..], &mut Vec::new(), scale);
    }

    fn fill(&mut self, slots: &[&Slot], best_after: &[f32], text: &mut Vec<u8>, so_far: f32) {
        let [slot, rest @ ..] = slots else {
            self.filled += 1;
            return self.add(text.clone(), so_far.into());
        };
        let length = text.len();
        for (part, probability) in *slot {
            if self.filled / TEXTS_PER_PATH > self.width
                || !self.admits(so_far * probability * best_after[0])
            {
                break;
            }
            text.extend(part);
            self.fill(rest, &best_after[1..], text, so_far * probability);
            text.truncate(length);
        }
    }
}

/// Keeps the likeliest `width`, and returns the probability of the best one dropped.
fn keep_best(children: &mut Vec<(f32, Step)>, width: usize) -> f32 {
    if children.len() <= width {
        return 0.0;
    }
    let least = children.select_nth_unstable_by(width, |a, b| b.0.total_cmp(&a.0)).1.0;
    children.truncate(width);
    least
}

/// Puts a slot's options in order.
pub(super) fn slot(options: impl IntoIterator<Item = (Vec<u8>, f32)>) -> Slot {
    let mut slot = Vec::from_iter(options);
    slot.sort_by(|a, b| b.1.total_cmp(&a.1));
    slot
}
