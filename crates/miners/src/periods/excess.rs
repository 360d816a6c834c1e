//! Excess in 64-bit integers, exactly, however many digits the support was typed with.

use basketry_model::Fraction;

/// Works out `count − share · total`, scaled to be whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Excess {
    numerator: i64,
    denominator: i64,
}

impl Excess {
    /// For totals of up to `transactions`.
    ///
    /// Comparing two excesses compares `share` with a fraction whose denominator is at most
    /// `transactions`. So any number that lies among those fractions where `share` does will
    /// serve, and the first one on the Stern–Brocot path to `share` has small terms.
    pub(super) fn new(share: Fraction, transactions: u64) -> Self {
        if share > Fraction::ONE {
            return Self { numerator: 2, denominator: 1 };
        }
        let limit = u128::from(transactions.max(1));
        let (mut dividend, mut divisor) = (share.numerator(), share.denominator());
        let (mut earlier, mut latest) = ([0, 1], [1, 0]);
        while divisor != 0 && latest[1] <= limit {
            let to_pass_limit =
                (limit - earlier[1]).checked_div(latest[1]).map_or(u128::MAX, |steps| steps + 1);
            let steps = (dividend / divisor).min(to_pass_limit);
            (earlier, latest) = (latest, [0, 1].map(|term| earlier[term] + steps * latest[term]));
            (dividend, divisor) = (divisor, dividend % divisor);
        }
        Self { numerator: latest[0] as i64, denominator: latest[1] as i64 }
    }

    #[inline]
    pub(super) fn of(self, count: u32, total: u32) -> i64 {
        i64::from(count) * self.denominator - i64::from(total) * self.numerator
    }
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
            let excess = Excess::new(share, transactions.into());
            assert!(excess.denominator <= 2 * i64::from(transactions));
            for (count, total) in (0..=transactions)
                .flat_map(|total| (0..=transactions).map(move |count| (count, total)))
            {
                let exact = (u128::from(count) * share.denominator())
                    .cmp(&(u128::from(total) * share.numerator()));
                assert_eq!(
                    excess.of(count, total).cmp(&0),
                    exact,
                    "{count} of {total} against {share}"
                );
            }
        }
    }
}
