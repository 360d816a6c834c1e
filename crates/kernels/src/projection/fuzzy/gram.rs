//! The weighted counts of all pairs of dense columns, worked out as a matrix product is.
//!
//! A tile of rows is copied into the cache without its weightless ones. Then a few columns meet
//! a few others at a time, so that each vector that is loaded serves several sums.

use basketry_model::TNorm;
use bytemuck::{cast, cast_slice, cast_slice_mut};

use crate::projection::room;
use crate::vector::{LANES, Line, Vector};

/// A lane adds at most 64 shares in single precision before they join a sum in double.
const TILE_ROWS: usize = 64 * LANES;

/// The lines of one column's tile, and one more for stores that overshoot.
const STRIDE: usize = TILE_ROWS / LANES + 1;

/// The most columns that are taken together.
const GROUP: usize = 4;

type Floats = [f32; LANES];

/// Where the pairs of `column` and those before it begin, in a triangle.
pub(super) fn place(column: usize) -> usize {
    column * column.saturating_sub(1) / 2
}

/// For each vector of rows, those whose weight is above 0.
#[inline(always)]
pub(super) fn live_masks(vector: impl Vector, weights: &[f32]) -> Vec<u16> {
    let (blocks, rest) = weights.as_chunks::<LANES>();
    let mut masks = vec![0; blocks.len() + 1];
    for (mask, block) in masks.iter_mut().zip(blocks.iter().chain([&padded(rest)])) {
        // A weight is never negative, so its bits are above 0 when it is.
        *mask = vector.at_least(&cast(*block), 1);
    }
    masks
}

/// Copies the values in `masks` to the front of `target`, which has a vector of room to spare,
/// and says how many there are. It asks for `upcoming` meanwhile: the processor cannot foresee
/// a jump to another column.
#[inline(always)]
pub(super) fn squeeze(
    vector: impl Vector,
    values: &[f32],
    upcoming: &[f32],
    masks: &[u16],
    target: &mut [f32],
) -> usize {
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut len = 0;
    for (index, (block, &mask)) in blocks.iter().zip(masks).enumerate() {
        vector.prefetch(cast_slice(upcoming), index * LANES);
        target[len..len + LANES]
            .copy_from_slice(&cast::<_, Floats>(vector.compress(&cast(*block), mask)));
        len += mask.count_ones() as usize;
    }
    if !rest.is_empty() {
        let mask = masks[blocks.len()];
        target[len..len + LANES]
            .copy_from_slice(&cast::<_, Floats>(vector.compress(&cast(padded(rest)), mask)));
        len += mask.count_ones() as usize;
    }
    len
}

#[inline(always)]
fn padded(values: &[f32]) -> Floats {
    std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(0.0))
}

/// The tiles of the weights and of every column.
#[derive(Debug, Default)]
pub(super) struct Tiles {
    lines: Vec<Line>,
}

impl Tiles {
    /// Adds the count of each pair of `columns` to the triangle `pairs`.
    #[inline(always)]
    pub(super) fn add_pairs<'a, V: Vector>(
        &mut self,
        vector: V,
        t_norm: TNorm,
        weights: &[f32],
        columns: impl ExactSizeIterator<Item = &'a [f32]> + Clone,
        pairs: &mut [f64],
    ) {
        let width = columns.len();
        let lines = room(&mut self.lines, (1 + GROUP + width + GROUP) * STRIDE);
        let (weight_tile, lines) = cast_slice_mut::<_, Floats>(lines).split_at_mut(STRIDE);
        let (weighed, tiles) = lines.split_at_mut(GROUP * STRIDE);
        let masks = live_masks(vector, weights);
        let mut start = 0;
        while start < weights.len() {
            // As many vectors of rows as leave no more than a tile of live ones.
            let (first, mut live) = (start / LANES, 0);
            let taken = masks[first..].iter().take_while(|mask| {
                live += mask.count_ones() as usize;
                live <= TILE_ROWS
            });
            let rows = start..weights.len().min(start + taken.count() * LANES);
            start = rows.end;

            let live = squeeze(
                vector,
                &weights[rows.clone()],
                columns.clone().next().map_or(weights, |first| &first[rows.start..]),
                &masks[first..],
                cast_slice_mut(weight_tile),
            );
            cast_slice_mut::<_, f32>(weight_tile)[live..live + LANES].fill(0.0);
            let upcoming = columns
                .clone()
                .skip(1)
                .map(|column| &column[rows.start..])
                .chain([&weights[rows.end..]]);
            for ((column, upcoming), tile) in
                columns.clone().zip(upcoming).zip(tiles.chunks_exact_mut(STRIDE))
            {
                squeeze(
                    vector,
                    &column[rows.clone()],
                    upcoming,
                    &masks[first..],
                    cast_slice_mut(tile),
                );
            }
            let tile = Tile {
                weights: &weight_tile[..live.div_ceil(LANES)],
                columns: tiles.as_chunks().0,
                width,
            };
            // Sixteen sums fit in 32 wide registers; otherwise four must do.
            match (t_norm, V::HAS_WIDE_REGISTERS) {
                (TNorm::Product, true) => {
                    tile.add_pairs::<GROUP>(vector, TNorm::Product, weighed, pairs)
                }
                (TNorm::Product, false) => {
                    tile.add_pairs::<2>(vector, TNorm::Product, weighed, pairs)
                }
                (TNorm::Min, true) => tile.add_pairs::<GROUP>(vector, TNorm::Min, weighed, pairs),
                (TNorm::Min, false) => tile.add_pairs::<2>(vector, TNorm::Min, weighed, pairs),
            }
        }
    }
}

/// Some live rows. Past them the weights are 0, so whatever else lies there adds nothing.
struct Tile<'a> {
    weights: &'a [Floats],
    columns: &'a [[Floats; STRIDE]],
    width: usize,
}

impl Tile<'_> {
    #[inline(always)]
    fn add_pairs<const N: usize>(
        &self,
        vector: impl Vector,
        t_norm: TNorm,
        weighed: &mut [Floats],
        pairs: &mut [f64],
    ) {
        let weighed = &mut weighed.as_chunks_mut::<STRIDE>().0[..N];
        let lines = self.weights.len().min(STRIDE);
        for first_high in (1..self.width).step_by(N) {
            for (weighed, column) in weighed.iter_mut().zip(&self.columns[first_high..]) {
                for ((weighed, weights), memberships) in
                    weighed.iter_mut().zip(self.weights).zip(column)
                {
                    *weighed =
                        std::array::from_fn(|lane| t_norm.of(weights[lane], memberships[lane]));
                }
            }
            let highs = first_high..self.width.min(first_high + N);
            for first_low in (0..highs.end - 1).step_by(N) {
                let lows = &self.columns[first_low..first_low + N];
                let mut sums = [[[0.0; LANES]; N]; N];
                for line in 0..lines {
                    for high in 0..N {
                        for low in 0..N {
                            vector.add_t_norm(
                                t_norm,
                                &weighed[high][line],
                                &lows[low][line],
                                &mut sums[high][low],
                            );
                        }
                    }
                }
                let totals: [[f32; N]; N] = std::array::from_fn(|high| {
                    std::array::from_fn(|low| vector.sum(sums[high][low]))
                });
                for (high, totals) in highs.clone().zip(totals) {
                    let sums = pairs[place(high)..][..high].iter_mut().skip(first_low);
                    sums.zip(totals).for_each(|(sum, total)| *sum += f64::from(total));
                }
            }
        }
    }
}
