//! The numbers that measures are made of.

use basketry_model::{ItemId, Row, Schema};

/// The four counts of a rule, named as in the formulas.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tally {
    /// The transactions that hold both sides.
    pub(super) c: f64,
    /// Those that hold the antecedent.
    pub(super) x: f64,
    /// Those that hold the consequent.
    pub(super) y: f64,
    /// All of them.
    pub(super) n: f64,
}

impl Tally {
    /// An itemset has no sides, and so no value for a rule's measures.
    #[inline]
    pub(super) fn of(row: &Row<'_>, schema: &Schema) -> Self {
        let (x, y) = row.sides.map_or((f64::NAN, f64::NAN), |sides| (sides.left, sides.right));
        Self { c: row.count, x, y, n: schema.total(row) }
    }

    /// `n` times what the count has over that of independent sides.
    #[inline]
    pub(super) fn lead(self) -> f64 {
        self.c * self.n - self.x * self.y
    }

    /// The transactions that hold neither side. Rounded fuzzy sums must not make them negative.
    pub(super) fn neither(self) -> f64 {
        (self.n + self.c - (self.x + self.y)).max(0.0)
    }

    /// The product of the four margins.
    pub(super) fn spread(self) -> f64 {
        (self.x * (self.n - self.x)) * (self.y * (self.n - self.y))
    }
}

pub(super) fn surprise(row: &Row<'_>, schema: &Schema) -> f64 {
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

/// An item that is given no weight has 1.
pub(super) fn weight(items: &[ItemId], schema: &Schema) -> f64 {
    schema.weights.as_ref().map_or(items.len() as f64, |weights| weights.of(items))
}

pub(super) fn whole_weight(row: &Row<'_>, schema: &Schema) -> f64 {
    weight(row.left, schema) + weight(row.right, schema)
}

pub(super) fn overall_count(row: &Row<'_>) -> f64 {
    row.period.map_or(row.count, |period| period.overall_count)
}
