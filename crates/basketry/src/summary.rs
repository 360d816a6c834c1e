//! What a finished job says about itself, in words.

use std::fmt::Display;

pub(crate) use basketry_io::counted;
use basketry_miners::Effort;
use basketry_model::{Fraction, Granularity, ItemId, Precision, Target};
use num_bigint::BigUint;

use crate::filters::Filters;
use crate::search::Search;
use crate::{Algorithm, Kind, indirect};

/// The outcome of a job, and the thresholds that led to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    pub(crate) kind: Kind,
    pub(crate) transactions: u64,
    pub(crate) items: usize,
    pub(crate) thresholds: String,
    pub(crate) terms: Option<String>,
    pub(crate) results: BigUint,
    pub(crate) closest: Option<String>,
    pub(crate) algorithm: Algorithm,
    pub(crate) effort: Option<Effort>,
    pub(crate) traffic: Option<String>,
}

impl Summary {
    /// The number of results, which can be too great for any machine integer.
    pub fn results(&self) -> &BigUint {
        &self.results
    }

    /// The same in words, such as `1,204 rules in 9,835 transactions of 169 items`.
    pub fn found(&self) -> String {
        let results = counted(&self.results, self.kind.noun());
        let transactions = counted(self.transactions, "transaction");
        format!("{results} in {transactions} of {}", counted(self.items, "item"))
    }

    /// Every threshold in force, whether it was given, is a default or was chosen.
    pub fn thresholds(&self) -> &str {
        &self.thresholds
    }

    /// How numbers became terms, such as `3 quantile terms for 11 attributes, t-norm product`.
    /// [`legend`](basketry_io::legend) says what each one means.
    pub fn terms(&self) -> Option<&str> {
        self.terms.as_deref()
    }

    /// The passes and candidates of a published algorithm. The default engine has no levels of
    /// candidates to report.
    pub fn effort(&self) -> Option<Effort> {
        self.effort
    }

    /// The same in words, such as `dic, 1.5 passes, 1,204 candidates`.
    pub fn work(&self) -> Option<String> {
        let Effort { passes: made, candidates } = self.effort?;
        Some(format!("{}, {}, {}", self.algorithm, passes(made), counted(candidates, "candidate")))
    }

    /// For data that was not in memory, what its passes took, such as `3 passes within 512 MB of
    /// memory, 14 GB spilled`.
    pub fn traffic(&self) -> Option<&str> {
        self.traffic.as_deref()
    }

    /// When there are no results: the one that came closest, if any could be found quickly.
    pub fn closest(&self) -> Option<&str> {
        self.closest.as_deref()
    }
}

