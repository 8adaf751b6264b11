//! Words and names, their endings, words cut short, and words in a known order.

use mope_core::pack::{Dictionary, Entry, Node, Selection, WordKind};
use mope_core::text::Glyph;

use super::stretches::stretches;
use super::word_search::{Hit, search};
use super::{Match, SEARCHED_LENGTH, Transition, is_boundary, sentences};
use crate::{Pack, Pattern, WordList};

/// The least that a word of each length costs, and the last figure any longer one. Short words turn
/// up in random text by chance.
const FLOORS: [f32; 5] = [0.0, 4.5, 5.5, 6.0, 3.0];
/// No Chinese, Japanese or Korean word is short in that way.
const FIRST_CJK: char = '\u{3040}';
const CJK_FLOOR: f32 = 2.0;
/// `2` for "to" and `4` for "for", which cost what a one-letter word does.
const DIGIT_WORD: f32 = FLOORS[1];
/// A digit after a word is far more often a suffix than the word's last letter in leet.
const TRAILING_LEET: f32 = 2.0;
/// The shortest start of a word that is priced as the word, and the most bytes that may be missing:
/// in an attacker's own dictionary, and in the far larger ones of other packs.
const COMPLETION: (usize, usize) = (3, 8);
const NEAR_COMPLETION: (usize, usize) = (5, 2);
/// The shortest word that is more than chance in some language.
const SHORTEST_TELLING: usize = 4;
/// Going on with an ordered list after its first word. The longer it has gone on, the less.
const NEXT_IN_LIST: f32 = 2.5;
/// A list's previous word is sought among this many of the latest.
const LOOK_BACK: usize = 16;
/// Up to this many Han or Hangul characters are taken for one of a thousand everyday words.
const LONGEST_UNLISTED: usize = 4;
const UNLISTED_WORD: f32 = 10.0;

/// A word of some ordered list.
#[derive(Clone, Copy)]
struct Listed {
    node: Node,
    word: Match,
    /// How many words of the list lead up to it.
    depth: u32,
}

pub fn find(pack: &Pack, glyphs: &[Glyph], plain: &[char], matches: &mut Vec<Match>) {
    let Some(dictionary) = &pack.contents.dictionary else { return };
    // The large dictionaries are slow to search, so there a reversed word must start a run of letters.
    let thorough = pack.is_attacker();
    let reversible =
        |at: usize| thorough || !plain.get(at + 1).is_some_and(char::is_ascii_lowercase);
    let searched = if thorough { plain } else { &plain[..plain.len().min(SEARCHED_LENGTH)] };
    let mut hits = Vec::with_capacity(4 * searched.len());
    search(dictionary, searched, reversible, |hit| hits.push(hit));

    let (shortest, missing) = if thorough { COMPLETION } else { NEAR_COMPLETION };
    let (languages, mut listed) = (languages(pack, dictionary, glyphs, &hits), Vec::new());
    for hit in &hits {
        let mut ordered = None;
        for entry in dictionary.entries(hit.node).filter(|it| languages.contains(it.language)) {
            let Some(word) = priced(pack, hit, plain, entry) else { continue };
            matches.push(word);
            ordered = ordered.or((entry.ordered && !hit.reversed).then_some(word));
        }
        if let Some(word) = ordered {
            let place = listed.partition_point(|other: &Listed| other.word.start <= word.start);
            listed.insert(place, Listed { node: hit.node, word, depth: 0 });
        }
        if !hit.reversed && hit.range.end == plain.len() && hit.range.len() >= shortest {
            let whole = cheapest_completion(pack, dictionary, hit.node, missing);
            let start = whole.and_then(|entry| priced(pack, hit, plain, entry));
            matches.extend(start.map(|word| {
                Match { bits: word.alone_bits(), chain: 0, chain_bits: 0.0, ..word }.unfinished()
            }));
        }
    }
    continue_lists(dictionary, &mut listed, matches);
    sentences::find(pack, plain, &hits, matches);
}

