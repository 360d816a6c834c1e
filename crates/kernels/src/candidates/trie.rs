//! Candidates in a prefix trie, and the `subset` function that finds those in a transaction.
//!
//! A trie takes the place of the hash tree: it needs no tuning, a leaf holds one candidate, and
//! it can grow while it is being counted, as DIC requires.

use basketry_model::ones;

/// An itemset in a [`Trie`]. Ids count up from 0, which is the empty itemset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    /// The empty itemset.
    pub(crate) const ROOT: Self = Self(0);

    /// Its position, for tables that have an entry for each node.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Itemsets of ascending ranks, each of which may be counted or not.
#[derive(Debug)]
pub struct Trie {
    width: usize,
    links: Vec<Link>,
    /// Kept apart from the links, since it is all that a walk needs to know of most nodes.
    states: Vec<State>,
    branches: Vec<Children>,
    /// The memory that the branches point to.
    children_bytes: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Link {
    parent: NodeId,
    rank: u32,
    /// The node's place in `branches`; 0, which is always empty, for a leaf.
    children: u32,
    counted_below: u32,
}

#[derive(Clone, Copy, Debug)]
struct State {
    is_counted: bool,
    /// No counted itemset below this node is fewer items away.
    distance: u8,
}

impl State {
    const IDLE: Self = Self { is_counted: false, distance: u8::MAX };
}

#[derive(Debug)]
enum Children {
    /// Sorted by rank.
    Few(Vec<(u32, NodeId)>),
    /// Indexed by rank. The root stands for no child.
    Many(Vec<NodeId>),
}

impl Children {
    fn bytes(&self) -> usize {
        match self {
            Self::Few(edges) => edges.capacity() * size_of::<(u32, NodeId)>(),
            Self::Many(nodes) => size_of_val(&nodes[..]),
        }
    }
}

impl Trie {
    /// A trie for ranks below `width`, holding only the empty itemset.
    pub fn new(width: usize) -> Self {
        Self {
            width,
            links: vec![Link::default()],
            states: vec![State::IDLE],
            branches: vec![Children::Few(Vec::new())],
            children_bytes: 0,
        }
    }

    /// The number of nodes, the root included.
    pub fn nodes(&self) -> usize {
        self.links.len()
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.links.capacity() * (size_of::<Link>() + size_of::<State>())
            + self.branches.capacity() * size_of::<Children>()
            + self.children_bytes
    }

    /// The node of an itemset, which is added, with its prefixes, if it is new.
    pub fn insert(&mut self, ranks: impl IntoIterator<Item = u32>) -> NodeId {
        ranks.into_iter().fold(NodeId::ROOT, |node, rank| {
            self.child(node, rank).unwrap_or_else(|| self.add_child(node, rank))
        })
    }

    /// Replaces `ranks` with a node's itemset.
    pub fn itemset(&self, mut node: NodeId, ranks: &mut Vec<u32>) {
        ranks.clear();
        while node != NodeId::ROOT {
            ranks.push(self.links[node.index()].rank);
            node = self.links[node.index()].parent;
        }
        ranks.reverse();
    }

    /// Starts or stops the counting of a node other than the root.
    pub fn set_counted(&mut self, mut node: NodeId, is_counted: bool) {
        if std::mem::replace(&mut self.states[node.index()].is_counted, is_counted) == is_counted {
            return;
        }
        let mut steps = 0;
        while node != NodeId::ROOT {
            node = self.links[node.index()].parent;
            steps = (steps + 1).min(u8::MAX - 1);
            let below = &mut self.links[node.index()].counted_below;
            *below = if is_counted { *below + 1 } else { *below - 1 };
            let distance = &mut self.states[node.index()].distance;
            *distance = if *below == 0 { State::IDLE.distance } else { steps.min(*distance) };
        }
    }

    /// Whether any node is being counted.
    pub fn is_counting(&self) -> bool {
        self.links[0].counted_below > 0
    }

    fn child(&self, node: NodeId, rank: u32) -> Option<NodeId> {
        match &self.branches[self.links[node.index()].children as usize] {
            Children::Few(edges) => {
                edges.binary_search_by_key(&rank, |edge| edge.0).ok().map(|place| edges[place].1)
            }
            Children::Many(nodes) => {
                Some(nodes[rank as usize]).filter(|&child| child != NodeId::ROOT)
            }
        }
    }

