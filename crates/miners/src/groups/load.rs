//! The rows of one prefix as a small data set of their own, for the default engine.

use basketry_model::{
    AnySink, Catalog, Dataset, Granule, ItemId, Lengths, MinSupport, StorageError, Transactions,
};
use hashbrown::HashMap;

use super::prefixed::Prefixed;
use super::rows::Stock;
use super::{Division, UNUSED};
use crate::engine::Part;
use crate::{Engine, Stopped, Task, Temporal, When};

/// The memory that the engine takes with its data, for an occurrence of an item and for a row.
const OCCURRENCE_BYTES: u64 = 18;
const ROW_BYTES: u64 = 24;
/// The same for a row that stands for many, of which the engine keeps a copy at each depth.
const MERGED_ROW_BYTES: u64 = 160;

/// The ranks that are kept. Their places here are their ids in the small data set.
#[derive(Clone, Copy)]
pub(super) struct Columns<'a> {
    pub(super) tallies: &'a [(u32, u64)],
    /// The rest are witnesses.
    pub(super) candidates: usize,
    pub(super) of_rank: &'a [u32],
}

/// Rows that hold none of the columns are left out.
pub(super) struct Loaded {
    transactions: Transactions,
    /// Only for periods, and then ascending.
    granules: Vec<Granule>,
    repeats: Option<Vec<u32>>,
}

/// The `rows` rows of `stock`, unless mining them would take more than `memory` bytes.
pub(super) fn load(
    division: &Division<'_>,
    stock: Stock<'_>,
    rows: u64,
    columns: Columns<'_>,
    memory: u64,
) -> Result<Option<Loaded>, StorageError> {
    let occurrences: u64 = columns.tallies.iter().map(|&(_, count)| count).sum();
    let (width, filled) = (columns.tallies.len() as u64, rows.min(occurrences));
    if filled > Transactions::MAX_LEN as u64 {
        Ok(None)
    } else if occurrences * OCCURRENCE_BYTES + filled * ROW_BYTES <= memory {
        one_by_one(division, stock, [filled, occurrences].map(|it| it as usize), columns).map(Some)
    } else if width <= u64::BITS.into() && !has_periods(division) {
        let most = memory / (MERGED_ROW_BYTES + width * size_of::<ItemId>() as u64);
        merged(division, stock, most as usize, columns)
    } else {
        Ok(None)
    }
}

fn has_periods(division: &Division<'_>) -> bool {
    matches!(division.task.when, When::Periods(_))
}

fn one_by_one(
    division: &Division<'_>,
    stock: Stock<'_>,
    [rows, occurrences]: [usize; 2],
    columns: Columns<'_>,
) -> Result<Loaded, StorageError> {
    // Each item and each row is written down, and then kept or not, with no branch to mispredict.
    let (mut items, mut bounds) = (vec![ItemId::default(); occurrences + 1], vec![0; rows + 2]);
    let mut granules = vec![Granule(0); if has_periods(division) { rows + 1 } else { 0 }];
    let (mut length, mut kept) = (0, 0);
    stock.try_for_each(division.format, |granule, ranks| {
        let (items, of_rank) = (&mut items[..], columns.of_rank);
        let end = ranks.iter().fold(length, |end, &rank| {
            let column = of_rank[rank as usize];
            items[end] = ItemId::new(column as usize);
            end + usize::from(column != UNUSED)
        });
        bounds[kept + 1] = end;
        granules.get_mut(kept).into_iter().for_each(|slot| *slot = granule);
        (kept, length) = (kept + usize::from(end > length), end);
        Ok::<_, StorageError>(())
    })?;
    items.truncate(length);
    bounds.truncate(kept + 1);
    granules.truncate(kept);
    let mut transactions = Transactions::from_parts(bounds, items, columns.tallies.len());
    if !granules.is_sorted() {
        transactions = transactions.in_order_of(&mut granules);
    }
    Ok(Loaded { transactions, granules, repeats: None })
}

/// Equal rows as one, unless more than `most` differ. With few columns, few do.
fn merged(
    division: &Division<'_>,
    stock: Stock<'_>,
    most: usize,
    columns: Columns<'_>,
) -> Result<Option<Loaded>, StorageError> {
    let mut distinct = HashMap::<u64, u32>::new();
    let bit = |rank: &u32| 1u64.unbounded_shl(columns.of_rank[*rank as usize]);
    let outcome = stock.try_for_each(division.format, |_, ranks| {
        let mask = ranks.iter().fold(0, |mask, rank| mask | bit(rank));
        *distinct.entry(mask).or_default() += u32::from(mask != 0);
        if distinct.len() > most { Err(None) } else { Ok(()) }
    });
    if let Err(failure) = outcome {
        return failure.map_or(Ok(None), Err);
    }
    distinct.remove(&0);
    let (mut bounds, mut items, width) = (vec![0], Vec::new(), columns.tallies.len());
    for mask in distinct.keys() {
        items.extend((0..width).filter(|column| mask >> column & 1 == 1).map(ItemId::new));
        bounds.push(items.len());
    }
    let transactions = Transactions::from_parts(bounds, items, width);
    let repeats = Some(distinct.into_values().collect());
    Ok(Some(Loaded { transactions, granules: Vec::new(), repeats }))
}

impl Loaded {
    /// Pushes each of its itemsets into `sink`, with `prefix` added.
    pub(super) fn mine(
        self,
        division: &Division<'_>,
        prefix: &[ItemId],
        Columns { tallies, candidates, .. }: Columns<'_>,
        sink: &mut AnySink<'_>,
    ) -> Result<(), Stopped> {
        let Division { task, test, floor, .. } = division;
        let items = Vec::from_iter(tallies.iter().map(|&(rank, _)| division.items[rank as usize]));
        let counts = Vec::from_iter(tallies.iter().map(|&(_, count)| count as u32));
        let data = Dataset::new(Catalog::unnamed(items.len()), self.transactions);
        // An item lives no longer than the prefix, as far as their itemsets go.
        let timeline = test.as_ref().and_then(|test| {
            let lifespan = test.lifespan(prefix)?;
            let lifespans = items.iter().map(|&item| test.narrow(lifespan, item));
            Some(test.timeline().for_part(self.granules, lifespans.collect::<Option<_>>()?))
        });
        let (when, support) = match (task.when, &timeline) {
            (When::Lifespan(time), Some(timeline)) => {
                (When::Lifespan(Temporal { timeline, ..time }), task.support)
            }
            (When::Periods(time), Some(timeline)) => {
                (When::Periods(Temporal { timeline, ..time }), task.support)
            }
            _ => (When::Always, MinSupport::count(*floor)),
        };
        let [min, max] = [task.lengths.min(), task.lengths.max()];
        let lengths =
            Lengths::new(Some(min.saturating_sub(prefix.len())), Some(max - prefix.len()));
        let (target, progress) = (task.target, task.progress);
        let task = Task { target, lengths, when, progress, ..Task::new(&data, support) };
        let part = Part { counts: &counts, candidates, repeats: self.repeats.as_deref() };
        Prefixed::wrap(prefix, &items, sink, |sink| {
            Engine::default().search_part(&task, part, sink)
        })
        .map(drop)
    }
}
