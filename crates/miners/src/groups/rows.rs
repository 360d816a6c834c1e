//! Projected rows as a stream of words: how they are dealt out to groups, and read back.

use std::ops::Range;

use basketry_model::{Granule, Parcel, Shelf, StorageError};

/// The words in a parcel. Small ones are slow to fetch, and large ones leave the cache.
const PARCEL_WORDS: Range<u64> = 1 << 6..1 << 16;
const NO_GROUP: u32 = u32::MAX;

/// A row is its length, perhaps its granule, and its ascending ranks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    pub(super) has_granule: bool,
    /// Whether a row keeps the ranks after its group too, to show that an itemset has a superset.
    pub(super) has_witnesses: bool,
}

impl Format {
    /// The row that begins at `start`, and where it ends.
    #[inline]
    fn row(self, words: &[u32], start: usize) -> (Granule, &[u32], usize) {
        let header = start + usize::from(self.has_granule);
        let end = header + 1 + words[start] as usize;
        let granule = Granule(if self.has_granule { words[header] } else { 0 });
        (granule, &words[header + 1..end], end)
    }

    /// Each row, with where it begins.
    #[inline]
    fn rows(self, words: &[u32]) -> impl Iterator<Item = (usize, Granule, &[u32])> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let start = (next < words.len()).then_some(next)?;
            let (granule, ranks, end) = self.row(words, start);
            next = end;
            Some((start, granule, ranks))
        })
    }

    /// For each of `group`, the rows of `words` that hold it.
    pub(super) fn occurrences(self, words: &[u32], group: Range<u32>) -> Vec<Vec<Occurrence>> {
        let mut lists = vec![Vec::new(); group.len()];
        for (start, _, ranks) in self.rows(words) {
            let places = ranks.iter().enumerate().rev().skip_while(|(_, rank)| **rank >= group.end);
            for (place, rank) in places.take_while(|(_, rank)| **rank >= group.start) {
                let length = if self.has_witnesses { ranks.len() } else { place };
                let occurrence = Occurrence { start: start as u32, length: length as u32 };
                lists[(rank - group.start) as usize].push(occurrence);
            }
        }
        lists
    }
}

/// A row that holds some rank, and how much of it matters to that one.
#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    start: u32,
    length: u32,
}

/// Rows that can be read more than once.
#[derive(Clone, Copy)]
pub(super) enum Stock<'a> {
    Shelved(&'a dyn Shelf, &'a [Parcel]),
    Held(&'a [u32], &'a [Occurrence]),
}

impl Stock<'_> {
    #[inline(always)]
    pub(super) fn try_for_each<E: From<StorageError>>(
        self,
        format: Format,
        mut visit: impl FnMut(Granule, &[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Shelved(shelf, parcels) => {
                let mut words = Vec::new();
                parcels.iter().try_for_each(|&parcel| {
                    words.clear();
                    shelf.get(parcel, &mut words)?;
                    format.rows(&words).try_for_each(|(_, granule, ranks)| visit(granule, ranks))
                })
            }
            Self::Held(words, occurrences) => occurrences.iter().try_for_each(|occurrence| {
                let (granule, ranks, _) = format.row(words, occurrence.start as usize);
                visit(granule, &ranks[..occurrence.length as usize])
            }),
        }
    }
}

/// Deals rows out to groups, and sends each group's on when they fill a parcel.
pub(super) struct Scatter {
    format: Format,
    group_of: Vec<u32>,
    buffers: Vec<Vec<u32>>,
    parcel_words: usize,
}

impl Scatter {
    pub(super) fn new(groups: &[Range<u32>], format: Format, memory: u64) -> Self {
        let mut group_of = vec![NO_GROUP; groups.last().map_or(0, |last| last.end as usize)];
        for (group, ranks) in (0..).zip(groups) {
            group_of[ranks.start as usize..ranks.end as usize].fill(group);
        }
        let words = memory / (size_of::<u32>() * groups.len().max(1)) as u64;
        let parcel_words = words.clamp(PARCEL_WORDS.start, PARCEL_WORDS.end) as usize;
        let buffers = groups.iter().map(|_| Vec::with_capacity(parcel_words)).collect();
        Self { format, group_of, buffers, parcel_words }
    }

    #[inline]
    pub(super) fn add<E>(
        &mut self,
        granule: Granule,
        ranks: &[u32],
        send: &mut impl FnMut(usize, &[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut previous = NO_GROUP;
        for (place, &rank) in ranks.iter().enumerate().rev() {
            let group = self.group_of.get(rank as usize).copied().unwrap_or(NO_GROUP);
            if group == NO_GROUP || std::mem::replace(&mut previous, group) == group {
                continue;
            }
            let kept = if self.format.has_witnesses { ranks } else { &ranks[..=place] };
            let buffer = &mut self.buffers[group as usize];
            if buffer.len() + kept.len() + 2 > self.parcel_words && !buffer.is_empty() {
                send(group as usize, buffer)?;
                buffer.clear();
            }
            buffer.push(kept.len() as u32);
            if self.format.has_granule {
                buffer.push(granule.0);
            }
            buffer.extend_from_slice(kept);
        }
        Ok(())
    }

    pub(super) fn finish<E>(
        self,
        send: &mut impl FnMut(usize, &[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut rest = self.buffers.iter().enumerate().filter(|(_, words)| !words.is_empty());
        rest.try_for_each(|(group, words)| send(group, words))
    }
}

/// Sorts the distinct ranks of one transaction. Most have few, and counting the lower ones for each is
/// quicker than a sort that branches.
#[inline]
pub(super) fn sort(ranks: &mut [u32]) {
    const FEW: usize = 24;
    if ranks.len() > FEW {
        return ranks.sort_unstable();
    }
    let mut padded = [u32::MAX; FEW];
    padded[..ranks.len()].copy_from_slice(ranks);
    for &rank in &padded[..ranks.len()] {
        let place: u32 = padded.iter().map(|&other| u32::from(other < rank)).sum();
        ranks[place as usize] = rank;
    }
}
