//! Every measure: its name, formula, range, meaning and value.

use basketry_model::{Measure, MeasureKind, Row, Schema};

use super::fisher::upper_tail;
use super::parts::{Tally, overall_count, surprise, weight, whole_weight};
use super::{Accuracy, Entry, Need};

/// Makes a static of each measure, and a [`TABLE`] of them all.
macro_rules! table {
    ($(
        $id:ident $name:literal: $kind:ident, $accuracy:ident, [$($need:ident),+],
        $formula:literal, $range:literal, $meaning:literal, $value:expr;
    )+) => {
        $(
            #[doc = concat!("`", $formula, "`. ", $meaning)]
            pub static $id: Measure =
                Measure { name: $name, kind: MeasureKind::$kind, value: $value };
        )+

        /// Every measure, in the order of columns.
        pub static TABLE: &[Entry] = &[$(Entry {
            measure: &$id,
            needs: &[$(Need::$need),+],
            accuracy: Accuracy::$accuracy,
            formula: $formula,
            range: $range,
            meaning: $meaning,
        }),+];
    };
}

/// The value of a measure that follows from a rule's four counts.
macro_rules! of_counts {
    ($formula:expr) => {
        |row: &Row<'_>, schema: &Schema| {
            let formula: fn(Tally) -> f64 = $formula;
            formula(Tally::of(row, schema))
        }
    };
}

