//! FIMI lines for whole families and tables, without visiting their itemsets one by one.
//!
//! A line is a *head*, the core with some optional items, and a *tail*, a few more items with the
//! count. The lines of a family are every head with every tail, so each is spelled once and a line
//! costs two fixed-width copies.

use basketry_model::{Family, Flow, ItemId, Lengths, SubsetTable, ones};

use super::spelling::FimiWords;
use super::text::{Pieces, Slot, Text};

/// Tails are spelled in batches of about this many, which stay in the first-level cache.
const BATCH: usize = 256;
/// A head costs about as much to set up as this many tails.
const TAILS_PER_HEAD: usize = 4;

/// With no more optional items than this, a family is too small to repay heads and tails.
const FEW_OPTIONAL: usize = 3;

/// Working space that lasts from one family to the next.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    head: Text,
    tails: Pieces,
    /// The number of items in each tail; kept only for a family that the length bounds cut.
    tail_items: Vec<usize>,
    subsets: SubsetWords,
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
        if family.optional.len() <= FEW_OPTIONAL && !is_cut(family, 0) {
            return self.write_small_family(family);
        }
        self.start(family.core);
        self.scratch.tails.push_with(|tail| self.words.push_ending(family.count, tail));
        self.scratch.tail_items.push(0);
        self.write_batch(family, 0)
    }

    pub(super) fn write_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        let (words, base) = (self.words, &table.base);
        if self.scratch.subsets.spell(words, table.items).is_none() {
            return table.for_each_family(|family| self.write_family(family));
        }
        self.start(base.core);
        let cut = is_cut(base, table.items.len());
        for (high, &word) in table.chosen.iter().enumerate().filter(|&(_, &word)| word != 0) {
            let Scratch { tails, tail_items, subsets, .. } = self.scratch;
            subsets.push_tails(high, word, table.counts, words, tails);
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

    /// Writes the core's line, and then copies of it that begin with optional items.
    #[inline(always)]
    fn write_small_family(&mut self, family: &Family<'_>) -> Flow {
        let start = self.out.len();
        self.words.push_names(family.core, self.out);
        self.words.push_ending(family.count, self.out);
        let mut lines = [(start, self.out.len() - start); 1 << FEW_OPTIONAL];
        for (taken, &item) in family.optional.iter().enumerate() {
            let name = self.words.name(item);
            for line in 0..1 << taken {
                let (start, len) = lines[line];
                lines[line + (1 << taken)] = (self.out.len(), name.len() + len);
                self.out.push::<16>(name);
                self.out.repeat(start, len);
            }
        }
        (self.drain)(self.out)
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

/// For each three items of a table, the spellings of their eight subsets.
#[derive(Debug, Default)]
struct SubsetWords([[Slot<32>; 8]; 4]);

impl SubsetWords {
    /// Fails if there are more than twelve items, or their names are too long.
    #[inline]
    fn spell(&mut self, words: &FimiWords, items: &[ItemId]) -> Option<()> {
        let names = words.short_names().filter(|_| items.len() <= 12)?;
        for (subsets, items) in self.0.iter_mut().zip(items.chunks(3)) {
            // No subset asks for an item that the last three lack, so any name can stand in.
            let triple = [0, 1, 2].map(|bit| &names[items[bit.min(items.len() - 1)].index()]);
            for (subset, slot) in subsets.iter_mut().enumerate() {
                slot.set((0..3).filter(|bit| subset >> bit & 1 == 1).map(|bit| triple[bit]))?;
            }
        }
        Some(())
    }

    /// Adds a tail for each subset in `word`, which is word number `high` of a table's choices.
    /// Out of line, the loop has the registers to itself.
    #[inline(never)]
    fn push_tails(
        &self,
        high: usize,
        word: u64,
        counts: &[u32],
        words: &FimiWords,
        tails: &mut Pieces,
    ) {
        let [low, middle, upper, top] = &self.0;
        let (upper, top, counts) = (&upper[high % 8], &top[high / 8], &counts[high * 64..]);
        tails.extend_with_slots(ones(word), |subset, tail| {
            if high > 0 {
                tail.put(top);
                tail.put(upper);
            }
            tail.put(&middle[subset / 8 % 8]);
            tail.put(&low[subset % 8]);
            words.put_ending(counts[subset], tail);
        });
    }
}

/// Whether the length bounds leave out any of a family's itemsets, with up to `more` items added.
#[inline]
fn is_cut(family: &Family<'_>, more: usize) -> bool {
    let Family { core, optional, lengths, .. } = family;
    core.len() < lengths.min() || core.len() + optional.len() + more > lengths.max()
}
