//! Other ways to read a text, each undoing one thing that people do to a whole password.

use std::cmp::Reverse;
use std::ops::Range;

use crate::bits;
use crate::matchers::Match;
use crate::matchers::keyboard::qwerty_twin;
use crate::tuning::{SEPARATOR, SPACE};
use mope_core::fold::leet_letters;
use mope_core::latin;
use mope_core::text::Glyph;

/// A text with something undone, and the cost of doing it.
pub struct View {
    pub glyphs: Vec<Glyph>,
    pub bits: f32,
    pub layout: Layout,
}

/// How a view's characters lie in the password.
pub enum Layout {
    /// In order.
    InOrder,
    /// In order, with a separator before each of these.
    Separated(Vec<usize>),
    /// Shuffled.
    Interleaved,
}

impl Layout {
    /// What the layout costs once the parts are known.
    pub fn bits(&self, parts: &[Match]) -> f32 {
        match self {
            Self::Separated(places) => placement_bits(places, parts),
            Self::InOrder | Self::Interleaved => 0.0,
        }
    }
}

/// The text in ASCII: transliterated, with look-alike letters replaced, and as if it had been typed
/// with the keyboard set to Russian by mistake.
pub fn respellings(glyphs: &[Glyph]) -> Vec<View> {
    if glyphs.iter().all(|glyph| glyph.plain.is_ascii()) {
        return Vec::new();
    }
    let swapped = |swap: fn(Glyph) -> Option<char>| {
        let swap = |&glyph: &Glyph| {
            if glyph.plain.is_ascii() {
                Some(glyph)
            } else {
                swap(glyph).map(|twin| glyph.replaced(twin))
            }
        };
        glyphs.iter().map(swap).collect::<Option<Vec<_>>>()
    };
    let views = [
        (latin::respell(glyphs), 1.0),
        (swapped(qwerty_twin), 3.0),
        (swapped(|glyph| latin::look_alike(glyph.plain)), 6.0),
    ];
    let view = |(glyphs, bits): (Option<Vec<_>>, _)| {
        Some(View {
            glyphs: glyphs.filter(|glyphs| !glyphs.is_empty())?,
            bits,
            layout: Layout::InOrder,
        })
    };
    views.into_iter().filter_map(view).collect()
}

/// The text without its separator, without stretched letters, and with woven halves pulled apart.
pub fn rearrangements(glyphs: &[Glyph]) -> impl Iterator<Item = View> {
    // Most passwords have none of these, which a few counts show.
    let count = |test: fn(&Glyph, &Glyph) -> bool| {
        glyphs.windows(2).map(|pair| usize::from(test(&pair[0], &pair[1]))).sum::<usize>()
    };
    let symbols = count(|a, b| !a.alphanumeric & b.alphanumeric);
    let breaks = count(|a, b| !a.alphabetic & b.alphabetic);
    let doubles = count(|a, b| a.plain == b.plain);
    let views = [
        (symbols > 0 || breaks > 1, without_separator as fn(&[Glyph]) -> Option<View>),
        (symbols > 1, without_mixed_separators),
        (doubles > 1, without_stutter),
        (breaks > 1, deinterleaved),
    ];
    views.into_iter().filter_map(move |(possible, view)| possible.then(|| view(glyphs))?)
}

/// The stretches that lie between two characters of a kind, and have none.
fn gaps(glyphs: &[Glyph], kind: fn(&Glyph) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    glyphs.chunk_by(move |a, b| kind(a) == kind(b)).filter_map(move |chunk| {
        let start = end;
        end += chunk.len();
        (!kind(&chunk[0]) && start > 0 && end < glyphs.len() && chunk.len() <= 4)
            .then_some(start..end)
    })
}

fn without_separator(glyphs: &[Glyph]) -> Option<View> {
    let text = |gap: &Range<usize>| glyphs[gap.clone()].iter().map(|glyph| glyph.plain);
    let commonest = |gaps: Vec<Range<usize>>, least: usize| {
        let count =
            |gap: &Range<usize>| gaps.iter().filter(|other| text(other).eq(text(gap))).count();
        let is_leet = |gap| text(gap).all(|character| !leet_letters(character).is_empty());
        let best = gaps.iter().take(8).min_by_key(|gap| (Reverse(count(gap)), is_leet(gap)))?;
        (count(best) >= least).then(|| best.clone())
    };
    // A digit separates only when it is used again.
    let chosen = commonest(gaps(glyphs, |glyph| glyph.alphanumeric).collect(), 1)
        .or_else(|| commonest(gaps(glyphs, |glyph| glyph.alphabetic).collect(), 2))?;

    let (mut kept, mut places, mut at) = (Vec::with_capacity(glyphs.len()), Vec::new(), 0);
    while at < glyphs.len() {
        let end = at + chosen.len();
        // A last separator is kept as a suffix, and a doubled one as a character.
        if at > 0 && end < glyphs.len() && text(&(at..end)).eq(text(&chosen)) {
            places.push(kept.len());
            at = end;
        }
        kept.push(glyphs[at]);
        at += 1;
    }
    let rarity = |character| match character {
        '-' | '_' | '.' | '@' => 0.0,
        ' ' => SPACE,
        _ => 2.0,
    };
    let bits = SEPARATOR + text(&chosen).map(rarity).sum::<f32>() + 2.0 * (chosen.len() - 1) as f32;
    Some(View { glyphs: kept, bits, layout: Layout::Separated(places) })
}

