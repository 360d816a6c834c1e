//! What to tell a user who got too many results, or none. Every setting that is suggested has
//! been tried.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use basketry_model::{
    Fraction, ItemId, Lengths, Measure, MinSupport, Progress, Row, Rows, Schema, Target,
};
use basketry_rules::measures::{
    CONFIDENCE, COUNT, COVERAGE, SUPPORT, WEIGHTED_CONFIDENCE, WEIGHTED_SUPPORT,
};

use crate::ladder::{self, lowest};
use crate::search::{Halt, Search};
use crate::sort::Order;
use crate::summary::{self, counted, grouped, percent, tenths, three_digits};
use crate::{Kind, baskets, filters, indirect};

/// A suggestion gives at most this many results, which also keeps its trials short.
pub(crate) const MOST_SUGGESTED: u64 = 500_000;
/// The time for one line of advice. Without it, the advice is left out.
const PATIENCE: Duration = Duration::from_secs(3);
/// All the subsets of a transaction of this many items are a million itemsets.
const LONG_TRANSACTION: usize = 20;
const DEFAULT_ENGINE: &str = "--algorithm auto";

/// Why `search` has too many of `kind`, and which settings have few enough.
pub(crate) fn explosion(search: Search<'_>, kind: Kind) -> String {
    let headline = format!(
        "there are more than {}{}, which is the limit set by --max-results",
        counted(search.itemset_limit, kind.noun()),
        match search.scope.kind {
            wanted if wanted == kind => String::new(),
            wanted => format!(" on the way to the {}s", wanted.noun()),
        },
    );
    let cause = if kind == Kind::Indirect { indirect::CAUSE.to_owned() } else { cause(search) };
    advise(search, [headline, cause], eased(search))
}

/// Why the published algorithm of `search` has too many candidates, and which settings work.
pub(crate) fn candidates(search: Search<'_>) -> String {
    let headline = format!(
        "--algorithm {} needs more than {}, which is the limit set by --max-results",
        search.method.algorithm,
        counted(search.itemset_limit, "candidate"),
    );
    // A total of `u64::MAX` may have been cut short, so it is no number to promise.
    match patiently(search, |search| search.trial(u64::MAX - 1)) {
        Ok(results) => {
            advise(search, [headline, cause(search)], [(DEFAULT_ENGINE.to_owned(), results)])
        }
        Err(_) => advise(search, [headline, cause(search)], eased(search)),
    }
}

/// What to do when the results of `search`, or the itemsets behind them, do not fit in memory.
pub(crate) fn memory(search: Search<'_>, kind: Kind) -> String {
    let (wanted, memory) = (search.scope.kind, search.scope.options.memory);
    if kind == wanted {
        format!(
            "the {}s are too many to sort within --memory {memory}: keep the best with --top, raise a threshold, or write them as they are found with --sort none",
            kind.noun(),
        )
    } else {
        format!(
            "the itemsets behind the {}s do not fit in --memory {memory}: raise --min-support, or lower --max-length",
            wanted.noun(),
        )
    }
}

/// The thresholds that would each be enough. They are tried on the default engine, and say so
/// where another algorithm might still have too many candidates.
fn eased(search: Search<'_>) -> impl Iterator<Item = (String, u64)> {
    let remedies =
        [shorter, higher_support, higher_count, baskets::smaller, only_closed].into_iter();
    remedies.filter_map(move |remedy| patiently(search, remedy)).map(move |(setting, results)| {
        match search.method.is_published() {
            true => (format!("{DEFAULT_ENGINE} {setting}"), results),
            false => (setting, results),
        }
    })
}

fn advise(
    search: Search<'_>,
    headline_and_cause: [String; 2],
    remedies: impl IntoIterator<Item = (String, u64)>,
) -> String {
    let _span = tracing::info_span!("advise").entered();
    let mut lines = Vec::from(headline_and_cause);
    let mut found = remedies.into_iter().peekable();
    lines.push(match found.peek() {
        Some(_) => "To stay within the limit, use one of these:".to_owned(),
        None => "Try a lower --max-length together with a higher --min-support.".to_owned(),
    });
    let noun = search.scope.kind.noun();
    lines.extend(
        found.map(|(setting, results)| format!("  {setting} gives {}", counted(results, noun))),
    );
    lines.push("Or lift it with --max-results none.".to_owned());
    lines.join("\n")
}

