//! TarGuess-II (Wang et al., 2016): counts of whole-string rules, of segments added or removed at
//! either end, and of characters added or removed at the ends of the segments that stay.
//!
//! Beyond the original, sparse counts fall back on those of coarser contexts, and what happens at
//! the head and at the tail is counted together. Both only help it.

mod rules;

use std::collections::BTreeMap;

use mope_core::file::{Error, ModelFile, Writer};

use self::rules::{LEVELS, Overlap, class, segments, tag, variants};
use crate::online::search::{Guesser, Search, Slot, slot};
use crate::online::{Pair, Pairs};

const POPULAR_PASSWORDS: usize = 10_000;
/// The levels of detail in [`structure_contexts`].
const STRUCTURE_CONTEXTS: usize = 4;
const TENSOR: &str = "counts";
/// The context of the first choice: whether the new password is made from the old, or is popular.
const ROUTE: &str = "route";
const REUSE: &str = "reuse";
const POPULAR: &str = "popular";
/// The contexts of added segments start with this.
const FILL: &str = "fill ";

/// How often each choice was made in each context. A choice's fields are separated by tabs.
type Counts = BTreeMap<String, BTreeMap<String, u32>>;

/// What happens to the two ends of a password or of a segment.
struct Ends<'a> {
    /// Segments or characters, at the head and at the tail.
    removed: [usize; 2],
    /// Tags or characters.
    added: [&'a str; 2],
}

impl<'a> Ends<'a> {
    fn choice<T>(old: &[T], new: &[T], kept: Overlap, spell: impl Fn(&[T]) -> String) -> String {
        let (head, tail) = (spell(&new[..kept.new]), spell(&new[kept.new + kept.length..]));
        format!("{}\t{}\t{head}\t{tail}", kept.old, old.len() - kept.old - kept.length)
    }

    /// A choice, if it leaves something of `length` items.
    fn parse(choice: &'a str, length: usize) -> Option<Self> {
        let mut fields = choice.split('\t');
        let mut number = || fields.next()?.parse::<u8>().ok().map(usize::from);
        let removed = [number()?, number()?];
        let added = [fields.next()?, fields.next()?];
        (removed[0] + removed[1] < length).then_some(Self { removed, added })
    }

    fn kept(&self, length: usize) -> std::ops::Range<usize> {
        self.removed[0]..length - self.removed[1]
    }
}

/// Which rules of a level would change the text.
fn rule_contexts(level: usize, variants: &[Vec<u8>]) -> Vec<String> {
    let applies = variants.iter().map(|text| if *text == variants[0] { '-' } else { '+' });
    vec![format!("rule {level}"), format!("rule {level} {}", String::from_iter(applies))]
}

/// From the coarsest to the finest: anything, the classes, the lengths but for words, all lengths.
fn structure_contexts(segments: &[&[u8]]) -> Vec<String> {
    let tags = |detail: usize| {
        let spell = |segment: &&[u8]| match (detail, class(segment[0])) {
            (0, _) => String::new(),
            (1, class) | (2, class @ 'L') => class.into(),
            _ => tag(segment),
        };
        format!("structure {detail} {}", String::from_iter(segments.iter().map(spell)))
    };
    (0..STRUCTURE_CONTEXTS).map(tags).collect()
}

