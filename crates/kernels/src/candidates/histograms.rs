//! A histogram over granules for each node of a trie, holding only the granules that occur.

use basketry_model::Granule;

use super::NodeId;

/// How often an itemset was seen in one granule, by one thread.
#[derive(Clone, Copy, Debug)]
pub struct Bin {
    /// The itemset.
    pub node: NodeId,
    /// The granule.
    pub granule: Granule,
    /// The number of transactions.
    pub count: u32,
}

/// Histograms that grow a block of transactions at a time. What a block adds to one histogram
/// lies together, after a link to what the block before added.
#[derive(Debug, Default)]
pub struct Histograms {
    /// For each node, its latest run.
    latest: Vec<Run>,
    /// For each block, a link (the run before) and then `[granule, count]` pairs, node by node.
    blocks: Vec<Vec<[u32; 2]>>,
    /// For each node, while a block is added: first its number of bins, then where the next goes.
    cursors: Vec<u32>,
}

/// Where a run's link lies. Blocks are numbered from 1, and block 0 is no run.
#[derive(Clone, Copy, Debug, Default)]
struct Run {
    block: u32,
    position: u32,
}

/// A link takes two pairs: the run before, and the length of this one.
const LINK: usize = 2;

impl Histograms {
    /// Adds a block's bins, which belong to the distinct nodes in `touched`, of `nodes` in all.
    pub fn add<'a>(
        &mut self,
        nodes: usize,
        touched: &[NodeId],
        bins: impl Iterator<Item = &'a Bin> + Clone,
    ) {
        let Self { latest, blocks, cursors } = self;
        latest.resize(nodes, Run::default());
        cursors.resize(nodes, 0);
        let total =
            bins.clone().map(|bin| cursors[bin.node.index()] += 1).count() + LINK * touched.len();
        assert!(u32::try_from(total).is_ok(), "a block is too large for 32-bit positions");

        let (mut pairs, mut position) = (vec![[0; 2]; total], 0);
        for node in touched.iter().map(|node| node.index()) {
            let run = Run { block: blocks.len() as u32 + 1, position: position as u32 };
            let (before, len) = (std::mem::replace(&mut latest[node], run), cursors[node]);
            pairs[position..position + LINK]
                .copy_from_slice(&[[before.block, before.position], [len, 0]]);
            cursors[node] = (position + LINK) as u32;
            position += LINK + len as usize;
        }
        bins.for_each(|bin| {
            let cursor = &mut cursors[bin.node.index()];
            pairs[*cursor as usize] = [bin.granule.0, bin.count];
            *cursor += 1;
        });
        touched.iter().for_each(|node| cursors[node.index()] = 0);
        blocks.push(pairs);
    }

    /// Replaces `histogram` with a node's counts, in time order. A granule may come more than once.
    pub fn read<'h>(
        &self,
        node: NodeId,
        histogram: &'h mut Vec<(Granule, u32)>,
    ) -> &'h [(Granule, u32)] {
        histogram.clear();
        let mut run = self.latest.get(node.index()).copied().unwrap_or_default();
        while let Some(block) = run.block.checked_sub(1) {
            let pairs = &self.blocks[block as usize][run.position as usize..];
            let ([block, position], [len, _]) = (pairs[0], pairs[1]);
            histogram.extend(
                pairs[LINK..][..len as usize]
                    .iter()
                    .rev()
                    .map(|&[granule, count]| (Granule(granule), count)),
            );
            run = Run { block, position };
        }
        histogram.reverse();
        // Counting may have begun in mid-axis and come round again.
        let turn = histogram.windows(2).position(|pair| pair[1].0 < pair[0].0);
        histogram.rotate_left(turn.map_or(0, |turn| turn + 1));
        histogram
    }
}