fn cause(search: Search<'_>) -> String {
    let sizes = search.scope.data.sizes();
    let longest = sizes.iter().rposition(|&count| count > 0).unwrap_or(0);
    let mut long = (longest / 5).max(LONG_TRANSACTION)..=longest;
    let Some(shortest) = long.find(|&size| sizes[size] > 0) else {
        let support = search.thresholds.support;
        let least = match search.scope.dating {
            None if search.scope.weights.is_some() => {
                return format!(
                    "Each further item adds its weight, so a long itemset can pass with a count of {}.",
                    grouped(support.count),
                );
            }
            Some(_) => support.count,
            None => support.least_count(search.total()),
        };
        let total = counted(search.total(), "transaction");
        return format!(
            "The threshold is low: an itemset can pass with {} of {total}.",
            grouped(least)
        );
    };
    let from =
        if shortest < longest { format!("{} to ", grouped(shortest)) } else { String::new() };
    let which = match sizes[shortest..].iter().sum::<u64>() {
        all if all == search.total() => "every one holds".to_owned(),
        1 => format!("one of the {} holds", grouped(search.total())),
        some => format!("{} of the {} hold", grouped(some), grouped(search.total())),
    };
    format!(
        "Long transactions drive this: {which} {from}{} items.\n\
         Each item that enough of them share doubles the number of itemsets.",
        grouped(longest),
    )
}

/// A setting, and the number of results that it gives.
pub(crate) type Remedy = Option<(String, u64)>;

fn shorter(search: Search<'_>) -> Remedy {
    let lengths = search.thresholds.lengths;
    let trial = |max, cap| {
        let results = search.up_to_length(max).trial(cap).ok()?;
        Some((format!("--max-length {max}"), results))
    };
    // The least useful length may take the whole limit, since nothing shorter can be offered.
    let least = search.shortest().max(2);
    let cap = |max| if max == least { search.itemset_limit } else { MOST_SUGGESTED };
    let fitting = (least..lengths.max()).map_while(|max| trial(max, cap(max)));
    fitting
        .last()
        .or_else(|| trial(lengths.min(), MOST_SUGGESTED).filter(|_| search.shortest() == 1))
}

fn only_closed(search: Search<'_>) -> Remedy {
    (search.scope.kind == Kind::Itemsets && search.thresholds.target == Target::Frequent)
        .then_some(())?;
    let results = search.with(|it| it.target = Target::Closed).trial(MOST_SUGGESTED).ok()?;
    Some(("--target closed".to_owned(), results))
}

fn higher_support(search: Search<'_>) -> Remedy {
    let given = search.thresholds.support.share;
    let mut rungs = search.supports();
    rungs.retain(|&share| share > given && given > Fraction::ZERO);
    let trial = |share| search.with(|it| it.support.share = share).trial(MOST_SUGGESTED).ok();
    let (rung, results) = lowest(&rungs, trial).filter(|&(_, results)| results > 0)?;
    Some((format!("--min-support {}", summary::share(search, rungs[rung])), results))
}

fn higher_count(search: Search<'_>) -> Remedy {
    let MinSupport { share, count: given } = search.thresholds.support;
    // A plain support is a count by another name, and one of the two is advice enough.
    if search.scope.dating.is_none() && search.scope.weights.is_none() && share > Fraction::ZERO {
        return None;
    }
    let mut rungs = ladder::counts(search.total());
    rungs.retain(|&count| count > given);
    let trial = |count| search.with(|it| it.support.count = count).trial(MOST_SUGGESTED).ok();
    let (rung, results) = lowest(&rungs, trial).filter(|&(_, results)| results > 0)?;
    Some((format!("--min-count {}", rungs[rung]), results))
}

/// The best result that `search`, which has none, would have with one threshold eased; or, if
/// that is not enough, with all of them eased.
pub(crate) fn closest(search: Search<'_>, schema: &Schema) -> Option<String> {
    let _span = tracing::info_span!("find the closest").entered();
    patiently(search, |search| at_lower_thresholds(search, schema))
        .or_else(|| patiently(search, |search| at_lower_length(search, schema)))
}

fn at_lower_thresholds(search: Search<'_>, schema: &Schema) -> Option<String> {
    if let Some(filtered) = filters::closest(search) {
        return Some(filtered);
    }
    let search = search.unfiltered();
    if search.scope.options.negative {
        return best_at_lower_count(search.up_to_length(search.shortest()), &COVERAGE, schema);
    }
    if search.scope.kind == Kind::Indirect {
        return indirect::closest(search, schema);
    }
    let (is_rule, is_dated) = (search.scope.kind == Kind::Rules, search.scope.dating.is_some());
    let best = |search: Search<'_>, measure| best(search, measure, schema);
    // The shortest results have the greatest counts, and are the cheapest to find.
    let short = search.up_to_length(search.shortest());
    let is_weighted = search.scope.weights.is_some();
    let (likeliest, support, confidence) = match is_weighted {
        true => (search, &WEIGHTED_SUPPORT, &WEIGHTED_CONFIDENCE),
        false => (short, &SUPPORT, &CONFIDENCE),
    };
    let by_count = |search: Search<'_>| {
        let rungs = ladder::counts(search.total());
        let eased = rungs.into_iter().map(|count| search.with(|it| it.support.count = count));
        best(strictest(eased)?, &COUNT)
    };
    let by_support = || {
        let rungs = search.supports().into_iter();
        let eased = rungs.map(|share| likeliest.with(|it| it.support.share = share));
        best(strictest(eased)?, support)
    };
    let unshared = short.with(|it| it.support.share = Fraction::ZERO);
    let loosest = unshared
        .with(|it| (it.confidence, it.span, it.surge) = (Fraction::ZERO, 1, Fraction::ZERO));

    (is_rule.then(|| best(search.with(|it| it.confidence = Fraction::ZERO), confidence)).flatten())
        .or_else(|| {
            (is_dated || is_weighted)
                .then(|| by_support().or_else(|| by_count(likeliest)))
                .flatten()
        })
        .or_else(|| by_count(unshared))
        .or_else(|| (is_rule || is_dated).then(|| by_count(loosest)).flatten())
}

