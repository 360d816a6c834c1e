//! The level-wise method of Oliinyk, Zaiko and Subbotin (2013), for fuzzy terms and weights.
//!
//! The paper keeps the itemsets whose weighted support passes, which loses results: that measure
//! can rise with a further item. Here a level keeps whatever could still pass.

use basketry_kernels::{Fuzzy, NodeId, Projection};
use basketry_model::{AnySink, Flow, ItemId, Memberships, Row, Sink};

use super::apriori::count_pairs;
use super::candidates::Level;
use super::run::{Run, name};
use crate::periods::History;
use crate::periods::TimeTest;
use crate::weighing::Weighing;
use crate::{Effort, Miner, Stopped, Task};

/// Apriori for fuzzy terms and for weights, over all the data or in time. A count is a sum of
/// memberships. Pairs are first sifted by how often they meet at all, which takes a pass of its
/// own, and so does each level's history.
#[derive(Clone, Copy, Debug, Default)]
pub struct FuzzyApriori;

impl Miner for FuzzyApriori {
    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped> {
        let test = match (TimeTest::new(task), task.weights) {
            (None, None) => Test::Plain(
                task.support.floor(task.transactions().len() as u64, task.data.precision()),
            ),
            (None, Some(weights)) => Test::Weighted(Weighing::new(task, weights)),
            (Some(time), None) => Test::Timed(Box::new(time)),
            (Some(_), Some(_)) => return Err(Stopped::Unsupported),
        };
        let counts = Fuzzy::count_items(task.data);
        let mut items: Vec<ItemId> = task.data.catalog().ids().collect();
        let floor = test.floor(&items);
        items.retain(|item| counts[item.index()] >= floor);
        items.sort_by(|a, b| counts[a.index()].total_cmp(&counts[b.index()]));
        let mut run = Run::new(task, items, sink);
        run.effort = Effort { passes: 1.0, candidates: counts.len() as u64 };

        let ranks: Vec<u32> = (0..run.rows.width() as u32).collect();
        count_level(&mut run, Level::new(1, ranks.chunks(1)), &test)?;
        let (pairs, _) = count_pairs(&mut run, None, floor.ceil() as u32)?;
        let mut kept = count_level(&mut run, pairs, &test)?;
        while let Some((candidates, _)) = run.candidates(&kept)? {
            kept = count_level(&mut run, candidates, &test)?;
        }
        Ok(run.effort)
    }
}

enum Test<'a> {
    Plain(f64),
    Weighted(Weighing<'a>),
    Timed(Box<TimeTest<'a>>),
}

impl Test<'_> {
    /// A count that no reported itemset of some of `items` falls below.
    fn floor(&self, items: &[ItemId]) -> f64 {
        match self {
            Self::Plain(floor) => *floor,
            Self::Weighted(weighing) => {
                weighing.least_count(weighing.heaviest(items.iter().copied(), 0))
            }
            Self::Timed(time) => time.least_total(),
        }
    }
}

/// Counts a level, reports the candidates that pass, and gives those that are worth extending.
fn count_level<S: Sink>(
    run: &mut Run<'_, S>,
    candidates: Level,
    test: &Test<'_>,
) -> Result<Level, Stopped> {
    let (data, names) = (run.task.data, run.names().to_vec());
    let t_norm = data.memberships().map(Memberships::t_norm).unwrap_or_default();
    let (mut trie, nodes) = run.trie(&candidates)?;
    let mut kept: Vec<_> = candidates.iter().zip(nodes).collect();
    if kept.is_empty() {
        return Ok(Level::new(candidates.length, []));
    }
    let counts = trie.sum_memberships(&run.rows, t_norm);
    run.effort.passes += 1.0;

    // Every item of a longer result is in some candidate of this level.
    let mut in_play: Vec<ItemId> =
        candidates.iter().flatten().map(|&rank| names[rank as usize]).collect();
    in_play.sort_unstable();
    in_play.dedup();
    let floor = test.floor(&in_play);
    kept.retain(|&(ranks, node)| {
        // The prune keeps two terms of one attribute out of the longer candidates.
        let are_rivals = matches!(*ranks, [a, b] if data.catalog().are_rivals(names[a as usize], names[b as usize]));
        let is_kept = counts[node.index()] >= floor && !are_rivals;
        trie.set_counted(node, is_kept);
        is_kept
    });

    let mut histories = Vec::new();
    if let Test::Timed(time) = test {
        histories = trie.list_memberships(&run.rows, t_norm, time.timeline().granules());
        run.effort.passes += 1.0;
        let (mut items, mut history) = Default::default();
        kept.retain(|&(ranks, node)| {
            name(&names, ranks, &mut items);
            time.is_ever_frequent(
                &items,
                counts[node.index()],
                || &histories[node.index()],
                &mut history,
            )
        });
    }
    let report =
        |&(_, node): &(_, NodeId), items: &[ItemId], history: &mut History, sink: &mut S| {
            let count = counts[node.index()];
            match test {
                Test::Timed(time) => {
                    time.push_rows(items, count, || &histories[node.index()], history, sink)
                }
                Test::Weighted(weighing)
                    if count < weighing.least_count(weighing.weights.of(items)) =>
                {
                    Flow::Continue(())
                }
                _ => sink.push(&Row::itemset(items, count, None)),
            }
        };
    run.report(&kept, |&(ranks, _), buffer| ranks.clone_into(buffer), report)?;
    Ok(Level::new(candidates.length, kept.iter().map(|&(ranks, _)| ranks)))
}
