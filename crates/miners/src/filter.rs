//! A target, and the itemsets with some required items, picked from all the frequent ones.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use basketry_model::{AnySink, Flow, Lengths, Row, Rows, Sink, Target};
use hashbrown::HashMap;

use crate::{Effort, Stopped, Task, When};

/// Does `task`, on `total` transactions, with a miner of frequent itemsets. Those must fit in `memory`.
pub(crate) fn mine<D>(
    task: &Task<'_, D>,
    total: u64,
    memory: u64,
    sink: &mut AnySink<'_>,
    mine_frequent: impl FnOnce(&Task<'_, D>, &mut AnySink<'_>) -> Result<Effort, Stopped>,
) -> Result<Effort, Stopped> {
    let is_timed = !matches!(task.when, When::Always);
    let longest = match task.target {
        Target::Closed if is_timed => usize::MAX,
        Target::Closed | Target::Maximal => task.lengths.max().saturating_add(1),
        Target::Frequent | Target::Generators => task.lengths.max(),
    };
    let mut held = Within { rows: Rows::default(), bytes: &AtomicU64::new(0), memory };
    let lengths = Lengths::new(None, Some(longest));
    let all = Task { target: Target::Frequent, lengths, required: &[], ..*task };
    let effort = match AnySink::wrap(&mut held, |sink| mine_frequent(&all, sink)) {
        Err(Stopped::BySink) => Err(Stopped::TooLittleMemory),
        outcome => outcome,
    }?;
    let rows = held.rows;

    let is_wanted = match task.target {
        Target::Frequent => vec![true; rows.len()],
        _ if is_timed => closed_in_time(&rows),
        _ => by_neighbours(task.target, total, &rows),
    };
    let mut wanted = rows
        .iter()
        .zip(is_wanted)
        .filter(|(row, is_wanted)| *is_wanted && task.lengths.admits(row.left.len()))
        .filter(|(row, _)| task.required.iter().all(|item| row.left.contains(item)));
    let flow = wanted.try_for_each(|(row, _)| sink.push(&row));
    if flow.is_break() { Err(Stopped::BySink) } else { Ok(effort) }
}

/// Holds rows, and stops the run once they and those of its forks pass `memory`.
struct Within<'a> {
    rows: Rows,
    bytes: &'a AtomicU64,
    memory: u64,
}

impl Sink for Within<'_> {
    fn fork(&self) -> Self {
        Self { rows: self.rows.fork(), ..*self }
    }

    fn push(&mut self, row: &Row<'_>) -> Flow {
        let is_bounded = self.memory < u64::MAX;
        if is_bounded && self.bytes.fetch_add(Rows::bytes_for(row) as u64, Relaxed) > self.memory {
            return Flow::Break(());
        }
        self.rows.push(row)
    }

    fn merge(&mut self, other: Self) {
        self.rows.merge(other.rows);
    }
}

/// Without time, it is enough to compare itemsets that differ by one item.
fn by_neighbours(target: Target, total: u64, rows: &Rows) -> Vec<bool> {
    let places: HashMap<_, _> = rows.iter().map(|row| row.left).zip(0..).collect();
    let (mut is_wanted, mut subset) = (vec![true; rows.len()], Vec::new());
    for (larger, row) in rows.iter().enumerate() {
        for left_out in 0..row.left.len() {
            row.left.clone_into(&mut subset);
            subset.remove(left_out);
            let smaller = places.get(&subset[..]).copied();
            let count = smaller.map_or(total as f64, |it| rows.get(it).count);
            let unwanted = match target {
                Target::Maximal => smaller,
                Target::Closed if count == row.count => smaller,
                Target::Generators if count == row.count => Some(larger),
                _ => None,
            };
            unwanted.inspect(|&place| is_wanted[place] = false);
        }
    }
    is_wanted
}

/// Compares each row with the longer closed ones that have its interval and count.
fn closed_in_time(rows: &Rows) -> Vec<bool> {
    let mut order = Vec::from_iter(0..rows.len());
    order.sort_unstable_by_key(|&place| Reverse(rows.get(place).left.len()));
    let (mut is_closed, mut closed) = (vec![false; rows.len()], HashMap::<_, Vec<&[_]>>::new());
    for place in order {
        let row = rows.get(place);
        let interval = row.period.map(|it| (it.interval.start.0, it.interval.end.0));
        let peers = closed.entry((interval, row.count.to_bits())).or_default();
        if !peers.iter().any(|peer| row.left.iter().all(|item| peer.binary_search(item).is_ok())) {
            peers.push(row.left);
            is_closed[place] = true;
        }
    }
    is_closed
}
