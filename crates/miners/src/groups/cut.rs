//! Where ranks are cut into groups. Nothing here changes a result.

use std::ops::Range;

use super::rows::Format;

/// How large groups should be. Fewer groups make fewer rows, since a transaction makes one for each
/// group that it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grouping {
    /// The memory that each will be mined in, in bytes.
    pub memory: u64,
    /// So many are wanted, if there are items enough, to keep all workers busy.
    pub least: usize,
    /// A projector keeps a buffer for each, so there are hardly more than this.
    pub most: usize,
}

/// A group of several items is read into this part of the memory, and the engine has the rest.
pub(super) const HELD_SHARE: u64 = 3;

impl Grouping {
    /// Groups for some ascending ranks, each with its count among `rows` rows.
    pub(super) fn cut(self, tallies: &[(u32, u64)], rows: u64, format: Format) -> Vec<Range<u32>> {
        // Each item's rows are sized as if items were independent. A group that proves too large is
        // divided again.
        let (mut before, all) = (0, tallies.iter().map(|&(_, count)| count).sum::<u64>());
        let sizes = Vec::from_iter(tallies.iter().map(|&(_, count)| {
            before += count;
            let length = if format.has_witnesses { all } else { before } as f64 / rows as f64;
            count as f64 * (length + 3.0) * size_of::<u32>() as f64
        }));
        let total: f64 = sizes.iter().sum();
        let wanted = ((self.memory / HELD_SHARE) as f64).min(total / self.least as f64);
        let limit = wanted.max(2.0 * total / self.most as f64);

        let (mut groups, mut filled) = (Vec::<Range<u32>>::new(), 0.0);
        for (&(rank, _), size) in tallies.iter().zip(sizes) {
            filled += size;
            match groups.last_mut() {
                Some(group) if filled <= limit => group.end = rank + 1,
                _ => {
                    groups.push(rank..rank + 1);
                    filled = size;
                }
            }
        }
        groups
    }
}

/// Cuts several ranks into at least two runs, and at most `most`.
pub(super) fn evenly(ranks: Range<u32>, most: usize) -> Vec<Range<u32>> {
    let step = ranks.len().div_ceil(most.max(2));
    ranks.clone().step_by(step).map(|start| start..ranks.end.min(start + step as u32)).collect()
}
