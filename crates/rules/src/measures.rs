//! The numbers that describe a result. All but `overall_support` and `surprise` are worked out
//! within the result's period, when it has one.
//!
//! Each ratio is one division of exact products, so that equal ratios are equal floats and tie
//! when they are sorted.

use basketry_model::MeasureKind::{Count, Score, Share};
use basketry_model::{ItemId, Measure, Row, Schema, SideCounts};

/// The measures that every result has.
pub static OF_ITEMSETS: [&Measure; 2] = [&COUNT, &SUPPORT];
/// The measures that only rules have.
pub static OF_RULES: [&Measure; 3] = [&CONFIDENCE, &LIFT, &INTEREST];
/// The measures that only results with a period have.
pub static OF_PERIODS: [&Measure; 3] = [&TRANSACTIONS, &OVERALL_SUPPORT, &SURPRISE];

/// The number of transactions that hold every item.
pub static COUNT: Measure = Measure { name: "count", kind: Count, value: |row, _| row.count };

/// The share of the transactions that hold every item.
pub static SUPPORT: Measure =
    Measure { name: "support", kind: Share, value: |row, schema| row.count / schema.total(row) };

/// The share of the antecedent's transactions that also hold the consequent.
pub static CONFIDENCE: Measure =
    Measure { name: "confidence", kind: Share, value: |row, _| row.count / sides(row).left };

/// The confidence over the consequent's support: 1 when the sides are independent.
pub static LIFT: Measure = Measure {
    name: "lift",
    kind: Score,
    value: |row, schema| row.count * schema.total(row) / (sides(row).left * sides(row).right),
};

/// The confidence less the consequent's support: 0 when the sides are independent.
pub static INTEREST: Measure = Measure {
    name: "interest",
    kind: Score,
    value: |row, schema| {
        let (SideCounts { left, right }, total) = (sides(row), schema.total(row));
        (row.count * total - left * right) / (left * total)
    },
};

/// The support times the sum of the items' weights. It can exceed 1.
pub static WEIGHTED_SUPPORT: Measure = Measure {
    name: "weighted_support",
    kind: Score,
    value: |row, schema| row.count * whole_weight(row, schema) / schema.total(row),
};

/// The weighted support over the antecedent's: infinite if the antecedent weighs nothing.
pub static WEIGHTED_CONFIDENCE: Measure = Measure {
    name: "weighted_confidence",
    kind: Score,
    value: |row, schema| match sides(row).left * weight(row.left, schema) {
        0.0 => f64::INFINITY,
        antecedent => row.count * whole_weight(row, schema) / antecedent,
    },
};

/// The share of the transactions that hold both items of an indirect association's pair.
pub static PAIR_SUPPORT: Measure = Measure { name: "pair_support", ..SUPPORT };

/// The pair's support times the sum of its two weights.
pub static WEIGHTED_PAIR_SUPPORT: Measure = Measure {
    value: |row, schema| row.count * weight(row.left, schema) / schema.total(row),
    ..WEIGHTED_SUPPORT
};

/// The lesser of the two items' dependences on their mediator.
pub static DEPENDENCE: Measure = Measure {
    name: "dependence",
    kind: Score,
    value: |row, _| row.dependences().into_iter().fold(f64::NAN, f64::min),
};

/// The number of transactions in the period.
pub static TRANSACTIONS: Measure =
    Measure { name: "transactions", kind: Count, value: |row, schema| schema.total(row) };

/// The support over all the data.
pub static OVERALL_SUPPORT: Measure = Measure {
    name: "overall_support",
    kind: Share,
    value: |row, schema| overall_count(row) / schema.transactions as f64,
};

/// How far the period stands out: the likelihood-ratio statistic for one support inside it and
/// another outside, negated when the support is lower inside. It is a score to rank by and no
/// p-value, since the period was chosen to be extreme.
pub static SURPRISE: Measure = Measure { name: "surprise", kind: Score, value: surprise };

