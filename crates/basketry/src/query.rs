//! The checks on settings, and their defaults.

use basketry_model::{
    Column, Field, Fraction, Lengths, Measure, MinSupport, Precision, Progress, Schema, Target,
};
use basketry_rules::measures::{
    self, OF_ITEMSETS, OF_PERIODS, OF_RULES, WEIGHTED_CONFIDENCE, WEIGHTED_SUPPORT,
};

use crate::algorithm::Method;
use crate::constraints::{self, Constraints};
use crate::data::{self, Bound};
use crate::dating::{self, Dating};
use crate::error::refuse;
use crate::filters::{Filtering, Filters};
use crate::indirect::{self, Pairing};
use crate::measures::Measures;
use crate::names::Names;
use crate::search::{Scope, Thresholds};
use crate::sort::Order;
use crate::top::Top;
use crate::{Error, Input, Job, Kind, Options, negative, numbers};

const DEFAULT_CONFIDENCE: Fraction = Fraction::decimal(2, 1);
/// Without a floor, one sale in a quiet week would be frequent.
const DEFAULT_TEMPORAL_COUNT: u64 = 30;
/// Without a floor, every large subset of one long basket would pass.
const DEFAULT_WEIGHTED_COUNT: u64 = 5;

/// Settings that make sense together, as far as that can be told without the data.
#[derive(Clone, Debug)]
pub struct Query {
    kind: Kind,
    options: Options,
    method: Method,
    order: Option<Order>,
    top: Option<Top>,
}

impl Query {
    /// Checks `options`. A combination that has no meaning is refused, never ignored.
    pub fn new(kind: Kind, options: Options) -> Result<Self, Error> {
        check_shares(kind, &options)?;
        check_lengths(kind, &options)?;
        indirect::check(kind, &options)?;
        negative::check(kind, &options)?;
        dating::check(kind, &options)?;
        constraints::check(kind, &options)?;
        numbers::check(&options)?;
        check_target(kind, &options)?;
        let method = Method::new(&options)?;
        let mut query = Self { kind, options, method, order: None, top: None };
        query.order = query.resolve_order()?;
        query.top = Top::new(kind, &query.options, query.order)?;
        query.all_columns(Precision::Whole)?;
        Filters::check(query.measures(Precision::Whole))?;
        Ok(query)
    }

    /// Binds the query to `data`, turns its numbers into terms, and chooses a support if it has
    /// none. The job reports to `progress`, and stops when that is cancelled.
    ///
    /// The data may be lent, given or [stored](crate::Store). Terms of data that is given reuse its numbers' memory.
    pub fn prepare<'a>(
        &self,
        data: impl Into<Input<'a>>,
        progress: &'a Progress,
    ) -> Result<Job<'a>, Error> {
        let options = &self.options;
        let Bound { data, dating, terms, left_out } =
            data::bind(data.into(), (self.kind, options, self.method), progress)?;
        if let Some(target) =
            special_target(options).filter(|_| data.precision() == Precision::Fuzzy)
        {
            refuse!(
                "--target {target} needs whole counts, and this data has fuzzy terms: leave their columns out with --ignore, or make them --categorical"
            );
        }
        let weights = options.weights.as_ref().map(|given| numbers::weights(data.catalog(), given));
        let precision = data.precision();
        let mut scope = Scope {
            kind: self.kind,
            filters: None,
            excluded: Names::new(data.catalog()).items("--exclude", &options.exclude)?,
            dating,
            constraints: Constraints::new(options, data.catalog())?,
            left_out,
            options: options.clone(),
            weights: weights.transpose()?,
            terms,
            data,
        };
        let axis = scope.dating.as_ref().map(|dating| *dating.timeline.axis());
        let default_count = match scope.weights {
            Some(_) => DEFAULT_WEIGHTED_COUNT,
            None if self.is_temporal() => DEFAULT_TEMPORAL_COUNT,
            None => 1,
        };
        let thresholds = Thresholds {
            support: MinSupport {
                share: options.min_support.unwrap_or(Fraction::ZERO),
                count: options.min_count.unwrap_or(default_count).max(1),
            },
            confidence: options.min_confidence.unwrap_or(DEFAULT_CONFIDENCE),
            pairing: Pairing::new(options),
            filtering: Filtering::ON,
            target: options.target.unwrap_or_default(),
            lengths: Lengths::new(
                options.min_length.max(Some(self.kind.shortest())),
                options.max_length,
            ),
            span: options.min_span.unwrap_or(scope.dating.as_ref().map_or(1, Dating::default_span)),
            surge: dating::surge(options),
        };
        let schema = Schema {
            catalog: scope.data.catalog().clone(),
            transactions: scope.data.transactions(),
            axis,
            weights: scope.weights.clone(),
            columns: self.all_columns(precision)?,
        };
        scope.filters = Filters::new(self.measures(precision), &schema)?;
        let limit = options.max_results.unwrap_or_default();
        let job = Job::new(scope, thresholds, self.method, schema, self.order, limit, progress);
        let job = job.with_top(self.top);
        let has_threshold =
            options.min_support.is_some() || (options.min_count.is_some() && !self.is_temporal());
        let needs_none = self.top.is_some_and(|top| top.follows_count);
        if has_threshold || needs_none { Ok(job) } else { job.with_chosen_support() }
    }

    /// Whether results have periods, so that the data must have times.
    pub fn is_temporal(&self) -> bool {
        self.options.when.is_some()
    }

    /// Whether [`Job::collect`] puts the results in order, as it does unless `sort` is `none`.
    pub fn is_sorted(&self) -> bool {
        self.order.is_some()
    }

    fn columns(&self) -> Vec<Column> {
        let column = |name, field| Column { name, field };
        let measures = |group: &'static [&'static Measure]| group.iter().map(|&m| Column::from(m));
        let mut columns = match self.kind {
            Kind::Itemsets => vec![column("items", Field::Left)],
            Kind::Rules => {
                vec![column("antecedent", Field::Left), column("consequent", Field::Right)]
            }
            Kind::Indirect => return indirect::columns(&self.options),
        };
        columns.extend(measures(&OF_ITEMSETS));
        if self.kind == Kind::Rules {
            columns.extend(measures(&OF_RULES));
        }
        if self.is_temporal() {
            columns.extend([column("start", Field::Start), column("end", Field::End)]);
            columns.extend(measures(&OF_PERIODS));
        }
        if self.options.weights.is_some() {
            columns.push((&WEIGHTED_SUPPORT).into());
            columns.extend((self.kind == Kind::Rules).then(|| Column::from(&WEIGHTED_CONFIDENCE)));
        }
        columns
    }

    fn resolve_order(&self) -> Result<Option<Order>, Error> {
        let Some(given) = &self.options.sort else {
            let measure = match self.kind {
                _ if self.is_temporal() => &measures::SURPRISE,
                Kind::Itemsets => &measures::COUNT,
                Kind::Rules if self.options.negative => &measures::INTEREST,
                Kind::Rules => &measures::LIFT,
                Kind::Indirect => &measures::DEPENDENCE,
            };
            return Ok(Some(Order { measure, ascending: self.options.negative }));
        };
        if given.trim().eq_ignore_ascii_case("none") {
            return Ok(None);
        }
        self.measures(Precision::Whole).order("--sort", given).map(Some)
    }

    fn measures(&self, precision: Precision) -> Measures<'_> {
        Measures { kind: self.kind, options: &self.options, precision }
    }

    /// The usual columns, and those that the options add.
    fn all_columns(&self, precision: Precision) -> Result<Vec<Column>, Error> {
        self.measures(precision).extend(self.columns(), self.order.map(|order| order.measure))
    }
}