table! {
    COUNT "count": Count, Exact, [Items],
        "c", "0 to n",
        "The transactions that hold every item.",
        |row, _| row.count;
    SUPPORT "support": Share, Exact, [Items],
        "c / n", "0 to 1",
        "The share of the transactions that hold every item.",
        |row, schema| row.count / schema.total(row);
    CONFIDENCE "confidence": Share, Exact, [Rule],
        "c / x", "0 to 1",
        "The share of the antecedent's transactions that also hold the consequent.",
        of_counts!(|Tally { c, x, .. }| c / x);
    LIFT "lift": Score, Exact, [Rule],
        "c·n / (x·y)", "0 to ∞",
        "How many times likelier the antecedent makes the consequent. 1 for independent sides.",
        of_counts!(|Tally { c, x, y, n }| c * n / (x * y));
    INTEREST "interest": Score, Exact, [Rule],
        "c/x − y/n", "−1 to 1",
        "The confidence less the consequent's support. Below 0 for substitutes.",
        of_counts!(|it| it.lead() / (it.x * it.n));
    COVERAGE "coverage": Share, Exact, [Rule],
        "x / n", "0 to 1",
        "The share of the transactions that the rule applies to.",
        of_counts!(|Tally { x, n, .. }| x / n);
    LEVERAGE "leverage": Score, Exact, [Rule],
        "d / n²", "−0.25 to 0.25",
        "The support less that of independent sides. It favours rules that sell much.",
        of_counts!(|it| it.lead() / (it.n * it.n));
    CONVICTION "conviction": Score, Exact, [Rule],
        "(1 − y/n) / (1 − c/x)", "0 to ∞",
        "How many times more often the rule would fail if its sides were independent.",
        of_counts!(|Tally { c, x, y, n }| (n - y) * x / (n * (x - c)));
    COSINE "cosine": Score, Exact, [Rule],
        "c / √(x·y)", "0 to 1",
        "The geometric mean of the confidences in both directions.",
        of_counts!(|Tally { c, x, y, .. }| c / (x * y).sqrt());
    JACCARD "jaccard": Score, Exact, [Rule],
        "c / (x + y − c)", "0 to 1",
        "Of the transactions that hold either side, the share that hold both.",
        of_counts!(|Tally { c, x, y, .. }| c / (x + y - c));
    KULCZYNSKI "kulczynski": Score, Exact, [Rule],
        "(c/x + c/y) / 2", "0 to 1",
        "The mean of the confidences in both directions.",
        of_counts!(|Tally { c, x, y, .. }| c * (x + y) / (2.0 * x * y));
    IMBALANCE "imbalance": Score, Exact, [Rule],
        "abs(x − y) / (x + y − c)", "0 to 1",
        "How much commoner one side is than the other. Read it beside `kulczynski`.",
        of_counts!(|Tally { c, x, y, .. }| (x - y).abs() / (x + y - c));
    ZHANG "zhang": Score, Exact, [Rule],
        "d / max(c·(n − x), x·(y − c))", "−1 to 1",
        "−1 if the sides never meet, 1 if the consequent never occurs without the antecedent.",
        of_counts!(|it @ Tally { c, x, y, n }| it.lead() / (c * (n - x)).max(x * (y - c)));
    CERTAINTY "certainty": Score, Exact, [Rule],
        "(c/x − y/n) / (1 − y/n)", "−∞ to 1",
        "The share of the doubt about the consequent that the antecedent removes.",
        of_counts!(|it| it.lead() / (it.x * (it.n - it.y)));
    ODDS_RATIO "odds_ratio": Score, Exact, [Rule],
        "c·(n − x − y + c) / ((x − c)·(y − c))", "0 to ∞",
        "The odds of the consequent with the antecedent, over its odds without.",
        of_counts!(|it @ Tally { c, x, y, .. }| c * it.neither() / ((x - c) * (y - c)));
    PHI "phi": Score, Rounded, [Rule],
        "d / √(x·y·(n − x)·(n − y))", "−1 to 1",
        "The correlation of the two sides.",
        of_counts!(|it| (it.lead() / it.spread().sqrt()).clamp(-1.0, 1.0));
    CHI_SQUARED "chi_squared": Score, Rounded, [Rule],
        "n·phi²", "0 to n",
        "Pearson's test of independence, with no correction for continuity.",
        of_counts!(|it| it.n * (it.lead() * it.lead() / it.spread()));
    FISHER_P "fisher_p": Score, Rounded, [Rule, WholeCounts],
        "P(count ≥ c), given x, y and n", "0 to 1",
        "Fisher's one-sided exact test: the chance that independent sides meet this often.",
        of_counts!(upper_tail);
    TRANSACTIONS "transactions": Count, Exact, [Items, Period],
        "n", "1 or more",
        "The transactions in the period.",
        |row, schema| schema.total(row);
    OVERALL_SUPPORT "overall_support": Share, Exact, [Items, Period],
        "c / n, over all the data", "0 to 1",
        "The support when time is ignored.",
        |row, schema| overall_count(row) / schema.transactions as f64;
    SURPRISE "surprise": Score, Rounded, [Items, Period],
        "± 2·ln(likelihood ratio)", "−∞ to ∞",
        "How far the support in the period stands out from that outside it. A score to rank by, \
         and no p-value.",
        surprise;
    WEIGHTED_SUPPORT "weighted_support": Score, Rounded, [Items, Weights],
        "support · Σ weights", "0 to ∞",
        "The support times the sum of the items' weights.",
        |row, schema| row.count * whole_weight(row, schema) / schema.total(row);
    WEIGHTED_CONFIDENCE "weighted_confidence": Score, Rounded, [Rule, Weights],
        "confidence · Σ weights / Σ weights in X", "0 to ∞",
        "The weighted support over the antecedent's. Infinite if the antecedent weighs nothing.",
        |row, schema| match Tally::of(row, schema).x * weight(row.left, schema) {
            0.0 => f64::INFINITY,
            antecedent => row.count * whole_weight(row, schema) / antecedent,
        };
    PAIR_SUPPORT "pair_support": Share, Exact, [Pair],
        "c / n", "0 to 1",
        "The share of the transactions that hold both items of the pair.",
        SUPPORT.value;
    DEPENDENCE "dependence": Score, Rounded, [Pair],
        "cosine of an item and the mediator", "0 to 1",
        "The lesser of the two items' dependences on their mediator.",
        |row, _| row.dependences().into_iter().fold(f64::NAN, f64::min);
    WEIGHTED_PAIR_SUPPORT "weighted_support": Score, Rounded, [Pair, Weights],
        "pair_support · Σ weights", "0 to ∞",
        "The pair's support times the sum of its two weights.",
        |row, schema| row.count * weight(row.left, schema) / schema.total(row);
}
