//! AprioriTid's encoding: each transaction replaced by the itemsets of one level that it holds.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::{RankedRows, Trie};
use crate::partition::{add_counts, shares};

/// How a level's candidates were joined from the frequent itemsets of the level before. Both are
/// numbered in lexicographic order.
#[derive(Clone, Debug, Default)]
pub struct Joins {
    /// For each itemset, the candidates that extend it.
    pub extensions: Vec<Range<u32>>,
    /// For each candidate, the later itemset that it was joined with.
    pub partners: Vec<u32>,
}

/// For each transaction that holds two or more, the ascending numbers of the itemsets in it.
#[derive(Debug)]
pub struct CandidateLists {
    parts: Vec<Part>,
}

#[derive(Debug, Default)]
struct Part {
    numbers: Vec<u32>,
    ends: Vec<usize>,
}

impl Part {
    /// Ends a list, or drops it if no candidate of the next level could come from it.
    fn close(&mut self) {
        match self.ends.last().copied().unwrap_or(0) {
            start if self.numbers.len() - start < 2 => self.numbers.truncate(start),
            _ => self.ends.push(self.numbers.len()),
        }
    }

    fn lists(&self) -> impl Iterator<Item = &[u32]> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.numbers[std::mem::replace(start, end)..end]))
    }
}

/// Writes one part's lists, and counts what goes into them.
struct Writer<'a> {
    part: Part,
    counts: Vec<u32>,
    room: &'a AtomicU64,
    charged: usize,
}

impl Writer<'_> {
    #[inline]
    fn push(&mut self, candidate: u32) {
        self.part.numbers.push(candidate);
        self.counts[candidate as usize] += 1;
    }

    /// Ends a list. Fails when all the writers together have run out of room.
    #[inline]
    fn close(&mut self) -> Option<()> {
        self.part.close();
        let new = self.part.numbers.len() - self.charged;
        if new >= 1 << 12 {
            self.charged += new;
            self.room.try_update(Relaxed, Relaxed, |room| room.checked_sub(new as u64)).ok()?;
        }
        Some(())
    }
}

impl CandidateLists {
    /// The lists of single items, which are the transactions themselves.
    pub fn of_items(rows: &RankedRows) -> Self {
        let copy = |numbers: Range<usize>| {
            let mut part = Part::default();
            for number in numbers {
                part.numbers.extend_from_slice(rows.get(number));
                part.close();
            }
            part
        };
        Self { parts: shares(rows.all()).into_par_iter().map(copy).collect() }
    }

    /// Reads the data once more, to list and count a trie's itemsets. `numbers` has the number of
    /// each counted node. Fails when the lists pass about `room` entries.
    pub fn of_trie(
        trie: &Trie,
        numbers: &[u32],
        candidates: usize,
        rows: &RankedRows,
        room: u64,
    ) -> Option<(Self, Vec<u32>)> {
        Self::write(shares(rows.all()), candidates, room, |mut transactions, writer| {
            let mut after = vec![0; rows.width()];
            transactions.try_for_each(|number| {
                trie.subset(rows.get(number), &mut after, &mut |node| {
                    writer.push(numbers[node.index()])
                });
                writer.close()
            })
        })
    }

    /// Lists and counts the next level without reading the data: a transaction holds a candidate
    /// when it holds both itemsets that were joined to make it. Fails as [`of_trie`](Self::of_trie) does.
    pub fn join(self, joins: &Joins, room: u64) -> Option<(Self, Vec<u32>)> {
        Self::write(self.parts, joins.partners.len(), room, |part, writer| {
            part.lists().try_for_each(|list| {
                for (place, &itemset) in list.iter().enumerate() {
                    let Range { start, end } = joins.extensions[itemset as usize];
                    let partners = &joins.partners[start as usize..end as usize];
                    let Some(&last) = partners.last() else { continue };
                    let has_no_gaps = (last - itemset) as usize == partners.len();
                    for &other in list[place + 1..].iter().take_while(|&&other| other <= last) {
                        let found = if has_no_gaps {
                            Ok((other - itemset - 1) as usize)
                        } else {
                            partners.binary_search(&other)
                        };
                        found.into_iter().for_each(|offset| writer.push(start + offset as u32));
                    }
                }
                writer.close()
            })
        })
    }

    /// Renumbers the candidates that proved frequent, and drops the others.
    pub fn retain(&mut self, renumbering: &[Option<u32>]) {
        self.parts.par_iter_mut().for_each(|part| {
            let mut kept = Part::default();
            for list in part.lists() {
                kept.numbers
                    .extend(list.iter().filter_map(|&candidate| renumbering[candidate as usize]));
                kept.close();
            }
            *part = kept;
        });
    }

    fn write<T: Send>(
        sources: Vec<T>,
        candidates: usize,
        room: u64,
        fill: impl Fn(T, &mut Writer<'_>) -> Option<()> + Sync,
    ) -> Option<(Self, Vec<u32>)> {
        let room = &AtomicU64::new(room);
        let write_part = |source| {
            let mut writer =
                Writer { part: Part::default(), counts: vec![0; candidates], room, charged: 0 };
            fill(source, &mut writer).map(|()| (writer.part, writer.counts))
        };
        let written: Vec<_> = sources.into_par_iter().map(write_part).collect::<Option<_>>()?;
        let (mut parts, mut sum) = (Vec::new(), vec![0; candidates]);
        for (part, counts) in written {
            parts.push(part);
            add_counts(&mut sum, counts);
        }
        Some((Self { parts }, sum))
    }
}
