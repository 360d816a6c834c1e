//! Filters on results: bounds on measures, redundancy and significance. They come before the limit
//! on results, so every way of taking results, and every trial run, sees the same rows.

mod bounds;
mod sink;

use basketry_model::{Fraction, Precision, Row, Schema};
use basketry_rules::Holm;
use basketry_rules::measures::FISHER_P;

pub use self::bounds::Bound;
use self::bounds::Cut;
use crate::error::refuse;
use crate::measures::{Measures, NEEDS_WHOLE_COUNTS};
use crate::search::{Halt, Search};
use crate::sort::Order;
use crate::source::Source;
use crate::{Error, Kind, advice};

/// However few results a trial allows, the filters may pick them from this many.
const TRIAL_EXAMINED: u64 = 3_000_000;

/// What a result must pass, besides its thresholds.
#[derive(Debug)]
pub(crate) struct Filters {
    cuts: Vec<Cut>,
    non_redundant: bool,
    significant: Option<Fraction>,
    schema: Schema,
}

/// How one run applies the filters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filtering {
    is_on: bool,
    /// What `--significant` comes to, once the run has seen all its rules.
    greatest_p: Option<f64>,
    /// A cap on results does not bound a trial whose filters pass few.
    pub(crate) most_examined: u64,
}

impl Filtering {
    pub(crate) const ON: Self = Self { is_on: true, greatest_p: None, most_examined: u64::MAX };

    /// The same for a trial that stops after `cap` results.
    pub(crate) fn capped(self, cap: u64) -> Self {
        Self { most_examined: cap.max(TRIAL_EXAMINED), ..self }
    }
}

impl Filters {
    /// Checks the options' filters, as far as `measures` knows the data.
    pub(crate) fn check(measures: Measures<'_>) -> Result<(), Error> {
        let Measures { kind, options, precision } = measures;
        Cut::all(measures)?;
        let for_rules = [
            ("--non-redundant", options.non_redundant),
            ("--significant", options.significant.is_some()),
        ];
        if let Some((flag, _)) = for_rules.iter().find(|(_, given)| *given && kind != Kind::Rules) {
            refuse!("{flag} applies to rules, not to {}s", kind.noun());
        }
        let Some(alpha) = options.significant else { return Ok(()) };
        if alpha == Fraction::ZERO || alpha >= Fraction::ONE {
            refuse!("--significant {alpha} is not between 0 and 1: 0.05 and 1% are usual");
        }
        if let Some(model) = options.when {
            refuse!(
                "--significant cannot be used with --when {model}: an interval is chosen from the data, so no test within it is fair"
            );
        }
        if options.weights.is_some() {
            refuse!("--significant cannot be used with --weights: Fisher's test knows only counts");
        }
        if precision != Precision::Whole {
            refuse!("--significant {NEEDS_WHOLE_COUNTS}");
        }
        Ok(())
    }

    /// The options' filters, if there are any, for results with this schema.
    pub(crate) fn new(measures: Measures<'_>, schema: &Schema) -> Result<Option<Self>, Error> {
        Self::check(measures)?;
        let cuts = Cut::all(measures)?;
        let (non_redundant, significant) =
            (measures.options.non_redundant, measures.options.significant);
        let is_needed = !cuts.is_empty() || non_redundant || significant.is_some();
        Ok(is_needed.then(|| Self { cuts, non_redundant, significant, schema: schema.clone() }))
    }

    /// Each filter in words, for the summary.
    pub(crate) fn words(&self) -> impl Iterator<Item = String> {
        (self.cuts.iter().map(Cut::to_string))
            .chain(self.non_redundant.then(|| "non-redundant".to_owned()))
            .chain(self.significant.map(|alpha| format!("significant at {alpha} (Fisher, Holm)")))
    }
}

impl<'a> Search<'a> {
    /// The filters in force.
    pub(crate) fn filters(self) -> Option<&'a Filters> {
        self.scope.filters.as_ref().filter(|_| self.thresholds.filtering.is_on)
    }

    /// The same search with no filters.
    pub(crate) fn unfiltered(self) -> Self {
        self.with(|it| it.filtering.is_on = false)
    }
}

impl Source<'_> {
    /// Turns `--significant` into a plain bound, by a first pass over the rules that meet all else.
    /// Their p-values are held, so they count against the limit as itemsets do.
    pub(crate) fn with_significance(mut self) -> Result<Self, Halt> {
        let Some(Filters { significant: Some(alpha), schema, .. }) = self.search.filters() else {
            return Ok(self);
        };
        let mut holm = Holm::new(schema, alpha.to_f64());
        let limit = std::mem::replace(&mut self.search.limit, self.search.itemset_limit);
        self.push_limited(&mut holm)?;
        self.search.limit = limit;
        self.search.thresholds.filtering.greatest_p = Some(holm.greatest_p());
        Ok(self)
    }
}

/// When the filters alone leave `search` empty: the result that does best by one that nothing
/// passes, or else by any, with its value there. One that passes the other bounds comes first.
pub(crate) fn closest(search: Search<'_>) -> Option<String> {
    let Filters { cuts, significant, schema, .. } = search.filters()?;
    let rows = advice::sample(search.unfiltered())?;
    let by_p = significant.map(|_| Order { measure: &FISHER_P, ascending: true });
    let hopeless = cuts.iter().find(|cut| !rows.iter().any(|row| cut.admits(&row, schema)));
    let order = hopeless.map(Cut::order).or(by_p).or(cuts.first().map(Cut::order))?;
    let mut ranked = order.arrange(&rows, schema).into_iter().map(|at| rows.get(at as usize));
    let others = cuts.iter().filter(|cut| cut.order().measure.name != order.measure.name);
    let passes_others = |row: &Row<'_>| others.clone().all(|cut| cut.admits(row, schema));
    let best = ranked.next()?;
    let row = std::iter::once(best).chain(ranked).find(passes_others).unwrap_or(best);
    let value = (order.measure.value)(&row, schema);
    let value = format!("{value:.3e}").parse().map_or(String::new(), number);
    let words = advice::in_words(search, &row, schema);
    let name = order.measure.name;
    Some(if words.contains(&format!(", {name} ")) {
        words
    } else {
        format!("{words}, {name} {value}")
    })
}

/// A number as people write it: with an exponent only if it is very small.
fn number(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-4 { format!("{value:e}") } else { value.to_string() }
}
