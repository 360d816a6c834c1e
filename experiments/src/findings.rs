//! `findings`: what classic, `lifespan` and `periods` mining make of planted patterns.

use anyhow::{Result, ensure};
use basketry::model::{Dataset, Granularity, Interval, ItemId, Progress, Results, Time, Timeline};
use basketry::{Kind, Options, Query, TimeModel};
use basketry_generator::{Planted, When};

use crate::Scale;
use crate::data::Shape;
use crate::measure::at_support;
use crate::plot::{Axis, Plot};
use crate::table::Table;

const MODELS: [Option<TimeModel>; 3] = [None, Some(TimeModel::Lifespan), Some(TimeModel::Periods)];
const NAMES: &[&str] = &["Classic", "Lifespan", "Periods"];
const SUPPORTS: [f64; 4] = [4.0, 2.0, 1.0, 0.5];
const MIN_COUNT: u64 = 30;
/// A pattern is clearly frequent when, in its own days, it has this many times both thresholds.
const CLEARLY: f64 = 1.5;
/// The percentage of those that `periods` must recover.
const LEAST_RECOVERED: f64 = 95.0;

pub(crate) fn run(scale: Scale) -> Result<Vec<Table>> {
    let keys: &[&str] = &["Planted", "Support, %"];
    let mut sizes = Table::new("findings-sizes", &[&["Results", "Support, %"], NAMES]);
    let mut recovered =
        Table::new("findings", &[keys, &["Clearly frequent"], NAMES]).with_plot(Plot {
            title: "Planted patterns recovered, of those clearly frequent in their own days",
            x: Axis::Log("Minimum support, %"),
            y: Axis::Linear("Recovered, %"),
            series: NAMES,
        });
    let errors = ["Lifespan, mean", "Lifespan, worst", "Periods, mean", "Periods, worst"];
    let mut dates = Table::new("findings-dates", &[keys, &errors]);

    let (data, truth) = Shape::usual(scale).seasonal()?;
    let timeline = Timeline::new(data.times().expect("seasons need times"), Granularity::Day)?;
    let patterns: Vec<_> =
        truth.iter().filter_map(|planted| Pattern::locate(planted, &data, &timeline)).collect();

    for &support in scale.steps(&SUPPORTS) {
        eprintln!("  at {support}%");
        let itemsets = search(&data, Kind::Itemsets, support)?;
        for (name, found) in
            [("Itemsets", &itemsets), ("Rules", &search(&data, Kind::Rules, support)?)]
        {
            sizes
                .push(name, &[&[support], &Vec::from_iter(found.iter().map(|it| it.len() as f64))]);
        }
        for group in patterns.chunk_by(|a, b| a.kind == b.kind) {
            let kind = group[0].kind;
            let clear: Vec<_> = group.iter().filter(|it| it.is_clearly_frequent(support)).collect();
            let errors = [0, 1, 2].map(|model| {
                Vec::from_iter(clear.iter().filter_map(|it| it.days_off(&itemsets[model])))
            });
            let shares @ [_, _, by_periods] =
                errors.each_ref().map(|found| 100.0 * found.len() as f64 / clear.len() as f64);
            ensure!(by_periods >= LEAST_RECOVERED, "{kind} at {support}%: {by_periods}% recovered");
            recovered.push(kind, &[&[support, clear.len() as f64], &shares]);
            dates.push(
                kind,
                &[&[support], &mean_and_worst(&errors[1]), &mean_and_worst(&errors[2])],
            );
        }
    }
    let mut tables = vec![sizes, recovered, dates];
    tables.iter_mut().for_each(|table| table.rows.sort_by(|a, b| a.group.cmp(&b.group)));
    Ok(tables)
}

/// The results under each of [`MODELS`].
fn search(data: &Dataset, kind: Kind, support: f64) -> Result<Vec<Results>> {
    let under = |when| {
        let options = Options { when, min_count: Some(MIN_COUNT), ..at_support(support)? };
        Ok(Query::new(kind, options)?.prepare(data, &Progress::default())?.collect()?.0)
    };
    MODELS.into_iter().map(under).collect()
}

fn mean_and_worst(errors: &[f64]) -> [f64; 2] {
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    [mean, errors.iter().copied().fold(f64::NAN, f64::max)]
}

/// A planted pattern, and what the transactions of its own days hold, counted without any miner.
struct Pattern {
    kind: &'static str,
    items: Vec<ItemId>,
    days: Interval,
    count: f64,
    transactions: f64,
}

impl Pattern {
    /// Gives `None` for one that has no run of days, or an item that was never sold.
    fn locate(planted: &Planted, data: &Dataset, timeline: &Timeline) -> Option<Self> {
        let (kind, first, last) = match planted.when {
            When::Season { first, last } => ("Seasons", first, last),
            When::Lifespan { first, last } => ("Launches", first, last),
            When::Hours { .. } | When::Weekends => return None,
        };
        let [start, end] =
            [first, last].map(|day| timeline.axis().granule(Time::from_civil(day.into())));
        let days = Interval { start, end }.intersect(timeline.axis().whole())?;
        let items = planted.items.iter().map(|name| data.catalog().find(name));
        let mut items = items.collect::<Option<Vec<_>>>()?;
        items.sort();
        let baskets = data.transactions().range(timeline.transactions(days));
        let transactions = baskets.len() as f64;
        let count = baskets.filter(|basket| items.iter().all(|item| basket.contains(item))).count();
        Some(Self { kind, items, days, count: count as f64, transactions })
    }

    fn is_clearly_frequent(&self, support: f64) -> bool {
        self.count >= CLEARLY * (self.transactions * support / 100.0).max(MIN_COUNT as f64)
    }

    /// If a row has these very items and some of these days: how far the closest such row's start
    /// and end are from the truth, on average. A classic row has no dates to be wrong about.
    fn days_off(&self, itemsets: &Results) -> Option<f64> {
        let error = |found: Interval| {
            let (start, end) = (self.days.start.0, self.days.end.0);
            let both = found.start.0.abs_diff(start) + found.end.0.abs_diff(end);
            found.intersect(self.days).map(|_| f64::from(both) / 2.0)
        };
        let rows = itemsets.iter().filter(|row| row.left == self.items);
        rows.filter_map(|row| row.period.map_or(Some(0.0), |it| error(it.interval)))
            .reduce(f64::min)
    }
}
