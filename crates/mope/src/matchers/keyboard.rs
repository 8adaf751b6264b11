//! Walks over neighbouring keys, and shapes that are typed again a little further along.

use std::ops::Range;

use super::{Match, Transition, changes, steady_stretches, step_if, stretches, trimmed};
use crate::{Keyboard, Pattern, bits};
use mope_core::text::{Few, Glyph};

const SHORTEST: usize = 3;
/// The longest shape that is looked for again, as `1qaz` is in `1qaz2wsx`.
const LONGEST_SHAPE: usize = 8;
/// A key is 16 × its row + its column, and this bit if it takes shift.
const SHIFT: u8 = 0x80;
const ABSENT: u8 = 0x7f;
/// Moves to a neighbour. Rows are staggered, so only a keypad has the last two.
const MOVES: [i32; 8] = [1, -1, 16, -16, 15, -15, 17, -17];

struct Layout {
    name: Keyboard,
    /// The rows without shift and with it. A space is no key.
    rows: [&'static str; 2],
    ascii: [u8; 128],
}

impl Layout {
    const fn new(name: Keyboard, rows: [&'static str; 2]) -> Self {
        let (mut ascii, mut level) = ([ABSENT; 128], 2);
        while level > 0 {
            level -= 1;
            let (bytes, mut at, mut key) = (rows[level].as_bytes(), 0, 0);
            while at < bytes.len() {
                match bytes[at] {
                    b'\n' => key = (key | 15) + 1,
                    // The rest of a character that is not ASCII.
                    0x80..0xc0 => {}
                    b' ' | 0xc0.. => key += 1,
                    byte => {
                        ascii[byte as usize] = key | if level == 1 { SHIFT } else { 0 };
                        key += 1;
                    }
                }
                at += 1;
            }
        }
        Self { name, rows, ascii }
    }

    #[inline(always)]
    fn key(&self, glyph: Glyph) -> u8 {
        if glyph.raw.is_ascii() {
            self.ascii[glyph.plain as usize % 128]
        } else {
            self.search(glyph)
        }
    }

    #[cold]
    fn search(&self, glyph: Glyph) -> u8 {
        let lower = glyph.lower();
        for (rows, shift) in self.rows.iter().zip([0, SHIFT]) {
            for (row, keys) in rows.split('\n').enumerate() {
                if let Some(column) = keys.chars().position(|key| key == lower) {
                    return (16 * row + column) as u8 | shift;
                }
            }
        }
        self.ascii.get(glyph.plain as usize).copied().unwrap_or(ABSENT)
    }
}

/// The shifted rows leave out the capitals.
static LAYOUTS: [Layout; 6] = [
    Layout::new(
        Keyboard::Qwerty,
        [
            "`1234567890-=\n qwertyuiop[]\\\n asdfghjkl;'\n zxcvbnm,./",
            "~!@#$%^&*()_+\n           {}|\n          :\"\n        <>?",
        ],
    ),
    Layout::new(
        Keyboard::Qwertz,
        [
            "^1234567890ß´\n qwertzuiopü+\n asdfghjklöä#\n<yxcvbnm,.-",
            "°!\"§$%&/()=?`\n            *\n            '\n>       ;:_",
        ],
    ),
    Layout::new(
        Keyboard::Azerty,
        [
            "²1234567890)=\n azertyuiop^$\n qsdfghjklmù*\n<wxcvbn,;:!",
            " &é\"'(-è_çà°+\n           ¨£\n           %µ\n>      ?./§",
        ],
    ),
    Layout::new(
        Keyboard::Russian,
        [
            "ё1234567890-=\n йцукенгшщзхъ\\\n фывапролджэ\n ячсмитьбю.",
            " !\"№;%:?*()_+\n             /\n\n          ,",
        ],
    ),
    Layout::new(Keyboard::Keypad, [" /*-\n789+\n456\n123\n 0.", ""]),
    Layout::new(Keyboard::Keypad, ["123\n456\n789\n*0#", ""]),
];

/// The character that a US keyboard has where a Russian one has this letter.
pub fn qwerty_twin(glyph: Glyph) -> Option<char> {
    let key = matches!(glyph.plain, 'а'..='я').then(|| LAYOUTS[3].key(glyph))?;
    LAYOUTS[0]
        .ascii
        .iter()
        .position(|&other| other == key && key != ABSENT)
        .map(|byte| char::from(byte as u8))
}

/// For two ASCII characters, a bit for each of the [`LAYOUTS`] on which they are neighbours.
static NEIGHBOURLY: [[u8; 128]; 128] = {
    let (mut table, mut at) = ([[0; 128]; 128], 0);
    while at < LAYOUTS.len() * 128 * 128 {
        let (index, from, to) = (at / (128 * 128), at / 128 % 128, at % 128);
        let Layout { name, ascii, .. } = &LAYOUTS[index];
        table[from][to] |= (adjacent(*name, ascii[from], ascii[to]) as u8) << index;
        at += 1;
    }
    table
};

/// A bit for each of the [`LAYOUTS`] on which the text may have a walk. Most texts have none.
fn walked_layouts(glyphs: &[Glyph]) -> u8 {
    let (mut walked, mut walking, mut last, mut all) = (0, 0, 0, 0);
    for glyph in glyphs {
        let near = NEIGHBOURLY[last][glyph.plain as usize % 128];
        (walked, walking, last) = (walked | walking & near, near, glyph.plain as usize % 128);
        all |= u32::from(glyph.raw);
    }
    if all < 128 { walked } else { u8::MAX }
}

pub fn find(glyphs: &[Glyph], matches: &mut Vec<Match>) {
    let walked = walked_layouts(glyphs);
    let keys = &mut Few::from_elem(0, glyphs.len())[..];
    for (index, layout) in LAYOUTS.iter().enumerate() {
        let walked = walked & 1 << index != 0;
        let moves = |&glyph: &Glyph| layout.key(glyph) != LAYOUTS[0].key(glyph);
        let relevant = match layout.name {
            Keyboard::Qwerty => true,
            _ if !walked => false,
            Keyboard::Russian => glyphs.iter().any(|glyph| matches!(glyph.plain, 'а'..='я')),
            Keyboard::Keypad => {
                glyphs.iter().filter(|glyph| glyph.plain.is_ascii_digit()).count() > 3
            }
            Keyboard::Qwertz | Keyboard::Azerty => glyphs.iter().any(moves),
        };
        if !relevant {
            continue;
        }
        for (key, &glyph) in keys.iter_mut().zip(glyphs) {
            *key = layout.key(glyph) | (SHIFT * u8::from(glyph.upper));
        }
        let before = matches.len();
        if walked {
            walks(layout.name, keys, matches);
        }
        // The other keyboards are worth a closer look only where they show a walk.
        let promising = layout.name == Keyboard::Qwerty || matches.len() > before;
        if promising && layout.name != Keyboard::Keypad {
            shapes(layout.name, keys, matches);
        }
    }
}

/// The way from one key to another, whatever their shift.
#[inline(always)]
fn offset(from: u8, to: u8) -> i32 {
    i32::from(to & !SHIFT) - i32::from(from & !SHIFT)
}

/// The size of that, which is far if a key is absent.
#[inline(always)]
const fn distance(from: u8, to: u8) -> u8 {
    let (from, to) = (from & !SHIFT, to & !SHIFT);
    from.abs_diff(to) | (ABSENT * (from == ABSENT) as u8)
}

#[inline(always)]
const fn adjacent(layout: Keyboard, from: u8, to: u8) -> bool {
    let distance = distance(from, to);
    (distance == 1) | (distance.wrapping_sub(15) <= 1 + matches!(layout, Keyboard::Keypad) as u8)
}

fn walks(layout: Keyboard, keys: &[u8], matches: &mut Vec<Match>) {
    let adjacent = |at: usize| adjacent(layout, keys[at - 1], keys[at]);
    stretches(1..keys.len(), SHORTEST - 1, adjacent, |moves| {
        // The part before may end in a few keys that happen to be neighbours.
        for start in (moves.start - 1..(moves.end + 1).saturating_sub(SHORTEST)).take(4) {
            walk(layout, keys, start..moves.end, matches);
        }
    });
}

/// Prices each start of a walk: going straight on is nearly free, a direction that was used before
/// is cheap, and a new one is not.
fn walk(layout: Keyboard, keys: &[u8], range: Range<usize>, matches: &mut Vec<Match>) {
    let mut bits = match layout {
        Keyboard::Keypad => 4.0,
        _ if keys[range.start] % 16 <= 1 => 3.0,
        Keyboard::Qwerty => 5.5,
        _ => 6.5,
    };
    let (mut last, mut used, mut turns, mut shifted) = (None, 0_u8, 0, false);
    for at in range.clone() {
        if at > range.start {
            let step = offset(keys[at - 1], keys[at]);
            let direction = MOVES.iter().position(|&other| other == step).unwrap_or(0);
            bits += match last {
                Some(last) if last == direction => 0.3,
                _ if used & 1 << direction != 0 => 1.8,
                _ => 3.0,
            };
            turns += u32::from(last.is_some_and(|last| last != direction));
            (last, used) = (Some(direction), used | 1 << direction);
        }
        bits += if shifted == (keys[at] & SHIFT != 0) { 0.0 } else { 2.0 };
        shifted = keys[at] & SHIFT != 0;
        // A short walk that keeps turning is more likely a word or a number.
        if at + 1 - range.start >= SHORTEST + turns.min(2) as usize {
            let pattern = Pattern::Keyboard { layout, turns };
            matches.push(Match {
                cased: true,
                ..Match::new(range.start..at + 1, bits, pattern, Transition::Fresh)
            });
        }
    }
}

/// Keys that each lie the same way from the key a shape's length before, or are that key shifted.
fn shapes(layout: Keyboard, keys: &[u8], matches: &mut Vec<Match>) {
    for shape in 2..=LONGEST_SHAPE.min(keys.len() / 2) {
        let moved = |at: usize| {
            let (from, to) = (keys[at - shape], keys[at]);
            let distance = distance(from, to);
            step_if((distance <= 2) | (distance == 16), offset(from, to))
        };
        steady_stretches(shape..keys.len(), shape.max(SHORTEST), moved, |stretch, step| {
            let shifts =
                changes(stretch.clone().map(|at| (keys[at] ^ keys[at - shape]) & SHIFT != 0));
            for range in trimmed(stretch, shape.max(SHORTEST)).filter(|_| step != 0 || shifts > 0) {
                let bits = 1.5 + bits::choice(range.len()) + 1.5 * shifts as f32;
                let pattern = Pattern::Keyboard { layout, turns: (range.len() / shape) as u32 };
                matches.push(Match {
                    cased: true,
                    ..Match::new(range, bits, pattern, Transition::Variation)
                });
            }
        });
    }
}
