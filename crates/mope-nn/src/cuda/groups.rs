//! The indices of a segmented sum of rows, which stands in for atomic additions so that results
//! repeat exactly.

/// A thread sums at most this many rows. A longer group is first summed in pieces of `PIECE`.
const LONGEST: u32 = 64;
const PIECE: usize = 32;

/// The prefix sums of some lengths, from 0 to their total. Kernels index by them, so none may wrap.
pub fn starts(lengths: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut end = 0_u32;
    let ends = lengths.map(|length| {
        let next = u32::try_from(length).ok().and_then(|length| length.checked_add(end));
        end = next.expect("a batch has under 2³² elements");
        end
    });
    [0].into_iter().chain(ends).collect()
}

/// The length of the longest group, given their starts.
pub fn longest(starts: &[u32]) -> u32 {
    starts.iter().zip(&starts[1..]).map(|(start, end)| end - start).max().unwrap_or(0)
}

/// The lists that `sum_rows` takes. A missing one stands for 0, 1, 2 and so on.
#[derive(Clone, Default)]
pub struct Groups {
    /// Where each group starts among the members, and where the last ends.
    pub starts: Option<Vec<u32>>,
    /// Rows of the source.
    pub members: Option<Vec<u32>>,
    /// Each group's row of the output. No two are the same.
    pub targets: Option<Vec<u32>>,
}

impl Groups {
    /// Groups of consecutive rows, from their starts.
    pub fn consecutive(starts: Vec<u32>) -> Self {
        Self { starts: Some(starts), ..Self::default() }
    }

    /// Row `i` goes to row `targets[i]`. There are under 2³² rows.
    pub fn by_target(targets: &[u32]) -> Self {
        if targets.is_sorted_by(|a, b| a < b) {
            return Self { targets: Some(targets.to_vec()), ..Self::default() };
        }
        // A counting sort.
        let mut counts = vec![0; targets.iter().max().map_or(0, |&last| last as usize + 1)];
        targets.iter().for_each(|&target| counts[target as usize] += 1);
        let (mut places, mut members) = (starts(counts.iter().copied()), vec![0; targets.len()]);
        for (row, &target) in (0..).zip(targets) {
            members[places[target as usize] as usize] = row;
            places[target as usize] += 1;
        }
        let used = || (0..).zip(&counts).filter(|(_, count)| **count > 0);
        Self {
            starts: Some(starts(used().map(|(_, &count)| count))),
            members: Some(members),
            targets: Some(used().map(|(target, _)| target).collect()),
        }
    }

    /// The number of groups, if the source has this many rows.
    pub fn count(&self, rows: usize) -> usize {
        self.starts.as_ref().map_or(rows, |starts| starts.len() - 1)
    }

    /// If a group is too long for one thread, returns a first sum over short pieces, and becomes the
    /// sum of its rows.
    pub fn split_off_pieces(&mut self) -> Option<Self> {
        let whole = self.starts.take_if(|starts| longest(starts) > LONGEST)?;
        let cuts = || whole.windows(2).map(|group| (group[0]..group[1]).step_by(PIECE));
        self.starts = Some(starts(cuts().map(|cuts| cuts.len())));
        let pieces = cuts().flatten().chain(whole.last().copied()).collect();
        Some(Self { members: self.members.take(), ..Self::consecutive(pieces) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the kernel does, on rows of one column.
    fn sum(groups: &Groups, source: &[u64], out_rows: usize) -> Vec<u64> {
        let at =
            |list: &Option<Vec<u32>>, at: usize| list.as_ref().map_or(at, |it| it[at] as usize);
        let mut out = vec![0; out_rows];
        for group in 0..groups.count(source.len()) {
            let entries = at(&groups.starts, group)..at(&groups.starts, group + 1);
            assert!(entries.len() <= LONGEST as usize);
            out[at(&groups.targets, group)] =
                entries.map(|entry| source[at(&groups.members, entry)]).sum();
        }
        out
    }

    #[test]
    fn every_row_reaches_its_target() {
        let skewed = (0..9_000_u32).map(|row| row.trailing_zeros().min(7) * 2).collect();
        for targets in [vec![], vec![1, 4, 5], vec![3, 3], skewed] {
            let mut source: Vec<u64> = (1..=targets.len() as u64).collect();
            let mut expected = vec![0; 16];
            targets.iter().zip(&source).for_each(|(&target, x)| expected[target as usize] += x);
            let mut groups = Groups::by_target(&targets);
            while let Some(pieces) = groups.split_off_pieces() {
                source = sum(&pieces, &source, pieces.count(source.len()));
            }
            assert_eq!(sum(&groups, &source, 16), expected);
        }
    }

    #[test]
    #[should_panic(expected = "under 2³² elements")]
    fn starts_that_would_wrap_are_refused() {
        starts([u32::MAX as usize, 2].into_iter());
    }
}
