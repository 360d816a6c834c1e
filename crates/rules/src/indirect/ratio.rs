//! A threshold on a ratio of two products of counts, which is exact when the counts are whole.

use basketry_model::{Fraction, Precision};
use num_bigint::BigUint;

/// A power of a threshold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ratio {
    base: Fraction,
    power: u32,
    precision: Precision,
    /// The power of the eased threshold. No ratio below it passes.
    eased: f64,
}

impl Ratio {
    pub(super) fn new(base: Fraction, power: u32, precision: Precision) -> Self {
        Self { base, power, precision, eased: precision.ease(base.to_f64()).powi(power as i32) }
    }

    /// Whether the product of `above` over the product of `below` is at least this ratio.
    #[inline]
    pub(super) fn is_reached_by(&self, above: [f64; 2], below: [f64; 2]) -> bool {
        /// Past this factor, neither easing nor rounding can have decided.
        const CLEAR: f64 = 1.0 + 1e-12;
        let (has, needs) = (above[0] * above[1], self.eased * below[0] * below[1]);
        has >= needs
            && (self.precision == Precision::Fuzzy
                || has >= needs * CLEAR
                || self.is_reached_exactly(above, below))
    }

    #[cold]
    fn is_reached_exactly(&self, above: [f64; 2], below: [f64; 2]) -> bool {
        let product = |term: u128, [a, b]: [f64; 2]| {
            BigUint::from(term).pow(self.power) * a as u64 * b as u64
        };
        product(self.base.denominator(), above) >= product(self.base.numerator(), below)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_counts_are_compared_exactly() {
        let reaches = |threshold: &str| {
            let ratio = Ratio::new(threshold.parse().unwrap(), 2, Precision::Whole);
            ratio.is_reached_by([7e7, 7e7], [5e8, 2e9])
        };
        assert!(reaches("0.07") && reaches("0"));
        assert!(!reaches("0.07000000000000000000000001"));
    }
}
