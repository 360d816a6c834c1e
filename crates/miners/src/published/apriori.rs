//! Apriori (thesis 2.2.4.2): one pass over the data for each length of itemset.

use basketry_kernels::{PairCounter, PairStore};
use basketry_model::{AnySink, Sink};

use super::candidates::Level;
use super::counters::{Counters, Numbers};
use super::data::Data;
use super::run::{Run, candidate_bytes, name};
use super::stored::{BlockMiner, Stored};
use super::temporal::histograms;
use crate::{Effort, Miner, Stopped, Task};

/// Agrawal and Srikant's Apriori, for classic support. Level `k` joins the frequent itemsets of
/// level `k − 1`, prunes the candidates that have an infrequent subset, and counts the rest.
#[derive(Clone, Copy, Debug, Default)]
pub struct Apriori {
    /// Where to count pairs; by default, whichever takes less memory.
    pub pairs: Option<PairStore>,
}

impl Apriori {
    fn run<D: Data>(self, task: &Task<'_, D>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        let counters = Numbers::new(task)?;
        let (mut run, items, counts) = Run::first_pass(task, counters.floor(), sink);
        run.keep_frequent(&items, &counts)?;
        let (pairs, counts) = count_pairs(&mut run, self.pairs, counters.floor())?;
        let mut frequent = run.keep_frequent(&pairs, &counts)?;
        while let Some((candidates, _)) = run.candidates(&frequent)? {
            frequent = count_level(&mut run, &candidates, &counters)?;
        }
        Ok(run.effort)
    }
}

impl Miner for Apriori {
    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        self.run(task, sink)
    }
}

impl BlockMiner for Apriori {
    fn search_stored(
        &self,
        task: &Task<'_, Stored<'_>>,
        sink: &mut AnySink<'_>,
    ) -> Result<Effort, Stopped> {
        self.run(task, sink)
    }
}

/// Apriori for lifespans and periods: it keeps the itemsets that are frequent in some interval.
///
/// Items and pairs take two passes each. The first gets plain totals, so that only those that
/// reach the least count need a histogram.
#[derive(Clone, Copy, Debug, Default)]
pub struct TemporalApriori;

impl TemporalApriori {
    fn run<D: Data>(self, task: &Task<'_, D>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        let counters = histograms(task)?;
        let (mut run, items, _) = Run::first_pass(task, counters.floor(), sink);
        let items = count_level(&mut run, &items, &counters)?;

        let (pairs, _) = count_pairs(&mut run, None, counters.floor())?;
        let mut is_frequent = vec![false; run.width()];
        items.iter().for_each(|item| is_frequent[item[0] as usize] = true);
        let pairs = Level::new(
            2,
            pairs.iter().filter(|pair| pair.iter().all(|&rank| is_frequent[rank as usize])),
        );

        let mut frequent = count_level(&mut run, &pairs, &counters)?;
        while let Some((candidates, _)) = run.candidates(&frequent)? {
            frequent = count_level(&mut run, &candidates, &counters)?;
        }
        Ok(run.effort)
    }
}

impl Miner for TemporalApriori {
    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        self.run(task, sink)
    }
}

impl BlockMiner for TemporalApriori {
    fn search_stored(
        &self,
        task: &Task<'_, Stored<'_>>,
        sink: &mut AnySink<'_>,
    ) -> Result<Effort, Stopped> {
        self.run(task, sink)
    }
}

/// The second pass: the pairs that reach `floor`, with their counts. Every pair of ranks is a
/// candidate, so none need be stored.
pub(super) fn count_pairs<S: Sink, D: Data>(
    run: &mut Run<'_, S, D>,
    store: Option<PairStore>,
    floor: u32,
) -> Result<(Level, Vec<u32>), Stopped> {
    let (task, width) = (run.task, run.width());
    if width < 2 || task.lengths.max() < 2 {
        return Ok((Level::new(2, []), Vec::new()));
    }
    let in_array = run.limit(PairStore::Array.peak_bytes()).0;
    let store =
        store.unwrap_or_else(|| PairStore::suiting(width, D::most_pairs(&run.rows), in_array));
    let (most, too_many) = run.limit(store.peak_bytes());
    let mut counter =
        PairCounter::new(width, store, most, task.data.memory()).ok_or(too_many.clone())?;
    D::read(task, &mut run.rows, 0..task.data.len(), |window| {
        counter.count(window).then_some(()).ok_or(too_many.clone())
    })?;
    let (counts, (most, too_many)) =
        (counter.finish().ok_or(too_many)?, run.limit(candidate_bytes(2)));
    let pairs = counts.at_least(floor, most).ok_or(too_many)?;
    run.effort.passes += 1.0;
    run.effort.candidates += width as u64 * (width as u64 - 1) / 2;
    Ok((
        Level::new(2, pairs.iter().map(|(pair, _)| &pair[..])),
        pairs.iter().map(|&(_, count)| count).collect(),
    ))
}

/// One pass with a trie: reports the frequent candidates, and gives them.
pub(super) fn count_level<S: Sink, C: Counters, D: Data>(
    run: &mut Run<'_, S, D>,
    candidates: &Level,
    counters: &C,
) -> Result<Level, Stopped> {
    let (trie, nodes) = run.trie(candidates)?;
    let mut counts = counters.start(run.task.data.memory());
    if trie.is_counting() {
        run.count(&mut counts, &trie, 0..run.task.data.len())?;
        run.effort.passes += 1.0;
    }

    let (mut items, mut scratch) = Default::default();
    let mut frequent: Vec<_> = candidates.iter().zip(nodes).collect();
    frequent.retain(|&(ranks, node)| {
        name(run.names(), ranks, &mut items);
        counters.is_frequent(&counts, node, &items, &mut scratch)
    });
    run.report(
        &frequent,
        |&(ranks, _), buffer| ranks.clone_into(buffer),
        |&(_, node), items, scratch, sink| counters.report(&counts, node, items, scratch, sink),
    )?;
    Ok(Level::new(candidates.length, frequent.iter().map(|&(ranks, _)| ranks)))
}
