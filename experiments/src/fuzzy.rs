//! `fuzzy`: the nine shapes of data in the fuzzy paper, beside its own figures.

use anyhow::{Result, ensure};
use basketry::miners::Fuzzifier;
use basketry::model::{Dataset, Progress};
use basketry::{Algorithm, Error, Kind, MaxResults, Options, Query};

use crate::Scale;
use crate::data::Shape;
use crate::measure::measure;
use crate::table::Table;

/// Transactions, items and mean size, with the paper's number of rules and its time.
const PAPER: [(u64, u32, u32, u64, f64); 9] = [
    (10_000, 100, 10, 202, 0.12),
    (10_000, 500, 10, 246, 0.41),
    (10_000, 1000, 10, 281, 0.92),
    (50_000, 100, 10, 489, 0.53),
    (50_000, 500, 20, 519, 2.27),
    (50_000, 1000, 30, 621, 5.82),
    (100_000, 1000, 10, 802, 6.13),
    (100_000, 5000, 20, 858, 31.05),
    (100_000, 10_000, 30, 992, 67.58),
];

pub(crate) fn run(scale: Scale) -> Result<Vec<Table>> {
    let ours = ["Count", "Rules", "Terms, ms", "Engine, ms", "Apriori, ms"];
    let mut table =
        Table::new("fuzzy", &[&["Data", "Items"], &ours, &["Paper's rules", "Paper's time"]]);
    for &(transactions, items, size, wanted, time) in scale.steps(&PAPER) {
        let shape = Shape { size, pattern: 4, transactions, items };
        eprintln!("  {shape} of {items} items");
        let quantities = shape.quantities()?;
        let terms = measure(|| Ok(Fuzzifier::default().apply(quantities.clone())?))?;
        let count = count_for(&terms.value, wanted)?;
        let timed = |algorithm| measure(|| Ok(rules(&terms.value, algorithm, count, None)?));
        let (engine, apriori) = (timed(Algorithm::Auto)?, timed(Algorithm::Apriori)?);
        ensure!(engine.value == apriori.value, "the engine and Apriori disagree on {shape}");
        let found = [f64::from(items), count as f64, engine.value as f64];
        let spent = [terms.milliseconds, engine.milliseconds, apriori.milliseconds];
        table.push(shape.to_string(), &[&found, &spent, &[wanted as f64, time]]);
    }
    Ok(vec![table])
}

/// The greatest minimum count that gives at least `wanted` rules.
fn count_for(data: &Dataset, wanted: u64) -> Result<u64> {
    let (mut enough, mut too_high) = (1, data.transactions().len() as u64);
    while enough + 1 < too_high {
        let count = enough.midpoint(too_high);
        match rules(data, Algorithm::Auto, count, Some(MaxResults(1_000_000))) {
            Ok(found) if (found as u64) < wanted => too_high = count,
            Ok(_) | Err(Error::Limit(_)) => enough = count,
            Err(other) => return Err(other.into()),
        }
    }
    Ok(enough)
}

/// Finds and sorts the rules at the default confidence, and says how many there are.
fn rules(
    data: &Dataset,
    algorithm: Algorithm,
    count: u64,
    max_results: Option<MaxResults>,
) -> Result<usize, Error> {
    let options = Options {
        min_count: Some(count),
        algorithm: Some(algorithm),
        max_results,
        ..Options::default()
    };
    let (results, _) =
        Query::new(Kind::Rules, options)?.prepare(data, &Progress::default())?.collect()?;
    Ok(results.len())
}