fn segment_contexts(segment: &[u8]) -> Vec<String> {
    vec![format!("segment {}", class(segment[0])), format!("segment {}", tag(segment))]
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The choices that explain a pair, each with its contexts.
///
/// The popular list is learned from the pairs themselves, so it takes only those that the rules
/// cannot explain. Asking it first, as the original does, would leave the rules little to count.
fn derivation(pair: &Pair) -> Vec<(Vec<String>, String)> {
    let (mut old, new) = (pair.old.as_bytes().to_vec(), pair.new.as_bytes());
    let mut choices = vec![(vec![ROUTE.into()], REUSE.into())];
    for level in 0..LEVELS {
        let mut variants = variants(level, &old);
        let best = (0..variants.len()).min_by_key(|&rule| rules::distance(&variants[rule], new));
        choices.push((rule_contexts(level, &variants), best.unwrap_or(0).to_string()));
        old = variants.swap_remove(best.unwrap_or(0));
    }
    let (old, new) = (segments(&old), segments(new));
    let Some(kept) = rules::align(&old, &new) else {
        return vec![
            (vec![ROUTE.into()], POPULAR.into()),
            (vec![POPULAR.into()], pair.new.to_string()),
        ];
    };
    let tags = |added: &[&[u8]]| Vec::from_iter(added.iter().map(|it| tag(it))).join(" ");
    choices.push((structure_contexts(&old), Ends::choice(&old, &new, kept, tags)));
    for added in new[..kept.new].iter().chain(&new[kept.new + kept.length..]) {
        choices.push((vec![format!("{FILL}{}", tag(added))], text(added)));
    }
    for (old, new) in old[kept.old..].iter().zip(&new[kept.new..]).take(kept.length) {
        let common_substring =
            rules::common_substring(old, new).expect("aligned segments have a core");
        choices.push((segment_contexts(old), Ends::choice(old, new, common_substring, text)));
    }
    choices
}

pub(in crate::online) struct TarGuess {
    counts: Counts,
    /// The texts of each tag, and the popular passwords.
    lists: BTreeMap<String, Slot>,
}

impl TarGuess {
    pub fn fit(pairs: &Pairs) -> Self {
        let mut counts = Counts::new();
        for pair in pairs.distinct() {
            for (contexts, choice) in derivation(pair) {
                for context in contexts {
                    *counts.entry(context).or_default().entry(choice.clone()).or_default() +=
                        pair.count;
                }
            }
        }
        if let Some(popular) = counts.get_mut(POPULAR) {
            let mut ranked = Vec::from_iter(std::mem::take(popular));
            ranked.sort_by_key(|entry| std::cmp::Reverse(entry.1));
            popular.extend(ranked.into_iter().take(POPULAR_PASSWORDS));
        }
        Self::new(counts)
    }

    fn new(counts: Counts) -> Self {
        let mut model = Self { counts, lists: BTreeMap::new() };
        let names = model.counts.keys().filter(|it| it.starts_with(FILL) || *it == POPULAR);
        let list = |name: &String| {
            let options = model.options(std::slice::from_ref(name)).into_iter();
            (name.trim_start_matches(FILL).to_owned(), slot(options.map(|it| (it.0.into(), it.1))))
        };
        model.lists = names.map(list).collect();
        model
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.put_list(TENSOR, &serde_json::to_vec(&self.counts).expect("counts are plain data"));
    }

    pub fn read(file: &ModelFile) -> Result<Self, Error> {
        let counts = serde_json::from_slice::<Counts>(file.raw::<u8>(TENSOR)?).ok();
        let valid = |(choice, &count): (&String, &u32)| {
            count > 0
                && choice.split('\t').all(|field| mope_core::alphabet::covers(field.as_bytes()))
        };
        let counts = counts.filter(|counts| counts.values().flatten().all(valid));
        counts.map(Self::new).ok_or_else(|| Error::malformed(TENSOR))
    }

    /// Each choice's probability, by Witten-Bell interpolation from the coarsest context to the
    /// finest.
    fn options(&self, contexts: &[String]) -> BTreeMap<&str, f32> {
        let mut options = BTreeMap::new();
        for counts in contexts.iter().filter_map(|context| self.counts.get(context)) {
            let unseen = if options.is_empty() { 0.0 } else { counts.len() as f32 };
            let total = unseen + counts.values().map(|&count| count as f32).sum::<f32>();
            options.values_mut().for_each(|share| *share *= unseen / total);
            for (choice, &count) in counts {
                *options.entry(&**choice).or_insert(0.0) += count as f32 / total;
            }
        }
        options
    }

    /// Applies each rule of this level and of those after it.
    fn by_rules(&self, search: &mut Search, level: usize, text: &[u8], so_far: f32) {
        if level == LEVELS {
            return self.by_segments(search, &segments(text), so_far);
        }
        let variants = variants(level, text);
        for (rule, probability) in self.options(&rule_contexts(level, &variants)) {
            let variant = rule.parse().ok().and_then(|rule: usize| variants.get(rule));
            if let Some(variant) = variant.filter(|_| search.admits(so_far * probability)) {
                self.by_rules(search, level + 1, variant, so_far * probability);
            }
        }
    }

    fn by_segments(&self, search: &mut Search, segments: &[&[u8]], so_far: f32) {
        let mut reshaped = |segment: &&[u8]| {
            let options = self.options(&segment_contexts(segment)).into_iter();
            slot(options.filter(|it| search.admits(so_far * it.1)).filter_map(
                |(choice, probability)| {
                    let ends = Ends::parse(choice, segment.len())?;
                    let [head, tail] = ends.added.map(str::as_bytes);
                    Some(([head, &segment[ends.kept(segment.len())], tail].concat(), probability))
                },
            ))
        };
        let (kept, unknown) = (Vec::from_iter(segments.iter().map(&mut reshaped)), Slot::new());
        for (choice, probability) in self.options(&structure_contexts(segments)) {
            let ends = Ends::parse(choice, segments.len());
            let Some(ends) = ends.filter(|_| search.admits(so_far * probability)) else { continue };
            let [head, tail] = ends.added.map(|tags| {
                tags.split_whitespace().map(|tag| self.lists.get(tag).unwrap_or(&unknown))
            });
            let slots = Vec::from_iter(head.chain(&kept[ends.kept(kept.len())]).chain(tail));
            search.product(&slots, so_far * probability);
        }
    }
}

impl Guesser for TarGuess {
    fn propose(&self, search: &mut Search) {
        let routes = self.options(&[ROUTE.into()]);
        if let Some(&share) = routes.get(REUSE) {
            self.by_rules(search, 0, search.old, share);
        }
        if let (Some(&share), Some(popular)) = (routes.get(POPULAR), self.lists.get(POPULAR)) {
            search.product(&[popular], share);
        }
    }
}