    fn add_child(&mut self, parent: NodeId, rank: u32) -> NodeId {
        let child = NodeId(self.links.len() as u32);
        self.links.push(Link { parent, rank, ..Link::default() });
        self.states.push(State::IDLE);
        let place = &mut self.links[parent.index()].children;
        if *place == 0 {
            *place = self.branches.len() as u32;
            self.branches.push(Children::Few(Vec::new()));
        }
        let children = &mut self.branches[*place as usize];
        self.children_bytes -= children.bytes();
        match children {
            Children::Many(nodes) => nodes[rank as usize] = child,
            Children::Few(edges) => {
                edges.insert(edges.partition_point(|edge| edge.0 < rank), (rank, child));
                // From here a table takes at most 32 times the memory of the list.
                if edges.len() >= (self.width / 64).max(8) {
                    let mut nodes = vec![NodeId::ROOT; self.width];
                    edges.iter().for_each(|&(rank, node)| nodes[rank as usize] = node);
                    *children = Children::Many(nodes);
                }
            }
        }
        self.children_bytes += children.bytes();
        child
    }

    /// Visits the counted itemsets that `row` contains, in lexicographic order. `after` has a 0
    /// for each rank, and is left so.
    #[inline]
    pub(super) fn subset(&self, row: &[u32], after: &mut [u32], visit: &mut impl FnMut(NodeId)) {
        self.fold_subsets(row, after, (), &|(), _| (), &mut |node, ()| visit(node));
    }

    /// The same, giving each itemset the value that `join` makes of `start` and its items'
    /// positions in the row.
    #[inline]
    pub(super) fn fold_subsets<T: Copy>(
        &self,
        row: &[u32],
        after: &mut [u32],
        start: T,
        join: &impl Fn(T, usize) -> T,
        visit: &mut impl FnMut(NodeId, T),
    ) {
        if usize::from(self.states[0].distance) <= row.len() {
            (1..).zip(row).for_each(|(next, &rank)| after[rank as usize] = next);
            self.descend((NodeId::ROOT, start), row, 0, after, join, visit);
            row.iter().for_each(|&rank| after[rank as usize] = 0);
        }
    }

    /// Goes on from `node` with `row[from..]`. `after` gives, for each rank in the row, the
    /// position that follows it.
    fn descend<T: Copy>(
        &self,
        (node, value): (NodeId, T),
        row: &[u32],
        from: usize,
        after: &[u32],
        join: &impl Fn(T, usize) -> T,
        visit: &mut impl FnMut(NodeId, T),
    ) {
        let mut enter = |child: NodeId, next: usize| {
            let State { is_counted, distance } = self.states[child.index()];
            let value = join(value, next - 1);
            if is_counted {
                visit(child, value);
            }
            if (next + usize::from(distance) <= row.len()) & (distance != State::IDLE.distance) {
                self.descend((child, value), row, next, after, join, visit);
            }
        };
        // The children in the row are first marked without a branch, since most are not in it.
        match &self.branches[self.links[node.index()].children as usize] {
            Children::Many(nodes) => {
                let end = row.len() + 1 - usize::from(self.states[node.index()].distance);
                for (start, ranks) in (from..).step_by(64).zip(row[from..end].chunks(64)) {
                    for place in marked(ranks, |&rank| nodes[rank as usize] != NodeId::ROOT) {
                        enter(nodes[ranks[place] as usize], start + place + 1);
                    }
                }
            }
            Children::Few(edges) => {
                for edges in edges.chunks(64) {
                    for place in marked(edges, |edge| after[edge.0 as usize] != 0) {
                        enter(edges[place].1, after[edges[place].0 as usize] as usize);
                    }
                }
            }
        }
    }
}

/// The positions, among at most 64 values, of those that pass a test.
#[inline(always)]
fn marked<T>(values: &[T], test: impl Fn(&T) -> bool) -> impl Iterator<Item = usize> {
    ones(values.iter().rev().fold(0, |marks, value| marks << 1 | u64::from(test(value))))
}
