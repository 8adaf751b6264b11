//! Weir's probabilistic grammar (Weir et al. 2009), read a character at a time.
//!
//! A password's probability is that of its structure (`L4 D2 S1`) times, for each run, that of its
//! lower-case text and that of its case mask, given the run's class and length. Runs are maximal,
//! so a prefix leaves open only how long its last run will be. The forward algorithm, with one
//! weighted parse for each such length, gives the exact probability of the next character.

use mope_core::alphabet::{END, TOKENS, character, token};
use mope_core::file::{Error, ModelFile, Writer};

use super::automaton::Row;
use super::{learnable, read_max_length, write_max_length};
use crate::offline::corpus::Corpus;
use crate::offline::guesser::{Guesser, Prefixes, Step};
use crate::offline::trie::{ROOT, Trie, TrieBuilder};

/// Letters, digits and symbols.
const CLASSES: u8 = 3;
/// A run's class and length share one byte, its slot. Passwords with a longer run are not learned.
const LONGEST_RUN: usize = 84;

fn class(character: u8) -> u8 {
    if character.is_ascii_alphabetic() { 0 } else { 2 - u8::from(character.is_ascii_digit()) }
}

fn slot(run: &[u8]) -> u8 {
    run.len() as u8 * CLASSES + class(run[0])
}

/// Guesses only structures, runs and case masks that it has seen.
pub struct Pcfg {
    max_length: usize,
    /// Slots, then [`END`].
    structures: Trie,
    /// A slot, then lower-case tokens.
    texts: Trie,
    /// A slot, then 1 for each capital and 0 for anything else.
    masks: Trie,
    /// For each node of `structures`, the distribution of the next token once its runs are
    /// complete.
    first_tokens: Vec<Row>,
}

/// One parse of a prefix: a node of each trie, and its probability given the prefix.
#[derive(Clone, Copy)]
struct Parse {
    structure: usize,
    text: usize,
    mask: usize,
    /// The characters that the last run still lacks.
    missing: u8,
    weight: f32,
}

impl Pcfg {
    /// Counts the structures, runs and case masks of the corpus's accounts.
    pub fn fit(corpus: &Corpus, max_length: usize) -> Self {
        let [mut structures, mut texts, mut masks] =
            std::array::from_fn(|_| TrieBuilder::default());
        for (password, count) in learnable(corpus, max_length) {
            let runs = || password.chunk_by(|&a, &b| class(a) == class(b));
            if runs().any(|run| run.len() > LONGEST_RUN) {
                continue;
            }
            let weight = count as f32;
            structures.add(runs().map(slot).chain([END]), weight);
            for run in runs() {
                let lower = run.iter().map(|character| token(character.to_ascii_lowercase()));
                let capitals = run.iter().map(|character| character.is_ascii_uppercase().into());
                texts.add([slot(run)].into_iter().chain(lower), weight);
                masks.add([slot(run)].into_iter().chain(capitals), weight);
            }
        }
        if structures.is_empty() {
            structures.add([END], 1.0);
        }
        Self::new(max_length, structures.frequencies(), texts.frequencies(), masks.frequencies())
    }

    /// Adds the model to a file.
    pub fn write(&self, writer: &mut Writer, prefix: &str) {
        write_max_length(writer, prefix, self.max_length);
        self.structures.write(writer, &format!("{prefix}.structures"));
        self.texts.write(writer, &format!("{prefix}.texts"));
        self.masks.write(writer, &format!("{prefix}.masks"));
    }

    /// Reads what [`write`](Self::write) added.
    pub fn read(file: &ModelFile, prefix: &str) -> Result<Self, Error> {
        let trie = |part: &str, allowed: fn(usize, u8) -> bool| {
            Trie::read(file, &format!("{prefix}.{part}"), allowed)
        };
        Ok(Self::new(
            read_max_length(file, prefix)?,
            trie("structures", |_, label| label == END || label >= CLASSES)?,
            trie("texts", |depth, label| depth == 1 || (1..TOKENS as u8).contains(&label))?,
            trie("masks", |depth, label| depth == 1 || label <= 1)?,
        ))
    }

    fn new(max_length: usize, structures: Trie, texts: Trie, masks: Trie) -> Self {
        let mut model = Self { max_length, structures, texts, masks, first_tokens: Vec::new() };
        model.first_tokens =
            (0..model.structures.len()).map(|node| model.first_token_row(node)).collect();
        model
    }

