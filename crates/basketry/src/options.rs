//! Settings as a user gives them, before any default or check.

use std::fmt;
use std::str::FromStr;

use basketry_io::Memory;
use basketry_miners::Partition;
use basketry_model::{Fraction, Granularity, Moment, NamedTerm, Ring, TNorm, Target};

use crate::error::refuse;
use crate::{Algorithm, Bound, Error, MaxLift};

/// What a query finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Sets of items that occur together.
    Itemsets,
    /// Rules from one set of items to another.
    Rules,
    /// Pairs of items that rarely meet, though both depend on one mediator.
    Indirect,
}

impl Kind {
    /// The fewest items that a result can have.
    pub(crate) fn shortest(self) -> usize {
        match self {
            Self::Itemsets => 1,
            Self::Rules => 2,
            Self::Indirect => 3,
        }
    }

    /// What one result is called.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Itemsets => "itemset",
            Self::Rules => "rule",
            Self::Indirect => "indirect association",
        }
    }
}

/// The settings of a query, each named after its flag. `None` asks for the default.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The least share of the transactions, or of those in the interval. With neither this nor a
    /// count (with `when`: without this), one is chosen that gives a useful number of results.
    pub min_support: Option<Fraction>,
    /// The least number of transactions: 1, or 30 with `when`, or 5 with `weights`.
    pub min_count: Option<u64>,
    /// The least confidence of a rule: 0.2.
    pub min_confidence: Option<Fraction>,
    /// What the support of an indirect association's pair must stay below: the least support.
    pub max_pair_support: Option<Fraction>,
    /// What that pair's lift must stay below: 1.
    pub max_pair_lift: Option<MaxLift>,
    /// The least dependence of each item of that pair on their mediator: 0.2.
    pub min_dependence: Option<Fraction>,
    /// Which of the frequent itemsets are reported, or made into rules: all.
    pub target: Option<Target>,
    /// The fewest items in an itemset, in both sides of a rule, or in a pair and its mediator.
    pub min_length: Option<usize>,
    /// The most items, counted in the same way.
    pub max_length: Option<usize>,
    /// Names or codes of items, or names of attributes, to take out of the transactions.
    pub exclude: Vec<String>,
    /// Names or codes of items that every result holds.
    pub include: Vec<String>,
    /// Those that every rule has in its antecedent.
    pub antecedent: Vec<String>,
    /// Those that every rule has in its consequent.
    pub consequent: Vec<String>,
    /// If any are given, the only items of an antecedent: names, codes, attributes or globs.
    pub antecedent_from: Vec<String>,
    /// The same for a consequent.
    pub consequent_from: Vec<String>,
    /// Transactions with more items are left out of the data.
    pub max_basket_size: Option<usize>,
    /// How results are tied to time, which is otherwise ignored.
    pub when: Option<TimeModel>,
    /// The size of a granule: a day, or 1 for integer times.
    pub granule: Option<Granularity>,
    /// The fewest granules in an interval: 7 days, or 1 of any other size.
    pub min_span: Option<u32>,
    /// How many times its overall support an itemset must have in a period: 0, or 1 on a ring.
    pub min_surge: Option<Fraction>,
    /// Drops the rows whose interval ends before this time's granule.
    pub active_since: Option<Moment>,
    /// The number of terms that a numeric attribute becomes: 3.
    pub terms: Option<usize>,
    /// Where those terms peak: at quantiles.
    pub partition: Option<Partition>,
    /// The user's own terms, which replace those for the attributes that they name.
    pub memberships: Vec<NamedTerm>,
    /// Keeps only the term of each attribute that has the greatest count.
    pub dominant_term: bool,
    /// How memberships combine: by their product.
    pub t_norm: Option<TNorm>,
    /// The weights of attributes and ordinary items, by name; the others weigh 1. With these,
    /// `min_support` and `min_confidence` apply to the weighted measures, and may exceed 1.
    pub weights: Option<Vec<(String, f64)>>,
    /// Finds substitutes: rules from a frequent itemset to a frequent item whose interest is below
    /// 0, whatever their count and confidence. They are sorted by least interest.
    pub negative: bool,
    /// Values that measures must reach.
    pub min: Vec<Bound>,
    /// Values that measures must not exceed.
    pub max: Vec<Bound>,
    /// Drops a rule if one with the same consequent and a part of its antecedent is as confident.
    pub non_redundant: bool,
    /// Keeps the rules that pass Fisher's test at this level, under Holm's correction over those
    /// that meet all the other settings.
    pub significant: Option<Fraction>,
    /// Names of further measures to show, or `all`.
    pub measures: Vec<String>,
    /// A measure to sort by, greatest first; `MEASURE:asc` for least first; or `none`. The default
    /// is `count` for itemsets, `lift` for rules, the lesser `dependence` for indirect
    /// associations, and `surprise` with `when`.
    pub sort: Option<String>,
    /// Keeps only this many results, the first in that order. By count or support they need no
    /// threshold.
    pub top: Option<usize>,
    /// The most results, and the most candidates or itemsets held on the way to them: 10,000,000.
    pub max_results: Option<MaxResults>,
    /// How itemsets are searched for: by the default engine.
    pub algorithm: Option<Algorithm>,
    /// The transactions in a block of DIC or TDIC: a tenth of them.
    pub block_size: Option<usize>,
    /// The memory that the run may take, of which results that must be held get a part.
    pub memory: Memory,
}

/// The interval in which a result must be frequent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeModel {
    /// The whole of the time in which all its items were on sale.
    Lifespan,
    /// Any stretch of that time. A result is reported once for each of its periods.
    Periods,
    /// Any arc of a ring, such as some hours of the day. Again, once for each.
    Ring(Ring),
}

impl fmt::Display for TimeModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lifespan => "lifespan",
            Self::Periods => "periods",
            Self::Ring(ring) => return ring.fmt(f),
        })
    }
}

impl FromStr for TimeModel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = |model: &Self| model.to_string().eq_ignore_ascii_case(text.trim());
        match [Self::Lifespan, Self::Periods]
            .into_iter()
            .find(named)
            .or(Ring::named(text).map(Self::Ring))
        {
            Some(model) => Ok(model),
            None => refuse!(
                "{text:?} is not one of lifespan, periods, {}",
                Ring::ALL.map(|it| it.to_string()).join(", ")
            ),
        }
    }
}

/// The number of results past which a run fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MaxResults(pub u64);

impl MaxResults {
    /// No limit.
    pub const NONE: Self = Self(u64::MAX);
}

impl Default for MaxResults {
    fn default() -> Self {
        Self(10_000_000)
    }
}

impl FromStr for MaxResults {
    type Err = Error;

    /// Reads `none`, or a number, which may be grouped as messages show it.
    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().replace([',', '_'], "").parse() {
            Ok(most) => Ok(Self(most)),
            Err(_) if text.trim().eq_ignore_ascii_case("none") => Ok(Self::NONE),
            Err(_) => refuse!("{text:?} is neither a whole number nor none"),
        }
    }
}
