//! FIMI lines for whole families and tables, without visiting their itemsets one by one.
//!
//! A line is a *head*, the core with some optional items, and a *tail*, a few more items with the
//! count. The lines of a family are every head with every tail, so each is spelled once and a line
//! costs two fixed-width copies.

use basketry_model::{Family, Flow, ItemId, Lengths, SubsetTable};

use super::spelling::FimiWords;
use super::text::{Pieces, Text};

/// Tails are spelled in batches of about this many, which stay in the first-level cache.
const BATCH: usize = 256;
/// A head costs about as much to set up as this many tails.
const TAILS_PER_HEAD: usize = 4;

/// Working space that lasts from one family to the next.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    head: Text,
    tails: Pieces,
    /// The number of items in each tail; kept only for a family that the length bounds cut.
    tail_items: Vec<usize>,
    /// Every subset of a table's first three items, and of its next three.
    triples: [Pieces; 2],
    /// The subset of a table's other items that one word of `chosen` stands for.
    upper: Text,
}

/// Appends lines to `out`, and calls `drain` between short runs of whole lines.
pub(super) struct FamilyWriter<'a, D> {
    pub(super) words: &'a FimiWords,
    pub(super) scratch: &'a mut Scratch,
    pub(super) out: &'a mut Text,
    pub(super) drain: D,
}

impl<D: FnMut(&mut Text) -> Flow> FamilyWriter<'_, D> {
    #[inline]
    pub(super) fn write_family(&mut self, family: &Family<'_>) -> Flow {
        if family.optional.is_empty() && family.lengths.admits(family.core.len()) {
            self.words.push_names(family.core, self.out);
            self.words.push_ending(family.count, self.out);
            return (self.drain)(self.out);
        }
        self.start(family.core);
        self.scratch.tails.push_with(|tail| self.words.push_ending(family.count, tail));
        self.scratch.tail_items.push(0);
        self.write_batch(family, 0)
    }

    pub(super) fn write_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        let (words, base) = (self.words, &table.base);
        self.start(base.core);
        let mut groups = table.items.chunks(3);
        for subsets in &mut self.scratch.triples {
            subsets.clear();
            subsets.push_with(|empty| empty.push_bytes(b""));
            groups.next().into_iter().flatten().for_each(|&item| subsets.double(words.name(item)));
        }
        let cut = is_cut(base, table.items.len());
        for (high, &word) in table.chosen.iter().enumerate().filter(|&(_, &word)| word != 0) {
            let Scratch { tails, tail_items, triples: [low, middle], upper, .. } = self.scratch;
            upper.clear();
            ones(high as u64).for_each(|bit| upper.push::<16>(words.name(table.items[6 + bit])));
            let counts = &table.counts[high * 64..];
            for subset in ones(word) {
                tails.push_with(|tail| {
                    tail.push::<32>(upper.as_piece());
                    tail.push::<16>(middle.get(subset / 8));
                    tail.push::<16>(low.get(subset % 8));
                    words.push_ending(counts[subset].into(), tail);
                });
            }
            if cut {
                let items = |subset: usize| (high * 64 + subset).count_ones() as usize;
                tail_items.extend(ones(word).map(items));
            }
            if tails.len() >= BATCH {
                self.write_batch(base, table.items.len())?;
            }
        }
        self.write_batch(base, table.items.len())
    }

    #[inline]
    fn start(&mut self, core: &[ItemId]) {
        self.scratch.head.clear();
        self.words.push_names(core, &mut self.scratch.head);
        self.scratch.clear_tails();
    }

    /// Writes every line that ends in one of the tails, which have at most `longest` items.
    fn write_batch(&mut self, family: &Family<'_>, longest: usize) -> Flow {
        let Scratch { tails, tail_items, .. } = self.scratch;
        if tails.len() == 0 {
            return Flow::Continue(());
        }
        let (mut optional, mut longest) = (family.optional, longest);
        let cut = is_cut(family, longest);
        // Under a greatest length, most of the doubled tails would be too long to use.
        let all_fit = family.core.len() + optional.len() + longest <= family.lengths.max();
        while let [item, rest @ ..] = optional
            && all_fit
            && tails.len() < BATCH.min(TAILS_PER_HEAD << rest.len().min(8))
        {
            tails.double(self.words.name(*item));
            if cut {
                (0..tail_items.len()).for_each(|tail| tail_items.push(tail_items[tail] + 1));
            }
            (optional, longest) = (rest, longest + 1);
        }
        let flow = self.write_heads(family.core.len(), optional, longest, family.lengths);
        self.scratch.clear_tails();
        flow
    }

    /// Writes the lines of the head, which has `items` items, and of all that it can become with
    /// some of `optional`.
    fn write_heads(
        &mut self,
        items: usize,
        optional: &[ItemId],
        longest_tail: usize,
        lengths: Lengths,
    ) -> Flow {
        let Scratch { head, tails, tail_items, .. } = self.scratch;
        if lengths.admits(items) && lengths.admits(items + longest_tail) {
            tails.write_each_after(head.as_piece(), self.out);
        } else if items + longest_tail >= lengths.min() {
            for tail in (0..tails.len()).filter(|&tail| lengths.admits(items + tail_items[tail])) {
                self.out.push::<64>(head.as_piece());
                self.out.push::<32>(tails.get(tail));
            }
        }
        (self.drain)(self.out)?;

        if items < lengths.max() {
            let stem = head.len();
            let fewest_after = lengths.min().saturating_sub(items + 1 + longest_tail);
            for (taken, &item) in optional.iter().enumerate().skip(fewest_after) {
                self.scratch.head.push::<16>(self.words.name(item));
                self.write_heads(items + 1, &optional[..taken], longest_tail, lengths)?;
                self.scratch.head.truncate(stem);
            }
        }
        Flow::Continue(())
    }
}

impl Scratch {
    #[inline]
    fn clear_tails(&mut self) {
        self.tails.clear();
        self.tail_items.clear();
    }
}

/// Whether the length bounds leave out any of a family's itemsets, with up to `more` items added.
#[inline]
fn is_cut(family: &Family<'_>, more: usize) -> bool {
    let Family { core, optional, lengths, .. } = family;
    core.len() < lengths.min() || core.len() + optional.len() + more > lengths.max()
}

/// The positions of a word's one bits.
#[inline]
fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(bit)
    })
}