/// The languages that a text may be in. Every few Latin letters spell a word in one of them, so a
/// language counts only if it has a longer word here, one in another script, or one that is set apart.
fn languages(pack: &Pack, dictionary: &Dictionary, glyphs: &[Glyph], hits: &[Hit]) -> Selection {
    if pack.contents.languages.is_empty() {
        return pack.selection;
    }
    let telling = |Hit { range, .. }: &&Hit| {
        range.len() >= SHORTEST_TELLING
            || !glyphs[range.start].plain.is_ascii()
            || range.len() > 1 && is_boundary(glyphs, range.start) && is_boundary(glyphs, range.end)
    };
    let entries = hits.iter().filter(telling).flat_map(|hit| dictionary.entries(hit.node));
    Selection(entries.fold(0, |set, entry| set | 1_u64.unbounded_shl(entry.language.into())))
}

/// A hit as this entry, unless the entry's language is not in use.
fn priced(pack: &Pack, hit: &Hit, plain: &[char], entry: Entry) -> Option<Match> {
    let (rank, range) = (1 << entry.bits, hit.range.clone());
    let word = Pattern::Word { list: WordList::Words, rank };
    let pattern = match entry.kind {
        WordKind::Word => word,
        WordKind::Name => Pattern::Word { list: WordList::Names, rank },
        WordKind::Password => Pattern::Common { rank },
        WordKind::Suffix => {
            let ending = Match::new(range, entry.bits.into(), word, Transition::Inflection);
            return (hit.swaps == 0 && !hit.reversed && pack.selection.contains(entry.language))
                .then_some(ending);
        }
    };
    let trailing = hit.swaps == 1 && plain[range.end - 1].is_ascii_digit();
    let floor = if plain[range.start] >= FIRST_CJK {
        CJK_FLOOR
    } else {
        FLOORS[range.len().min(FLOORS.len() - 1)]
    };
    let bits = f32::from(entry.bits).max(floor);
    let bits = bits + pack.contents.calibration.word + if trailing { TRAILING_LEET } else { 0.0 };
    let word = Match { listed: !trailing, ..Match::new(range, bits, pattern, Transition::Word) }
        .with_leet(hit.swaps);
    if hit.reversed { word.backwards() } else { word }.in_language(pack, entry.language)
}

fn cheapest_completion(
    pack: &Pack,
    dictionary: &Dictionary,
    node: Node,
    missing: usize,
) -> Option<Entry> {
    let (mut least, mut cheapest) = (f32::INFINITY, None);
    dictionary.completions(node, missing, |entry| {
        if f32::from(entry.bits) < least && entry.kind != WordKind::Suffix {
            let bits = pack.language_bits(entry.language).map(|bits| bits + f32::from(entry.bits));
            if let Some(bits) = bits.filter(|&bits| bits < least) {
                (least, cheapest) = (bits, Some(entry));
            }
        }
    });
    cheapest
}

/// Adds the words that follow their neighbours in an ordered list. They come sorted by start.
fn continue_lists(dictionary: &Dictionary, listed: &mut [Listed], matches: &mut Vec<Match>) {
    for index in 1..listed.len() {
        let Listed { node, word, .. } = listed[index];
        let before = listed[..index].iter().rev().take(LOOK_BACK).filter(|before| {
            before.word.end == word.start && dictionary.are_neighbours(before.node, node)
        });
        if let Some(depth) = before.map(|before| before.depth + 1).max() {
            listed[index].depth = depth;
            let next = Match::new(
                word.start..word.end,
                NEXT_IN_LIST / depth as f32,
                Pattern::OrderedList,
                Transition::Next,
            );
            matches.push(Match { leet: word.leet, ..next });
        }
    }
}

/// Words that no dictionary has: digits that sound like one, and, since a meter may have no Chinese
/// or Korean, a few such characters on their own.
pub fn find_unlisted(plain: &[char], matches: &mut Vec<Match>) {
    for (at, around) in (1..).zip(plain.windows(3)) {
        if let ['a'..='z', '2' | '4', 'a'..='z'] = around {
            matches.push(Match::new(at..at + 1, DIGIT_WORD, Pattern::Predicted, Transition::Word));
        }
    }
    let syllabic =
        |at: usize| matches!(plain[at], '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}');
    stretches(0..plain.len(), 1, syllabic, |word| {
        if word.len() <= LONGEST_UNLISTED {
            matches.push(Match::new(word, UNLISTED_WORD, Pattern::Predicted, Transition::Word));
        }
    });
}
