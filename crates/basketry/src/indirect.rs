//! What indirect associations add to a query: their thresholds, checks, columns and advice.

use std::str::FromStr;

use basketry_model::{Column, Field, Fraction, MinSupport, Row, Rows, Schema};
use basketry_rules::IndirectTask;
use basketry_rules::measures::{DEPENDENCE, PAIR_SUPPORT, WEIGHTED_PAIR_SUPPORT};

use crate::advice::{best, best_at_lower_count, names};
use crate::error::refuse;
use crate::search::Search;
use crate::summary::{self, percent, three_digits};
use crate::{Error, Kind, Options};

const DEFAULT_DEPENDENCE: Fraction = Fraction::decimal(2, 1);

/// Why there can be far more associations than itemsets.
pub(crate) const CAUSE: &str = "Any two items that depend on one mediator can make one; a higher --min-dependence leaves fewer.";

/// What the lift of an indirect association's pair must stay below.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaxLift(pub Option<Fraction>);

impl Default for MaxLift {
    /// Without a bound, most results are complements that merely sell little.
    fn default() -> Self {
        Self(Some(Fraction::ONE))
    }
}

impl FromStr for MaxLift {
    type Err = Error;

    /// Reads `none`, or a number.
    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse() {
            Ok(lift) => Ok(Self(Some(lift))),
            Err(_) if text.trim().eq_ignore_ascii_case("none") => Ok(Self(None)),
            Err(_) => refuse!("{text:?} is neither a number of 0 or more nor none"),
        }
    }
}

/// The thresholds on a pair and on its ties to a mediator.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pairing {
    /// Without it, a pair must miss the search's minimum support.
    max_support: Option<Fraction>,
    max_lift: MaxLift,
    min_dependence: Fraction,
}

impl Pairing {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            max_support: options.max_pair_support,
            max_lift: options.max_pair_lift.unwrap_or_default(),
            min_dependence: options.min_dependence.unwrap_or(DEFAULT_DEPENDENCE),
        }
    }
}

pub(crate) fn check(kind: Kind, options: &Options) -> Result<(), Error> {
    let own = [
        ("--max-pair-support", options.max_pair_support.is_some()),
        ("--max-pair-lift", options.max_pair_lift.is_some()),
        ("--min-dependence", options.min_dependence.is_some()),
    ];
    if let Some((flag, _)) = own.iter().find(|(_, given)| *given && kind != Kind::Indirect) {
        refuse!("{flag} applies to indirect associations, not to {}s", kind.noun());
    }
    if kind == Kind::Indirect && options.when.is_some() {
        refuse!("--when does not apply to indirect associations, which take all the data as one");
    }
    if options.max_pair_support == Some(Fraction::ZERO) {
        refuse!("--max-pair-support 0 leaves no pair, since a pair's support must be below it");
    }
    if options.max_pair_lift == Some(MaxLift(Some(Fraction::ZERO))) {
        refuse!("--max-pair-lift 0 leaves no pair, since a pair's lift must be below it");
    }
    Ok(())
}

pub(crate) fn columns(options: &Options) -> Vec<Column> {
    let mut columns = vec![
        Column { name: "pair", field: Field::Left },
        Column { name: "mediator", field: Field::Mediator },
        Column::from(&PAIR_SUPPORT),
        Column { name: DEPENDENCE.name, field: Field::Dependences },
    ];
    columns.extend(options.weights.as_ref().map(|_| Column::from(&WEIGHTED_PAIR_SUPPORT)));
    columns
}

pub(crate) fn task<'a>(search: Search<'a>, itemsets: &'a Rows) -> IndirectTask<'a> {
    let Search { scope, thresholds, progress, .. } = search;
    let Pairing { max_support, max_lift, min_dependence } = thresholds.pairing;
    IndirectTask {
        data: scope.data.in_memory(),
        itemsets,
        min_length: thresholds.lengths.min(),
        max_pair_support: max_support
            .map_or(thresholds.support, |share| MinSupport { share, count: 0 }),
        max_pair_lift: max_lift.0,
        min_dependence,
        weights: scope.weights.as_ref(),
        progress: Some(progress),
    }
}

/// The thresholds in force, for the summary.
pub(crate) fn thresholds(search: Search<'_>) -> Vec<String> {
    let Pairing { max_support, max_lift, min_dependence } = search.thresholds.pairing;
    let MinSupport { share, count } = search.thresholds.support;
    let weighted = if search.scope.weights.is_some() { "weighted " } else { "" };
    let share_decides = share.least_count(search.total()) >= count;
    let rarity = match max_support.or(share_decides.then_some(share)) {
        Some(share) => format!("{weighted}pair support below {}", summary::share(search, share)),
        None => format!("{weighted}pair count below {}", summary::grouped(count)),
    };
    let lift = max_lift.0.map(|lift| format!("pair lift below {lift}"));
    [rarity].into_iter().chain(lift).chain([format!("dependence {min_dependence}")]).collect()
}

/// The best association that `search`, which has none, would have with less dependence; failing
/// that, with a lower support as well; failing that, with any lift too.
pub(crate) fn closest(search: Search<'_>, schema: &Schema) -> Option<String> {
    // The shortest mediators are the commonest, and the cheapest to find.
    let short = search.up_to_length(search.shortest());
    let loose = short.with(|it| it.pairing.min_dependence = Fraction::ZERO);
    let strongest = |search| best(search, &DEPENDENCE, schema);
    let rarer = |search| best_at_lower_count(search, &DEPENDENCE, schema);
    let any_lift = loose.with(|it| it.pairing.max_lift = MaxLift(None));
    strongest(loose)
        .or_else(|| rarer(loose))
        .or_else(|| Some(rarer(any_lift)? + " and --max-pair-lift none"))
}

pub(crate) fn describe(row: &Row<'_>, schema: &Schema) -> String {
    format!(
        "{} through {}, pair support {}, dependence {}",
        names(row.left, schema),
        names(row.right, schema),
        percent((PAIR_SUPPORT.value)(row, schema)),
        three_digits((DEPENDENCE.value)(row, schema)),
    )
}
