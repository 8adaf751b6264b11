//! Reading a text without what was put around it: padding, brackets, quotes, or the parts that make
//! it an e-mail or web address. Symbols that are only added at the end are matched in `matchers::suffixes`.

use mope_core::text::Glyph;

use super::{View, starts_with};
use crate::bits;

/// The choice among the dozen symbols that people pad with. How many there are is counted.
const PADDING: f32 = 3.5;
/// Closing with the same symbols, or with their mirror images.
const MIRRORED: f32 = 0.5;
const TRAILING_SPACE: f32 = 1.0;
/// The most different runs of symbols at either end.
const PADDING_RUNS: usize = 3;
/// Each opening bracket or quote, before the one that closes it.
const BRACKETS: &str = "()[]{}<>«»“”„“‹›「」『』【】《》¡!¿?/\\";

/// The choice of a usual start of a web address, and of a usual ending of any address.
const SCHEME: f32 = 1.5;
const DOMAIN: f32 = 3.5;
const MAIL_PROVIDER: f32 = 2.0;
/// The choice of a country's domain, of which the commonest thirty take most addresses.
const COUNTRY: f32 = 6.0;
const SCHEMES: [&str; 5] = ["https://www.", "http://www.", "https://", "http://", "www."];
const DOMAINS: [&str; 8] =
    [".co.uk", ".com.br", ".com.cn", ".com", ".net", ".org", ".edu", ".info"];
#[rustfmt::skip]
const MAIL_PROVIDERS: [&str; 16] = [
    "@gmail", "@yahoo", "@hotmail", "@outlook", "@icloud", "@aol", "@live", "@msn", "@mail", "@email",
    "@gmx", "@web", "@yandex", "@qq", "@163", "@protonmail",
];

pub fn view(glyphs: &[Glyph]) -> Option<View<'static>> {
    // A number may follow the closing padding, as in `[password]1`.
    let digits = glyphs.iter().rev().take_while(|glyph| glyph.plain.is_ascii_digit()).count();
    let (body, number) = glyphs.split_at(glyphs.len() - digits);
    let padded = || without_padding(body).map(|(kept, bits)| ([kept, number].concat(), bits));
    let owned = |(kept, bits): (&[Glyph], f32)| (kept.to_vec(), bits);
    let (kept, bits) = without_address(glyphs)
        .map(owned)
        .or_else(padded)
        .or_else(|| trimmed(glyphs).map(owned))?;
    let wrapping = Some(0..glyphs.last()?.end as usize);
    Some(View { wrapping, complete: false, ..View::priced(kept, bits) })
}

fn strip_ending<'a>(glyphs: &'a [Glyph], endings: &[&str]) -> Option<&'a [Glyph]> {
    endings.iter().find_map(|ending| {
        let (kept, end) = glyphs.split_at(glyphs.len().checked_sub(ending.len())?);
        starts_with(end, ending).then_some(kept)
    })
}

/// `password@gmail.com` and `www.qwerty.com`.
fn without_address(glyphs: &[Glyph]) -> Option<(&[Glyph], f32)> {
    glyphs.iter().find(|glyph| matches!(glyph.plain, '.' | '@' | ':'))?;
    let scheme = SCHEMES.iter().find(|scheme| starts_with(glyphs, scheme));
    let (mut kept, mut bits) =
        scheme.map_or((glyphs, 0.0), |scheme| (&glyphs[scheme.len()..], SCHEME));
    if let Some(rest) = strip_ending(kept, &DOMAINS) {
        (kept, bits) = (rest, bits + DOMAIN);
    } else if let [rest @ .., dot, first, second] = kept
        && dot.plain == '.'
        && first.alphabetic & second.alphabetic
    {
        (kept, bits) = (rest, bits + COUNTRY);
    }
    if let Some(rest) = strip_ending(kept, &MAIL_PROVIDERS) {
        (kept, bits) = (rest, bits.max(DOMAIN) + MAIL_PROVIDER);
    }
    (bits > 0.0).then_some((kept, bits))
}

/// A password with spaces after it, which are typed or pasted by accident as often as not.
fn trimmed(glyphs: &[Glyph]) -> Option<(&[Glyph], f32)> {
    let spaces = glyphs.iter().rev().take_while(|glyph| glyph.plain == ' ').count();
    (spaces > 0).then(|| (&glyphs[..glyphs.len() - spaces], TRAILING_SPACE + bits::choice(spaces)))
}

/// `**password`, `[[password]]` and `xXpasswordXx`.
fn without_padding(glyphs: &[Glyph]) -> Option<(&[Glyph], f32)> {
    let crossed = [glyphs.first()?, glyphs.last()?].iter().all(|glyph| glyph.plain == 'x');
    let pads = |glyph: &&Glyph| !glyph.alphanumeric || crossed && glyph.plain == 'x';
    let (head, rest) = glyphs.split_at(glyphs.iter().take_while(pads).count());
    let closes = |(opening, closing): &(&Glyph, &Glyph)| {
        let pair = [opening.plain, closing.plain];
        let mut brackets = BRACKETS.chars().step_by(2).zip(BRACKETS.chars().skip(1).step_by(2));
        pair[0] == pair[1]
            || brackets.any(|(left, right)| pair == [left, right] || pair == [right, left])
    };
    // An ending that does not mirror the start stays, to be matched as a suffix.
    let mirrored = head.iter().zip(rest.iter().rev()).take_while(closes).count() == head.len();
    let runs = || head.chunk_by(|a, b| a.plain == b.plain);
    let bits = runs().map(|run| PADDING + bits::choice(run.len())).sum::<f32>();
    let (kept, bits) =
        if mirrored { (&rest[..rest.len() - head.len()], bits + MIRRORED) } else { (rest, bits) };
    (1..=PADDING_RUNS).contains(&runs().count()).then_some((kept, bits))
}
