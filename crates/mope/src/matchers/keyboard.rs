//! Walks over neighbouring keys, and shapes that are typed again a little further along.

use mope_core::pack::keyboards::{ABSENT, LAYOUTS, ROW, SHIFT};
use mope_core::pack::{Family, Keyboards, Selection};
use mope_core::text::{Few, Glyph};

use super::stretches::{changes, steady_stretches, step_if, trimmed};
use super::{Match, Transition};
use crate::{Keyboard, Pattern, bits};

/// The shortest straight walk on the first layout, and the shortest of any other kind.
const SHORTEST_STRAIGHT: usize = 3;
const SHORTEST: usize = 4;
/// The longest walk, and the longest that starts inside another. A longer one is several in a row.
const LONGEST: usize = 48;
const LONGEST_INNER: usize = 8;
/// The longest shape that is looked for again, as `1qaz` is in `1qaz2wsx`.
const LONGEST_SHAPE: usize = 8;
/// Walks follow each other as cheaply as words do.
const CHAIN: u8 = Selection::LIMIT as u8 + 1;

// The choice of the first key: at the left edge, where most walks start, on a keypad, or anywhere.
const EDGE_START: f32 = 3.0;
const KEYPAD_START: f32 = 4.0;
const OTHER_START: f32 = 5.0;
/// The choice of a layout costs this share of the logarithm of its rank, since its users know it.
const LAYOUT_SHARE: f32 = 0.5;

// The choice of each move.
const STRAIGHT_ON: f32 = 0.3;
const ZIGZAG: f32 = 0.8;
const FIRST_RIGHTWARDS: f32 = 1.5;
const USED_DIRECTION: f32 = 1.8;
const NEW_DIRECTION: f32 = 2.5;
/// A move that skips a key or takes the long diagonal, which counts only between proper moves.
const LOOSE_MOVE: f32 = 3.0;
/// Holding shift from the first key, and pressing or releasing it later.
const SHIFTED: f32 = 0.6;
const SHIFT_CHANGE: f32 = 2.0;

/// The choice of where a shape is typed again, and of each change of shift while it is.
const SHAPE_MOVE: f32 = 1.5;
const SHAPE_SHIFT: f32 = 1.5;

/// Moves to a neighbour, and loose ones. Rows are staggered, so only a keypad has both diagonals.
const MOVES: [i32; 10] = {
    let row = ROW as i32;
    [1, -1, row, -row, row - 1, 1 - row, row + 1, -row - 1, 2, -2]
};

pub fn find(keyboards: &Keyboards, glyphs: &[Glyph], matches: &mut Vec<Match>) {
    let rows: Few<&[u8; LAYOUTS]> = glyphs.iter().map(|&glyph| keyboards.keys(glyph)).collect();
    let walked = walked_layouts(keyboards, &rows);
    let keys = &mut Few::from_elem(0, glyphs.len())[..];
    for (index, family) in
        keyboards.families().enumerate().filter(|(index, _)| walked & 1 << index != 0)
    {
        for ((key, row), glyph) in keys.iter_mut().zip(&rows).zip(glyphs) {
            *key = row[index] | (SHIFT * u8::from(glyph.upper));
        }
        let walker = Walker { index, family, keys };
        (0..keys.len().saturating_sub(SHORTEST_STRAIGHT - 1))
            .for_each(|start| walker.walks(start, matches));
        if family != Family::Keypad {
            walker.shapes(matches);
        }
    }
}

/// A bit for each layout that is worth a closer look: the first, and each that is the most used one
/// to have some walk of [`SHORTEST`] keys. All layouts are compared at once, in vectors.
fn walked_layouts(keyboards: &Keyboards, rows: &[&[u8; LAYOUTS]]) -> u32 {
    let mut keypads = [0_u8; LAYOUTS];
    keypads
        .iter_mut()
        .zip(keyboards.families())
        .for_each(|(keypad, family)| *keypad = (family == Family::Keypad).into());
    let (mut walked, mut moves) = (1, [0_u8; LAYOUTS]);
    for pair in rows.windows(2) {
        let mut longest = 0;
        for (index, moves) in moves.iter_mut().enumerate() {
            let near = adjacent(keypads[index] != 0, pair[0][index], pair[1][index]);
            *moves = moves.saturating_add(1) * u8::from(near);
            longest = longest.max(*moves);
        }
        if usize::from(longest) >= SHORTEST - 1 {
            let first = moves.iter().position(|&moves| moves == longest);
            walked |= first.map_or(0, |index| 1 << index);
        }
    }
    walked
}

/// The way from one key to another, whatever their shift.
#[inline(always)]
fn offset(from: u8, to: u8) -> i32 {
    i32::from(to & !SHIFT) - i32::from(from & !SHIFT)
}

