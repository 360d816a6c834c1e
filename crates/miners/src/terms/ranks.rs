//! The values that sorting would put at a few places, found without sorting.
//!
//! A sample tells between which two values each one very likely lies. One pass then counts what
//! is below that bracket and gathers the little that is inside. A bracket that misses is noticed,
//! so the sample affects only the time.

use basketry_kernels::Isa;

/// Fewer values are quicker to copy whole.
const LEAST_SAMPLED: usize = 1 << 12;
/// With more brackets than this, they would gather most of the values.
const MOST_BRACKETS: usize = 12;
const WORD: usize = u64::BITS as usize;

/// For each of the ascending `ranks`, the value of that rank and the one after it.
pub(super) fn pairs_at(values: &[f64], ranks: &[usize]) -> Vec<[f64; 2]> {
    let is_worth_sampling = values.len() >= LEAST_SAMPLED && ranks.len() <= MOST_BRACKETS;
    let bracketed = is_worth_sampling.then(|| by_brackets(values, ranks, sample(values)));
    bracketed.flatten().unwrap_or_else(|| by_selection(&mut values.to_vec(), ranks))
}

/// One value from each stretch, at an uneven place in it so that no cycle in the data is followed.
fn sample(values: &[f64]) -> Vec<f64> {
    let stretch = (values.len() as f64).cbrt() as usize;
    let pick = |(number, values): (u64, &[f64])| {
        let scrambled = number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        values[((scrambled * stretch as u64) >> 32) as usize]
    };
    (0..).zip(values.chunks_exact(stretch)).map(pick).collect()
}

struct Bracket {
    low: f64,
    high: f64,
    below: usize,
    inside: Vec<f64>,
}

fn by_brackets(values: &[f64], ranks: &[usize], mut sample: Vec<f64>) -> Option<Vec<[f64; 2]>> {
    sample.sort_unstable_by(f64::total_cmp);
    let bracket = |&rank: &usize| {
        let share = rank as f64 / values.len() as f64;
        let place = (share * sample.len() as f64) as usize;
        let deviation = (sample.len() as f64 * share * (1.0 - share)).sqrt();
        let margin = (3.5 * deviation) as usize + 4;
        Bracket {
            low: place.checked_sub(margin).map_or(f64::NEG_INFINITY, |place| sample[place]),
            high: sample.get(place + margin).copied().unwrap_or(f64::INFINITY),
            below: 0,
            inside: Vec::with_capacity(3 * margin * (values.len() / sample.len())),
        }
    };
    let mut brackets: Vec<_> = ranks.iter().map(bracket).collect();
    let (words, rest) = values.as_chunks::<WORD>();
    // Padding that is not a number is neither below a bracket nor inside it.
    let mut last = [f64::NAN; WORD];
    last[..rest.len()].copy_from_slice(rest);
    Isa::best().run(
        #[inline(always)]
        || {
            for word in words.iter().chain([&last]) {
                for bracket in &mut brackets {
                    bracket.sift(word);
                }
            }
        },
    );
    let pair = |(mut bracket, &rank): (Bracket, &usize)| {
        let rank =
            rank.checked_sub(bracket.below).filter(|rank| rank + 1 < bracket.inside.len())?;
        by_selection(&mut bracket.inside, &[rank]).pop()
    };
    brackets.into_iter().zip(ranks).map(pair).collect()
}

impl Bracket {
    #[inline(always)]
    fn sift(&mut self, values: &[f64; WORD]) {
        let (mut below, mut up_to_high) = (0u64, 0u64);
        for (place, &value) in values.iter().enumerate() {
            below |= u64::from(value < self.low) << place;
            up_to_high |= u64::from(value <= self.high) << place;
        }
        self.below += below.count_ones() as usize;
        let mut inside = up_to_high & !below;
        while inside != 0 {
            self.inside.push(values[inside.trailing_zeros() as usize]);
            inside &= inside - 1;
        }
    }
}

fn by_selection(values: &mut [f64], ranks: &[usize]) -> Vec<[f64; 2]> {
    let mut places: Vec<_> = ranks.iter().flat_map(|&rank| [rank, rank + 1]).collect();
    places.sort_unstable();
    places.dedup();
    settle(values, 0, &places);
    ranks.iter().map(|&rank| [values[rank], values[rank + 1]]).collect()
}

/// Puts the right value at each of `places`, where `values` begin at the place `start`.
fn settle(values: &mut [f64], start: usize, places: &[usize]) {
    let (before, rest) = places.split_at(places.len() / 2);
    if let Some((&middle, after)) = rest.split_first() {
        let (lower, _, upper) = values.select_nth_unstable_by(middle - start, f64::total_cmp);
        settle(lower, start, before);
        settle(upper, middle + 1, after);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_find_what_sorting_does_or_notice_that_they_missed() {
        for distinct in [2, 7, 1000, 1_000_003] {
            let value = |row: u64| (row * row * 7919 % distinct) as f64 - 3.0;
            let values: Vec<_> = (0..20_011).map(value).collect();
            let mut sorted = values.clone();
            sorted.sort_by(f64::total_cmp);
            let ranks = [0, 1, 3335, 10_005, 10_005, 16_675, 20_009];
            let expected = ranks.map(|rank| [sorted[rank], sorted[rank + 1]]);
            assert_eq!(by_brackets(&values, &ranks, sample(&values)).unwrap(), expected);
            assert_eq!(by_selection(&mut values.clone(), &ranks), expected);
            assert_eq!(by_brackets(&values, &ranks, sorted[..500].to_vec()), None);
        }
    }
}