/// The commonest of the longest results, when nothing is as long as `--min-length` asks.
fn at_lower_length(search: Search<'_>, schema: &Schema) -> Option<String> {
    let given = search.thresholds.lengths;
    let shorter = search.scope.kind.shortest()..given.min().min(schema.catalog.len() + 1);
    let eased = |min| search.with(|it| it.lengths = Lengths::new(Some(min), Some(given.max())));
    let found = strictest(shorter.map(eased))?;
    let (row, min) = (best(found, &COUNT, schema)?, found.thresholds.lengths.min());
    Some(format!("{row}, with --min-length {min}"))
}

/// The result of `search` that has the greatest `measure`, in words.
pub(crate) fn best(
    search: Search<'_>,
    measure: &'static Measure,
    schema: &Schema,
) -> Option<String> {
    let rows = sample(search)?;
    let first = *Order { measure, ascending: false }.arrange(&rows, schema).first()?;
    Some(in_words(search, &rows.get(first as usize), schema))
}

/// The results of `search`, if they are few enough to look through.
pub(crate) fn sample(search: Search<'_>) -> Option<Rows> {
    Some(search.capped(MOST_SUGGESTED).source().ok()?.collect().ok()?.0)
}

pub(crate) fn in_words(search: Search<'_>, row: &Row<'_>, schema: &Schema) -> String {
    let describe = if search.scope.kind == Kind::Indirect { indirect::describe } else { describe };
    describe(row, schema)
}

/// The result with the greatest `measure` at the highest round count that gives any, in words.
pub(crate) fn best_at_lower_count(
    search: Search<'_>,
    measure: &'static Measure,
    schema: &Schema,
) -> Option<String> {
    let counts = ladder::counts(search.total()).into_iter();
    let found = strictest(counts.map(|n| search.with(|it| it.support = MinSupport::count(n))))?;
    let (row, count) = (best(found, measure, schema)?, found.thresholds.support.count);
    Some(format!("{row}, with --min-count {count} as the only support"))
}

/// The last of ever stricter searches that has any result.
fn strictest<'a>(searches: impl DoubleEndedIterator<Item = Search<'a>>) -> Option<Search<'a>> {
    let searches: Vec<_> = searches.rev().collect();
    let has_results =
        |search: Search<'_>| matches!(search.trial(0), Err(Halt::TooMany(_))).then_some(());
    lowest(&searches, has_results).map(|(rung, ())| searches[rung])
}

pub(crate) fn names(items: &[ItemId], schema: &Schema) -> String {
    let names: Vec<_> =
        items.iter().map(|&item| format!("{:?}", schema.catalog.name(item))).collect();
    format!("{{{}}}", names.join(", "))
}

fn describe(row: &Row<'_>, schema: &Schema) -> String {
    let mut text = names(row.left, schema);
    if row.sides.is_some() {
        let confidence = percent((CONFIDENCE.value)(row, schema));
        text += &format!(" => {}, confidence {confidence}", names(row.right, schema));
    }
    let support = percent((SUPPORT.value)(row, schema));
    text += &format!(", support {support}, count {}", tenths(row.count));
    if schema.weights.is_some() {
        text +=
            &format!(", weighted support {}", three_digits((WEIGHTED_SUPPORT.value)(row, schema)));
        match row.sides.map(|_| (WEIGHTED_CONFIDENCE.value)(row, schema)) {
            Some(f64::INFINITY) => text += ", weighted confidence inf",
            Some(value) => text += &format!(", weighted confidence {}", three_digits(value)),
            None => {}
        }
    }
    if let Some((period, axis)) = row.period.zip(schema.axis) {
        let (start, end) = (axis.label(period.interval.start), axis.end_label(period.interval.end));
        text += &format!(", span {} ({start} to {end})", grouped(axis.span(period.interval)));
    }
    text
}

/// Runs trials that are cancelled once they have taken too long, or the job itself is cancelled.
/// A cap on results does not bound a search that finds few.
fn patiently<T>(search: Search<'_>, trials: impl FnOnce(Search<'_>) -> T) -> T {
    const POLL: Duration = Duration::from_millis(50);
    let (progress, started) = (&Progress::default(), Instant::now());
    std::thread::scope(|threads| {
        let (_running, finished) = mpsc::channel::<()>();
        threads.spawn(move || {
            while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if started.elapsed() > PATIENCE || search.progress.is_cancelled() {
                    progress.cancel();
                }
            }
        });
        trials(Search { progress, ..search })
    })
}
