//! Shortest edit paths (the paper's section III-C2).
//!
//! Positions index the old text, and a path runs from left to right. Nothing here has `Debug`, since
//! an edit holds a part of a password.

/// The most edits that a model learns or proposes.
pub const MAX_EDITS: usize = 4;

/// What an edit does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change<T> {
    /// Removes the character.
    Delete,
    /// Puts this before the character, or after the last.
    Insert(T),
    /// Puts this in the character's place.
    Replace(T),
}

impl<T: Copy> Change<T> {
    /// The character that it adds to the new text.
    pub fn written(self) -> Option<T> {
        match self {
            Self::Delete => None,
            Self::Insert(character) | Self::Replace(character) => Some(character),
        }
    }

    /// How many characters of the old text it uses up.
    pub fn consumed(self) -> usize {
        usize::from(!matches!(self, Self::Insert(_)))
    }
}

/// A change at a place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edit<T> {
    /// The place in the old text.
    pub at: usize,
    /// What happens there.
    pub change: Change<T>,
}

/// The canonical shortest path from `old` to `new`, if it has at most `limit` edits.
///
/// Each edit comes as late as it can, and on a tie a replacement goes before a deletion and that
/// before an insertion. The time is linear in the length and exponential in `limit`, which for a
/// handful of edits beats filling a table.
pub fn shortest<T: Copy + Eq>(old: &[T], new: &[T], limit: usize) -> Option<Vec<Edit<T>>> {
    let mut path = Vec::new();
    (0..=limit).any(|budget| search(old, 0, new, budget, &mut path)).then_some(path)
}

/// Whether `old[at..]` becomes `new` within `budget` edits, which are then appended to `path`.
fn search<T: Copy + Eq>(
    old: &[T],
    at: usize,
    new: &[T],
    budget: usize,
    path: &mut Vec<Edit<T>>,
) -> bool {
    if (old.len() - at).abs_diff(new.len()) > budget {
        return false;
    }
    // Keeping equal characters never lengthens a path.
    let kept = shared(old[at..].iter(), new.iter());
    let (at, new) = (at + kept, &new[kept..]);
    let (remains, wanted) = (at < old.len(), new.first().copied());
    if budget == 0 || !remains && wanted.is_none() {
        return !remains && wanted.is_none();
    }
    let changes = [
        wanted.filter(|_| remains).map(Change::Replace),
        remains.then_some(Change::Delete),
        wanted.map(Change::Insert),
    ];
    changes.into_iter().flatten().any(|change| {
        path.push(Edit { at, change });
        let rest = &new[usize::from(change.written().is_some())..];
        let found = search(old, at + change.consumed(), rest, budget - 1, path);
        if !found {
            path.pop();
        }
        found
    })
}

/// The text that a path gives, unless its edits are out of order or past the end.
pub fn apply<T: Copy>(old: &[T], path: &[Edit<T>]) -> Option<Vec<T>> {
    let (mut new, mut read) = (Vec::new(), 0);
    for &Edit { at, change } in path {
        new.extend_from_slice(old.get(read..at)?);
        new.extend(change.written());
        read = at + change.consumed();
    }
    new.extend_from_slice(old.get(read..)?);
    Some(new)
}

/// How many items two sequences start with in common.
pub fn shared<T: Eq>(first: impl Iterator<Item = T>, second: impl Iterator<Item = T>) -> usize {
    first.zip(second).take_while(|(a, b)| a == b).count()
}
