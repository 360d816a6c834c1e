//! Mines one group, an item at a time.
//!
//! The rows that hold an item are surveyed, and the item is reported from that. Its supersets are the
//! itemsets of those rows, less the items that are rare there. If that much fits in memory the
//! engine takes it. If not, it is divided into groups in its turn, with the item as their *prefix*.

use std::ops::Range;

use basketry_model::{AnySink, Granule, ItemId, Parcel, Row, Shelf, Sink, StorageError, Target};

use super::cut::{self, Grouping, HELD_SHARE};
use super::load::{self, Columns};
use super::rows::{Scatter, Stock};
use super::{Division, UNUSED, Workspace};
use crate::Stopped;
use crate::periods::History;

/// The most groups that rows are divided into again.
const MOST_SUBGROUPS: usize = 256;

/// Where the miner of a group stands.
pub(super) struct Branch<'a> {
    division: &'a Division<'a>,
    workspace: Workspace<'a>,
    /// The items that all the present rows hold, sorted.
    prefix: Vec<ItemId>,
    by_rank: Tallies,
    by_granule: Tallies,
    /// For each rank, its column in the present rows. All unused between uses.
    columns: Vec<u32>,
}

/// What one pass over the rows of a prefix finds.
struct Survey {
    rows: u64,
    histogram: Vec<(Granule, f64)>,
    /// The ranks that could be frequent with the prefix, ascending, with their counts.
    tallies: Vec<(u32, u64)>,
}

impl<'a> Branch<'a> {
    pub(super) fn new(division: &'a Division<'a>, workspace: Workspace<'a>) -> Self {
        let ranks = division.items.len() + 1;
        let granules = division.test.as_ref().map_or(0, |it| it.timeline().axis().whole().span());
        Self {
            division,
            workspace,
            prefix: Vec::new(),
            by_rank: Tallies::new(ranks),
            by_granule: Tallies::new(granules as usize),
            columns: vec![UNUSED; ranks],
        }
    }

    pub(super) fn mine_group(
        &mut self,
        group: Range<u32>,
        shelf: &dyn Shelf,
        parcels: &[Parcel],
        sink: &mut AnySink<'_>,
    ) -> Result<(), Stopped> {
        let (stock, memory) = (Stock::Shelved(shelf, parcels), self.workspace.memory);
        if group.len() == 1 {
            return self.mine_item(group.start, stock, sink);
        }
        let length: u64 = parcels.iter().map(|parcel| u64::from(parcel.words)).sum();
        let bytes = length * size_of::<u32>() as u64;
        if bytes > (memory / HELD_SHARE).min(u32::MAX.into()) {
            let parts = (4 * bytes * HELD_SHARE / memory.max(1)).min(MOST_SUBGROUPS as u64);
            return self.divide(stock, &cut::evenly(group, parts as usize), None, sink);
        }
        let mut words = Vec::with_capacity(length as usize);
        parcels.iter().try_for_each(|&parcel| shelf.get(parcel, &mut words))?;
        let lists = self.division.format.occurrences(&words, group.clone());
        let listed: usize = lists.iter().map(|list| list.capacity() * size_of::<u64>()).sum();
        self.workspace.memory = memory.saturating_sub(bytes + listed as u64).max(memory / 4);
        for (rank, list) in group.zip(lists) {
            self.mine_item(rank, Stock::Held(&words, &list), sink)?;
        }
        self.workspace.memory = memory;
        Ok(())
    }

    /// Reports the itemsets that have the prefix, `rank`, and none but lower ranks besides.
    fn mine_item(
        &mut self,
        rank: u32,
        stock: Stock<'_>,
        sink: &mut AnySink<'_>,
    ) -> Result<(), Stopped> {
        self.division.task.check_cancelled()?;
        let shorter = self.prefix.clone();
        self.prefix.extend(self.division.items_of(rank));
        self.prefix.sort_unstable();
        let survey = self.survey(rank, stock)?;
        let candidates = survey.tallies.partition_point(|&(other, _)| other < rank);
        let lengths = self.division.task.lengths;
        if self.report(&survey, candidates, sink)?
            && candidates > 0
            && self.prefix.len() < lengths.max()
            && self.prefix.len() + candidates >= lengths.min()
        {
            self.extend(stock, &survey, candidates, sink)?;
        }
        self.prefix = shorter;
        Ok(())
    }

    fn survey(&mut self, rank: u32, stock: Stock<'_>) -> Result<Survey, Stopped> {
        let Division { task, items, floor, test, format, .. } = self.division;
        let mut rows = 0;
        stock.try_for_each(*format, |granule, ranks| {
            rows += 1;
            self.by_rank.add(ranks);
            if format.has_granule {
                self.by_granule.add(&[granule.0]);
            }
            Ok::<_, StorageError>(())
        })?;
        task.check_cancelled()?;
        let mut tallies = self.by_rank.take(*floor);
        tallies.retain(|&(other, _)| other != rank);
        if let Some((test, lifespan)) =
            test.as_ref().and_then(|it| Some((it, it.lifespan(&self.prefix)?)))
        {
            tallies.retain(|&(other, _)| test.narrow(lifespan, items[other as usize]).is_some());
        }
        let totals = self.by_granule.take(1).into_iter();
        let histogram = totals.map(|(granule, count)| (Granule(granule), count as f64)).collect();
        Ok(Survey { rows, histogram, tallies })
    }

