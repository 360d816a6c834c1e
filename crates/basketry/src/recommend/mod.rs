//! Recommendations from rules: the settings, their defaults, and the rows that answer baskets.

mod baskets;
mod coverage;

use std::path::Path;
use std::sync::Arc;

use basketry_io::ReadError;
use basketry_model::{
    Attribute, Axis, Catalog, Clock, Column, Dataset, Field, Granularity, ItemId, Moment,
    OfferPart, Offers, Period, Precision, Results, Ring, Row, Rows, Schema, Sink, Transactions,
    Weights,
};
use basketry_rules::{Finder, Recommendation, RuleIndex, is_negative, measures};
use rayon::prelude::*;

use self::baskets::{Baskets, Vocabulary};
pub use self::coverage::Coverage;
use crate::error::refuse;
use crate::measures::Measures;
use crate::sort::Order;
use crate::summary::{counted, grouped};
use crate::{Error, Kind, Options, TimeModel};

const DEFAULT_TOP: usize = 5;
/// Enough baskets to repay a thread's working space.
const BASKETS_PER_TASK: usize = 256;

/// Reads the rules of a `.bkr` file.
pub fn read_rules(path: &Path) -> Result<Results, ReadError> {
    basketry_io::read_rules(path, measures::find)
}

/// The settings of a [`Recommender`], each named after its flag. `None` asks for the default.
#[derive(Clone, Debug, Default)]
pub struct RecommendOptions {
    /// The most items for each basket: 5.
    pub top: Option<usize>,
    /// The measure that ranks rules, greatest first, or `MEASURE:asc`: `confidence`.
    pub by: Option<String>,
    /// Only the rules that hold at this time take part. Without it, all do.
    pub at: Option<Moment>,
}

/// Rules that are ready to answer baskets. Each answer is a row: the basket, an item that it
/// lacks, and the best rule that offers the item.
///
/// ```
/// use basketry::model::{Dataset, Progress};
/// use basketry::{Kind, Options, Query, RecommendOptions, Recommender};
///
/// let data = Dataset::from_baskets([vec!["jam", "tea"], vec!["jam", "tea"], vec!["rye"]]);
/// let query = Query::new(Kind::Rules, Options { min_count: Some(2), ..Options::default() })?;
/// let (rules, _) = query.prepare(&data, &Progress::default())?.collect()?;
///
/// let recommender = Recommender::new(&rules, &RecommendOptions::default())?;
/// let (rows, _) = recommender.for_names(&[vec!["jam".to_owned()]])?;
/// assert_eq!(rows.schema().catalog.name(rows.offers(0..1)[0].item), "tea");
/// # Ok::<(), basketry::Error>(())
/// ```
pub struct Recommender<'a> {
    rules: &'a Results,
    index: RuleIndex<'a>,
    vocabulary: Vocabulary<'a>,
    top: usize,
    order: Order,
    at: Option<Moment>,
}

