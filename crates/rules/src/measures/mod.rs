//! The numbers that describe a result, in one [`TABLE`] that flags, columns and the manual read.
//!
//! In the formulas, `c` is the count of the result, `x` that of a rule's antecedent, `y` that of
//! its consequent and `n` the number of transactions, all within the result's period if it has
//! one. `d` is `c·n − x·y`. A formula that comes to 0/0 gives NaN.

mod fisher;
mod parts;
mod table;
#[cfg(test)]
mod tests;

use basketry_model::Measure;
pub use table::*;

/// The columns that every result has.
pub static OF_ITEMSETS: [&Measure; 2] = [&COUNT, &SUPPORT];
/// The further columns that every rule has.
pub static OF_RULES: [&Measure; 3] = [&CONFIDENCE, &LIFT, &INTEREST];
/// The further columns that every result with a period has.
pub static OF_PERIODS: [&Measure; 3] = [&TRANSACTIONS, &OVERALL_SUPPORT, &SURPRISE];

/// The measure with this name, in any letter case and with `-` or `_`. `weighted_support` is that
/// of itemsets and rules.
pub fn find(name: &str) -> Option<&'static Measure> {
    TABLE.iter().find(|entry| entry.is_named(name)).map(|entry| entry.measure)
}

/// A row of the [`TABLE`].
#[derive(Debug)]
pub struct Entry {
    /// Its name and its value.
    pub measure: &'static Measure,
    /// What a result must be to have it.
    pub needs: &'static [Need],
    /// How far its value can be trusted when the counts are whole.
    pub accuracy: Accuracy,
    /// How it is worked out, in the [module's](self) letters.
    pub formula: &'static str,
    /// The values that it can take.
    pub range: &'static str,
    /// What it says.
    pub meaning: &'static str,
}

impl Entry {
    /// Whether `name` spells its name, in any letter case and with `-` or `_`.
    pub fn is_named(&self, name: &str) -> bool {
        name.trim().replace('-', "_").eq_ignore_ascii_case(self.measure.name)
    }
}

/// A condition on the results that have a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// They are itemsets or rules.
    Items,
    /// They are rules.
    Rule,
    /// They are indirect associations.
    Pair,
    /// They have periods.
    Period,
    /// Their items have weights.
    Weights,
    /// Their counts are not fuzzy.
    WholeCounts,
}

/// How a measure of whole counts is rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accuracy {
    /// A value that is a ratio comes from one division of exact numbers. It is then the same float
    /// as any equal ratio or decimal, so it ties in a sort and sits on a threshold.
    Exact,
    /// It is rounded several times on the way.
    Rounded,
}