    /// Pushes the rows that the prefix earns, and says whether a superset can earn any.
    fn report(
        &self,
        survey: &Survey,
        candidates: usize,
        sink: &mut AnySink<'_>,
    ) -> Result<bool, Stopped> {
        let Division { task, floor, test, .. } = self.division;
        let (items, count) = (&self.prefix[..], survey.rows as f64);
        let any_perfect = |tallies: &[(u32, u64)]| tallies.iter().any(|it| it.1 == survey.rows);
        if survey.rows < *floor || any_perfect(&survey.tallies[candidates..]) {
            return Ok(false);
        }
        let is_wanted = task.lengths.admits(items.len())
            && match task.target {
                Target::Closed => !any_perfect(&survey.tallies),
                Target::Maximal => survey.tallies.is_empty(),
                Target::Frequent | Target::Generators => true,
            };
        let (histogram, history) = (|| &survey.histogram[..], &mut History::default());
        let flow = match test {
            Some(test) if !test.is_ever_frequent(items, count, histogram, history) => {
                return Ok(false);
            }
            _ if !is_wanted => return Ok(true),
            Some(test) => test.push_rows(items, count, histogram, history, sink),
            None => sink.push(&Row::itemset(items, count, None)),
        };
        if flow.is_break() { Err(Stopped::BySink) } else { Ok(true) }
    }

    /// Reports the proper supersets of the prefix.
    fn extend(
        &mut self,
        stock: Stock<'_>,
        survey: &Survey,
        candidates: usize,
        sink: &mut AnySink<'_>,
    ) -> Result<(), Stopped> {
        let Survey { rows, tallies, .. } = survey;
        let (division, memory) = (self.division, self.workspace.memory);
        (0..).zip(tallies).for_each(|(column, &(rank, _))| self.columns[rank as usize] = column);
        let columns = Columns { tallies, candidates, of_rank: &self.columns };
        let loaded = load::load(division, stock, *rows, columns, memory)?;
        let mined =
            loaded.map(|rows| rows.mine(division, &self.prefix, columns, sink)).transpose()?;
        let kept = mined.is_none().then(|| self.columns.clone());
        tallies.iter().for_each(|&(rank, _)| self.columns[rank as usize] = UNUSED);
        let Some(kept) = kept else { return Ok(()) };
        let grouping = Grouping { memory, least: 1, most: MOST_SUBGROUPS };
        let groups = grouping.cut(&tallies[..candidates], *rows, division.format);
        self.divide(stock, &groups, Some(&kept), sink)
    }

    /// Projects `stock` for `groups`, and mines each. Ranks without a column are left out.
    fn divide(
        &mut self,
        stock: Stock<'_>,
        groups: &[Range<u32>],
        columns: Option<&[u32]>,
        sink: &mut AnySink<'_>,
    ) -> Result<(), Stopped> {
        let (format, Workspace { memory, disk }) = (self.division.format, self.workspace);
        let (shelf, mut parcels) = (disk.shelf()?, vec![Vec::new(); groups.len()]);
        let mut send = |group: usize, words: &[u32]| {
            self.division.task.check_cancelled()?;
            parcels[group].push(shelf.put(words)?);
            Ok::<_, Stopped>(())
        };
        let (mut scatter, mut row) = (Scatter::new(groups, format, memory / 2), Vec::new());
        stock.try_for_each(format, |granule, ranks| {
            row.clear();
            row.extend(
                ranks.iter().filter(|&&it| columns.is_none_or(|of| of[it as usize] != UNUSED)),
            );
            scatter.add(granule, &row, &mut send)
        })?;
        scatter.finish(&mut send)?;
        let mut all = groups.iter().zip(&parcels);
        all.try_for_each(|(group, parcels)| self.mine_group(group.clone(), &*shelf, parcels, sink))
    }
}

/// Counters that are cleared in the time that it took to fill them, however many they are.
struct Tallies {
    counts: Vec<u64>,
    touched: Vec<u32>,
}

impl Tallies {
    fn new(counters: usize) -> Self {
        Self { counts: vec![0; counters], touched: Vec::new() }
    }

    #[inline]
    fn add(&mut self, counters: &[u32]) {
        let counts = &mut self.counts[..];
        for &counter in counters {
            let count = &mut counts[counter as usize];
            if *count == 0 {
                self.touched.push(counter);
            }
            *count += 1;
        }
    }

    /// Clears them all, and gives those that had reached `floor`, ascending.
    fn take(&mut self, floor: u64) -> Vec<(u32, u64)> {
        let all =
            self.touched.drain(..).map(|it| (it, std::mem::take(&mut self.counts[it as usize])));
        let mut reached = Vec::from_iter(all.filter(|&(_, count)| count >= floor));
        reached.sort_unstable();
        reached
    }
}
