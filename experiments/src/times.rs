//! `times`: every algorithm on three shapes of data, as the support falls.

use anyhow::Result;
use basketry::Algorithm::{Apriori, AprioriHybrid, AprioriTid, Auto, Dic, Tdic};
use basketry::{Algorithm, Options, TimeModel};

use crate::Scale;
use crate::data::Shape;
use crate::measure::{at_support, compare, mine};
use crate::plot::{Axis, Plot};
use crate::table::Table;

pub(crate) const ALGORITHMS: [Algorithm; 6] = [Apriori, AprioriTid, AprioriHybrid, Dic, Tdic, Auto];
pub(crate) const NAMES: [&str; 6] =
    ["Apriori", "AprioriTid", "AprioriHybrid", "DIC", "TDIC", "Default engine"];
const SUPPORTS: [f64; 6] = [2.0, 1.5, 1.0, 0.75, 0.5, 0.25];
const KEYS: &[&str] = &["Data", "Support, %"];

pub(crate) fn run(scale: Scale) -> Result<Vec<Table>> {
    let published = &NAMES[..5];
    let plot = |title, y, series| Plot { title, x: Axis::Log("Minimum support, %"), y, series };
    let mut times = Table::new("times", &[KEYS, &["Itemsets"], &NAMES, &["TDIC / DIC"]])
        .with_plot(plot("Time to find the frequent itemsets", Axis::Log("Milliseconds"), &NAMES));
    let mut passes = Table::new("times-passes", &[KEYS, published]).with_plot(plot(
        "Passes over the data",
        Axis::Linear("Passes"),
        published,
    ));
    let mut candidates = Table::new("times-candidates", &[KEYS, published]);

    for (size, pattern) in [(5, 2), (10, 4), (20, 6)] {
        let shape = Shape { size, pattern, ..Shape::usual(scale) };
        let data = shape.steady()?;
        for &support in scale.steps(&SUPPORTS) {
            eprintln!("  {shape} at {support}%");
            let runs = compare(&data, ALGORITHMS, &at_support(support)?)?;
            let spent @ [_, _, _, dic, tdic, _] = runs.each_ref().map(|run| run.milliseconds);
            let name = shape.to_string();
            times.push(&name, &[&[support, runs[0].digest.results()], &spent, &[tdic / dic]]);
            passes.push(&name, &[&[support], &runs.each_ref().map(|run| run.passes)[..5]]);
            candidates.push(name, &[&[support], &runs.map(|run| run.candidates)[..5]]);
        }
    }
    Ok(vec![times, passes, candidates, temporal(scale)?])
}

/// The temporal miners at their own job, on data with seasons, beside DIC with time ignored.
fn temporal(scale: Scale) -> Result<Table> {
    let found = ["Model", "Support, %", "Rows", "Classic itemsets"];
    let spent = ["Temporal Apriori", "TDIC", "Default engine", "DIC", "TDIC / DIC"];
    let mut table = Table::new("times-temporal", &[&found, &spent]);
    let (data, _) = Shape::usual(scale).seasonal()?;
    for model in [TimeModel::Lifespan, TimeModel::Periods] {
        for &support in scale.steps(&[2.0, 1.0, 0.5, 0.25]) {
            eprintln!("  {model} at {support}%");
            let classic = at_support(support)?;
            let options = Options { when: Some(model), min_span: Some(30), ..classic.clone() };
            let runs = compare(&data, [Apriori, Tdic, Auto], &options)?;
            let dic = mine(&data, Dic, &classic)?;
            let found = [support, runs[0].digest.results(), dic.digest.results()];
            let spent @ [_, tdic, _] = runs.map(|run| run.milliseconds);
            let beside = [dic.milliseconds, tdic / dic.milliseconds];
            table.push(model.to_string(), &[&found, &spent, &beside]);
        }
    }
    Ok(table)
}
