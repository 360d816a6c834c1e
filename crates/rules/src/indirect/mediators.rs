//! The itemsets indexed by mediator: which items depend on each, and the other way round.

use std::hash::BuildHasher;

use basketry_model::{ItemId, Rows};
use hashbrown::DefaultHashBuilder;
use rayon::prelude::*;

use super::{IndirectTask, Ratio};
use crate::Counts;

/// The mediators on which two or more items depend.
pub(super) struct Mediators<'a> {
    itemsets: &'a Rows,
    /// The count of each item that is in some itemset.
    item_counts: Vec<f64>,
    /// The members of one mediator after another, each in the order of their items.
    members: Vec<Member>,
    /// For each item, its places in `members`, each with the place where that mediator's end.
    places: Vec<Vec<[usize; 2]>>,
}

/// An item that depends on a mediator.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) item: ItemId,
    /// The item and the mediator together.
    itemset: u32,
    pub(super) dependence: f64,
}

/// An itemset taken apart into one item and the rest, its mediator.
#[derive(Clone, Copy)]
struct Link {
    mediator_hash: u64,
    item: ItemId,
    itemset: u32,
}

impl<'a> Mediators<'a> {
    pub(super) fn new(task: &IndirectTask<'a>, counts: &impl Counts) -> Self {
        let mut is_used = vec![false; task.data.catalog().len()];
        task.itemsets.iter().flat_map(|row| row.left).for_each(|item| is_used[item.index()] = true);
        let count = |(index, is_used)| match is_used {
            true => counts.count(&[ItemId::new(index)], None),
            false => 0.0,
        };
        let item_counts: Vec<f64> = is_used.into_par_iter().enumerate().map(count).collect();
        let places = vec![Vec::new(); item_counts.len()];
        let mut index = Self { itemsets: task.itemsets, item_counts, members: Vec::new(), places };

        let least = Ratio::new(task.min_dependence, 2, task.data.precision());
        let mut links = index.links(task.min_length.max(3) - 1, least);
        links.par_sort_unstable_by_key(|link| (link.mediator_hash, link.item));
        let groups: Vec<Vec<Member>> = links
            .par_chunk_by_mut(|a, b| a.mediator_hash == b.mediator_hash)
            .filter(|alike| alike.len() > 1 && task.check_cancelled().is_continue())
            .flat_map_iter(|alike| {
                let rest = |link: &Link| without(task.itemsets, link.itemset, link.item);
                // This only checks the order, unless two mediators have the same hash.
                alike.sort_by(|a, b| rest(a).cmp(rest(b)));
                let groups = alike.chunk_by(move |a, b| rest(a).eq(rest(b)));
                groups.map(|links| index.dependents(links, least, counts))
            })
            .filter(|members| members.len() > 1)
            .collect();
        drop(links);

        for members in groups {
            let (start, end) = (index.members.len(), index.members.len() + members.len());
            for (place, member) in (start..).zip(&members) {
                index.places[member.item.index()].push([place, end]);
            }
            index.members.extend(members);
        }
        index
    }

    /// The items that share a mediator with some other.
    pub(super) fn items(&self) -> impl Iterator<Item = ItemId> {
        (0..self.places.len()).filter(|&index| !self.places[index].is_empty()).map(ItemId::new)
    }

    /// The count of one of the [`items`](Self::items).
    #[inline]
    pub(super) fn count(&self, item: ItemId) -> f64 {
        self.item_counts[item.index()]
    }

    /// Each mediator of `item`, with the item's dependence on it and the members that come later.
    #[inline]
    pub(super) fn of(
        &self,
        item: ItemId,
    ) -> impl Iterator<Item = (impl Iterator<Item = ItemId> + Clone, f64, &[Member])> {
        self.places[item.index()].iter().map(move |&[place, end]| {
            let Member { itemset, dependence, .. } = self.members[place];
            (without(self.itemsets, itemset, item), dependence, &self.members[place + 1..end])
        })
    }

    /// The links of the itemsets with `min_length` items or more, but for those that would fall
    /// short even if the mediator never occurred without the item.
    fn links(&self, min_length: usize, least: Ratio) -> Vec<Link> {
        let hasher = DefaultHashBuilder::default();
        let hash = |item: ItemId| hasher.hash_one(item);
        let rows = (0..self.itemsets.len()).into_par_iter().map(|at| (at, self.itemsets.get(at)));
        rows.filter(|(_, row)| row.left.len() >= min_length)
            .flat_map_iter(|(itemset, row)| {
                let whole = row.left.iter().fold(0, |sum, &item| hash(item).wrapping_add(sum));
                let could_depend = move |&item: &ItemId| {
                    least.is_reached_by([row.count, 1.0], [self.count(item), 1.0])
                };
                row.left.iter().copied().filter(could_depend).map(move |item| Link {
                    mediator_hash: whole.wrapping_sub(hash(item)),
                    item,
                    itemset: itemset as u32,
                })
            })
            .collect()
    }

    /// Of the `links` of one mediator, those whose item depends on it.
    fn dependents(&self, links: &[Link], least: Ratio, counts: &impl Counts) -> Vec<Member> {
        let mediator: Vec<_> = without(self.itemsets, links[0].itemset, links[0].item).collect();
        let mediator_count = counts.count(&mediator, None);
        let member = |&Link { item, itemset, .. }: &Link| {
            let both = self.itemsets.get(itemset as usize).count;
            let apart = [self.count(item), mediator_count];
            least.is_reached_by([both, both], apart).then(|| {
                // One division, so that equal dependences are equal floats and tie when sorted.
                let dependence = (both * both / (apart[0] * apart[1])).sqrt().min(1.0);
                Member { item, itemset, dependence }
            })
        };
        links.iter().filter_map(member).collect()
    }
}

#[inline]
fn without(itemsets: &Rows, itemset: u32, item: ItemId) -> impl Iterator<Item = ItemId> + Clone {
    itemsets.get(itemset as usize).left.iter().copied().filter(move |&other| other != item)
}