/// `one_two-three.four`: each separator after the first is one more choice.
fn without_mixed_separators(glyphs: &[Glyph]) -> Option<View> {
    let separates = |at: &usize| " -_.,+/:;@&".contains(glyphs[*at].plain);
    let gaps = gaps(glyphs, |glyph| glyph.alphanumeric).filter(|gap| gap.len() == 1);
    let dropped: Vec<usize> = gaps.map(|gap| gap.start).filter(separates).collect();
    dropped.iter().find(|&&at| glyphs[at].plain != glyphs[dropped[0]].plain)?;
    let kept = (0..glyphs.len()).filter(|at| dropped.binary_search(at).is_err());
    Some(View {
        glyphs: kept.map(|at| glyphs[at]).collect(),
        bits: SEPARATOR + 1.0 + 2.5 * (dropped.len() - 1) as f32,
        layout: Layout::Separated(
            dropped.iter().enumerate().map(|(before, at)| at - before).collect(),
        ),
    })
}

/// The cost of saying where the separators go: at even intervals, or else between parts.
fn placement_bits(places: &[usize], parts: &[Match]) -> f32 {
    let length = parts.last().map_or(0, |part| part.end);
    let interval = places.first().copied().unwrap_or(1);
    let even = places.iter().copied().eq((interval..length).step_by(interval));
    let between = parts.iter().filter(|part| places.binary_search(&part.start).is_ok()).count();
    let by_parts = bits::subset(parts.len() - 1, between)
        + bits::subset(length - parts.len(), places.len() - between);
    if even { by_parts.min(bits::choice(interval + 1)) } else { by_parts }
}

/// `aabbcc` and `loooove`.
fn without_stutter(glyphs: &[Glyph]) -> Option<View> {
    let runs = || glyphs.chunk_by(|a, b| a.plain == b.plain);
    let stretched = || runs().filter(|run| run.len() > 1);
    let (count, width) = (stretched().count(), stretched().next()?.len());
    let drawn_out =
        runs().count() >= 4 && stretched().any(|run| run.len() > 2 && run[0].has_case());
    if !drawn_out && (count < 3 || 2 * count < runs().count()) {
        return None;
    }
    let even = stretched().all(|run| run.len() == width);
    let widths = if even {
        bits::choice(width)
    } else {
        stretched().map(|run| bits::choice(run.len())).sum()
    };
    let bits = 2.0 + widths + bits::subset(runs().count(), count);
    let merged = |run: &[Glyph]| Glyph { end: run[run.len() - 1].end, ..run[0] };
    // A capital in `AaBbCc` is lost here, so it is paid for here.
    let mixed = stretched().any(|run| run.iter().any(|glyph| glyph.upper != run[0].upper));
    let bits = bits + if mixed { 2.0 } else { 0.0 };
    Some(View { glyphs: runs().map(merged).collect(), bits, layout: Layout::InOrder })
}

/// `p1a2s3s4` and `red1green2blue3`: letters that alternate with something else, and words that are
/// numbered.
fn deinterleaved(glyphs: &[Glyph]) -> Option<View> {
    let alternates = |pair: &[Glyph]| pair[0].alphabetic != pair[1].alphabetic;
    let digits = || glyphs.iter().filter(|glyph| !glyph.alphabetic).map(|glyph| glyph.plain);
    let numbered = || {
        digits().nth(2).is_some()
            && digits().zip('1'..='9').all(|(a, b)| a == b)
            && gaps(glyphs, |glyph| glyph.alphabetic).nth(1).is_some()
    };
    let woven = match 1 + glyphs.windows(2).take_while(|pair| alternates(pair)).count() {
        woven @ 6.. => woven,
        _ if numbered() && digits().count() <= 9 => glyphs.len(),
        _ => return None,
    };
    // The letters go on into the tail, and the other strand follows.
    let is_strand = |&(at, glyph): &(usize, &Glyph)| at < woven && !glyph.alphabetic;
    let (strand, rest): (Vec<_>, Vec<_>) = glyphs.iter().enumerate().partition(is_strand);
    let glyphs = rest.iter().chain(&strand).map(|&(_, glyph)| Glyph { start: 0, end: 0, ..*glyph });
    Some(View { glyphs: glyphs.collect(), bits: 5.0, layout: Layout::Interleaved })
}
