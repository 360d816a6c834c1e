//! A target, and the itemsets with some required items, picked from all the frequent ones.

use std::cmp::Reverse;

use basketry_model::{AnySink, Lengths, Rows, Sink, Target};
use hashbrown::HashMap;

use crate::{Effort, Stopped, Task, When};

/// Does `task` with a miner of frequent itemsets.
pub(crate) fn mine(
    task: &Task<'_>,
    sink: &mut AnySink<'_>,
    mine_frequent: impl FnOnce(&Task<'_>, &mut Rows) -> Result<Effort, Stopped>,
) -> Result<Effort, Stopped> {
    let is_timed = !matches!(task.when, When::Always);
    let longest = match task.target {
        Target::Closed if is_timed => usize::MAX,
        Target::Closed | Target::Maximal => task.lengths.max().saturating_add(1),
        Target::Frequent | Target::Generators => task.lengths.max(),
    };
    let mut rows = Rows::default();
    let lengths = Lengths::new(None, Some(longest));
    let all = Task { target: Target::Frequent, lengths, required: &[], ..*task };
    let effort = mine_frequent(&all, &mut rows)?;

    let is_wanted = match task.target {
        Target::Frequent => vec![true; rows.len()],
        _ if is_timed => closed_in_time(&rows),
        _ => by_neighbours(task, &rows),
    };
    let mut wanted = rows
        .iter()
        .zip(is_wanted)
        .filter(|(row, is_wanted)| *is_wanted && task.lengths.admits(row.left.len()))
        .filter(|(row, _)| task.required.iter().all(|item| row.left.contains(item)));
    let flow = wanted.try_for_each(|(row, _)| sink.push(&row));
    if flow.is_break() { Err(Stopped::BySink) } else { Ok(effort) }
}

/// Without time, it is enough to compare itemsets that differ by one item.
fn by_neighbours(task: &Task<'_>, rows: &Rows) -> Vec<bool> {
    let places: HashMap<_, _> = rows.iter().map(|row| row.left).zip(0..).collect();
    let (mut is_wanted, mut subset) = (vec![true; rows.len()], Vec::new());
    for (larger, row) in rows.iter().enumerate() {
        for left_out in 0..row.left.len() {
            row.left.clone_into(&mut subset);
            subset.remove(left_out);
            let smaller = places.get(&subset[..]).copied();
            let count = smaller.map_or(task.transactions().len() as f64, |it| rows.get(it).count);
            let unwanted = match task.target {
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
