//! `scalability`: time and memory as the data grows in each of three ways.

use anyhow::Result;

use crate::Scale;
use crate::data::Shape;
use crate::measure::{at_support, compare};
use crate::plot::{Axis, Plot};
use crate::table::Table;
use crate::times::{ALGORITHMS, NAMES};

const SUPPORT: f64 = 0.75;

pub(crate) fn run(scale: Scale) -> Result<Vec<Table>> {
    let table = |name, title, unit| {
        let plot = Plot { title, x: Axis::Log(""), y: Axis::Log(unit), series: &NAMES };
        Table::new(name, &[&["Growing", "To", "Itemsets"], &NAMES]).with_plot(plot)
    };
    let mut times = table("scalability", "Time as the data grows", "Milliseconds");
    let mut memory = table("scalability-memory", "Peak memory, beyond the data itself", "MB");

    let usual = Shape::usual(scale);
    let longer = [1, 3, 10, 30, 100].map(|times| usual.transactions * times);
    let longer = longer.map(|it| (it as f64, Shape { transactions: it, ..usual }));
    let wider = [500, 1000, 2000, 5000, 10_000].map(|it| (it.into(), Shape { items: it, ..usual }));
    let fuller = [5, 10, 15, 20, 30].map(|it| (it.into(), Shape { size: it, ..usual }));

    for (way, steps) in [("Transactions", longer), ("Items", wider), ("Transaction size", fuller)] {
        for &(amount, shape) in scale.steps(&steps) {
            eprintln!("  {shape} of {} items", shape.items);
            let runs = compare(&shape.steady()?, ALGORITHMS, &at_support(SUPPORT)?)?;
            let keys = [amount, runs[0].digest.results()];
            times.push(way, &[&keys, &runs.each_ref().map(|run| run.milliseconds)]);
            memory.push(way, &[&keys, &runs.map(|run| run.megabytes)]);
        }
    }
    Ok(vec![times, memory])
}
