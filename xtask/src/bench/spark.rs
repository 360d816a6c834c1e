//! `basketry.spark` against MLlib's `FPGrowth`, on generated data of three sizes. They share one
//! Spark session, so `spark.py` runs the whole race, compares the itemsets and prints the table.

use std::time::Duration;

use anyhow::{Context, Result};

use super::Bench;

const SCRIPT: &str = include_str!("spark.py");
const SHAPES: [&str; 3] = ["T10.I4.D100K", "T10.I4.D1M", "T10.I4.D10M"];

/// Gives the number of workloads that were run.
pub(super) fn run(bench: &Bench<'_>) -> Result<usize> {
    let shapes = Vec::from_iter(SHAPES.into_iter().filter(|shape| bench.wants(shape)));
    let script = bench.python(SCRIPT, "basketry.spark").filter(|_| !shapes.is_empty());
    let Some(script) = script.filter(|_| super::installed("java").is_some()) else { return Ok(0) };
    let mut script = script.words(&format!("--threads {}", bench.options.threads));
    for shape in &shapes {
        script = script.argument(bench.generated(shape, &format!("{shape}.dat"))?);
    }
    println!("{}", script.measure(true, Duration::MAX)?.context("the race was stopped")?.stdout);
    Ok(shapes.len())
}
