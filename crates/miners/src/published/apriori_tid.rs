//! AprioriTid and AprioriHybrid (thesis 2.2.4.2.5): Apriori's candidates, counted from lists of
//! the itemsets that each transaction held at the level before.

use basketry_kernels::CandidateLists;
use basketry_model::{AnySink, Sink};

use super::apriori::{count_level, count_pairs};
use super::candidates::Level;
use super::counters::{Counters, Numbers, least_count};
use super::run::Run;
use crate::{Effort, Miner, Stopped, Task};

/// The entries that the lists may hold for each candidate that a task allows. By default that
/// comes to about a gigabyte.
const ENTRIES_PER_CANDIDATE: u64 = 25;

/// Reads the data for items and pairs, and never again. The lists are larger than the data at
/// first, and much smaller later.
#[derive(Clone, Copy, Debug, Default)]
pub struct AprioriTid;

impl Miner for AprioriTid {
    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        let floor = Numbers::new(task)?.floor();
        let (mut run, items, counts) = Run::first_pass(task, floor, sink);
        let frequent = run.keep_frequent(&items, &counts)?;
        let lists = CandidateLists::of_items(&run.rows);
        run.effort.passes += 1.0;
        finish_from_lists(run, frequent, lists)
    }
}

/// Starts as Apriori, and goes on as AprioriTid once a level has fewer frequent itemsets than the
/// one before and the lists fit in memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct AprioriHybrid;

impl Miner for AprioriHybrid {
    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        let counters = Numbers::new(task)?;
        let (mut run, items, counts) = Run::first_pass(task, counters.floor(), sink);
        let mut before = run.keep_frequent(&items, &counts)?.len();
        let (pairs, counts) = count_pairs(&mut run, None, counters.floor())?;
        let mut frequent = run.keep_frequent(&pairs, &counts)?;

        while let Some((candidates, _)) = run.candidates(&frequent)? {
            if frequent.len() < before
                && let Some((mut lists, counts)) = list_level(&mut run, &candidates)?
            {
                let frequent = keep_frequent(&mut run, &candidates, &counts, &mut lists)?;
                return finish_from_lists(run, frequent, lists);
            }
            before = frequent.len();
            frequent = count_level(&mut run, &candidates, &counters)?;
        }
        Ok(run.effort)
    }
}

/// The pass that switches: it counts as Apriori does, and writes down what it finds. It gives up
/// if the lists turn out not to fit.
fn list_level<S: Sink>(
    run: &mut Run<'_, S>,
    candidates: &Level,
) -> Result<Option<(CandidateLists, Vec<u32>)>, Stopped> {
    let (trie, nodes) = run.trie(candidates)?;
    let mut numbers = vec![0; trie.nodes()];
    (0..).zip(&nodes).for_each(|(number, node)| numbers[node.index()] = number);
    run.effort.passes += 1.0;
    Ok(CandidateLists::of_trie(&trie, &numbers, nodes.len(), &run.rows, room(run.task)))
}

fn finish_from_lists<S: Sink>(
    mut run: Run<'_, S>,
    mut frequent: Level,
    mut lists: CandidateLists,
) -> Result<Effort, Stopped> {
    while let Some((candidates, joins)) = run.candidates(&frequent)? {
        let counts;
        (lists, counts) = lists.join(&joins, room(run.task)).ok_or(Stopped::TooManyCandidates)?;
        frequent = keep_frequent(&mut run, &candidates, &counts, &mut lists)?;
    }
    Ok(run.effort)
}

/// Reports and gives the frequent candidates, and leaves only them in the lists.
fn keep_frequent<S: Sink>(
    run: &mut Run<'_, S>,
    candidates: &Level,
    counts: &[u32],
    lists: &mut CandidateLists,
) -> Result<Level, Stopped> {
    let (least, mut numbers) = (least_count(run.task), 0..);
    lists.retain(&Vec::from_iter(
        counts.iter().map(|&count| (count >= least).then(|| numbers.next()).flatten()),
    ));
    run.keep_frequent(candidates, counts)
}

fn room(task: &Task<'_>) -> u64 {
    task.max_candidates.saturating_mul(ENTRIES_PER_CANDIDATE)
}
