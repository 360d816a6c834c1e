//! The rules that share the rarest item of their antecedents.
//!
//! A path is an item of a consequent, and then the rest of the antecedent from rare to common.
//! With the offered item first, a basket that already holds it skips all its rules in one step.

use basketry_model::{ItemId, Row};
use hashbrown::HashMap;

use super::Shortlist;

/// Worse than any rule's rank.
pub(super) const NO_RANK: u32 = u32::MAX;

/// Nodes in depth-first order, after a root that stands for no item. Siblings are best first.
#[derive(Debug)]
pub(super) struct Trie(Vec<Node>);

#[derive(Clone, Copy, Debug)]
struct Node {
    item: ItemId,
    /// The rank of the best rule whose path ends here.
    own: u32,
    /// The best rank here or below.
    best: u32,
    /// The place of the first node that is not below this one.
    end: u32,
    parent: u32,
}

impl Trie {
    /// Takes rules after their ranks, best first.
    pub(super) fn new<K: Ord>(rules: &[(u32, Row<'_>)], rarity: impl Fn(&ItemId) -> K) -> Self {
        if rules.is_empty() {
            return Self(Vec::new());
        }
        let node = |item, best, parent| Node { item, own: NO_RANK, best, end: 0, parent };
        let mut nodes = vec![node(ItemId::default(), 0, 0)];
        let (mut children, mut path) = (HashMap::with_capacity(rules.len()), Vec::new());
        for &(rank, rule) in rules {
            path.clear();
            path.extend_from_slice(rule.left);
            path.sort_unstable_by_key(&rarity);
            for &offered in rule.right {
                path[0] = offered;
                let mut at = 0;
                for &item in &path {
                    at = *children.entry((at, item)).or_insert_with(|| {
                        nodes.push(node(item, rank, at));
                        nodes.len() as u32 - 1
                    });
                    // A better rule offers the same item to every basket that this one would.
                    if nodes[at as usize].own < rank {
                        break;
                    }
                }
                nodes[at as usize].own = rank.min(nodes[at as usize].own);
            }
        }
        Self(depth_first(&nodes))
    }

    /// Enters the items that `is_new` admits, for a basket that holds this trie's own item.
    #[inline]
    pub(super) fn search(
        &self,
        is_held: &[bool],
        is_new: impl Fn(ItemId) -> bool,
        shortlist: &mut Shortlist,
    ) {
        let mut at = 1;
        while let Some(offered) = self.0.get(at).filter(|node| node.best < shortlist.bar()) {
            let bar = shortlist.bar_for(offered.item);
            if offered.best < bar && is_new(offered.item) {
                let rank = self.best_met(at, is_held, bar);
                if rank < bar {
                    shortlist.enter(rank, offered.item);
                }
            }
            at = offered.end as usize;
        }
    }

    /// The best rank at or below node `top` whose path from there is held, or `bar` if that is less.
    #[inline]
    fn best_met(&self, top: usize, is_held: &[bool], bar: u32) -> u32 {
        let nodes = &self.0[..self.0[top].end as usize];
        let (mut best, mut at) = (bar.min(nodes[top].own), top + 1);
        while let Some(node) = nodes.get(at) {
            if node.best >= best {
                at = nodes[node.parent as usize].end as usize;
            } else if is_held[node.item.index()] {
                (best, at) = (best.min(node.own), at + 1);
            } else {
                at = node.end as usize;
            }
        }
        best
    }
}

/// Lays out nodes that each come after their parent, keeping the order of siblings.
fn depth_first(nodes: &[Node]) -> Vec<Node> {
    let mut sizes = vec![1; nodes.len()];
    (1..nodes.len()).rev().for_each(|at| sizes[nodes[at].parent as usize] += sizes[at]);
    let mut ordered = vec![Node { end: sizes[0], ..nodes[0] }; nodes.len()];
    // For each node, its new place and that of its next child.
    let mut places = vec![(0, 1); nodes.len()];
    for (at, node) in nodes.iter().enumerate().skip(1) {
        let (parent, place) = places[node.parent as usize];
        let end = place + sizes[at];
        places[node.parent as usize].1 = end;
        places[at] = (place, place + 1);
        ordered[place as usize] = Node { end, parent, ..*node };
    }
    ordered
}
