//! Draws from a table of weights in constant time.

use basketry_queue::Random;

/// More guides than weights make the scan end at its first step nearly every time.
const GUIDES_FOR_EACH_WEIGHT: usize = 4;

/// Chen and Asau's guide table: a draw jumps close to its place among the running totals.
#[derive(Clone, Debug)]
pub(crate) struct Weighted {
    /// The running totals as shares of the whole, so that the last is exactly 1.
    totals: Vec<f64>,
    /// For each equal slice of 0 to 1, the first total above its start.
    guides: Vec<u32>,
}

impl Weighted {
    /// Some weight must be above 0.
    pub(crate) fn new(weights: impl IntoIterator<Item = f64>) -> Self {
        let mut sum = 0.0;
        let mut totals = Vec::from_iter(weights);
        for total in &mut totals {
            sum += *total;
            *total = sum;
        }
        totals.iter_mut().for_each(|total| *total /= sum);
        // A power of two, so that scaling a draw to its slice is exact.
        let slices = (totals.len() * GUIDES_FOR_EACH_WEIGHT).next_power_of_two();
        let guide = |slice| totals.partition_point(|&total| total <= slice as f64 / slices as f64);
        Self { guides: (0..slices).map(|slice| guide(slice) as u32).collect(), totals }
    }

    /// Sizes of 1 + Poisson(`mean` − 1).
    pub(crate) fn sizes(mean: f64) -> Self {
        let rate = (mean - 1.0).max(f64::MIN_POSITIVE);
        let chance = |k: f64| libm::exp(k * libm::log(rate) - rate - libm::lgamma(k + 1.0));
        // The tail beyond this is too thin for a draw to land in.
        let last = (rate + 10.0 * libm::sqrt(rate)) as u32 + 20;
        Self::new([0.0].into_iter().chain((0..=last).map(|k| chance(k.into()))))
    }

    /// The position of a weight.
    #[inline]
    pub(crate) fn draw(&self, random: &mut Random) -> usize {
        let point = random.uniform();
        let mut place = self.guides[(point * self.guides.len() as f64) as u32 as usize] as usize;
        while self.totals[place] <= point {
            place += 1;
        }
        place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_have_the_mean_and_variance_of_one_plus_a_poisson() {
        let random = &mut Random::new(1);
        for mean in [1.0, 1.5, 10.0, 5000.0] {
            let sizes = Weighted::sizes(mean);
            let draws = Vec::from_iter((0..100_000).map(|_| sizes.draw(random) as f64));
            let moment = |power| draws.iter().map(|x| (x - mean).powi(power)).sum::<f64>() / 1e5;
            assert!(moment(1).abs() <= 0.01 * mean, "{mean}");
            assert!((moment(2) - (mean - 1.0)).abs() <= 0.03 * (mean - 1.0), "{mean}");
        }
    }
}
