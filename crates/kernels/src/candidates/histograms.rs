//! One thread's share of a histogram over granules for each node of a trie. Only the granules
//! that occur are kept.

use basketry_model::{Axis, Granule};

use super::NodeId;

/// A *bin* is a count above a granule, in one word. A count that outgrows it takes another.
const GRANULE_BITS: u32 = Axis::MAX_LEN.ilog2() + 1;
const ONE: u32 = 1 << GRANULE_BITS;

/// A run begins with the place of the run before it, and its own number of bins.
const HEADER: usize = 3;

/// Histograms that grow a block of transactions at a time. What a block adds to one histogram
/// lies together, as a *run* of bins.
#[derive(Debug, Default)]
pub(super) struct Histograms {
    /// For each node, the block and the position of its latest run. Blocks count from 1.
    latest: Vec<[u32; 2]>,
    /// Each block's turn among those of all threads, and its runs.
    blocks: Vec<(u64, Vec<u32>)>,
    /// The granule of each sighting, sorted by node.
    sorted: Vec<u32>,
    /// The memory that the blocks take.
    bytes: usize,
}

/// The nodes that a block's transactions held, in order.
#[derive(Debug, Default)]
pub(super) struct Sightings {
    pub(super) nodes: Vec<NodeId>,
    /// Where each transaction's nodes end, with its granule.
    pub(super) ends: Vec<(usize, Granule)>,
}

impl Histograms {
    /// Adds a block. `totals` has each node that it saw, with how often. `cursors` has a 0 for
    /// each node, and is left so.
    pub(super) fn add(
        &mut self,
        turn: u64,
        sightings: &Sightings,
        totals: &[(NodeId, u32)],
        cursors: &mut [u32],
    ) {
        let room = sightings.nodes.len() + HEADER * totals.len();
        assert!(u32::try_from(room).is_ok(), "a block is too large for 32-bit positions");
        self.latest.resize(cursors.len(), [0, 0]);
        self.sorted.resize(sightings.nodes.len().max(self.sorted.len()), 0);
        totals.iter().fold(0, |start, &(node, count)| {
            cursors[node.index()] = start;
            start + count
        });
        sightings.ends.iter().fold(0, |start, &(end, granule)| {
            for node in &sightings.nodes[start..end] {
                self.sorted[cursors[node.index()] as usize] = granule.0;
                cursors[node.index()] += 1;
            }
            end
        });

        let (mut runs, mut len, mut sorted) = (vec![0; room], 0, &self.sorted[..]);
        for &(node, count) in totals {
            cursors[node.index()] = 0;
            let (header, granules) = (len, sorted.split_off(..count as usize).unwrap_or_default());
            len += HEADER;
            let mut bin = u32::MAX;
            for &granule in granules {
                let opens_bin = (bin % ONE != granule) | (bin > u32::MAX - ONE);
                bin = std::hint::select_unpredictable(opens_bin, granule, bin) + ONE;
                len += usize::from(opens_bin);
                runs[len - 1] = bin;
            }
            let place = [self.blocks.len() as u32 + 1, header as u32];
            let [block, position] = std::mem::replace(&mut self.latest[node.index()], place);
            runs[header..header + HEADER].copy_from_slice(&[
                block,
                position,
                (len - header - HEADER) as u32,
            ]);
        }
        runs.truncate(len);
        self.push_block(turn, runs);
    }

    /// The histograms of so many `nodes` in one run each, unless they take more than `room` bytes.
    /// `bins_of` writes a node's counts, and the neighbours among them that share a granule merge.
    pub(super) fn packed(
        nodes: usize,
        room: usize,
        bins_of: impl Fn(usize, &mut Vec<(Granule, u32)>),
    ) -> Option<Self> {
        const WORDS_PER_BLOCK: usize = 1 << 14;
        let (mut packed, mut bins, mut runs) = (Self::default(), Vec::new(), Vec::new());
        packed.latest.reserve_exact(nodes);
        for node in 0..nodes {
            bins_of(node, &mut bins);
            let header = runs.len();
            if bins.is_empty() {
                packed.latest.push([0, 0]);
            } else {
                packed.latest.push([packed.blocks.len() as u32 + 1, header as u32]);
                runs.extend([0; HEADER]);
                for same in bins.chunk_by(|a, b| a.0 == b.0) {
                    let mut left: u32 = same.iter().map(|bin| bin.1).sum();
                    while left > 0 {
                        let count = left.min(u32::MAX / ONE);
                        runs.push(count * ONE + same[0].0.0);
                        left -= count;
                    }
                }
                runs[header + HEADER - 1] = (runs.len() - header - HEADER) as u32;
            }
            if runs.len() >= WORDS_PER_BLOCK || node + 1 == nodes {
                packed.push_block(0, std::mem::take(&mut runs));
            }
            if packed.bytes > room {
                return None;
            }
        }
        Some(packed)
    }

    fn push_block(&mut self, turn: u64, mut runs: Vec<u32>) {
        runs.shrink_to_fit();
        self.bytes += size_of::<(u64, Vec<u32>)>() + size_of_val(&runs[..]);
        self.blocks.push((turn, runs));
    }

    /// The memory that the runs take.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// The runs of the node with this index, latest first, each with its block's turn.
    pub(super) fn runs(
        &self,
        node: usize,
    ) -> impl Iterator<Item = (u64, impl Iterator<Item = (Granule, u32)>)> {
        let mut place = self.latest.get(node).copied().unwrap_or_default();
        std::iter::from_fn(move || {
            let (turn, runs) = &self.blocks[place[0].checked_sub(1)? as usize];
            let (header, bins) = runs[place[1] as usize..].split_at(HEADER);
            place = [header[0], header[1]];
            Some((
                *turn,
                bins[..header[2] as usize].iter().map(|bin| (Granule(bin % ONE), bin / ONE)),
            ))
        })
    }
}
