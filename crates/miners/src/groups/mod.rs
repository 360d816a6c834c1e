//! The division of work for data that one memory cannot hold.
//!
//! After a [`Census`], items are *ranked*, commonest first, and the ranks are cut into groups. Each
//! transaction is projected for each group that it has an item of: it keeps its items up to the last
//! of those. A group's rows then suffice to find every itemset whose rarest item is in the group,
//! against the thresholds of all the data. So groups can be mined in any order, on any machine.

mod branch;
mod cut;
mod load;
mod passes;
mod prefixed;
mod rows;

use std::ops::Range;

use basketry_model::{AnySink, Block, Census, Disk, ItemId, Parcel, Shelf, Target};

use self::branch::Branch;
pub use self::cut::Grouping;
pub use self::passes::{fold_blocks, mine_blocks, take_census};
use self::rows::{Format, Scatter};
use crate::periods::TimeTest;
use crate::{Stopped, Task, When};

/// In place of a rank: an item that no result has, and one that every result must have.
const UNUSED: u32 = u32::MAX;
const REQUIRED: u32 = u32::MAX - 1;

/// What one group's miner may use.
#[derive(Clone, Copy, Debug)]
pub struct Workspace<'a> {
    /// Bytes of memory, roughly. Rows that would take more are divided again.
    pub memory: u64,
    /// Where those go.
    pub disk: &'a dyn Disk,
}

/// The groups for a task. Equal arguments give equal groups, on any machine.
pub struct Division<'a> {
    task: Task<'a, Census>,
    /// The item of each rank. The rank after the last stands for all the required items.
    items: Vec<ItemId>,
    /// The rank of each item.
    ranks: Vec<u32>,
    groups: Vec<Range<u32>>,
    /// A count that no result falls below.
    floor: u64,
    test: Option<TimeTest<'a>>,
    format: Format,
}

impl<'a> Division<'a> {
    /// Divides `task`, whose timeline, if any, is [that of its census](basketry_model::Timeline::of_census).
    ///
    /// # Errors
    ///
    /// [`Stopped::Unsupported`] for weights, for generators, and for a target with time.
    pub fn new(task: &Task<'a, Census>, grouping: Grouping) -> Result<Self, Stopped> {
        let (census, test) = (task.data, TimeTest::of_census(task));
        let has_witnesses = match (task.target, task.when, task.weights) {
            (Target::Frequent, _, None) => false,
            (Target::Closed | Target::Maximal, When::Always, None) => true,
            _ => return Err(Stopped::Unsupported),
        };
        let floor = match &test {
            Some(test) => test.least_total() as u64,
            None => task.support.least_count(census.transactions()),
        };
        let mut counts = census.counts.clone();
        task.excluded.iter().chain(task.required).for_each(|item| counts[item.index()] = 0);
        let mut items =
            Vec::from_iter(census.catalog.ids().filter(|it| counts[it.index()] >= floor));
        items.sort_by_key(|item| std::cmp::Reverse(counts[item.index()]));

        let mut ranks = vec![UNUSED; counts.len()];
        (0..).zip(&items).for_each(|(rank, item)| ranks[item.index()] = rank);
        task.required.iter().for_each(|item| ranks[item.index()] = REQUIRED);
        task.excluded.iter().for_each(|item| ranks[item.index()] = UNUSED);
        let format = Format { has_granule: test.is_some(), has_witnesses };
        let groups = if task.required.is_empty() {
            let tallies = Vec::from_iter((0..).zip(items.iter().map(|it| counts[it.index()])));
            grouping.cut(&tallies, census.transactions(), format)
        } else {
            Vec::from_iter(Some(items.len() as u32..items.len() as u32 + 1))
        };
        Ok(Self { task: *task, items, ranks, groups, floor, test, format })
    }

    /// The number of groups.
    pub fn groups(&self) -> usize {
        self.groups.len()
    }

    /// A projector for one thread, which holds about `memory` bytes of rows at most.
    pub fn projector(&self, memory: u64) -> Projector<'_> {
        Projector { division: self, scatter: Scatter::new(&self.groups, self.format, memory) }
    }

    /// Pushes the itemsets of a group into `sink`, given all the `parcels` that projectors made for
    /// it, in any order.
    pub fn mine_group(
        &self,
        group: usize,
        (shelf, parcels): (&dyn Shelf, &[Parcel]),
        workspace: Workspace<'_>,
        sink: &mut AnySink<'_>,
    ) -> Result<(), Stopped> {
        Branch::new(self, workspace).mine_group(self.groups[group].clone(), shelf, parcels, sink)
    }

    fn items_of(&self, rank: u32) -> &[ItemId] {
        self.items.get(rank as usize).map_or(self.task.required, std::slice::from_ref)
    }
}

/// Projects transactions for every group. It hands their rows to `send` in parcels, each with the
/// number of its group.
pub struct Projector<'a> {
    division: &'a Division<'a>,
    scatter: Scatter,
}

impl Projector<'_> {
    /// Projects a block.
    pub fn add<E>(
        &mut self,
        block: &Block,
        send: &mut impl FnMut(usize, &[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Division { task, items, ranks, test, .. } = self.division;
        let mut granules = test.as_ref().map(|test| test.timeline().axis().granules(&block.times));
        let mut row = Vec::new();
        for basket in block.transactions.iter() {
            let granule = granules.as_mut().and_then(Iterator::next).unwrap_or_default();
            if !task.data.view.admits(basket) {
                continue;
            }
            row.clear();
            let all = basket.iter().map(|item| ranks[item.index()]);
            row.extend(all.clone().filter(|&rank| rank < REQUIRED));
            rows::sort(&mut row);
            let required = all.filter(|&rank| rank == REQUIRED).take(task.required.len()).count();
            if required == task.required.len() {
                row.extend((required > 0).then_some(items.len() as u32));
                self.scatter.add(granule, &row, send)?;
            }
        }
        Ok(())
    }

    /// Sends the rows that it still holds.
    pub fn finish<E>(self, send: &mut impl FnMut(usize, &[u32]) -> Result<(), E>) -> Result<(), E> {
        self.scatter.finish(send)
    }
}