fn check_shares(kind: Kind, options: &Options) -> Result<(), Error> {
    let hundred = Fraction::decimal(100, 0);
    let meanings = |share: Fraction, as_count: bool| {
        let percent = (share <= hundred).then(|| format!("{share}%"));
        let count = (as_count && share.denominator() == 1).then(|| format!("--min-count {share}"));
        match Vec::from_iter(percent.into_iter().chain(count)).join(" or ") {
            meanings if meanings.is_empty() => meanings,
            meanings => format!(": did you mean {meanings}?"),
        }
    };
    // Weighted measures can exceed 1.
    let is_too_great = |&share: &Fraction| share > Fraction::ONE && options.weights.is_none();
    if let Some(share) = options.min_support.filter(is_too_great) {
        refuse!("--min-support {share} is more than 1{}", meanings(share, true));
    }
    if let Some(share) = options.min_confidence.filter(is_too_great) {
        refuse!("--min-confidence {share} is more than 1{}", meanings(share, false));
    }
    if let Some(share) = options.max_pair_support.filter(is_too_great) {
        refuse!("--max-pair-support {share} is more than 1{}", meanings(share, false));
    }
    if let Some(share) = options.min_dependence.filter(|&share| share > Fraction::ONE) {
        refuse!("--min-dependence {share} is more than 1{}", meanings(share, false));
    }
    if kind != Kind::Rules && options.min_confidence.is_some() {
        refuse!("--min-confidence applies to rules, and {}s have no confidence", kind.noun());
    }
    Ok(())
}

fn check_lengths(kind: Kind, options: &Options) -> Result<(), Error> {
    match (options.min_length, options.max_length) {
        (_, Some(max @ ..3)) if kind == Kind::Indirect => {
            refuse!(
                "--max-length {max} leaves nothing: it counts a pair and its mediator, so the least is 3"
            )
        }
        (_, Some(max @ ..2)) if kind == Kind::Rules => {
            refuse!("--max-length {max} leaves no rule: it counts both sides, so the least is 2")
        }
        (_, Some(0)) => refuse!("--max-length 0 leaves no itemset: the least is 1"),
        (Some(min), Some(max)) if min > max => {
            refuse!("--min-length {min} is more than --max-length {max}")
        }
        _ => Ok(()),
    }
}

fn special_target(options: &Options) -> Option<Target> {
    options.target.filter(|&target| target != Target::Frequent)
}

fn check_target(kind: Kind, options: &Options) -> Result<(), Error> {
    let Some(target) = special_target(options) else { return Ok(()) };
    match options.when {
        _ if kind == Kind::Indirect => refuse!(
            "--target {target} applies to itemsets and rules, and not to indirect associations"
        ),
        _ if options.weights.is_some() => {
            refuse!("--target {target} cannot be used with --weights")
        }
        Some(model) if target != Target::Closed => {
            refuse!("--target {target} cannot be used with --when {model}: --target closed can")
        }
        _ => Ok(()),
    }
}
