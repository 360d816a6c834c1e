//! Shows each item by the label that it has most often.

use std::cmp::Reverse;

use basketry_model::{Catalog, ItemId};
use hashbrown::HashMap;

use super::items::Numbering;
use crate::read::dictionary::{Interner, utf8};
use crate::read::error::Problem;

/// How often one worker has met each item with each label.
#[derive(Default)]
pub(super) struct LabelCounts {
    labels: Interner,
    /// For each item, its latest label and how many rows in a row have had it. Most items keep
    /// one label, so most rows cost a comparison and no hashing.
    streaks: Vec<Streak>,
    /// The rows of streaks that have ended, by item and label.
    earlier: HashMap<(ItemId, usize), u64>,
}

#[derive(Clone, Copy, Default)]
struct Streak {
    label: usize,
    rows: u64,
}

impl LabelCounts {
    #[inline]
    pub(super) fn count(&mut self, item: ItemId, label: &[u8]) -> Result<(), Problem> {
        if item.index() >= self.streaks.len() {
            self.streaks.resize(item.index() + 1, Streak::default());
        }
        let streak = &mut self.streaks[item.index()];
        if streak.rows > 0 && self.labels.get(streak.label) == label {
            streak.rows += 1;
        } else if !label.is_empty() {
            utf8(label)?;
            if streak.rows > 0 {
                *self.earlier.entry((item, streak.label)).or_default() += streak.rows;
            }
            *streak = Streak { label: self.labels.intern(label), rows: 1 };
        }
        Ok(())
    }

    fn iter(&self) -> impl Iterator<Item = (ItemId, &[u8], u64)> {
        let streaks = self.streaks.iter().enumerate().filter(|(_, streak)| streak.rows > 0);
        streaks
            .map(|(item, streak)| ((ItemId::new(item), streak.label), streak.rows))
            .chain(self.earlier.iter().map(|(&pair, &rows)| (pair, rows)))
            .map(|((item, label), rows)| (item, self.labels.get(label), rows))
    }
}

/// Renames the items of `numbering`. Of labels that are equally common, the first in order wins,
/// and an item that has none keeps its code.
pub(super) fn relabel<'a>(
    numbering: Numbering,
    workers: impl Iterator<Item = &'a LabelCounts>,
) -> Numbering {
    let codes = &numbering.catalog;
    let mut totals = HashMap::<_, u64>::new();
    for (counts, ids) in workers.zip(&numbering.ids) {
        for (item, label, rows) in counts.iter() {
            *totals.entry((ids[item.index()], label)).or_default() += rows;
        }
    }
    let mut best: Vec<_> = codes.ids().map(|id| (Reverse(0), codes.name(id).as_bytes())).collect();
    for ((item, label), rows) in totals {
        best[item.index()] = best[item.index()].min((Reverse(rows), label));
    }
    let names = best.iter().map(|(_, label)| String::from_utf8_lossy(label).into_owned());
    let (catalog, moves) = tell_apart(names.collect(), codes);

    let mut moved_codes = vec![String::new(); codes.len()];
    for (code, id) in codes.ids().zip(&moves) {
        moved_codes[id.index()] = codes.name(code).to_owned();
    }
    Numbering::moved(catalog.with_codes(moved_codes), numbering.ids, &moves)
}

/// A catalog of `names`, with the code added to each that is shared. A name so made may be some
/// other item's label, hence the loop.
fn tell_apart(mut names: Vec<String>, codes: &Catalog) -> (Catalog, Vec<ItemId>) {
    loop {
        let (catalog, ids) = Catalog::new(&names);
        if catalog.len() == names.len() {
            return (catalog, ids);
        }
        let mut bearers = vec![0u32; catalog.len()];
        ids.iter().for_each(|id| bearers[id.index()] += 1);
        for code in codes.ids().filter(|code| bearers[ids[code.index()].index()] > 1) {
            names[code.index()] += &format!(" ({})", codes.name(code));
        }
    }
}