fn surprise(row: &Row<'_>, schema: &Schema) -> f64 {
    let (count, total) = (row.count, schema.total(row));
    let (all_count, all_total) = (overall_count(row), schema.transactions as f64);
    let gain = log_likelihood(count, total) + log_likelihood(all_count - count, all_total - total)
        - log_likelihood(all_count, all_total);
    let lead = count * all_total - all_count * total;
    // Rounding must not give a sign, or a size, to a difference that is not there.
    if lead == 0.0 || gain <= 0.0 { 0.0 } else { (2.0 * gain).copysign(lead) }
}

/// Of `hits` in `trials`, at the rate that fits them best.
fn log_likelihood(hits: f64, trials: f64) -> f64 {
    let term = |part: f64| if part > 0.0 { part * (part / trials).ln() } else { 0.0 };
    term(hits) + term(trials - hits)
}

/// An itemset has no sides, and so no value for a rule's measures.
fn sides(row: &Row<'_>) -> SideCounts {
    row.sides.unwrap_or(SideCounts { left: f64::NAN, right: f64::NAN })
}

/// An item that is given no weight has 1.
fn weight(items: &[ItemId], schema: &Schema) -> f64 {
    schema.weights.as_ref().map_or(items.len() as f64, |weights| weights.of(items))
}

fn whole_weight(row: &Row<'_>, schema: &Schema) -> f64 {
    weight(row.left, schema) + weight(row.right, schema)
}

fn overall_count(row: &Row<'_>) -> f64 {
    row.period.map_or(row.count, |period| period.overall_count)
}

#[cfg(test)]
mod tests {
    use basketry_model::{Interval, Period, Weights};

    use super::*;

    /// A measure of a rule with these counts, in a period of 4 of 16 transactions.
    fn value(measure: &Measure, [count, left, right, overall_count]: [f64; 4]) -> f64 {
        let period = Period { interval: Interval::new(5, 6), transactions: 4, overall_count };
        let rule = Row {
            sides: Some(SideCounts { left, right }),
            ..Row::itemset(&[], count, Some(period))
        };
        let schema = Schema {
            catalog: Default::default(),
            transactions: 16,
            axis: None,
            weights: None,
            columns: vec![],
        };
        (measure.value)(&rule, &schema)
    }

    #[test]
    fn measures_are_taken_within_the_period() {
        let measures = OF_ITEMSETS.iter().chain(&OF_RULES).chain(&OF_PERIODS[..2]);
        let values: Vec<_> = measures.map(|measure| value(measure, [3.0; 4])).collect();
        assert_eq!(values, [3.0, 0.75, 1.0, 4.0 / 3.0, 0.25, 4.0, 3.0 / 16.0]);
    }

    #[test]
    fn weighted_measures_multiply_by_the_sum_of_the_weights() {
        let [a, b, c] = [0, 1, 2].map(|item| [ItemId::new(item)]);
        let weights = Some(Weights::new(vec![0.0, 0.5, 2.0]));
        let schema = Schema {
            catalog: Default::default(),
            transactions: 16,
            axis: None,
            weights,
            columns: vec![],
        };
        let values = |left: &[ItemId], right: &[ItemId]| {
            let sides = Some(SideCounts { left: 8.0, right: 4.0 });
            let rule = Row { right, sides, ..Row::itemset(left, 4.0, None) };
            [&WEIGHTED_SUPPORT, &WEIGHTED_CONFIDENCE].map(|it| (it.value)(&rule, &schema))
        };
        assert_eq!(values(&b, &c), [0.625, 2.5]);
        assert_eq!(values(&a, &c), [0.5, f64::INFINITY]);
    }

    #[test]
    fn surprise_has_the_sign_of_the_difference_in_support() {
        let surprise = |count, overall| value(&SURPRISE, [count, 4.0, 4.0, overall]);
        assert!((surprise(3.0, 3.0) - 10.943_800_93).abs() < 1e-6);
        assert!((surprise(1.0, 13.0) + 10.943_800_93).abs() < 1e-6);
        assert_eq!(surprise(1.0, 4.0).to_bits(), 0f64.to_bits());
    }
}
