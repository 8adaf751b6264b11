//! An edit path as the moves of a cursor over the old password.
//!
//! The paper's decoder picks among some 3,200 edits, each tied to a position, so it learns "append
//! `1`" afresh for every length. A cursor has 193 moves wherever it stands, and the chance of an
//! edit is that of keeping every character up to it, times that of its move.
//!
//! Texts are bytes here. One that is not printable ASCII stands for a foreign character, which a
//! model reads as a letter and never writes.

use super::path::{Change, Edit, MAX_EDITS};

/// The number of moves.
pub const MOVES: usize = REPLACEMENTS as usize + PRINTABLE as usize;
/// The number of an encoder's tokens: the end of the text, then the printable characters.
pub const SYMBOLS: usize = 1 + PRINTABLE as usize;
/// What can have happened to a symbol: it was kept, deleted, inserted or swapped in.
pub const OUTCOMES: usize = 4;
/// The decoder's first token. The others come from [`Move::token`].
pub const START: usize = 0;

const PRINTABLE: u8 = 95;
const INSERTIONS: u8 = 3;
const REPLACEMENTS: u8 = INSERTIONS + PRINTABLE;

/// The encoder's token for the character under the cursor.
pub fn symbol(under: Option<u8>) -> usize {
    match under {
        None => 0,
        Some(character @ b' '..=b'~') => usize::from(character - b' ') + 1,
        Some(_) => symbol(Some(b'x')),
    }
}

/// One choice of a decoder, below [`MOVES`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move(pub u8);

impl Move {
    /// Passes over a character. After the last, it ends the path.
    pub const KEEP: Self = Self(0);
    const DELETE: Self = Self(1);
    /// One move for all letters, so that what is learned of one holds for the rest.
    const FLIP_CASE: Self = Self(2);

    /// The move that makes a change, unless it writes a foreign character.
    fn of(change: Change<u8>, under: Option<u8>) -> Option<Self> {
        match change {
            Change::Delete => Some(Self::DELETE),
            Change::Replace(new) if under.and_then(flipped) == Some(new) => Some(Self::FLIP_CASE),
            Change::Insert(new @ b' '..=b'~') => Some(Self(INSERTIONS + (new - b' '))),
            Change::Replace(new @ b' '..=b'~') => Some(Self(REPLACEMENTS + (new - b' '))),
            Change::Insert(_) | Change::Replace(_) => None,
        }
    }

    /// The change that it makes: none for [`KEEP`](Self::KEEP), or where it cannot apply.
    pub fn change(self, under: Option<u8>) -> Option<Change<u8>> {
        match self {
            Self::KEEP => None,
            Self::DELETE => under.map(|_| Change::Delete),
            Self::FLIP_CASE => under.and_then(flipped).map(Change::Replace),
            Self(code @ ..REPLACEMENTS) => Some(Change::Insert(code - INSERTIONS + b' ')),
            Self(code) => {
                let new = code - REPLACEMENTS + b' ';
                (!under?.eq_ignore_ascii_case(&new)).then_some(Change::Replace(new))
            }
        }
    }

    /// What the decoder reads after it: an outcome times [`SYMBOLS`], plus a symbol.
    pub fn token(self, under: Option<u8>) -> usize {
        match self.change(under) {
            None => symbol(under),
            Some(Change::Delete) => SYMBOLS + symbol(under),
            Some(Change::Insert(new)) => 2 * SYMBOLS + symbol(Some(new)),
            Some(Change::Replace(new)) => 3 * SYMBOLS + symbol(Some(new)),
        }
    }
}

fn flipped(character: u8) -> Option<u8> {
    character.is_ascii_alphabetic().then_some(character ^ 0x20)
}

/// A path's moves, each with where the cursor stands, unless it writes a foreign character. They
/// stop at the last edit that is allowed, since nothing is left to choose after it.
pub fn along(old: &[u8], path: &[Edit<u8>]) -> Option<Vec<(usize, Move)>> {
    let (mut moves, mut cursor) = (Vec::new(), 0);
    for &Edit { at, change } in path {
        moves.extend((cursor..at).map(|at| (at, Move::KEEP)));
        moves.push((at, Move::of(change, old.get(at).copied())?));
        cursor = at + change.consumed();
    }
    if path.len() < MAX_EDITS {
        moves.extend((cursor..=old.len()).map(|at| (at, Move::KEEP)));
    }
    Some(moves)
}
