//! Excess in 64-bit integers, exactly, however many digits the support was typed with.

use basketry_model::{Fraction, Precision};

/// Works out `count − share · total` in *units*: parts of a transaction so small that the share
/// is a whole number of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Excess {
    share: i64,
    unit: i64,
    precision: Precision,
}

impl Excess {
    /// For totals of up to twice `transactions`, as a ring's two turns have.
    pub(super) fn new(share: Fraction, transactions: u64, precision: Precision) -> Self {
        Self::of_ratio([share.numerator(), share.denominator()], transactions, precision)
    }

    /// For the greater of `share` and `surge` times an itemset's overall support.
    pub(super) fn surging(
        share: Fraction,
        surge: Fraction,
        count: f64,
        transactions: u64,
        precision: Precision,
    ) -> Self {
        let parts: u128 = if precision == Precision::Whole { 1 } else { 1 << 20 };
        let terms = [
            (surge.numerator(), (count * parts as f64).round() as u128),
            (surge.denominator(), u128::from(transactions) * parts),
        ];
        // A surge of very many digits gives up its last ones.
        let spare =
            terms.iter().map(|(a, b)| a.leading_zeros() + b.leading_zeros()).min().unwrap_or(0);
        let ratio = terms.map(|(a, b)| (a >> 128u32.saturating_sub(spare)) * b);
        let [plain, raised] = [
            Self::new(share, transactions, precision),
            Self::of_ratio(ratio, transactions, precision),
        ];
        let is_higher = i128::from(raised.share) * i128::from(plain.unit)
            > i128::from(plain.share) * i128::from(raised.unit);
        if is_higher { raised } else { plain }
    }

    fn of_ratio(share: [u128; 2], transactions: u64, precision: Precision) -> Self {
        let transactions = transactions.max(1);
        if precision == Precision::Whole {
            let [share, unit] = small_fraction(share, transactions);
            return Self { share, unit, precision };
        }
        // Memberships need units as fine as will fit.
        let [share, unit] = small_fraction(share, transactions.max(1 << 24));
        let finer = ((1 << 60) / transactions as i64 / unit).clamp(1, 1 << 32).ilog2();
        Self { share: share << finer, unit: unit << finer, precision }
    }

    /// The units in one transaction.
    #[inline]
    pub(super) fn unit(self) -> i64 {
        self.unit
    }

    #[inline]
    pub(super) fn units(self, count: f64) -> i64 {
        match self.precision {
            Precision::Whole => (count as i64).saturating_mul(self.unit),
            Precision::Fuzzy => (count * self.unit as f64) as i64,
        }
    }

    #[inline]
    pub(super) fn count(self, units: i64) -> f64 {
        match self.precision {
            Precision::Whole => (units / self.unit) as f64,
            Precision::Fuzzy => units as f64 / self.unit as f64,
        }
    }

    /// The excess that passes for 0 with a count of this many units, given their rounding.
    #[inline]
    pub(super) fn least(self, units: i64) -> i64 {
        match self.precision {
            Precision::Whole => 0,
            Precision::Fuzzy => self.precision.ease(units as f64) as i64 - units,
        }
    }

    #[inline]
    pub(super) fn of(self, units: i64, total: u32) -> i64 {
        units - i64::from(total) * self.share
    }
}

/// Comparing two excesses compares `share` with a fraction whose denominator is at most `limit`.
/// So any number that lies among those fractions where `share` does will serve, and the first one
/// on the Stern–Brocot path to `share` has small terms.
fn small_fraction([mut dividend, mut divisor]: [u128; 2], limit: u64) -> [i64; 2] {
    if dividend > divisor || divisor == 0 {
        return [2, 1];
    }
    let limit = u128::from(limit);

    let (mut earlier, mut latest) = ([0, 1], [1, 0]);
    while divisor != 0 && latest[1] <= limit {
        let to_pass_limit =
            (limit - earlier[1]).checked_div(latest[1]).map_or(u128::MAX, |steps| steps + 1);
        let steps = (dividend / divisor).min(to_pass_limit);
        (earlier, latest) = (latest, [0, 1].map(|term| earlier[term] + steps * latest[term]));
        (dividend, divisor) = (divisor, dividend % divisor);
    }
    latest.map(|term| term as i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_small_fraction_decides_every_comparison_as_the_typed_one_does() {
        let shares = [
            "0",
            "1",
            "0.02",
            "0.07",
            "0.33333333333333333333",
            "0.33333333333333333334",
            "1e-26",
            "0.6180339887498948",
            "0.99999999999999999999",
        ];
        for (share, transactions) in
            shares.into_iter().flat_map(|share| [1, 2, 3, 49, 50, 100].map(|n| (share, n)))
        {
            let share: Fraction = share.parse().unwrap();
            let excess = Excess::new(share, transactions.into(), Precision::Whole);
            assert!(excess.unit <= 2 * i64::from(transactions));
            for (count, total) in (0..=transactions)
                .flat_map(|total| (0..=transactions).map(move |count| (count, total)))
            {
                let exact = (u128::from(count) * share.denominator())
                    .cmp(&(u128::from(total) * share.numerator()));
                assert_eq!(
                    excess.of(excess.units(count.into()), total).cmp(&0),
                    exact,
                    "{count} of {total} against {share}"
                );
            }
        }
    }
}
