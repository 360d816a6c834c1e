//! The count of an itemset that has fuzzy terms, a block of transactions at a time.

use std::ops::Range;

use basketry_model::TNorm;

use super::{Cover, places};
use crate::series::sum;

/// The memberships that are worked on at a time. They stay in the nearest cache.
const BLOCK: usize = 1024;

/// The count in `range`, for covers that are all bitmaps or dense terms.
#[inline(always)]
pub(super) fn sum_dense<'a>(
    covers: impl Iterator<Item = &'a Cover> + Clone,
    range: Range<usize>,
    t_norm: TNorm,
) -> f64 {
    let mut count = 0.0;
    // Blocks begin on a word of the bitmaps.
    for start in (range.start / 64 * 64..range.end).step_by(BLOCK) {
        let end = range.end.min(start + BLOCK);
        let shares = &mut [1.0; BLOCK][..end - start];
        for cover in covers.clone() {
            if let Cover::Term(series) = cover {
                for (share, &membership) in shares.iter_mut().zip(&series.values()[start..end]) {
                    *share = t_norm.of(*share, membership);
                }
            } else if let Some(words) = cover.words() {
                for (shares, &word) in shares.chunks_mut(64).zip(&words[start / 64..]) {
                    for (bit, share) in shares.iter_mut().enumerate() {
                        *share = if word >> bit & 1 == 1 { *share } else { 0.0 };
                    }
                }
            }
        }
        count += sum(&shares[range.start.saturating_sub(start)..]);
    }
    count
}

/// The count among the transactions with these ascending `numbers`.
#[inline(always)]
pub(super) fn sum_listed<'a>(
    covers: impl Iterator<Item = &'a Cover> + Clone,
    numbers: &[u32],
    t_norm: TNorm,
) -> f64 {
    let mut count = 0.0;
    for numbers in numbers.chunks(BLOCK) {
        let shares = &mut [1.0; BLOCK][..numbers.len()];
        for cover in covers.clone() {
            let pairs = shares.iter_mut().zip(numbers);
            let Cover::Term(series) = cover else {
                pairs.filter(|pair| !cover.contains(*pair.1)).for_each(|(share, _)| *share = 0.0);
                continue;
            };
            let values = series.values();
            let Some(own) = series.transactions() else {
                pairs.for_each(|(share, &at)| *share = t_norm.of(*share, values[at as usize]));
                continue;
            };
            let mut place = places(own, numbers[0] as usize..usize::MAX).start;
            for (share, &number) in pairs.filter(|pair| *pair.0 > 0.0) {
                place += gallop(&own[place..], number);
                let is_held = own.get(place) == Some(&number);
                *share = if is_held { t_norm.of(*share, values[place]) } else { 0.0 };
                place += usize::from(is_held);
            }
        }
        count += sum(shares);
    }
    count
}

/// How many of the ascending `numbers` are below `target`, found quickly when few are.
#[inline(always)]
fn gallop(numbers: &[u32], target: u32) -> usize {
    const STRIDE: usize = 16;
    let mut passed = 0;
    let mut stride = STRIDE;
    while numbers.get(passed + stride).is_some_and(|&number| number < target) {
        passed += stride;
        stride *= 2;
    }
    match numbers[passed..].first_chunk::<STRIDE>() {
        Some(near) if stride == STRIDE => near.iter().filter(|&&number| number < target).count(),
        _ => {
            let window = &numbers[passed..numbers.len().min(passed + stride)];
            passed + window.partition_point(|&number| number < target)
        }
    }
}
