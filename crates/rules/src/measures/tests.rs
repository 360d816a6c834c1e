//! Measures of small examples, and the page that lists them.

use basketry_model::{Interval, ItemId, Period, Row, Schema, SideCounts, Weights};

use super::*;

/// A measure of a rule with these counts, in a period of 4 of 16 transactions.
fn value(measure: &Measure, [count, left, right, overall_count]: [f64; 4]) -> f64 {
    let period = Period { interval: Interval::new(5, 6), transactions: 4, overall_count };
    let rule =
        Row { sides: Some(SideCounts { left, right }), ..Row::itemset(&[], count, Some(period)) };
    let schema = schema(16, None);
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
    let schema = schema(16, weights);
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

/// A measure of a rule with these counts: both sides', each side's and the transactions'.
fn of_counts(name: &str, [count, left, right, total]: [u64; 4]) -> f64 {
    let sides = Some(SideCounts { left: left as f64, right: right as f64 });
    let rule = Row { sides, ..Row::itemset(&[], count as f64, None) };
    (find(name).unwrap().value)(&rule, &schema(total, None))
}

fn assert_near(name: &str, counts: [u64; 4], expected: f64) {
    let found = of_counts(name, counts);
    assert!(
        (found / expected - 1.0).abs() < 1e-11,
        "{name} of {counts:?}: {found}, not {expected}"
    );
}

/// The values are those of mlxtend, and of SciPy for the last five.
#[test]
fn measures_agree_with_other_libraries() {
    for (name, positive, negative) in [
        ("coverage", 1.395017793594e-01, 7.768174885613e-02),
        ("lift", 1.571735140535e+00, 4.456642214412e-01),
        ("leverage", 2.037946400302e-02, -1.100297253436e-02),
        ("conviction", 1.244131581571e+00, 8.401562261810e-01),
        ("jaccard", 1.652669466107e-01, 2.727272727273e-02),
        ("kulczynski", 3.104316736643e-01, 7.424716083695e-02),
        ("zhang", 4.227324107308e-01, -5.742150913101e-01),
        ("certainty", 1.962264966079e-01, -1.902548226602e-01),
        ("cosine", 2.967415076501e-01, 6.278795365423e-02),
        ("odds_ratio", 2.223768656855e+00, 3.519936044890e-01),
        ("phi", 1.348624836117e-01, -9.424827019895e-02),
        ("chi_squared", 1.788778930941e+02, 8.736171284309e+01),
        ("fisher_p", 6.188890444100e-38, 1.000000000000e+00),
    ] {
        assert_near(name, [551, 1372, 2513, 9835], positive);
        assert_near(name, [87, 764, 2513, 9835], negative);
    }
    assert_eq!(of_counts("imbalance", [10, 20, 90, 500]), 0.7);
}

/// The values are sums of whole numbers, divided once.
#[test]
fn fishers_p_is_accurate_when_tiny_and_for_many_transactions() {
    for (counts, expected) in [
        ([3, 3, 3, 6], 5.000000000000e-02),
        ([1, 1, 1, 2_000_000_000], 5.000000000000e-10),
        ([190, 200, 300, 10_000], 2.355768004490e-307),
        ([40, 50, 60, 100_000_000], 3.513334853301e-247),
        ([3001, 6000, 5_000_000, 10_000_000], 4.948483461707e-01),
        ([2960, 6000, 5_000_000, 10_000_000], 8.522242668294e-01),
        ([3900, 6000, 5_000_000, 10_000_000], 1.633606603263e-121),
    ] {
        assert_near("Fisher-P", counts, expected);
    }
    assert_eq!(of_counts("fisher_p", [0, 5, 5, 20]), 1.0);
    assert_eq!(of_counts("fisher_p", [5, 5, 20, 20]), 1.0);
}

#[test]
fn the_manual_lists_every_measure_as_the_table_has_it() {
    let manual = std::fs::read_to_string("../../docs/measures.md").unwrap();
    let row = |Entry { measure, formula, range, meaning, .. }: &Entry| {
        format!("| `{}` | {formula} | {range} | {meaning} |", measure.name)
    };
    let listed = manual.lines().filter(|line| line.starts_with("| `"));
    let expected = Vec::from_iter(TABLE.iter().map(row));
    assert!(listed.eq(&expected), "its rows should be:\n{}", expected.join("\n"));
}

fn schema(transactions: u64, weights: Option<Weights>) -> Schema {
    Schema { catalog: Default::default(), transactions, axis: None, weights, columns: vec![] }
}