/// The size of that, which is far if a key is absent.
#[inline(always)]
fn distance(from: u8, to: u8) -> u8 {
    let (from, to) = (from & !SHIFT, to & !SHIFT);
    from.abs_diff(to) | (ABSENT * u8::from(from == ABSENT))
}

#[inline(always)]
fn adjacent(keypad: bool, from: u8, to: u8) -> bool {
    let distance = distance(from, to);
    (distance == 1) | (distance.wrapping_sub(ROW - 1) <= 1 + u8::from(keypad))
}

/// A text's keys on one layout.
struct Walker<'a> {
    index: usize,
    family: Family,
    keys: &'a [u8],
}

impl Walker<'_> {
    /// Whether the key at a place neighbours the one before.
    #[inline]
    fn follows(&self, at: usize) -> bool {
        adjacent(self.family == Family::Keypad, self.keys[at - 1], self.keys[at])
    }

    /// Prices each walk from a place: going straight on is nearly free, a direction that was used
    /// before is cheap, and a new one is not.
    #[inline]
    fn walks(&self, start: usize, matches: &mut Vec<Match>) {
        if !self.follows(start + 1) {
            return;
        }
        let keys = self.keys;
        let mut bits = match self.family {
            Family::Keypad => KEYPAD_START,
            _ if keys[start] % ROW <= 1 => EDGE_START + LAYOUT_SHARE * bits::choice(self.index + 1),
            _ => OTHER_START + LAYOUT_SHARE * bits::choice(self.index + 1),
        };
        bits += if keys[start] & SHIFT != 0 { SHIFTED } else { 0.0 };
        let longest = if start > 0 && self.follows(start) { LONGEST_INNER } else { LONGEST };
        let (mut recent, mut used, mut turns) = ([None; 2], 0_u16, 0);
        for at in start + 1..keys.len().min(start + longest) {
            let step = offset(keys[at - 1], keys[at]);
            let Some(direction) = MOVES.iter().position(|&other| other == step) else { return };
            let loose = !self.follows(at);
            if loose && !self.follows(at - 1) {
                return;
            }
            bits += match recent {
                [Some(last), _] if last == direction => STRAIGHT_ON,
                [_, Some(before)] if before == direction => ZIGZAG,
                [None, _] if step == 1 => FIRST_RIGHTWARDS,
                _ if used & 1 << direction != 0 => USED_DIRECTION,
                _ if loose => LOOSE_MOVE,
                _ => NEW_DIRECTION,
            };
            bits += if (keys[at] ^ keys[at - 1]) & SHIFT != 0 { SHIFT_CHANGE } else { 0.0 };
            turns += u32::from(recent[0].is_some_and(|last| last != direction));
            (recent, used) = ([Some(direction), recent[0]], used | 1 << direction);
            if at + 1 - start
                >= if turns == 0 && self.index == 0 { SHORTEST_STRAIGHT } else { SHORTEST }
            {
                let walk = Match::new(start..at + 1, bits, self.pattern(turns), Transition::Fresh);
                matches.push(Match { cased: true, chain: CHAIN, ..walk });
            }
        }
    }

    /// Keys that each lie the same way from the key a shape's length before, or are that key shifted.
    fn shapes(&self, matches: &mut Vec<Match>) {
        let keys = self.keys;
        for shape in 2..=LONGEST_SHAPE.min(keys.len() / 2) {
            let moved = |at: usize| {
                let (from, to) = (keys[at - shape], keys[at]);
                let distance = distance(from, to);
                step_if((distance <= 2) | (distance == ROW), offset(from, to))
            };
            let least = shape.max(SHORTEST_STRAIGHT);
            steady_stretches(shape..keys.len(), least, moved, |stretch, step| {
                let shifts =
                    changes(stretch.clone().map(|at| (keys[at] ^ keys[at - shape]) & SHIFT != 0));
                for range in trimmed(stretch, least).filter(|_| step != 0 || shifts > 0) {
                    let bits = SHAPE_MOVE + bits::choice(range.len()) + SHAPE_SHIFT * shifts as f32;
                    let pattern = self.pattern((range.len() / shape) as u32);
                    matches.push(Match {
                        cased: true,
                        ..Match::new(range, bits, pattern, Transition::Variation)
                    });
                }
            });
        }
    }

    fn pattern(&self, turns: u32) -> Pattern {
        let layout = match self.family {
            Family::Qwerty => Keyboard::Qwerty,
            Family::Qwertz => Keyboard::Qwertz,
            Family::Azerty => Keyboard::Azerty,
            Family::Dvorak => Keyboard::Dvorak,
            Family::Colemak => Keyboard::Colemak,
            Family::Russian => Keyboard::Russian,
            Family::Keypad => Keyboard::Keypad,
            Family::Other => Keyboard::Other,
        };
        Pattern::Keyboard { layout, turns }
    }
}