impl<'a> Recommender<'a> {
    /// Checks `options` against `rules`, and indexes those on the current rayon pool.
    pub fn new(rules: &'a Results, options: &RecommendOptions) -> Result<Self, Error> {
        let _span = tracing::info_span!("index").entered();
        let (schema, at) = (rules.schema(), options.at);
        if !schema.columns.iter().any(|column| matches!(column.field, Field::Right)) {
            refuse!("only rules can recommend, and these results are no rules");
        }
        let top = options.top.unwrap_or(DEFAULT_TOP);
        if top == 0 {
            refuse!("--top 0 leaves nothing: the least is 1");
        }
        let order = order(options.by.as_deref().unwrap_or(measures::CONFIDENCE.name), schema)?;
        at.map_or(Ok(()), |at| check_time(at, schema.axis))?;

        let when = schema.axis.zip(at.map(Moment::time));
        let score = |rule: &Row<'_>| {
            let holds =
                |((axis, time), period): ((Axis, _), Period)| axis.holds(period.interval, time);
            let value = || (order.measure.value)(rule, schema);
            (when.zip(rule.period).is_none_or(holds))
                .then(|| if order.ascending { -value() } else { value() })
        };
        let (index, vocabulary) = (RuleIndex::new(rules, score), Vocabulary::new(&schema.catalog));
        Ok(Self { rules, index, vocabulary, top, order, at })
    }

    /// Answers baskets that a person typed, so that a name that looks misspelled is refused.
    pub fn for_names(&self, baskets: &[Vec<String>]) -> Result<(Results, Coverage), Error> {
        let names = |basket: &[String]| -> Vec<String> {
            basket.iter().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty()).collect()
        };
        let baskets: Vec<_> = baskets.iter().map(|basket| names(basket)).collect();
        baskets.iter().flatten().try_for_each(|name| self.vocabulary.check(name))?;
        Ok(self.for_data(&Dataset::from_baskets(baskets)))
    }

    /// Answers every transaction of `data`, in order, on the current rayon pool.
    pub fn for_data(&self, data: &Dataset) -> (Results, Coverage) {
        let _span = tracing::info_span!("recommend").entered();
        let baskets = self.vocabulary.translate(data);
        let found = self.search(&baskets);
        let coverage = Coverage::new(&baskets, &self.index, found.iter().map(|it| it.0));
        (self.rows(&baskets, &found), coverage)
    }

    /// Which of the rules take part and how they are ranked, in words.
    pub fn settings(&self) -> String {
        let (all, used) = (self.rules.len(), self.index.rules_in_use());
        let mut words = match used == all {
            true => counted(all, "rule"),
            false => format!("{} of {}", grouped(used), counted(all, "rule")),
        };
        words.extend(self.at.map(|at| format!(", those in force at {at}")));
        let negative = self.rules.iter().filter(|rule| is_negative(rule, self.rules)).count();
        if negative > 0 {
            words += &format!(" ({} left out)", counted(negative, "negative rule"));
        }
        let direction = if self.order.ascending { "least " } else { "" };
        format!("{words}, top {} by {direction}{}", self.top, self.order.measure.name)
    }

    /// Each recommendation, after the place of its basket.
    fn search(&self, baskets: &Baskets<'_>) -> Vec<(u32, Recommendation)> {
        let places = (0..baskets.items.len()).into_par_iter().with_min_len(BASKETS_PER_TASK);
        let answer = |finder: &mut Finder<'_>, place: usize| {
            let (known, settled) = baskets.get(place);
            finder.best(&known, &settled).into_iter().map(move |best| (place as u32, best))
        };
        places.map_init(|| self.index.finder(self.top), answer).flatten_iter().collect()
    }

    /// The rows have a catalog of their own, since baskets may hold what the rules do not know.
    fn rows(&self, baskets: &Baskets<'_>, found: &[(u32, Recommendation)]) -> Results {
        let (catalog, new_ids) = Catalog::new(&Vec::from_iter(baskets.names()));
        let renamed = |items: &[ItemId]| Vec::from_iter(items.iter().map(|it| new_ids[it.index()]));

        let (mut rows, mut copies) = (Rows::default(), vec![None; self.rules.len()]);
        let mut copy = |rule: Row<'_>| {
            let _ =
                rows.push(&Row { left: &renamed(rule.left), right: &renamed(rule.right), ..rule });
            rows.len() as u32 - 1
        };
        let rules = found.iter().map(|(_, best)| best.rule as usize);
        let order = rules.map(|it| *copies[it].get_or_insert_with(|| copy(self.rules.get(it))));
        let order = order.collect();

        let (mut bounds, mut items) = (vec![0], Vec::with_capacity(baskets.items.occurrences()));
        for basket in baskets.items.iter() {
            let start = items.len();
            items.extend(basket.iter().map(|item| new_ids[item.index()]));
            items[start..].sort_unstable();
            bounds.push(items.len());
        }
        let offers = Offers {
            baskets: Transactions::from_parts(bounds, items, catalog.len()),
            items: found.iter().map(|(place, best)| (*place, new_ids[best.item.index()])).collect(),
        };
        Results::new(self.schema(catalog, &new_ids), rows, order).with_offers(offers)
    }

    /// The schema of the rows, whose `catalog` has item `i` of the rules as `new_ids[i]`.
    fn schema(&self, catalog: Catalog, new_ids: &[ItemId]) -> Schema {
        let old = self.rules.schema();
        let attributes = old.catalog.attributes().iter().map(|attribute| Attribute {
            items: attribute.items.iter().map(|item| new_ids[item.index()]).collect(),
            ..attribute.clone()
        });
        let weights = old.weights.as_ref().map(|old_weights| {
            let mut weights = vec![1.0; catalog.len()];
            let pairs = old.catalog.ids().zip(new_ids);
            pairs.for_each(|(item, new)| weights[new.index()] = old_weights.of(&[item]));
            Weights::new(weights)
        });
        let column = |name, part| Column { name, field: Field::Offer(part) };
        let mut columns = vec![
            column("basket", OfferPart::Number),
            column("items", OfferPart::Basket),
            column("recommendation", OfferPart::Item),
        ];
        columns.extend(&old.columns);
        if columns.iter().all(|column| column.name != self.order.measure.name) {
            columns.push(self.order.measure.into());
        }
        let catalog = Arc::new(catalog.with_attributes(attributes.collect()));
        Schema { catalog, weights, columns, ..old.clone() }
    }
}

/// What `--by` asks for, if rules with this schema have that measure.
fn order(given: &str, schema: &Schema) -> Result<Order, Error> {
    let options = &Options {
        when: schema.axis.map(|_| TimeModel::Periods),
        weights: schema.weights.as_ref().map(|_| Vec::new()),
        ..Options::default()
    };
    let has_terms = schema.catalog.attributes().iter().any(|it| !it.shapes.is_empty());
    let precision = if has_terms { Precision::Fuzzy } else { Precision::Whole };
    Measures { kind: Kind::Rules, options, precision }.order("--by", given)
}

fn check_time(at: Moment, axis: Option<Axis>) -> Result<(), Error> {
    let Some(granularity) = axis.map(|axis| axis.granularity()) else {
        refuse!("--at needs rules with periods, and these have none: mine them with --when");
    };
    let is_within_days = matches!(
        granularity,
        Granularity::Minute | Granularity::Hour | Granularity::Ring(Ring::HourOfDay)
    );
    let wanted = match (granularity.clock(), at) {
        (Clock::Integer, Moment::Date(_) | Moment::DateTime(_)) => "an integer",
        (Clock::Civil, Moment::Integer(_) | Moment::Date(_)) if is_within_days => {
            "a date and a time, such as 2024-03-01T14:30"
        }
        (Clock::Civil, Moment::Integer(_)) => "a date such as 2024-03-01",
        _ => return Ok(()),
    };
    refuse!("--at {at} does not suit the periods of these rules: give {wanted}")
}