pub(crate) fn thresholds(search: Search<'_>, support_was_chosen: bool) -> String {
    let Search { scope, thresholds, .. } = search;
    let (support, lengths) = (thresholds.support, thresholds.lengths);
    let weighted = if scope.weights.is_some() { "weighted " } else { "" };
    let mut parts = Vec::new();
    if support.share > Fraction::ZERO {
        let chosen =
            if support_was_chosen { ", chosen since no --min-support was given" } else { "" };
        let extent = match &scope.dating {
            Some(_) => "within the interval".to_owned(),
            None if scope.weights.is_some() => "support times the sum of the weights".to_owned(),
            None => {
                let least = match scope.data.precision() {
                    Precision::Whole => grouped(support.share.least_count(search.total())),
                    Precision::Fuzzy => tenths(support.share.to_f64() * search.total() as f64),
                };
                format!("{least} of {}", counted(search.total(), "transaction"))
            }
        };
        parts
            .push(format!("{weighted}support {} ({extent}{chosen})", share(search, support.share)));
    }
    if support.count > 1 || parts.is_empty() {
        parts.push(format!("count {}", grouped(support.count)));
    }
    if scope.options.negative {
        parts.last_mut().into_iter().for_each(|support| *support += " for each side");
        parts.push("interest below 0".to_owned());
    } else if scope.kind == Kind::Rules {
        parts.push(format!("{weighted}confidence {}", share(search, thresholds.confidence)));
    }
    if scope.kind == Kind::Indirect {
        parts.extend(indirect::thresholds(search));
    }
    if let Some(dating) = &scope.dating {
        let span = match dating.timeline.axis().granularity() {
            Granularity::Width(width) => {
                format!("{} of width {width}", counted(thresholds.span, "granule"))
            }
            Granularity::Ring(ring) => counted(thresholds.span, &ring.unit().to_string()),
            unit => counted(thresholds.span, &unit.to_string()),
        };
        let periods = if dating.timeline.axis().ring().is_some() { " periods" } else { "" };
        parts.push(format!("{}{periods} of at least {span}", dating.model));
        parts.extend(
            (thresholds.surge > Fraction::ZERO).then(|| format!("surge {}", thresholds.surge)),
        );
        parts.extend(dating.since.map(|since| format!("active since {since}")));
    }
    if thresholds.target != Target::Frequent {
        parts.push(format!("target {}", thresholds.target));
    }
    if lengths.min() > scope.kind.shortest() {
        parts.push(format!("at least {}", counted(lengths.min(), "item")));
    }
    if lengths.max() < usize::MAX {
        parts.push(format!("at most {}", counted(lengths.max(), "item")));
    }
    parts.extend(scope.filters.iter().flat_map(Filters::words));
    let catalog = scope.data.catalog();
    let name = |&item: &ItemId| {
        let attribute = catalog.attribute_of(item).map(|place| &catalog.attributes()[place]);
        let whole =
            attribute.filter(|it| it.items.iter().all(|item| scope.excluded.contains(item)));
        format!("without {:?}", whole.map_or(catalog.name(item), |attribute| &attribute.name))
    };
    parts.extend(scope.excluded.iter().map(name));
    parts.dedup();
    parts.extend(scope.constraints.words.iter().chain(&scope.left_out).cloned());
    parts.join(", ")
}

/// A number of passes, which need not be whole.
pub(crate) fn passes(passes: f64) -> String {
    let passes = (passes * 100.0).round() / 100.0;
    format!("{passes} {}", if passes == 1.0 { "pass" } else { "passes" })
}

/// A threshold as it would be typed. A weighted one is no share of anything, so no percentage.
pub(crate) fn share(search: Search<'_>, threshold: Fraction) -> String {
    if search.scope.weights.is_some() { threshold.to_string() } else { threshold.percent() }
}

/// A count that need not be whole, rounded down to a tenth.
pub(crate) fn tenths(count: f64) -> String {
    let tenths = (count * 10.0 + 1e-6) as u64;
    match tenths % 10 {
        0 => grouped(tenths / 10),
        tenth => format!("{}.{tenth}", grouped(tenths / 10)),
    }
}

/// A whole number with commas between its thousands.
pub(crate) fn grouped(number: impl Display) -> String {
    basketry_io::grouped(&number.to_string())
}

/// A share as a percentage of three digits. It is rounded down, so that the result it
/// describes would pass it as a threshold.
pub(crate) fn percent(share: f64) -> String {
    three_digits(share).percent()
}

/// A measure rounded down to three digits or more.
pub(crate) fn three_digits(share: f64) -> Fraction {
    let places = (2.0 - share.log10().floor()).clamp(3.0, 15.0);
    // The allowance is for shares such as 0.29, which lie just under themselves in binary.
    let digits = (share * 10f64.powf(places) + 1e-9).floor();
    Fraction::decimal(digits as u64, places as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_for_people() {
        assert_eq!([0, 999, 1000, 1_234_567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([1234.0, 1234.59, 0.7].map(tenths), ["1,234", "1,234.5", "0.7"]);
        let shares = [1.0, 0.29, 2.0 / 3.0, 0.000_123_99];
        assert_eq!(shares.map(percent), ["100%", "29%", "66.6%", "0.0123%"]);
    }
}