    fn first_token_row(&self, structure: usize) -> Row {
        let mut row = [0.0; TOKENS];
        for next in self.structures.children(structure) {
            if self.structures.labels[next] == END {
                row[usize::from(END)] = self.structures.values[next];
            } else if let Some(parse) = self.open(next, 1.0) {
                self.add_run(parse, &mut row);
            }
        }
        row
    }

    /// The parse just before the first character of this structure's last run.
    fn open(&self, structure: usize, weight: f32) -> Option<Parse> {
        let slot = self.structures.labels[structure];
        Some(Parse {
            structure,
            text: self.texts.child(ROOT, slot)?,
            mask: self.masks.child(ROOT, slot)?,
            missing: slot / CLASSES,
            weight: weight * self.structures.values[structure],
        })
    }

    /// Adds the characters that could continue a parse's run.
    fn add_run(&self, parse: Parse, row: &mut Row) {
        for (capital, case_share) in self.masks.edges(parse.mask) {
            let weight = parse.weight * case_share;
            for (mut next, probability) in self.texts.edges(parse.text) {
                if capital == 1 {
                    next = token(character(next).to_ascii_uppercase());
                }
                row[usize::from(next)] += weight * probability;
            }
        }
    }

    fn row(&self, parses: &[Parse]) -> Row {
        let mut row = [0.0; TOKENS];
        for &parse in parses {
            if parse.missing > 0 {
                self.add_run(parse, &mut row);
            } else {
                for (sum, probability) in row.iter_mut().zip(&self.first_tokens[parse.structure]) {
                    *sum += parse.weight * probability;
                }
            }
        }
        row
    }

    fn continue_run(&self, parse: Parse, next: u8) -> Option<Parse> {
        let text = self.texts.child(parse.text, token(next.to_ascii_lowercase()))?;
        let mask = self.masks.child(parse.mask, next.is_ascii_uppercase().into())?;
        let weight = parse.weight * self.texts.values[text] * self.masks.values[mask];
        let missing = parse.missing.checked_sub(1)?;
        (weight > 0.0).then_some(Parse { text, mask, missing, weight, ..parse })
    }

    /// Appends the parses of a prefix that is one character longer.
    fn advance(&self, parses: &[Parse], next: u8, longer: &mut Vec<Parse>) {
        let start = longer.len();
        for &parse in parses {
            if parse.missing > 0 {
                longer.extend(self.continue_run(parse, next));
            } else {
                let opened = (self.structures.children(parse.structure))
                    .filter(|&node| self.structures.labels[node] % CLASSES == class(next))
                    .filter_map(|node| self.open(node, parse.weight));
                longer.extend(opened.filter_map(|opened| self.continue_run(opened, next)));
            }
        }
        let total: f32 = longer[start..].iter().map(|parse| parse.weight).sum();
        for parse in &mut longer[start..] {
            parse.weight /= total;
        }
    }
}

struct Batch<'model> {
    model: &'model Pcfg,
    parses: Vec<Parse>,
    /// Where each row's parses start, and where the last row's end.
    bounds: Vec<usize>,
    rows: Vec<Row>,
}

impl<'model> Batch<'model> {
    fn new(model: &'model Pcfg, parses: Vec<Parse>, bounds: Vec<usize>) -> Self {
        let rows = bounds.windows(2).map(|pair| model.row(&parses[pair[0]..pair[1]])).collect();
        Self { model, parses, bounds, rows }
    }
}

impl<'model> Prefixes<'model> for Batch<'model> {
    fn next(&self) -> &[f32] {
        self.rows.as_flattened()
    }

    fn extend(&self, steps: &[Step]) -> Box<dyn Prefixes<'model> + 'model> {
        let (mut parses, mut bounds) = (Vec::new(), vec![0]);
        for step in steps {
            let parent = step.parent as usize;
            let shorter = &self.parses[self.bounds[parent]..self.bounds[parent + 1]];
            self.model.advance(shorter, character(step.token), &mut parses);
            bounds.push(parses.len());
        }
        Box::new(Self::new(self.model, parses, bounds))
    }
}

impl Guesser for Pcfg {
    fn max_length(&self) -> usize {
        self.max_length
    }

    fn root(&self) -> Box<dyn Prefixes<'_> + '_> {
        let start = Parse { structure: ROOT, text: ROOT, mask: ROOT, missing: 0, weight: 1.0 };
        Box::new(Batch::new(self, vec![start], vec![0, 1]))
    }
}
